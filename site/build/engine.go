package main

import (
	"os"
	"path/filepath"
	"strings"
)

// buildEngine compiles package wasm with some build tags, and returns it as the page downloads it.
func buildEngine(tags string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "engine")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "engine.wasm")
	if _, err := goCommand("build", "-tags="+tags, "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", path, module+"/wasm"); err != nil {
		return nil, err
	}
	wasm, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	version, err := goCommand("env", "GOVERSION")
	if err != nil {
		return nil, err
	}
	sections, err := parseModule(wasm)
	if err != nil {
		return nil, err
	}
	for i, s := range sections {
		if s.id != dataSection {
			continue
		}
		memory, err := parseData(s.content)
		if err == nil && strings.HasPrefix(version, knownRuntime) {
			err = dropLineTables(memory)
		}
		if err != nil {
			return nil, err
		}
		sections[i].content = encodeData(memory)
	}
	return pack(sections), nil
}
