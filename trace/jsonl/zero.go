package jsonl

// Indexes count from 1. In a program that counts from 0, each commit index and
// each apply would seem to be about the entry before the one that it means.

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var indexesFromZero = words.Get("doubt.from-zero")

func (r *reader) doubtIndexes() {
	r.doubt(trace.Misleading, trace.Logs|trace.Data|trace.Commits|trace.Applies, indexesFromZero)
}

// meetsIndexZero is asked at a commit index of -1. It reports whether an entry is
// then stored, committed or applied at index 0.
func (r *reader) meetsIndexZero() bool {
	type progress struct{ waits, hasEntries bool }
	nodes := map[string]progress{}
	for e := range r.fromHere {
		name := r.words.String(r.nameOf(e.f))
		p, entries := nodes[name], e.f[keyLog].GetArray()
		index, hasIndex := text.Whole(e.f[keyIndex])
		term, _ := text.Whole(e.f[keyTerm])
		switch e.name {
		case "apply", "append":
			if hasIndex && index == 0 && (e.name == "apply" && e.f[keySnapshot] == nil || term != 0) {
				return true
			}
			p.hasEntries = p.hasEntries || index > 0
		case "state":
			if len(entries) > 0 && !isPlaceholder(entries[0]) {
				if first, given := text.Whole(indexOfFirst(entries)); given && first == 0 {
					return true
				}
				p.hasEntries = true
			}
			if commit, given := text.Number(e.f[keyCommit]); given {
				if commit == 0 && p.waits && p.hasEntries {
					return true
				}
				p.waits = commit == -1
			}
		}
		nodes[name] = p
	}
	return false
}
