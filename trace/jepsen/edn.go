package jepsen

// This file parses EDN (https://github.com/edn-format/edn), a line at a time and
// without recursion. It checks the structure, and leaves scalars as their text.

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// kind is the kind of a value.
type kind uint8

const (
	absent kind = iota
	atom        // nil, a boolean, a number, a character, a symbol or a keyword
	quoted      // a string
	vector      // or a list
	table       // a map
	set
	discard // the mark #_, while it waits for its value
)

// node is a value in a form. The values within it follow it.
type node struct {
	kind       kind
	closer     byte
	start, end int32 // of its text
	size       int32 // how many nodes it has, with itself
}

// parser collects one form: a value that is not within another.
type parser struct {
	text  []byte
	nodes []node
	open  []int32 // the nodes that have not ended, outermost first
	// inString says that the innermost is a string.
	inString bool
}

func (p *parser) reset() {
	p.text, p.nodes, p.open, p.inString = p.text[:0], p.nodes[:0], p.open[:0], false
}
func (p *parser) midway() bool { return len(p.open) > 0 }
func (p *parser) form() value  { return value{p, 0} }

// The classes of bytes. Any other is part of an atom.
const (
	blank = 1 + iota
	delimiter
)

var classes = [256]uint8{
	' ': blank, '\t': blank, '\r': blank, '\n': blank, '\f': blank, ',': blank,
	'(': delimiter, ')': delimiter, '[': delimiter, ']': delimiter, '{': delimiter, '}': delimiter, '"': delimiter, ';': delimiter,
}

var closers = [256]byte{'(': ')', '[': ']', '{': '}'}

// skipBlank drops the blanks at the start of a line, and a comment.
func skipBlank(line []byte) []byte {
	for i, b := range line {
		if b == ';' {
			break
		} else if classes[b] != blank {
			return line[i:]
		}
	}
	return nil
}

func atomEnd(line []byte, i int) int {
	for i < len(line) && classes[line[i]] == 0 {
		i++
	}
	return min(i, len(line))
}

// feed parses a line up to the end of the form, and returns what is left of it.
// The form stays valid until reset.
func (p *parser) feed(line []byte) (rest []byte, whole bool, err error) {
	i, base := 0, int32(len(p.text))
	for i < len(line) && !whole && err == nil {
		start := base + int32(i)
		switch b := line[i]; {
		case p.inString:
			if i += text.StringSize(line[i:]); i < len(line) {
				i++
				p.inString, whole = false, p.close(base+int32(i))
			}
		case classes[b] == blank:
			i++
		case b == ';':
			i = len(line)
		case b == '"':
			i, err, p.inString = i+1, p.begin(quoted, b, start), true
		case b == '{':
			i, err = i+1, p.begin(table, '}', start)
		case closers[b] != 0:
			i, err = i+1, p.begin(vector, closers[b], start)
		case classes[b] == delimiter:
			if i, err = i+1, p.mayClose(b); err == nil {
				whole = p.close(start + 1)
			}
		case b == '#' && bytes.HasPrefix(line[i:], []byte("#{")):
			i, err = i+2, p.begin(set, '}', start)
		case b == '#' && bytes.HasPrefix(line[i:], []byte("#_")):
			i, err = i+2, p.begin(discard, 0, start)
		case b == '#' && i+1 < len(line) && line[i+1] != '#' && line[i+1] != '\'':
			i = atomEnd(line, i) // A tag, such as the name of a record, changes nothing here.
		default:
			if b == '\\' {
				i++ // A character may be a delimiter.
			}
			i = atomEnd(line, i+1)
			n := p.add(atom, start)
			n.end, n.size = base+int32(i), 1
			whole = p.ended()
		}
	}
	if p.text = append(append(p.text, line[:i]...), '\n'); len(p.text) > text.MaxLine {
		err = words.Say("edn.long", text.MaxLine)
	}
	return line[i:], whole, err
}

func (p *parser) innermost() *node { return &p.nodes[p.open[len(p.open)-1]] }

func (p *parser) begin(k kind, closer byte, start int32) error {
	if len(p.open) == text.MaxNesting {
		return words.Say("line.deep", text.MaxNesting)
	}
	p.open = append(p.open, int32(len(p.nodes)))
	p.add(k, start).closer = closer
	return nil
}

func (p *parser) add(k kind, start int32) *node {
	p.nodes = append(p.nodes, node{})
	n := &p.nodes[len(p.nodes)-1]
	n.kind, n.start = k, start
	return n
}

func (p *parser) mayClose(b byte) error {
	if !p.midway() || p.innermost().closer != b {
		return words.Say("edn.stray", fmt.Sprintf("%q", b))
	}
	if p.innermost().kind != table {
		return nil
	}
	count := 0
	for i := int(p.open[len(p.open)-1]) + 1; i < len(p.nodes); i += int(p.nodes[i].size) {
		count++
	}
	if count%2 != 0 {
		return words.Say("edn.odd-map")
	}
	return nil
}

func (p *parser) close(end int32) (whole bool) {
	n, last := p.innermost(), len(p.open)-1
	n.end, n.size, p.open = end, int32(len(p.nodes))-p.open[last], p.open[:last]
	return p.ended()
}

// ended follows the end of a value, and reports whether that is the end of the form.
// A form that is discarded ends too, and is absent.
func (p *parser) ended() (whole bool) {
	if last := len(p.open) - 1; last >= 0 && p.innermost().kind == discard {
		p.nodes, p.open = p.nodes[:p.open[last]], p.open[:last]
	}
	return !p.midway()
}

// value is a part of a whole form. The zero value is absent.
type value struct {
	*parser
	at int32
}

func (v value) kind() kind {
	if v.parser == nil || len(v.nodes) == 0 {
		return absent
	}
	return v.nodes[v.at].kind
}

// source returns the value as it was written.
func (v value) source() []byte {
	if v.parser == nil || len(v.nodes) == 0 {
		return nil
	}
	n := &v.nodes[v.at]
	return v.text[n.start:n.end]
}

// String makes the value fit for a message.
func (v value) String() string {
	if v.kind() == absent {
		return "missing"
	}
	return text.Clip(string(bytes.Join(bytes.Fields(v.source()), []byte(" "))))
}

func (v value) is(atom string) bool { return string(v.source()) == atom }
func (v value) isNil() bool         { return v.kind() == absent || v.is("nil") }
func (v value) isCollection() bool  { return v.kind() >= vector }

// items yields what a collection holds.
func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		if !v.isCollection() {
			return
		}
		for i := v.at + 1; i < v.at+v.nodes[v.at].size && yield(value{v.parser, i}); {
			i += v.nodes[i].size
		}
	}
}

// next returns the item after this one.
func (v value) next() value { return value{v.parser, v.at + v.nodes[v.at].size} }

// entries yields the keys and values of a map.
func (v value) entries() iter.Seq2[value, value] {
	return func(yield func(k, v value) bool) {
		for k := (value{v.parser, v.at + 1}); k.at < v.next().at && yield(k, k.next()); {
			k = k.next().next()
		}
	}
}

// pair returns the items of a vector that has two.
func (v value) pair() (first, second value, ok bool) {
	if v.kind() != vector || v.nodes[v.at].size < 3 {
		return value{}, value{}, false
	}
	first = value{v.parser, v.at + 1}
	if second = first.next(); second.at == v.next().at || second.next().at != v.next().at {
		return value{}, value{}, false
	}
	return first, second, true
}

// scalar returns what a string holds, or an atom in the one spelling that all its equals share.
func (v value) scalar() string {
	s := v.source()
	if v.kind() == quoted {
		return unescape(s[1 : len(s)-1])
	}
	if whole := bytes.TrimSuffix(bytes.TrimPrefix(s, []byte("+")), []byte("N")); len(whole) < len(s) && isInteger(whole) {
		s = whole
	}
	return string(s)
}

func isInteger(s []byte) bool {
	s = bytes.TrimPrefix(s, []byte("-"))
	return len(s) > 0 && !slices.ContainsFunc(s, func(b byte) bool { return !isDigit(b) })
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// unescape reads the inside of a string. Its escapes are those of JSON.
func unescape(s []byte) string {
	if bytes.IndexByte(s, '\\') >= 0 {
		if v, err := fastjson.ParseBytes(slices.Concat([]byte(`"`), s, []byte(`"`))); err == nil {
			s = v.GetStringBytes()
		}
	}
	return string(s)
}
