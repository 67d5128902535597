package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/raft-playground/raft-playground/site"
)

// indexFile is there only if the page has been built.
const indexFile = "index.html"

// pageFiles returns the whole page. A binary from "go install" does not have it
// inside, and builds it once, from the very source that it was built from.
func pageFiles() (fs.FS, error) {
	if _, err := fs.Stat(site.Files(), indexFile); err == nil {
		return site.Files(), nil
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Sum == "" {
		return nil, errors.New("this binary was built without the page. In the checkout, run \"make\" and use bin/raft-replay")
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("there is no folder in which to build the page: %w", err)
	}
	dir := filepath.Join(cache, "raft-playground", info.Main.Version)
	if _, err := os.Stat(filepath.Join(dir, indexFile)); err != nil {
		fmt.Fprintf(os.Stderr, "Building the page into %s. This happens once, and takes up to a minute.\n", dir)
		if err := buildPage(&info.Main, dir); err != nil {
			return nil, fmt.Errorf("cannot build the page, which needs Go on PATH (a release archive does not): %w", err)
		}
	}
	return os.DirFS(dir), nil
}

// buildPage makes dir appear whole or not at all.
func buildPage(module *debug.Module, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)

	out, err := goCommand(draft, "mod", "download", "-json", module.Path+"@"+module.Version)
	if err != nil {
		return err
	}
	var source struct{ Dir, Sum string }
	if err := json.Unmarshal([]byte(out), &source); err != nil {
		return err
	}
	if source.Sum != module.Sum {
		return fmt.Errorf("the source of %s is not what this binary was built from", module.Version)
	}
	if _, err := goCommand(source.Dir, "run", "./site/build", draft); err != nil {
		return err
	}
	// If another process got there first, its result is as good.
	err = os.Rename(draft, dir)
	if _, missing := os.Stat(filepath.Join(dir, indexFile)); missing != nil {
		return err
	}
	return nil
}

func goCommand(dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "GOOS=", "GOARCH=", "GOWORK=off")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s%s", args[0], err, &stderr, out)
	}
	return strings.TrimSpace(string(out)), nil
}
