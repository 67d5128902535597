package jsonl

// This file looks for an unknown key that tells Raft groups apart. Read as one
// history, the lines of several groups would show violations that never happened.

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var keyMayBeGroup = words.Get("doubt.key-group")

func namesGroup(name string) bool {
	return hasAny(name, "group", "gid", "shard", "region", "range", "cluster", "partition", "tablet", "raftid")
}

// mayNameGroup leaves out what plainly changes with a node's state.
func mayNameGroup(name string) bool {
	return !isLoggers(name) && !hasAny(name, "term", "index", "commit", "appl", "last", "leader", "vote", "role", "state", "status", "size", "count", "len", "reason")
}

func (key *unknownKey) mayHoldGroup(v *fastjson.Value) bool {
	return key.mayNameGroup && (v.Type() == fastjson.TypeString || v.Type() == fastjson.TypeNumber)
}

// glimpse is what states have shown of a node.
type glimpse struct {
	term, commit, end uint64
	vote              string
	leads             bool
}

// after returns the glimpse that a state leads to.
func (r *reader) after(g glimpse, f *fields) glimpse {
	if term, given := text.Whole(f[keyTerm]); given && term != g.term {
		g.term, g.vote, g.leads = term, "", false
	}
	if commit, given := text.Whole(f[keyCommit]); given {
		g.commit = commit
	}
	if role, known := roleNamed(f[keyRole].GetStringBytes()); known {
		g.leads = role == trace.Leader
	}
	if id := r.run.Find(r.nameOf(&fields{keyNode: f[keyVote]})); id != 0 {
		g.vote = r.run.Name(id)
	}
	if entries := f[keyLog].GetArray(); f[keyLog] != nil {
		first, _ := text.Whole(cmp.Or(f[keyFirst], indexOfFirst(entries)))
		g.end = max(first, 1) + uint64(len(entries)) - 1
	}
	return g
}

// cannotFollow reports whether no correct node goes from old to g. A fall to term 0
// is left out: that is how a node looks that has lost its disk.
func (g glimpse) cannotFollow(old glimpse) bool {
	return g.term != 0 && (g.term < old.term || g.end < old.end && (g.end < old.commit || g.leads && old.leads) ||
		g.term == old.term && g.vote != old.vote && old.vote != "")
}

// strands has, for a node and an unknown key, that node's lines by the key's value.
type strands map[nodeAndKey]*strand

type nodeAndKey struct{ node, key string }

type strand struct {
	value   string // on the latest line
	whole   glimpse
	byValue map[string]glimpse
	// starts counts the states in term 0, and opened the values that begin with one.
	starts, opened int
	// returns says that a value has come back after another, and clashes that a
	// state fitted those with its own value and not the one before it.
	returns, clashes bool
}

// splits reports whether each value has a history of its own.
func (s *strand) splits() bool {
	return s.returns && (s.clashes || s.starts == s.opened && s.opened == len(s.byValue))
}

// of returns the strand of a line's key, and whether the key has had another value there.
func (all strands) of(node, key, value string) (s *strand, changed bool) {
	if s = all[nodeAndKey{node, key}]; s == nil {
		s = &strand{value: value, byValue: map[string]glimpse{}}
		all[nodeAndKey{node, key}] = s
	}
	changed, s.value = s.value != value, value
	return s, changed
}

func (r *reader) extend(s *strand, changed bool, f *fields) {
	old, met := s.byValue[s.value]
	own, whole := r.after(old, f), r.after(s.whole, f)
	if term, given := text.Whole(f[keyTerm]); given && term == 0 {
		if s.starts++; !met {
			s.opened++
		}
	}
	s.returns = s.returns || changed && met
	s.clashes = s.clashes || changed && whole.cannotFollow(s.whole) && !own.cannotFollow(old)
	s.byValue[s.value], s.whole = own, whole
}

// doubtGroups is for each unknown key of a node's line that may name a group. The
// doubt has to come before the first line that misleads, so it looks ahead.
func (r *reader) doubtGroups(unknown *unknownKey, v *fastjson.Value) {
	var key string
	r.hidesGroups.to(func() bool { key = r.splittingKey(); return key != "" })
	// A second group may also start beyond what looking ahead can see.
	if key == "" && unknown.namesGroup {
		if _, changed := r.groupKeys.of(r.words.String(r.nameOf(&r.f)), unknown.name, r.text(v)); changed {
			key = unknown.name
		}
	}
	if key != "" {
		r.doubt(trace.Misleading, trace.AllAspects&^trace.Calls, keyMayBeGroup, text.Clip(key))
	}
}

// splittingKey returns an unknown key that splits the coming lines of a node, or "".
func (r *reader) splittingKey() (key string) {
	all := strands{}
	for e := range r.fromHere {
		if e.ofNode == nil {
			continue
		}
		node := r.words.String(r.nameOf(e.f))
		r.unread(e, func(unknown *unknownKey, v *fastjson.Value) {
			if !unknown.mayHoldGroup(v) {
				return
			}
			// Groups may also lie on nodes of their own. A place, such as a region, is no sign of that.
			if _, differs := all.of("", unknown.name, r.text(v)); differs && hasAny(unknown.plain, "group", "gid", "shard", "tablet", "raftid") {
				key = unknown.name
			}
			s, changed := all.of(node, unknown.name, r.text(v))
			if changed && unknown.namesGroup {
				key = unknown.name
			} else if e.name == "state" {
				r.extend(s, changed, e.f)
			}
		})
		if key != "" {
			return key
		}
	}
	for at, s := range all {
		if s.splits() && (key == "" || at.key < key) {
			key = at.key
		}
	}
	return key
}
