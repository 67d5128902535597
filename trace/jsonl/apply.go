package jsonl

import (
	"cmp"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

func (r *reader) apply(n *node) {
	r.shows(n, trace.Applies)
	index := r.nearIndex(n, "index", r.f[keyIndex])
	if index == 0 {
		if first := n.log.at(1).payload; first != nil && text.Given(r.f[keyData]) && first.Data == r.text(r.f[keyData]) {
			r.doubtIndexes()
		}
		r.line.PassOver(applyOfZero, nil)
		return
	}
	e := trace.Event{
		Kind: trace.Apply, Node: n.id, Index: index, Payload: r.payload(index, r.f[keyData]), Digest: r.digest(r.f[keyDigest]),
		Installed: r.flag("snapshot", r.f[keySnapshot]), File: r.line.File, Line: r.line.Number, Source: r.run.Source,
	}
	if !e.Installed {
		r.compareApply(n, index)
	}
	fell := index < n.taken || index == n.taken && !e.Installed
	switch fell = fell && r.mayRestartSilently(n); {
	case len(n.replayed) > 0 || fell && n.role == trace.Leader && n.tookAsLeader == n.term:
		// Only its next state can tell whether the leader has restarted.
		n.replayed = append(n.replayed, e)
		return
	case fell:
		r.maybeRestart(n, trace.Applies, appliedAgain.With(r.called(n.id), index, n.taken))
	}
	r.emitApply(n, e)
}

var applyOfZero = words.Get("omitted.apply-zero")

func (r *reader) emitApply(n *node, e trace.Event) {
	if n.tookAsLeader = 0; n.role == trace.Leader {
		n.tookAsLeader = n.term
	}
	if n.taken = e.Index; !e.Installed {
		n.applied = e.Index
	}
	r.run.Emit(e)
}

func (r *reader) flushApplies(n *node) {
	for _, e := range n.replayed {
		r.emitApply(n, e)
	}
	n.replayed = nil
}

var (
	nullApplied = words.Get("doubt.null-apply")
	termApplied = words.Get("doubt.apply-term")
)

// sighting is what some lines show of the entry at one index.
type sighting struct {
	term            uint64
	isNull, hasData bool
}

func (s sighting) with(other sighting) sighting {
	return sighting{cmp.Or(s.term, other.term), s.isNull || other.isNull, s.hasData || other.hasData}
}

// compareApply doubts an apply that differs from the committed entry, or from
// another apply, in a way that its event cannot show.
func (r *reader) compareApply(n *node, index uint64) {
	data := r.f[keyData]
	this := sighting{isNull: data != nil && !text.Given(data), hasData: text.Given(data)}
	this.term, _ = text.Whole(r.f[keyTerm])
	known := r.committed(n, index).with(r.applies[index])
	if this.isNull && known.hasData || this.hasData && known.isNull {
		r.doubt(trace.Incomplete, trace.Applied, nullApplied, index)
	}
	if this.term != 0 && known.term != 0 && this.term != known.term {
		r.doubt(trace.Incomplete, trace.Applied, termApplied, r.called(n.id), index, this.term, known.term)
	}
	if all := known.with(this); all != known {
		r.applies[index] = all
	}
}

// committed returns what the logs show of the entry that a node should apply at an index.
func (r *reader) committed(applier *node, index uint64) (s sighting) {
	for n := range r.speakers() {
		e := n.log.at(index)
		switch {
		case e.term == 0 || index > n.log.sure && (n != applier || n.role != trace.Leader):
		case e.payload != nil:
			// A state machine may be given a change of members with or without its data.
			return sighting{term: e.term, hasData: e.payload.Config == nil}
		case s.term == 0:
			s = sighting{term: e.term, isNull: r.isNull[label{index, e.term}]}
		}
	}
	return s
}
