package gotest

// This file gathers what the tester said about one test.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/lazy"
)

// How much of a failure is quoted.
const (
	// MaxLines is the most lines in a Result.
	MaxLines = 30

	maxMessages  = 20
	maxLastWords = 3
	maxQuote     = 400 // characters
)

// Result is how a test ended, or a package if its output names no test.
type Result struct {
	// Test is empty if the output names neither.
	Test string
	// Outcome is the Text of a trace.Result, or empty if the output has the test's
	// start and not its end.
	Outcome string
	// Printed says that events came while it ran.
	Printed bool
	// Line is where it ended, or else where it started.
	Line int32
	// Lines are the tester's own about a failure, each named by its number.
	Lines []trace.Field
}

// Failed reports whether the test failed in any way.
func (r *Result) Failed() bool {
	return r.Outcome != "" && r.Outcome != trace.Passed && r.Outcome != trace.Skipped
}

// quote is a line that is kept to be shown.
type quote struct {
	number int32
	text   string
}

func quoted(number int32, text []byte) quote {
	return quote{number, trace.Clip(string(text), maxQuote)}
}

// latest appends q and drops the oldest of more than most.
func latest(quotes []quote, q quote, most int) []quote {
	if len(quotes) == most {
		quotes = slices.Delete(quotes, 0, 1)
	}
	return append(quotes, q)
}

// test is a top-level test, with its subtests.
type test struct {
	Result
	since int // how many events there were at its start
	// messages come from t.Error, t.Log and the like, lastWords from anywhere,
	// and closing from go test at the end.
	messages, lastWords, closing []quote
	inMessage                    bool
	// died says that the process ended in the middle of the test.
	died   bool
	report *report
}

// logged matches what t.Error prints, and the Fatalf of MIT's 6.5840.
var logged = lazy.Regexp(`^\s+\S+\.go:\d+:( |$)|^Fatal: `)

func (t *test) hear(l Line) {
	if len(l.Text) == 0 {
		return
	}
	indented := l.Text[0] == ' ' || l.Text[0] == '\t'
	if t.inMessage = t.inMessage && indented || (indented || l.Text[0] == 'F') && logged.Match(l.Text); t.inMessage {
		t.messages = latest(t.messages, quoted(l.Number, l.Text), maxMessages)
	} else {
		t.lastWords = latest(t.lastWords, quoted(l.Number, l.Text), maxLastWords)
	}
}

func (t *test) result() Result {
	r := t.Result
	if !r.Failed() {
		return r
	}
	lines := slices.Clone(t.closing)
	switch {
	case t.report != nil:
		r.Outcome, r.Test, lines = t.report.outcome, cmp.Or(r.Test, t.report.test), append(lines, t.report.lines()...)
	case t.died || len(t.messages) == 0:
		// log.Fatal prints nothing by which to know its line, except that it comes last.
		lines = append(lines, t.lastWords...)
	}
	lines = lines[:min(len(lines), MaxLines)]
	lines = append(lines, t.messages[max(len(t.messages)-(MaxLines-len(lines)), 0):]...)
	slices.SortStableFunc(lines, func(a, b quote) int { return cmp.Compare(a.number, b.number) })
	for _, q := range slices.Compact(lines) {
		text := strings.ToValidUTF8(strings.ReplaceAll(q.text, "\t", "    "), "\uFFFD")
		r.Lines = append(r.Lines, trace.Field{Name: strconv.Itoa(int(q.number)), Value: text})
	}
	return r
}
