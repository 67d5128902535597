// Command build writes the page's two built files into a folder: the wasm, and
// the loader of the toolchain that compiled it. Run it within the module.
//
//	go run ./wasm/build DIR
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const module = "github.com/raft-playground/raft-playground"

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
	path := filepath.Join(dir, "playground.wasm")
	if _, err := goCommand("build", "-trimpath", "-ldflags=-s -w", "-o", path, module+"/wasm"); err != nil {
		return err
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if wasm, err = joinSegments(wasm); err != nil {
		return err
	}
	root, err := goCommand("env", "GOROOT")
	if err != nil {
		return err
	}
	loader, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(path, wasm, 0o666), os.WriteFile(filepath.Join(dir, "wasm_exec.js"), loader, 0o666))
}

func goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
