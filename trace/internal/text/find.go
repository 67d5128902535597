package text

// This file finds the events on a line, among whatever a logger has put around them.

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace/gotest"
	"github.com/raft-playground/raft-playground/trace/internal/lazy"
	"github.com/raft-playground/raft-playground/trace/words"
)

// maxWrapping is how many loggers may have quoted an event, one after the other.
const maxWrapping = 3

var (
	// eventKey marks text as meant to hold an event, of JSON Lines or of etcd.
	eventKey = lazy.Regexp(`(?i)["'](ev|nid)\\*["']\s*:|"tag"\s*:\s*"trace"`)
	// eventStart is how an event often starts.
	eventStart = lazy.Regexp(`(?i)^\{\s*"((t|node)"\s*:|ev?"?$)`)
	// nativeEvent is an event as Python, Go or JavaScript prints it without JSON.
	nativeEvent = lazy.Regexp(`(?i)\{\s*'?ev'?\s*:|[{,]\s*'ev'\s*:`)

	errNative = words.Say("line.native")
	errSpread = words.Say("line.spread")
)

// part is a line, or one of the events on a line.
type part struct {
	number       int32
	text, object []byte
	holds        Content
	broken       error
}

// finder takes lines apart.
type finder struct {
	isEvent func(*fastjson.Object) bool
	parser  fastjson.Parser

	// What the present line has given so far.
	events [][]byte
	other  []byte // its first object that is no event
	open   bool   // it ends inside an object
}

// soleEvent is the short way for the usual line, which has one event and no
// other brace. It returns nil for any other.
func (f *finder) soleEvent(line []byte, parser *fastjson.Parser) *fastjson.Object {
	start, end := bytes.IndexByte(line, '{'), bytes.LastIndexByte(line, '}')+1
	if start < 0 || end <= start || line[start+1] != '"' && line[start+1] != ' ' {
		return nil
	}
	if tail := line[end:]; len(tail) > 0 && (bytes.IndexByte(tail, '{') >= 0 || gotest.Interrupts(tail)) {
		return nil
	}
	if v, err := parser.ParseBytes(line[start:end]); err == nil && (startsWithEv(line[start:]) || f.isEvent(v.GetObject())) {
		return v.GetObject()
	}
	return nil
}

// HasEv reports whether text has the word "ev", in any letter case. It spares
// most lines a regular expression.
func HasEv(text []byte) bool {
	for _, v := range []byte("vV") {
		for rest := text; ; {
			at := bytes.IndexByte(rest, v)
			if at < 0 || at+1 == len(rest) {
				break
			}
			if at > 0 && (rest[at-1] == 'e' || rest[at-1] == 'E') && !unicode.IsLetter(rune(rest[at+1])) && (at == 1 || !isASCIILetter(rest[at-2])) {
				return true
			}
			rest = rest[at+1:]
		}
	}
	return false
}

func isASCIILetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func startsWithEv(object []byte) bool { return bytes.HasPrefix(object, []byte(`{"ev"`)) }

// appendParts appends a part for each event of a line, or one for the line if it
// has none or any is broken. The parts refer to the line's text.
func (f *finder) appendParts(parts []part, l gotest.Line) []part {
	f.events, f.other, f.open = f.events[:0], nil, false
	tail, err := f.search(l.Text, 0)
	rest := part{number: l.Number, text: l.Text, object: f.other, broken: err}
	switch {
	case err != nil:
		rest.holds, rest.object = BrokenEvent, nil
		return append(parts, rest)
	case f.open:
		rest.holds = OpenObject
	}
	for _, event := range f.events {
		parts = append(parts, part{number: l.Number, text: event, object: event, holds: Event})
	}
	if len(f.events) > 0 {
		if rest.text, rest.object = tail, nil; !f.open && !gotest.Interrupts(tail) {
			return parts
		}
	}
	return append(parts, rest)
}

// search collects the events in text, and returns what follows its last whole object.
func (f *finder) search(text []byte, wrapping int) (tail []byte, err error) {
	tail = text
	for rest := text; err == nil; {
		at := bytes.IndexByte(rest, '{')
		if at < 0 {
			if bytes.HasPrefix(bytes.TrimSpace(text), []byte(`"ev":`)) {
				err = errSpread
			} else if len(rest) < len(tail) && HasEv(tail) && nativeEvent.Match(tail) {
				err = errNative
			}
			break
		}
		size := 1
		switch inner := bytes.TrimLeft(rest[at+1:], space); {
		case len(inner) == 0 || string(inner) == `\`:
			f.open = true
		case inner[0] == '"':
			if size, err = f.object(rest[at:], wrapping); !f.open {
				tail = rest[at+size:]
			}
		case bytes.HasPrefix(inner, []byte(`\"`)):
			if size, err = f.quotedObject(rest[at:], wrapping); !f.open {
				tail = rest[at+size:]
			}
		}
		rest = rest[at+size:]
	}
	return tail, err
}

// object takes the object with which text starts, and returns its size.
func (f *finder) object(text []byte, wrapping int) (size int, err error) {
	if size = objectSize(text); size == 0 {
		size, f.open = len(text), true
	} else if startsWithEv(text) && size == len(text) {
		// It is parsed when its turn comes.
		f.events = append(f.events, text)
		return size, nil
	}
	text = text[:size]
	v, err := f.parser.ParseBytes(text)
	switch {
	case err != nil && (eventKey.Match(text) || eventStart.Match(text)):
		return size, invalid(err)
	case err != nil:
		return size, nil //nolint:nilerr // It is the program's own text.
	case f.isEvent(v.GetObject()):
		f.events = append(f.events, text)
		return size, nil
	case f.other == nil:
		f.other = text
	}
	return size, f.record(v.GetObject(), wrapping)
}

// record takes the events that a logger's record has as its values.
func (f *finder) record(o *fastjson.Object, wrapping int) error {
	var held [][]byte
	take := func(v *fastjson.Value) {
		if inner := v.GetObject(); inner != nil && f.isEvent(inner) {
			held = append(held, v.MarshalTo(nil))
		} else if s := v.GetStringBytes(); bytes.IndexByte(s, '{') >= 0 && eventKey.Match(s) {
			held = append(held, bytes.Clone(s))
		}
	}
	o.Visit(func(_ []byte, v *fastjson.Value) {
		take(v)
		for _, item := range v.GetArray() {
			take(item)
		}
	})
	for _, text := range held {
		if err := f.unwrap(text, wrapping); err != nil {
			return err
		}
	}
	return nil
}

// quotedObject takes an object whose quotation marks are escaped, as in logfmt,
// with the rest of its string. It returns the size of that.
func (f *finder) quotedObject(text []byte, wrapping int) (size int, err error) {
	if size = StringSize(text); size == len(text) {
		f.open = true
	}
	v, err := f.parser.ParseBytes(slices.Concat([]byte(`"`), text[:size], []byte(`"`)))
	if err != nil || !eventKey.Match(v.GetStringBytes()) {
		return size, nil //nolint:nilerr // It is the program's own text.
	}
	return size, f.unwrap(bytes.Clone(v.GetStringBytes()), wrapping)
}

func (f *finder) unwrap(text []byte, wrapping int) error {
	if wrapping == maxWrapping {
		return words.Say("line.quoted", maxWrapping)
	}
	_, err := f.search(text, wrapping+1)
	return err
}

// objectSize returns the size of the object with which text starts, or 0 if it is not closed.
func objectSize(text []byte) int {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i += StringSize(text[i+1:]) + 1
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// StringSize returns how much of text lies before the first quotation mark that is not escaped.
func StringSize(text []byte) int {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(text)
}

func invalid(err error) error {
	reason := err.Error()
	if strings.Contains(reason, "too big depth") {
		return words.Say("line.deep", MaxNesting)
	}
	reason, _, _ = strings.Cut(reason, "; unparsed tail")
	for strings.HasPrefix(reason, "cannot parse ") && strings.Contains(reason, ": ") {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	return words.Say("line.invalid", Clip(reason))
}
