package gotest

// This file turns the records of go test -json back into the lines of go test -v.

import (
	"bytes"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace/internal/intern"
)

// Line is a line of output, with its number in the input.
type Line struct {
	Number int32
	Text   []byte
}

// Records joins the pieces into which go test -json cuts long lines, and puts
// packages that ran at the same time one after the other. The zero value is ready.
type Records struct {
	parser fastjson.Parser
	names  *intern.Table
	ready  []Line
	taken  int // how many of those Next has returned
	// waiting has the packages in the order of their first output. Only the lines
	// of the first are passed on; those of the others are held until it ends.
	waiting []*stream
	open    map[string]*stream
}

// stream is the output of one package.
type stream struct {
	lines   []Line
	partial Line
	test    string
	told    map[string]bool // the tests, and "" for the package, whose failure is among the lines
	ended   bool
}

// Take reports whether a line is a record, and if so takes it.
func (r *Records) Take(l Line) bool {
	if starts(l.Text, `{"ev"`) || !has(l.Text, `Action":`) {
		return false
	}
	v, err := r.parser.ParseBytes(l.Text[max(bytes.IndexByte(l.Text, '{'), 0):])
	if err != nil || v.Exists("ev") {
		return false
	}
	if r.names == nil {
		r.names = new(intern.Table)
	}
	action, name, test := v.GetStringBytes("Action"), r.names.String(v.GetStringBytes("Package")), r.names.String(v.GetStringBytes("Test"))
	switch string(action) {
	case "build-output":
		// The compiler's lines are of no test, so they need not wait.
		r.ready = append(r.ready, Line{l.Number, bytes.Clone(bytes.TrimRight(v.GetStringBytes("Output"), "\r\n"))})
	case "output":
		r.stream(name).write(l.Number, test, v.GetStringBytes("Output"))
	case "pass", "fail", "skip":
		s := r.stream(name)
		if s.ended = test == ""; s.ended {
			s.endLine()
			delete(r.open, name)
		}
		if string(action) == "fail" && !s.told[test] {
			s.tellFailure(l.Number, name, test)
		}
		delete(s.told, test)
	case "start", "run", "pause", "cont", "bench", "attr", "artifacts", "build-fail":
	default:
		return false
	}
	r.release()
	return true
}

func (r *Records) stream(name string) *stream {
	if r.open == nil {
		r.open = map[string]*stream{}
	}
	if r.open[name] == nil {
		r.open[name] = &stream{told: map[string]bool{}}
		r.waiting = append(r.waiting, r.open[name])
	}
	return r.open[name]
}

func (r *Records) release() {
	for len(r.waiting) > 0 {
		s := r.waiting[0]
		if r.ready, s.lines = append(r.ready, s.lines...), s.lines[:0]; !s.ended {
			return
		}
		r.waiting[0], r.waiting = nil, r.waiting[1:]
	}
}

// Close ends the input, which releases all that was held.
func (r *Records) Close() {
	for _, s := range r.waiting {
		s.endLine()
		s.ended = true
	}
	r.release()
}

// Next returns the next whole line, if there is one yet. Its number is that of
// the record in which it starts.
func (r *Records) Next() (l Line, found bool) {
	if r.taken == len(r.ready) {
		return l, false
	}
	l, r.ready[r.taken] = r.ready[r.taken], Line{}
	if r.taken++; r.taken == len(r.ready) {
		r.ready, r.taken = r.ready[:0], 0
	}
	return l, true
}

func (s *stream) write(number int32, test string, output []byte) {
	// The records name the test in place of the "=== NAME" lines of go test -v.
	if test != s.test && test != "" && s.partial.Number == 0 {
		s.lines = append(s.lines, Line{number, []byte("=== NAME  " + test)})
	}
	s.test = test
	if has(output, "--- FAIL: ") || test == "" && starts(output, "FAIL") {
		s.told[test] = true
	}
	for piece := range bytes.Lines(output) {
		if s.partial.Number == 0 {
			s.partial.Number = number
		}
		if s.partial.Text = append(s.partial.Text, piece...); bytes.HasSuffix(piece, []byte("\n")) {
			s.endLine()
		}
	}
}

func (s *stream) endLine() {
	if s.partial.Number != 0 {
		s.lines = append(s.lines, Line{s.partial.Number, bytes.TrimRight(s.partial.Text, "\r\n")})
		s.partial = Line{}
	}
}

// tellFailure adds the line that a filter on the records has removed.
func (s *stream) tellFailure(number int32, name, test string) {
	text := "--- FAIL: " + test + " (0s)"
	if test == "" {
		text = strings.TrimSuffix("FAIL\t"+name+"\t0s", "\t\t0s")
	}
	s.lines = append(s.lines, Line{number, []byte(text)})
}
