// Package onefile packs the page and a trace into one HTML file, for the CLI
// and for the page itself. It is apart from package site because the wasm
// cannot hold a copy of itself, and it reads no file: callers bring them.
package onefile

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	index    = "index.html"
	unpacker = "unpack.js"
	// browserCheck runs unpacked, since it is for browsers that cannot unpack.
	browserCheck = "browser-check.js"
	// traceName is the name under which the page looks for a packed trace.
	traceName = "trace"
)

// reference is a file's name in quotes: from the site's root, or if it starts
// with a dot, from the file that has it.
var reference = regexp.MustCompile(`"([\w./-]*\w\.(?:js|css|wasm))"`)

// Missing returns the files that the page is known to need beyond those given.
// When there are none, files is complete.
func Missing(files map[string][]byte) []string {
	needed := []string{index, unpacker, browserCheck}
	for name, content := range files {
		if name == "wasm_exec.js" || name != index && path.Ext(name) != ".js" {
			continue
		}
		for _, match := range reference.FindAllSubmatch(content, -1) {
			other := string(match[1])
			if strings.HasPrefix(other, ".") {
				other = path.Join(path.Dir(name), other)
			}
			needed = append(needed, other)
		}
	}
	slices.Sort(needed)
	return slices.DeleteFunc(slices.Compact(needed), func(name string) bool {
		_, have := files[name]
		return have
	})
}

// Write writes index.html with its links to other files replaced by the files
// themselves, each gzipped and in base64, and the script that unpacks them.
func Write(w io.Writer, files map[string][]byte, traceFile []byte) error {
	before, rest, opened := bytes.Cut(files[index], []byte("<!-- files -->"))
	_, after, closed := bytes.Cut(rest, []byte("<!-- /files -->"))
	if !opened || !closed {
		return errors.New(index + " does not mark where it links to its files")
	}
	all := maps.Clone(files)
	all[traceName] = traceFile

	out := bytes.NewBuffer(slices.Clone(before))
	for _, name := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintf(out, "<script type=\"application/gzip\" data-file=%q>", name)
		text := base64.NewEncoder(base64.StdEncoding, out)
		z := gzip.NewWriter(text)
		_, err := z.Write(all[name])
		if err = errors.Join(err, z.Close(), text.Close()); err != nil {
			return err
		}
		out.WriteString("</script>\n")
	}
	fmt.Fprintf(out, "<script>%s</script><script>%s</script>%s", files[browserCheck], files[unpacker], after)
	_, err := out.WriteTo(w)
	return err
}
