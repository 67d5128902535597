package main

import (
	"io"
	"os"

	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/load"
)

// fileKind is what a file is, in the words of a message. An output never replaces
// a trace or a script of another kind than its own: with a pattern such as
// "--svg *.jsonl", the shell makes the first trace the flag's value.
type fileKind string

const (
	aTrace   fileKind = "a trace"
	aScript  fileKind = "a script"
	aPicture fileKind = "a picture"
	aPage    fileKind = "a page"
)

func kindByName(path string) fileKind {
	switch ending(path) {
	case msgpackEnding, jsonlEnding, ".ndjson", ".edn":
		return aTrace
	case ".raft":
		return aScript
	}
	return ""
}

// kindByContent tells whether a file holds a trace or a script, and gives "" otherwise.
func kindByContent(path string) fileKind {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	// A picture or a page may quote a trace, or hold one.
	var first [1]byte
	if _, err := f.ReadAt(first[:], 0); err != nil || first[0] == '<' {
		return ""
	}
	// Even a trace that is damaged has a format.
	if info, _ := load.Read(path, f, firstEvent{}, load.Options{}); info.Format != "" {
		return aTrace
	}
	if _, err := script.Read(core.Raft, path, io.NewSectionReader(f, 0, load.MaxBytes)); err == nil {
		return aScript
	}
	return ""
}

// firstEvent is a Sink that ends the reading as soon as it can.
type firstEvent struct{}

func (firstEvent) Begin(trace.Header) error { return nil }
func (firstEvent) Add(*trace.Event) error   { return trace.LimitError(0) }
