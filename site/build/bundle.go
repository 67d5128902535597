package main

// This file joins the page's modules and style sheets into a few files, so that a
// first visit does not wait for a chain of requests.

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const serviceWorker = "service-worker.js"

// bundle returns the page's files. It tells the page the sizes of the engines, for its progress bar.
func bundle(engines files) (files, error) {
	root, err := goCommand("list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return nil, err
	}
	goRoot, err := goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	sizes := map[string]int{}
	for name, content := range engines {
		sizes[name] = len(content)
	}
	sizesJSON, _ := json.Marshal(sizes) // strings and numbers cannot fail

	source, out := filepath.Join(root, "site", "static"), files{}
	for _, options := range []api.BuildOptions{
		{
			Format: api.FormatESModule, Sourcemap: api.SourceMapLinked, Define: map[string]string{"globalThis.engineSizes": string(sizesJSON)},
			EntryPointsAdvanced: []api.EntryPoint{{InputPath: "main.js", OutputPath: "page"}},
		},
		{
			Format:              api.FormatESModule,
			EntryPointsAdvanced: []api.EntryPoint{{InputPath: "styles/all.css", OutputPath: "page"}, {InputPath: "lang/chinese.js", OutputPath: "chinese"}},
		},
		{
			Format: api.FormatIIFE, EntryPoints: []string{"worker.js"}, Inject: []string{filepath.Join(goRoot, "lib", "wasm", "wasm_exec.js")},
			Banner: map[string]string{"js": "// This includes Go's start-up script: copyright The Go Authors, under the licence at https://go.dev/LICENSE."},
		},
		{Format: api.FormatIIFE, EntryPoints: []string{"decoder.js"}},
	} {
		options.AbsWorkingDir, options.Outdir, options.Charset, options.Bundle = source, "built", api.CharsetUTF8, true
		options.MinifyWhitespace, options.MinifyIdentifiers, options.MinifySyntax = true, true, true
		result := api.Build(options)
		if problems := slices.Concat(result.Errors, result.Warnings); len(problems) > 0 {
			return nil, errors.New(strings.Join(api.FormatMessages(problems, api.FormatMessagesOptions{}), ""))
		}
		for _, file := range result.OutputFiles {
			out[filepath.Base(file.Path)] = file.Contents
		}
	}
	for _, name := range []string{"index.html", "browser-check.js", "unpack.js", serviceWorker} {
		if out[name], err = os.ReadFile(filepath.Join(source, name)); err != nil {
			return nil, err
		}
	}
	return out, nil
}
