package jsonl

import (
	"bytes"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// pair is a member of an object.
type pair struct {
	key   []byte
	value *fastjson.Value
}

func (r *reader) word(name string, v *fastjson.Value) string {
	r.buf = r.line.Word(r.buf[:0], name, v)
	return r.words.String(r.buf)
}

// text reads any value as text. One that is absent or null is empty.
func (d *Reader) text(v *fastjson.Value) string {
	if !text.Given(v) {
		return ""
	}
	return d.words.String(d.canonical(v))
}

// canonical gives equal values equal text, which is valid until d.buf is used
// again: a string as it is, and anything else as JSON with sorted keys.
func (d *Reader) canonical(v *fastjson.Value) []byte {
	if v.Type() == fastjson.TypeString {
		return v.GetStringBytes()
	}
	d.buf = appendCanonical(d.buf[:0], v)
	return d.buf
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

func (r *reader) nodeID(name string, v *fastjson.Value) trace.NodeID {
	r.buf = r.line.Word(r.buf[:0], name, v)
	return r.run.Node(r.buf)
}

func (r *reader) nodeSet(name string, v *fastjson.Value) (set trace.NodeSet) {
	if text.Given(v) {
		for _, item := range r.line.List(name, v) {
			set |= trace.SetOf(r.nodeID(name, item))
		}
	}
	return set
}

// members reads a membership. Quorum sizes hold until a line gives others.
func (r *reader) members(f *fields) *trace.Config {
	c := &trace.Config{Voters: r.nodeSet("voters", f[keyVoters]), Outgoing: r.nodeSet("outgoing", f[keyOutgoing]), Learners: r.nodeSet("learners", f[keyLearners])}
	size := func(name string, v *fastjson.Value, before uint8) uint8 {
		if r.exact && v == nil {
			return 0
		} else if !text.Given(v) {
			return before
		}
		n := r.line.Uint(name, v)
		if n == 0 || n > uint64(c.Voters.Len()) && !r.exact || n > math.MaxUint8 {
			r.line.Expected(name, v, words.Say("expected.quorum"))
		}
		return uint8(n)
	}
	c.ElectionQuorum = size("electionQuorum", f[keyElectionQuorum], r.config.ElectionQuorum)
	c.CommitQuorum = size("commitQuorum", f[keyCommitQuorum], r.config.CommitQuorum)
	return c
}

// configOf reads the "config" of an entry or a snapshot, or returns nil.
func (r *reader) configOf(v *fastjson.Value) *trace.Config {
	var f fields
	if f.read(v.GetObject()); f[keyVoters] == nil {
		return nil
	}
	config := r.members(&f)
	r.changes, r.voters = true, r.voters|config.AllVoters()
	return config
}

var strangeVote = words.Get("doubt.strange-vote")

// vote reads whom a vote is for. Besides null, the words and numbers with which
// programs say nobody mean that, as long as no node has that name.
func (r *reader) vote(v *fastjson.Value) trace.NodeID {
	if !text.Given(v) {
		return 0
	}
	name := r.word("vote", v)
	// Rust prints an Option so.
	if inner, found := strings.CutPrefix(name, "Some("); found && strings.HasSuffix(inner, ")") {
		name = strings.Trim(strings.TrimSuffix(inner, ")"), `"`)
	}
	if id := r.run.Find([]byte(name)); id != 0 {
		return id
	}
	switch strings.ToLower(name) {
	case "-1", "", "none", "nobody", "nil", "<nil>", "null", "4294967295", "18446744073709551615":
		return 0
	case "0":
		if r.voters != 0 || !r.hasNodeZero.to(r.meetsNodeZero) {
			return 0
		}
	}
	if r.voters != 0 && !r.changes && !r.exact {
		r.doubt(trace.Misleading, trace.Votes, strangeVote, text.Clip(name))
		return 0
	}
	return r.run.Node([]byte(name))
}

func (r *reader) meetsNodeZero() bool {
	for _, f := range r.ahead() {
		if string(r.nameOf(f)) == "0" {
			return true
		}
	}
	return false
}

// roleNamed reads a role, also as the name of a constant such as StateLeader. A
// learner is a follower that is not among the voters.
func roleNamed(word []byte) (role trace.Role, known bool) {
	switch string(plainRole(make([]byte, 0, 24), word)) {
	case "follower", "learner", "nonvoter":
		return trace.Follower, true
	case "precandidate":
		return trace.PreCandidate, true
	case "candidate":
		return trace.Candidate, true
	case "leader":
		return trace.Leader, true
	}
	return trace.Follower, false
}

func plainRole(buf, word []byte) []byte {
	return bytes.TrimPrefix(bytes.TrimPrefix(plain(buf, word), []byte("state")), []byte("role"))
}

func (r *reader) role(v *fastjson.Value) (role trace.Role, learner bool) {
	role, known := roleNamed(v.GetStringBytes())
	if !known {
		r.line.Expected("role", v, words.Say("expected.either", "follower, candidate, leader, pre-candidate", "learner"))
	}
	return role, role == trace.Follower && string(plainRole(r.buf[:0], v.GetStringBytes())) != "follower"
}

// flag reads true or false. One that is absent or null is false.
func (r *reader) flag(name string, v *fastjson.Value) bool {
	if !text.Given(v) {
		return false
	}
	is, err := strconv.ParseBool(string(r.canonical(v)))
	if err != nil {
		r.line.Expected(name, v, words.Say("expected.either", "true", "false"))
	}
	return is
}

// digest turns any value into a digest, which is 0 only if there is none.
func (r *reader) digest(v *fastjson.Value) uint32 {
	if !text.Given(v) {
		return 0
	}
	return max(crc32.ChecksumIEEE(r.canonical(v)), 1)
}

func (r *reader) operation(op *trace.Op, f *fields) {
	op.Client, op.Key, op.Value, op.Old = r.word("client", f[keyClient]), r.word("key", f[keyKey]), r.text(f[keyValue]), r.text(f[keyOld])
	var known bool
	if op.Kind, known = opNamed(f[keyOp]); !known {
		r.line.Expected("op", f[keyOp], words.Say("expected.either", "get, put, append, cas", "delete"))
	}
}

func opNamed(v *fastjson.Value) (kind trace.OpKind, known bool) {
	var buf [16]byte
	switch string(plain(buf[:0], v.GetStringBytes())) {
	case "get", "read":
		return trace.OpGet, true
	case "put", "write", "set":
		return trace.OpPut, true
	case "append":
		return trace.OpAppend, true
	case "cas":
		return trace.OpCas, true
	case "delete":
		return trace.OpDelete, true
	}
	return trace.OpGet, false
}

// isZero reports whether a value is absent, null, false, 0 or empty, or an object of only such values.
func isZero(v *fastjson.Value) bool {
	if !text.Given(v) {
		return true
	}
	zero := v.Type() != fastjson.TypeTrue && v.GetFloat64() == 0 && len(v.GetStringBytes()) == 0 && len(v.GetArray()) == 0
	v.GetObject().Visit(func(_ []byte, member *fastjson.Value) { zero = zero && isZero(member) })
	return zero
}

// called is what a sentence calls a node.
func (r *reader) called(id trace.NodeID) string {
	if r.live {
		return "S" + r.run.Name(id)
	}
	return nodeName(r.run.Name(id))
}

func nodeName(name string) string { return text.Clip(trace.Lettered(name)) }
