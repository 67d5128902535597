package program

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
)

// answer is what a program prints for one input.
type answer struct {
	text  []byte
	lines []line
	done  line
	// parsers has one for each line, since an object is valid until its parser is used again.
	parsers []*fastjson.Parser
}

// line is one of an answer.
type line struct {
	kind   string
	text   []byte
	object *fastjson.Object
}

// kinds are the values of "ev".
var kinds = []string{"done", "state", "send", "write", "apply", "append", "truncate", "snapshot", "sync", "membership", "read", "note", "hello"}

// keptParsers is how many parsers outlive an answer.
const keptParsers = 256

func (a *answer) reset() {
	a.text, a.lines = a.text[:0], a.lines[:0]
	if len(a.parsers) > keptParsers {
		a.lines, a.parsers = nil, slices.Clone(a.parsers[:keptParsers])
	}
}

// add reads the text from start on as a line, and reports whether that ends the answer.
func (a *answer) add(start int) (done bool, err error) {
	l := line{text: bytes.TrimSpace(bytes.TrimPrefix(a.text[start:], []byte("\ufeff")))}
	if len(l.text) == 0 {
		return false, nil
	}
	if len(a.parsers) == len(a.lines) {
		a.parsers = append(a.parsers, new(fastjson.Parser))
	}
	v, _ := a.parsers[len(a.lines)].ParseBytes(l.text)
	if l.object = v.GetObject(); l.object == nil {
		return false, fmt.Errorf("it printed %s, which is not a JSON object. Other output belongs on standard error", l.quoted())
	}
	ev := l.object.Get("ev").GetStringBytes()
	i := slices.IndexFunc(kinds, func(kind string) bool { return kind == string(ev) })
	if i < 0 {
		return false, fmt.Errorf(`it printed %s, whose "ev" is none of %v`, l.quoted(), kinds)
	}
	if l.kind = kinds[i]; l.kind == "done" {
		a.done = l
		return true, nil
	}
	a.lines = append(a.lines, l)
	return false, nil
}

func (l *line) quoted() string { return quoted(l.text) }

func quoted(text []byte) string { return "`" + trace.Clean(trace.Clip(string(text), 120)) + "`" }
