package jsonl

// This file deals with the members of a line that are not read. Each is named in
// the report. One that may be a missing field under another name raises a doubt.

import (
	"bytes"
	"slices"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	unknownKey = words.Get("omitted.key")

	keyMayBeField = words.Get("doubt.key")
)

// lookalike describes an unknown key that may stand for a field.
type lookalike struct {
	kinds  []string // of line
	field  key
	name   string
	effect trace.Effect
	about  trace.Aspects
	is     func(name []byte, v *fastjson.Value, f *fields) bool
}

func hasAny(name []byte, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return bytes.Contains(name, []byte(part)) })
}

func numberNamed(parts ...string) func([]byte, *fastjson.Value, *fields) bool {
	return func(name []byte, v *fastjson.Value, _ *fields) bool {
		_, isNumber := text.Number(v)
		return isNumber && hasAny(name, parts...)
	}
}

var ofState = []string{"state"}

var lookalikes = []lookalike{
	{ofState, keyTerm, "term", trace.Misleading, trace.Terms, func(name []byte, v *fastjson.Value, f *fields) bool {
		return numberNamed("term", "epoch")(name, v, f) && !hasAny(name, "last", "prev", "log", "entry", "snap", "included", "commit", "appl")
	}},
	{ofState, keyCommit, "commit", trace.Incomplete, trace.Commits | trace.Applies, numberNamed("commit")},
	{ofState, keyVote, "vote", trace.Misleading, trace.Votes, func(name []byte, _ *fastjson.Value, _ *fields) bool { return hasAny(name, "vote") }},
	{ofState, keyRole, "role", trace.Misleading, trace.Roles, func(name []byte, v *fastjson.Value, _ *fields) bool {
		_, isRole := roleNamed(v.GetStringBytes())
		return isRole || hasAny(name, "role", "state", "status", "isleader")
	}},
	{ofState, keyLog, "log", trace.Misleading, trace.Logs, func(name []byte, v *fastjson.Value, _ *fields) bool {
		return v.Type() == fastjson.TypeArray && hasAny(name, "log", "entr", "terms")
	}},
	{ofState, keyFirst, "first", trace.Misleading, trace.Logs, func(name []byte, v *fastjson.Value, f *fields) bool {
		index, _ := text.Whole(v)
		return index > 0 && f[keyLog] != nil && indexOfFirst(f[keyLog].GetArray()) == nil &&
			hasAny(name, "snap", "included", "base", "offset", "first", "compact") && !hasAny(name, "term", "size", "bytes")
	}},
	{[]string{"append", "apply"}, keyData, "data", trace.Incomplete, trace.Data, func(name []byte, _ *fastjson.Value, _ *fields) bool {
		return !isLoggers(name) && mayBeData(name)
	}},
	{[]string{"apply", "snapshot"}, keyDigest, "digest", trace.Incomplete, trace.Digests, func(name []byte, _ *fastjson.Value, _ *fields) bool {
		return hasAny(name, "digest", "hash", "checksum", "crc", "fingerprint", "md5", "sha1", "sha2")
	}},
}

// mayBeData reports whether a member of an entry could be its command, by its name.
func mayBeData(name []byte) bool {
	starts := func(word string) bool { return bytes.HasPrefix(name, []byte(word)) }
	ends := func(word string) bool { return bytes.HasSuffix(name, []byte(word)) }
	return !isTime(name) && !namesGroup(name) && !slices.ContainsFunc([]string{"leader", "from", "prev"}, starts) &&
		!slices.ContainsFunc([]string{"type", "kind", "size", "len", "length", "term", "index", "valid", "noop"}, ends)
}

// isLoggers reports whether loggers add a key of this name to their records.
func isLoggers(name []byte) bool {
	return isTime(name) || slices.Contains([]string{"level", "msg", "message", "caller", "logger", "target", "thread", "pid"}, string(name))
}

func isTime(name []byte) bool { return string(name) == "ts" || hasAny(name, "time") }

// unread calls each for the members of a line that its kind does not read,
// with their names in plain form too.
func unread(e event, each func(name, plainName []byte, v *fastjson.Value)) {
	e.object.Visit(func(name []byte, v *fastjson.Value) {
		if k, _ := keyOf(name, v); e.reads != everyKey && (!e.reads.has(k) || e.f[k] != v) {
			var buf [24]byte
			each(name, plain(buf[:0], name), v)
		}
	})
}

// passOver names the members that are not read, and raises the doubts that they call for.
func (r *reader) passOver(k *kind) {
	unread(event{k, &r.f, r.line.Object}, func(name, plainName []byte, v *fastjson.Value) {
		r.line.PassOver(unknownKey, name)
		for _, like := range lookalikes {
			if slices.Contains(like.kinds, k.name) && like.is(plainName, v, &r.f) {
				r.doubtLookalike(name, like.field, like.name, r.f[like.field] != nil, like.effect, like.about)
			}
		}
		if k.ofNode != nil && r.f[keyGroup] == nil && (!r.hidesGroups.asked || namesGroup(plainName)) && mayNameGroup(plainName, v) {
			r.doubtGroups(name, plainName, v)
		}
	})
}

// passOverInEntry is passOver for an entry of a "log".
func (r *reader) passOverInEntry(entry *fastjson.Object, p parts) {
	entry.Visit(func(name []byte, v *fastjson.Value) {
		if v == p.term || v == p.data || v == p.index || v == p.config {
			if k, _ := keyOf(name, v); setOf(keyTerm, keyData, keyIndex, keyConfig).has(k) {
				return
			}
		}
		var buf [24]byte
		if r.line.PassOver(unknownKey, name); p.config == nil && mayBeData(plain(buf[:0], name)) {
			r.doubtLookalike(name, keyData, "data", p.data != nil, trace.Incomplete, trace.Data)
		}
	})
}

type keyAndField struct {
	key   string
	field key
}

// doubtLookalike is for an unknown key that resembles a field. It is something else if
// any line or entry of the run has both, as the present one may.
func (r *reader) doubtLookalike(name []byte, field key, fieldName string, hasBoth bool, effect trace.Effect, about trace.Aspects) {
	if r.doubted[doubtKey{keyMayBeField, about}] {
		return
	}
	pair := keyAndField{r.words.String(name), field}
	if r.distinct[pair] {
		return
	}
	if hasBoth || r.meetsBoth(pair) {
		r.distinct[pair] = true
		return
	}
	r.doubt(effect, about, keyMayBeField, text.Clip(pair.key), fieldName)
}

func (r *reader) meetsBoth(pair keyAndField) bool {
	inEntry := func(v *fastjson.Value) bool { return v.Get(pair.key) != nil && partsOf(v).data != nil }
	for e := range r.fromHere {
		if e.name != "send" && e.f[pair.field] != nil && e.object.Get(pair.key) != nil || pair.field == keyData && slices.ContainsFunc(e.f[keyLog].GetArray(), inEntry) {
			return true
		}
	}
	return false
}
