package jsonl

// This file deals with the members of a line that are not read. Each is named in
// the report. One that may be a missing field under another name raises a doubt.

import (
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	keyPassedOver = words.Get("omitted.key")

	keyMayBeField = words.Get("doubt.key")
)

// lookalike describes an unknown key that may stand for a field.
type lookalike struct {
	kinds  []string // of line
	field  key
	name   string
	effect trace.Effect
	about  trace.Aspects
	// The key's plain name must pass named, and its value fits, unless that is nil.
	named func(name string) bool
	fits  func(v *fastjson.Value, f *fields) bool
}

func hasAny(name string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}

// having makes the test for a name that has one of the parts, and none of the others.
func having(parts, others string) func(string) bool {
	return func(name string) bool {
		return hasAny(name, strings.Fields(parts)...) && !hasAny(name, strings.Fields(others)...)
	}
}

func isNumber(v *fastjson.Value, _ *fields) bool {
	_, is := text.Number(v)
	return is
}

func isRole(v *fastjson.Value, _ *fields) bool {
	_, is := roleNamed(v.GetStringBytes())
	return is
}

func isArray(v *fastjson.Value, _ *fields) bool { return v.Type() == fastjson.TypeArray }

func mayBeFirst(v *fastjson.Value, f *fields) bool {
	index, _ := text.Whole(v)
	return index > 0 && f[keyLog] != nil && indexOfFirst(f[keyLog].GetArray()) == nil
}

func lookalikes() []lookalike {
	ofState := []string{"state"}
	return []lookalike{
		{ofState, keyTerm, "term", trace.Misleading, trace.Terms, having("term epoch", "last prev log entry snap included commit appl"), isNumber},
		{ofState, keyCommit, "commit", trace.Incomplete, trace.Commits | trace.Applies, having("commit", ""), isNumber},
		{ofState, keyVote, "vote", trace.Misleading, trace.Votes, having("vote", ""), nil},
		{ofState, keyRole, "role", trace.Misleading, trace.Roles, having("role state status isleader", ""), nil},
		{ofState, keyRole, "role", trace.Misleading, trace.Roles, func(string) bool { return true }, isRole},
		{ofState, keyLog, "log", trace.Misleading, trace.Logs, having("log entr terms", ""), isArray},
		{ofState, keyFirst, "first", trace.Misleading, trace.Logs, having("snap included base offset first compact", "term size bytes"), mayBeFirst},
		{[]string{"append", "apply"}, keyData, "data", trace.Incomplete, trace.Data, func(name string) bool { return !isLoggers(name) && mayBeData(name) }, nil},
		{[]string{"apply", "snapshot"}, keyDigest, "digest", trace.Incomplete, trace.Digests, having("digest hash checksum crc fingerprint md5 sha1 sha2", ""), nil},
	}
}

// mayBeData reports whether a member of an entry could be its command, by its name.
func mayBeData(name string) bool {
	starts := func(word string) bool { return strings.HasPrefix(name, word) }
	ends := func(word string) bool { return strings.HasSuffix(name, word) }
	return !isTime(name) && !namesGroup(name) && !slices.ContainsFunc([]string{"leader", "from", "prev"}, starts) &&
		!slices.ContainsFunc([]string{"type", "kind", "size", "len", "length", "term", "index", "valid", "noop"}, ends)
}

// isLoggers reports whether loggers add a key of this name to their records.
func isLoggers(name string) bool {
	return isTime(name) || slices.Contains([]string{"level", "msg", "message", "caller", "logger", "target", "thread", "pid"}, name)
}

func isTime(name string) bool { return name == "ts" || hasAny(name, "time") }

// unknownKey is what the name of a member that is not read suggests. A program
// prints the same few on every line, so that is worked out once.
type unknownKey struct {
	name, plain string
	resembles   []lookalike

	isTime, isLoggers, mayBeData, namesGroup, mayNameGroup bool
}

func (d *Reader) unknownKey(name []byte) *unknownKey {
	if key := d.unknownKeys[string(name)]; key != nil {
		return key
	}
	const remembered = 1000
	if d.unknownKeys == nil || len(d.unknownKeys) == remembered {
		d.unknownKeys = map[string]*unknownKey{}
	}
	p := string(plain(nil, name))
	key := &unknownKey{
		name: string(name), plain: p,
		resembles: slices.DeleteFunc(lookalikes(), func(like lookalike) bool { return !like.named(p) }),
		isTime:    isTime(p), isLoggers: isLoggers(p), mayBeData: mayBeData(p), namesGroup: namesGroup(p), mayNameGroup: mayNameGroup(p),
	}
	d.unknownKeys[key.name] = key
	return key
}

// unread calls each for the members of a line that its kind does not read.
func (d *Reader) unread(e event, each func(*unknownKey, *fastjson.Value)) {
	if e.reads == everyKey {
		return
	}
	e.object.Visit(func(name []byte, v *fastjson.Value) {
		if k, _ := keyOf(name, v); !e.reads.has(k) || e.f[k] != v {
			each(d.unknownKey(name), v)
		}
	})
}

// passOver names the members that are not read, and raises the doubts that they call for.
func (r *reader) passOver(k *kind) {
	r.unread(event{k, &r.f, r.line.Object}, func(key *unknownKey, v *fastjson.Value) {
		r.line.PassOver(keyPassedOver, []byte(key.name))
		for i := range key.resembles {
			if like := &key.resembles[i]; slices.Contains(like.kinds, k.name) && (like.fits == nil || like.fits(v, &r.f)) {
				r.doubtLookalike(key.name, like.field, like.name, r.f[like.field] != nil, like.effect, like.about)
			}
		}
		if k.ofNode != nil && r.f[keyGroup] == nil && (!r.hidesGroups.asked || key.namesGroup) && key.mayHoldGroup(v) {
			r.doubtGroups(key, v)
		}
	})
}

// passOverInEntry is passOver for an entry of a "log".
func (r *reader) passOverInEntry(entry *fastjson.Object, p *parts) {
	entry.Visit(func(name []byte, v *fastjson.Value) {
		if v == p.term || v == p.data || v == p.index || v == p.config {
			if k, _ := keyOf(name, v); setOf(keyTerm, keyData, keyIndex, keyConfig).has(k) {
				return
			}
		}
		r.line.PassOver(keyPassedOver, name)
		if key := r.unknownKey(name); p.config == nil && key.mayBeData {
			r.doubtLookalike(key.name, keyData, "data", p.data != nil, trace.Incomplete, trace.Data)
		}
	})
}

type keyAndField struct {
	key   string
	field key
}

// doubtLookalike is for an unknown key that resembles a field. It is something else if
// any line or entry of the run has both, as the present one may.
func (r *reader) doubtLookalike(name string, field key, fieldName string, hasBoth bool, effect trace.Effect, about trace.Aspects) {
	if r.doubted[doubtKey{keyMayBeField, about}] {
		return
	}
	pair := keyAndField{name, field}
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
