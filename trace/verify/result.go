package verify

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Unfinished is the outcome of a test whose output ends before its result.
const Unfinished = "unfinished"

// Test is a test of the traced program, and how it ended.
type Test struct {
	Name    string
	Outcome string // Unfinished, or the Text of a trace.Result
	Lines   []TestLine
}

// TestLine is a line that the tester printed about a failure.
type TestLine struct {
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

var outcomes = map[string]*words.Wording{
	trace.Passed:   words.Get("test.passed"),
	trace.Skipped:  words.Get("test.skipped"),
	trace.Failed:   words.Get("test.failed"),
	trace.Panicked: words.Get("test.panicked"),
	trace.TimedOut: words.Get("test.timed-out"),
	trace.Raced:    words.Get("test.raced"),
	Unfinished:     words.Get("test.unfinished"),
}

// TestOf returns the test that printed a run, or nil if none did.
func TestOf(h trace.Header, report check.Report) *Test {
	if report.Test == nil && h.Test == "" {
		return nil
	}
	t := &Test{Name: h.Test, Outcome: Unfinished}
	if report.Test == nil {
		return t
	}
	t.Outcome = report.Test.Outcome
	for _, f := range report.Test.Lines {
		if f.Name == "test" {
			t.Name = cmp.Or(f.Value, t.Name)
		} else {
			line, _ := strconv.Atoi(f.Name) // 0 stands for no line
			t.Lines = append(t.Lines, TestLine{line, strings.TrimSpace(f.Value)})
		}
	}
	return t
}

// Failed reports whether there is a test, and it failed. An outcome from a later
// release counts as a failure.
func (t *Test) Failed() bool {
	return t != nil && t.Outcome != trace.Passed && t.Outcome != trace.Skipped && t.Outcome != Unfinished
}

// Phrase says how the test ended.
func (t *Test) Phrase() words.Phrase {
	return cmp.Or(outcomes[t.Outcome], outcomes[trace.Failed]).With(trace.Clip(cmp.Or(t.Name, "go test"), 100))
}
