// Package jepsen reads the client histories of Jepsen and Maelstrom: EDN, and
// the lines of their logs. It knows no rule of Raft, and judges nothing.
package jepsen

import (
	"bytes"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/lazy"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	// ednStart is the start of an operation's map, perhaps in a list or with the name of its record.
	ednStart = lazy.Regexp(`^[\s\[(]*(#[\w./-]+\s*)?\{\s*:((process|type|f|value|key|index|time|node|error)(\s|$)|.*:process\s)`)
	// logStart is any line of Jepsen's logger. The EDN that follows one is not the history.
	logStart = lazy.Regexp(`\b(INFO|WARN)\b.*\sjepsen\.[a-z][\w.-]*[: ]`)
)

// Starts reports whether a line shows its input to be a history.
func Starts(line []byte) bool {
	return bytes.Contains(line, []byte("jepsen.")) && logStart.Match(line) || findLogged(line) != nil ||
		bytes.IndexByte(line, '{') >= 0 && ednStart.Match(line)
}

// Reader turns each history into the events of a run. It holds them back until
// the history ends, because a later line may show that its model is not a register's.
type Reader struct {
	sink   trace.Sink
	header trace.Header
	history

	syntax interface {
		read(*Reader, *text.Line) (isHistory bool)
		end(*Reader, *text.Line)
	}
	parser parser
	runs   int
}

// NewReader returns a Reader for a file.
func NewReader(sink trace.Sink, files []string) *Reader {
	return &Reader{sink: sink, header: trace.Header{Source: "jepsen", Files: files}}
}

// Read takes the next line, beginning with the one that Starts, and reports
// whether it is a part of the history.
func (r *Reader) Read(l *text.Line) (isHistory bool, err error) {
	if r.syntax == nil {
		if !Starts(l.Text) {
			return false, nil
		}
		if r.syntax = new(logSyntax); ednStart.Match(l.Text) {
			r.syntax = new(ednSyntax)
		}
	}
	isHistory = r.syntax.read(r, l)
	if err = l.Err(); err != nil {
		r.history, r.syntax = history{}, nil
	}
	return isHistory || err != nil, err
}

// NextRun ends the history, and gives it to the sink. The next one belongs to the named test.
func (r *Reader) NextRun(l *text.Line, test string) error {
	if r.syntax != nil {
		r.syntax.end(r, l)
		if r.flush(l); r.runs == 0 {
			l.Refuse(words.Say("jepsen.empty"))
		}
	}
	r.parser.reset()
	r.syntax, r.header.Name, r.header.Test = nil, test, test
	return l.Err()
}

// Subtest starts another history, since none goes on after its test.
func (r *Reader) Subtest(l *text.Line, test string) error { return r.NextRun(l, test) }

// Doubt adds a doubt to the run.
func (r *Reader) Doubt(l *text.Line, e trace.Event) error {
	r.doubt(l.Number, e)
	return nil
}

// flush gives the sink the history so far, if a client did anything in it.
func (r *Reader) flush(l *text.Line) {
	h := r.history
	if r.history = (history{}); h.calls == 0 {
		return
	}
	r.runs++
	if err := r.sink.Begin(r.header); err != nil {
		l.Refuse(err)
		return
	}
	run, present := text.NewRun(r.sink.Add), l.Number
	run.Line = l
	h.emit(run)
	l.Number = present
}
