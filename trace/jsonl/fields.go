package jsonl

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
)

// fields are the common members of a line, found in one pass over it.
type fields struct {
	ev, node, t, instance                *fastjson.Value
	term, role, vote, commit, log, first *fastjson.Value
	next, match, index, data, from       *fastjson.Value
	id, to, kind                         *fastjson.Value
	client, op, key, value               *fastjson.Value
}

// pair is a member of an object.
type pair struct {
	key   []byte
	value *fastjson.Value
}

func (f *fields) read(o *fastjson.Object) {
	*f = fields{}
	o.Visit(func(key []byte, v *fastjson.Value) {
		slot := f.slot(key)
		if slot == nil {
			var buf [16]byte
			slot = f.slot(lower(buf[:0], key))
		}
		if slot != nil {
			*slot = v
		}
	})
}

func (f *fields) slot(key []byte) **fastjson.Value {
	switch string(key) {
	case "ev":
		return &f.ev
	case "node":
		return &f.node
	case "t":
		return &f.t
	case "instance":
		return &f.instance
	case "id":
		return &f.id
	case "to":
		return &f.to
	case "type":
		return &f.kind
	case "term":
		return &f.term
	case "role":
		return &f.role
	case "vote":
		return &f.vote
	case "commit":
		return &f.commit
	case "log":
		return &f.log
	case "first":
		return &f.first
	case "next":
		return &f.next
	case "match":
		return &f.match
	case "index":
		return &f.index
	case "data":
		return &f.data
	case "command":
		if f.data == nil {
			return &f.data
		}
	case "from":
		return &f.from
	case "client":
		return &f.client
	case "op":
		return &f.op
	case "key":
		return &f.key
	case "value":
		return &f.value
	}
	return nil
}

// lower appends s to buf with its ASCII letters in lower case.
func lower(buf, s []byte) []byte {
	for _, c := range s {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		buf = append(buf, c)
	}
	return buf
}

// member returns the member of o with that name in any letter case, or nil.
func member(o *fastjson.Object, name string) (found *fastjson.Value) {
	o.Visit(func(key []byte, v *fastjson.Value) {
		if len(key) == len(name) && bytes.EqualFold(key, []byte(name)) {
			found = v
		}
	})
	return found
}

func (r *Reader) word(name string, v *fastjson.Value) string {
	r.buf = r.line.Word(r.buf[:0], name, v)
	return r.words.String(r.buf)
}

// keyword reads a word in lower case. It is valid until r.buf is used again.
func (r *Reader) keyword(name string, v *fastjson.Value) []byte {
	r.buf = r.line.Word(r.buf[:0], name, v)
	return lower(r.buf[:0], r.buf)
}

// text reads any value as text. One that is absent or null is empty.
func (r *Reader) text(v *fastjson.Value) string {
	if !text.Given(v) {
		return ""
	}
	return r.words.String(r.canonical(v))
}

// canonical gives equal values equal text, which is valid until r.buf is used
// again: a string as it is, and anything else as JSON with sorted keys.
func (r *Reader) canonical(v *fastjson.Value) []byte {
	if v.Type() == fastjson.TypeString {
		return v.GetStringBytes()
	}
	r.buf = appendCanonical(r.buf[:0], v)
	return r.buf
}

func appendCanonical(b []byte, v *fastjson.Value) []byte {
	switch v.Type() {
	case fastjson.TypeObject:
		members := make([]pair, 0, 8)
		v.GetObject().Visit(func(key []byte, v *fastjson.Value) { members = append(members, pair{key, v}) })
		slices.SortStableFunc(members, func(a, b pair) int { return bytes.Compare(a.key, b.key) })
		b = append(b, '{')
		for _, m := range members {
			b = append(appendCanonical(append(appendString(b, m.key), ':'), m.value), ',')
		}
		return append(bytes.TrimSuffix(b, []byte(",")), '}')
	case fastjson.TypeArray:
		b = append(b, '[')
		for _, item := range v.GetArray() {
			b = append(appendCanonical(b, item), ',')
		}
		return append(bytes.TrimSuffix(b, []byte(",")), ']')
	case fastjson.TypeString:
		return appendString(b, v.GetStringBytes())
	case fastjson.TypeNumber:
		// An integer keeps its digits, of which a float64 might lose some.
		start := len(b)
		b = v.MarshalTo(b)
		if !slices.ContainsFunc(b[start:], func(c byte) bool { return c == '.' || c == 'e' || c == 'E' }) {
			return b
		}
		return strconv.AppendFloat(b[:start], v.GetFloat64(), 'f', -1, 64)
	default:
		return v.MarshalTo(b)
	}
}

// appendString appends a JSON string. Bytes that are not UTF-8 stay as they are,
// so that different data remains different.
func appendString[T string | []byte](b []byte, s T) []byte {
	const hex = "0123456789abcdef"
	b = append(b, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case c < ' ':
			b = append(b, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			b = append(b, c)
		}
	}
	return append(b, '"')
}

func (r *Reader) nodeID(name string, v *fastjson.Value) trace.NodeID {
	r.buf = r.line.Word(r.buf[:0], name, v)
	return r.run.Node(r.buf)
}

func (r *Reader) nodeSet(name string, v *fastjson.Value) (set trace.NodeSet) {
	if text.Given(v) {
		for _, item := range r.line.List(name, v) {
			set |= trace.SetOf(r.nodeID(name, item))
		}
	}
	return set
}

func (r *Reader) config(o *fastjson.Object) *trace.Config {
	set := func(name string) trace.NodeSet { return r.nodeSet(name, member(o, name)) }
	return &trace.Config{Voters: set("voters"), Outgoing: set("outgoing"), Learners: set("learners")}
}

// vote reads whom a vote is for. Besides null and -1, the zero values of
// programs mean nobody, as long as no node has that name.
func (r *Reader) vote(v *fastjson.Value) trace.NodeID {
	if !text.Given(v) {
		return 0
	}
	r.buf = r.line.Word(r.buf[:0], "vote", v)
	if id := r.run.Find(r.buf); id != 0 {
		return id
	}
	if name := string(r.buf); name == "-1" || name == "" || name == "0" && r.voters {
		return 0
	}
	return r.run.Node(r.buf)
}

func (r *Reader) role(v *fastjson.Value) trace.Role {
	switch string(r.keyword("role", v)) {
	case "follower":
	case "pre-candidate", "precandidate":
		return trace.PreCandidate
	case "candidate":
		return trace.Candidate
	case "leader":
		return trace.Leader
	default:
		r.line.Expected("role", v, "follower, candidate or leader")
	}
	return trace.Follower
}

func (r *Reader) operation(f *fields) *trace.Op {
	op := &trace.Op{Client: r.word("client", f.client), Key: r.word("key", f.key), Value: r.text(f.value)}
	switch string(r.keyword("op", f.op)) {
	case "get":
	case "put":
		op.Kind = trace.OpPut
	case "append":
		op.Kind = trace.OpAppend
	default:
		r.line.Expected("op", f.op, "get, put or append")
	}
	return op
}
