// Command build makes the site from site/static and the Go code, and writes it
// into a folder. Run it within the module.
//
//	go run ./site/build DIR
//
// The site is index.html, the service worker, and one folder with all the rest.
// That folder is named for its content, so no cache can mix two releases.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const module = "github.com/raft-playground/raft-playground"

// The name of a release's folder starts with folderPrefix, and is folderMark in the source of index.html.
const (
	folderPrefix = "release-"
	folderMark   = "RELEASE"
)

// files has contents by name.
type files map[string][]byte

func main() {
	err := errors.New("usage: build DIR")
	if len(os.Args) == 2 {
		err = build(os.Args[1])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func build(dir string) error {
	var (
		work        errgroup.Group
		small, full []byte
		release     files
	)
	work.Go(func() (err error) { small, err = buildEngine("small"); return err })
	work.Go(func() (err error) { full, err = buildEngine(""); return err })
	work.Go(func() (err error) { release, err = record(); return err })
	if err := work.Wait(); err != nil {
		return err
	}
	engines := files{"small-engine.bin": small, "full-engine.bin": full}
	page, err := bundle(engines)
	if err != nil {
		return err
	}
	maps.Copy(release, engines)
	maps.Copy(release, page)
	return publish(dir, release)
}

// publish writes a release into dir, in place of any that is there.
func publish(dir string, release files) error {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(release)) {
		fmt.Fprintf(sum, "%s %x\n", name, sha256.Sum256(release[name]))
	}
	folder := fmt.Sprintf("%s%.6x", folderPrefix, sum.Sum(nil))

	// The folder has index.html too, for the offline copy and the one-file export.
	release["index.html"] = bytes.ReplaceAll(release["index.html"], []byte(folderMark), []byte(folder))
	site := files{"index.html": release["index.html"], serviceWorker: release[serviceWorker]}
	delete(release, serviceWorker)
	for name, content := range release {
		site[filepath.Join(folder, name)] = content
	}

	entries, _ := os.ReadDir(dir) // it need not exist
	for _, entry := range entries {
		if isRelease, _ := filepath.Match(folderPrefix+strings.Repeat("[0-9a-f]", 12), entry.Name()); isRelease {
			if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	for name, content := range site {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// goCommand runs the go command, with the browser as its target.
func goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
