package jsonl

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// reset watches for a new test that nothing announces. From the first node that
// falls back to its beginning, events are held, since as a part of the old run
// they would be violations.
type reset struct {
	fallen trace.NodeSet
	others bool // a node that has not fallen has printed since
	line   int32
	held   []trace.Event
}

const (
	// maxHeld is the most events that can lie between nodes which fall back together.
	maxHeld = 10_000
	// smallCluster is how many nodes a test is taken to have if the rest stay silent.
	smallCluster = 3
)

func (r *reader) watchForReset(n *node, term uint64, role trace.Role, d dump) {
	empty := d.listed && d.end() == 0 || !d.listed && (term == 0 || n.log.end() == 0)
	switch {
	case term < n.term && empty && !n.restoring && !r.live:
		if r.reset.fallen == 0 {
			r.reset.line = r.line.Number
		}
		r.reset.fallen |= trace.SetOf(n.id)
		for _, other := range r.nodes {
			if other != nil && other.term > 0 && !r.reset.fallen.Has(other.id) {
				return
			}
		}
		r.refuseReset()
	case r.reset.fallen.Has(n.id) && (role == trace.Leader || len(d.entries) > 0), len(r.reset.held) > maxHeld:
		r.endReset()
	case r.reset.fallen != 0 && !r.reset.fallen.Has(n.id):
		r.reset.others = true
	}
}

// endReset decides on the nodes that have fallen back, once no more will. A new
// test may have fewer nodes than the last.
func (r *reader) endReset() {
	if r.reset.fallen.Len() >= smallCluster && !r.reset.others {
		r.refuseReset()
	}
	r.releaseHeld()
}

func (r *reader) refuseReset() {
	r.line.Refuse(words.Say("jsonl.reset", r.reset.line))
	r.reset = reset{}
}

func (r *reader) releaseHeld() {
	held := r.reset.held
	r.reset = reset{}
	for i := range held {
		if err := r.pass(&held[i]); err != nil {
			r.line.Refuse(err)
			return
		}
	}
}
