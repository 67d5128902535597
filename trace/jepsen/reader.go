// Package jepsen reads the client histories of Jepsen and Maelstrom: EDN, and
// the lines of their logs. It knows no rule of Raft, and judges nothing.
package jepsen

import (
	"regexp"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
)

var ednStart = regexp.MustCompile(`^\s*[\[(]?\s*\{:(process|type)\b`)

// Starts reports whether a line shows its input to be a history.
func Starts(line []byte) bool { return ednStart.Match(line) }

// Reader turns a history into the events of one run.
type Reader struct{}

// NewReader returns a Reader for the named files.
func NewReader(trace.Sink, []string) *Reader { return &Reader{} }

// Read takes the next line.
func (r *Reader) Read(l *text.Line) (bool, error) {
	return true, l.Errorf("this is a Jepsen history, which cannot be read")
}

// NextRun ends the history.
func (r *Reader) NextRun(*text.Line, string) error { return nil }

// Subtest changes nothing.
func (r *Reader) Subtest(*text.Line, string) error { return nil }

// Doubt adds a doubt to the run.
func (r *Reader) Doubt(*text.Line, trace.Event) error { return nil }
