package raft

import "time"

// Observer is told what a node does, in order and while it does it, for tracing
// and metrics. Its methods must not call the node, nor keep the slices they get.
type Observer interface {
	Term(term uint64)
	Role(role Role)
	Vote(candidate ID)
	Append(entries []*Entry)
	Truncate(from uint64)
	Commit(index uint64)
	Snapshot(s *Snapshot, installed bool)
	// Timer gives the new election deadline, or Never.
	Timer(deadline time.Duration)
	// Progress gives two zeros for a follower to which the leader sends no more.
	Progress(follower ID, nextIndex, matchIndex uint64)
	// Decide comes before the changes that the decision makes.
	Decide(d *Decision)
}

// NopObserver ignores everything. Embed it to write only some of the methods.
type NopObserver struct{}

//revive:disable:exported They are those of Observer.

func (NopObserver) Term(uint64)                 {}
func (NopObserver) Role(Role)                   {}
func (NopObserver) Vote(ID)                     {}
func (NopObserver) Append([]*Entry)             {}
func (NopObserver) Truncate(uint64)             {}
func (NopObserver) Commit(uint64)               {}
func (NopObserver) Snapshot(*Snapshot, bool)    {}
func (NopObserver) Timer(time.Duration)         {}
func (NopObserver) Progress(ID, uint64, uint64) {}
func (NopObserver) Decide(*Decision)            {}

//revive:enable:exported

// Decision is a reason, with the values that were compared.
type Decision struct {
	Reason *Reason
	Values []uint64 // one for each of Reason.Operands
	Nodes  []ID     // what Reason.Nodes names, if anything
}

func (n *Node) decide(reason *Reason, values ...uint64) { n.decideWith(nil, reason, values...) }

// decideWith copies into one reused Decision, so that reporting allocates nothing.
func (n *Node) decideWith(nodes []ID, reason *Reason, values ...uint64) {
	d := &n.decision
	d.Reason, d.Values, d.Nodes = reason, append(d.Values[:0], values...), append(d.Nodes[:0], nodes...)
	n.cfg.Observer.Decide(d)
}
