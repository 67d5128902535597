package jepsen

// This file finds the operations in jepsen.log, on the console and in history.txt.

import (
	"bytes"
	"slices"
	"time"

	"github.com/raft-playground/raft-playground/trace/internal/lazy"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	// garbled is what is left of an operation that findLogged does not find.
	garbled = lazy.Regexp(`(?:^|jepsen\.(?:util|print)(?: -|:)?\s+)[^\s{\[(]+\s+:(?:invoke|ok|fail|info)\b`)
	newTest = lazy.Regexp(`jepsen\.core\W+Running test`)
)

// findLogged returns the line from its process on, or nil if it holds no operation.
// That is a process, a type and a function, after whatever the logger puts first.
func findLogged(line []byte) []byte {
	for at := 0; ; at++ {
		colon := bytes.IndexByte(line[at:], ':')
		if colon < 0 {
			return nil
		}
		if at += colon; at == 0 || !isSpace(line[at-1]) {
			continue
		}
		step, rest := nextWord(line[at:])
		if f, _ := nextWord(rest); !slices.Contains(steps, string(step)) || !bytes.HasPrefix(f, []byte(":")) {
			continue
		}
		if start, process := lastWord(line[:at]); string(process) == ":nemesis" || isInteger(process) && process[0] != '-' {
			return line[start:]
		}
	}
}

func isSpace(b byte) bool { return classes[b] == blank && b != ',' }

func nextWord(s []byte) (word, rest []byte) {
	start := 0
	for start < len(s) && isSpace(s[start]) {
		start++
	}
	end := start
	for end < len(s) && !isSpace(s[end]) {
		end++
	}
	return s[start:end], s[end:]
}

func lastWord(s []byte) (start int, word []byte) {
	end := len(s)
	for end > 0 && isSpace(s[end-1]) {
		end--
	}
	for start = end; start > 0 && !isSpace(s[start-1]); {
		start--
	}
	return start, s[start:end]
}

// loggedTime returns the first time in what a logger has put before an operation, in nanoseconds, or -1.
func loggedTime(prefix []byte) int64 {
	const shape = "0000-00-00T00:00:00.0"
	fits := func(b, want byte) bool {
		return b == want || want == '0' && isDigit(b) || want == 'T' && b == ' ' || want == '.' && b == ','
	}
	for ; len(prefix) >= len(shape); prefix = prefix[1:] {
		n := 0
		for n < len(prefix) && fits(prefix[n], shape[min(n, len(shape)-1)]) {
			n++
		}
		if n < len(shape) {
			continue
		}
		var buf [32]byte
		stamp := append(append(buf[:0], prefix[:n]...), 'Z')
		stamp[len("0000-00-00")], stamp[len(shape)-len(".0")] = 'T', '.'
		var t time.Time
		if t.UnmarshalText(stamp) != nil {
			break
		}
		return t.UnixNano()
	}
	return -1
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
	o := op{nanos: loggedTime(l.Text[:len(l.Text)-len(rest)]), logged: true}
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
