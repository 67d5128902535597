package jsonl

// This file deals with the members of a line that are not read. Each is named in
// the report. One that may be a missing field under another name raises a doubt.

import (
	"bytes"
	"slices"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
)

var (
	unknownKey = trace.Define("omitted.key", `{count} × the key "{name}", which is unknown on its kind of line`)

	keyMayBeField = trace.Define("doubt.key", `the line has the unknown key "{key}", and no "{field}". Either that key means something else, or it is this field under another name. Printing "{field}" would settle it`)
	keyMayBeGroup = trace.Define("doubt.key-group", `the unknown key "{key}" has several values. Either all lines are of one Raft group, or that key tells groups apart. Printing "group" would settle it`)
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
	{ofState, keyTerm, "term", trace.Misleading, trace.Terms, numberNamed("term", "epoch")},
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
		return !isLoggers(name) && string(name) != "term"
	}},
}

// isLoggers reports whether loggers add a key of this name to their records.
func isLoggers(name []byte) bool {
	return isTime(name) || slices.Contains([]string{"level", "msg", "message", "caller", "logger", "target", "thread", "pid"}, string(name))
}

func isTime(name []byte) bool { return string(name) == "ts" || hasAny(name, "time") }

// unread calls each for the members of the line that its kind does not read,
// with their names in plain form too.
func (r *reader) unread(reads keySet, each func(name, plainName []byte, v *fastjson.Value)) {
	r.line.Object.Visit(func(name []byte, v *fastjson.Value) {
		if k, _ := keyOf(name, v); !reads.has(k) || r.f[k] != v {
			var buf [24]byte
			each(name, plain(buf[:0], name), v)
		}
	})
}

// passOver names the members that are not read, and raises the doubts that they call for.
func (r *reader) passOver(k *kind) {
	r.unread(k.reads, func(name, plainName []byte, v *fastjson.Value) {
		r.line.PassOver(unknownKey, name)
		for _, like := range lookalikes {
			if r.f[like.field] == nil && slices.Contains(like.kinds, k.name) && like.is(plainName, v, &r.f) {
				r.doubt(like.effect, like.about, keyMayBeField, text.Clip(string(name)), like.name)
			}
		}
		if k.ofNode != nil && r.f[keyGroup] == nil && hasAny(plainName, "group", "gid", "shard", "region", "range", "cluster") {
			if first, met := r.groupKeys[string(name)]; !met {
				r.groupKeys[string(name)] = r.text(v)
			} else if first != r.text(v) {
				r.doubt(trace.Misleading, trace.AllAspects&^trace.Calls, keyMayBeGroup, text.Clip(string(name)))
			}
		}
	})
}
