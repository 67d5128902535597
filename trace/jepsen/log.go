package jepsen

// This file finds the operations in jepsen.log, on the console and in history.txt.

import (
	"bytes"
	"time"

	"github.com/raft-playground/raft-playground/trace/internal/lazy"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	// logged is the process, the type and the start of the function, after whatever the logger puts first.
	logged = lazy.Regexp(`(?:^|\s)(\d+|:nemesis)\s+:(?:invoke|ok|fail|info)\s+:`)
	// garbled is what is left of an operation that logged does not match.
	garbled = lazy.Regexp(`(?:^|jepsen\.(?:util|print)(?: -|:)?\s+)[^\s{\[(]+\s+:(?:invoke|ok|fail|info)\b`)
	stamp   = lazy.Regexp(`(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d[,.]\d+)`)
	newTest = lazy.Regexp(`jepsen\.core\W+Running test`)
)

// findLogged returns the line from its process on, or nil if it holds no operation.
func findLogged(line []byte) []byte {
	for _, step := range steps {
		if bytes.Contains(line, []byte(step)) {
			if at := logged.FindSubmatchIndex(line); at != nil {
				return line[at[2]:]
			}
			break
		}
	}
	return nil
}

// logSyntax is one operation to a line, among other output.
type logSyntax struct{ fields [4]parser }

func (s *logSyntax) read(r *Reader, l *text.Line) bool {
	rest := findLogged(l.Text)
	if rest == nil {
		if newTest.Match(l.Text) {
			r.flush(l)
		} else if garbled.Match(l.Text) {
			l.Refuse(words.Say("jepsen.line"))
		}
		return false
	}
	o := op{nanos: -1, logged: true}
	if m := stamp.FindSubmatch(l.Text[:len(l.Text)-len(rest)]); m != nil {
		if t, err := time.Parse(time.DateTime, string(m[1])+" "+string(m[2])); err == nil {
			o.nanos = t.UnixNano()
		}
	}
	// After the value comes the error, which is not EDN.
	for i, field := range []*value{&o.process, &o.step, &o.f, &o.value} {
		p := &s.fields[i]
		p.reset()
		left, whole, err := p.feed(rest)
		if rest = left; whole && err == nil {
			*field = p.form()
		}
	}
	if o.value.kind() == absent && !o.process.is(":nemesis") && (o.step.is(":invoke") || o.step.is(":ok")) {
		l.Refuse(words.Say("jepsen.line-value"))
	}
	r.take(l, &o)
	return true
}

func (*logSyntax) end(*Reader, *text.Line) {}
