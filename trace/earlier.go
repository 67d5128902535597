package trace

// This file is about runs that an earlier release recorded.

import (
	"strings"

	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	inherited  = words.Get("run.inherited")
	unexamined = words.Get("run.unexamined")
)

// Provenance says what the bugs of an earlier release have to do with a run, if anything.
func (h *Header) Provenance() (words.Phrase, bool) {
	if h.Unexamined {
		return unexamined.With(), true
	}
	return inherited.With(strings.Join(h.Inherited, ", ")), len(h.Inherited) > 0
}

// Incidental reports whether events of this kind only comment on a run. Two
// traces that differ in nothing else are the same run.
func (k Kind) Incidental() bool { return k == Timer || k == Progress || k == Decision || k == Failure }

// Counterpart returns how many of t's events have happened at the moment that
// follows n events in another trace of the same run.
func (t *Trace) Counterpart(other *Trace, n int) (here int) {
	for _, e := range other.Range(1, min(n, other.Len())) {
		for !e.Kind.Incidental() && here < t.Len() && t.Event(here+1).Kind.Incidental() {
			here++
		}
		if here < t.Len() && t.Event(here+1).Kind == e.Kind {
			here++
		}
	}
	return here
}
