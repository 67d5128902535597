package audit

// A leader takes writes as far as it has room, and no read waits without need (§8).

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

func (a *Auditor) takeClientRequest(n *node, m *trace.Message) {
	if !a.note(m.ID).read {
		if n.lead != nil && n.lead.transfers == 0 && (a.settings.MaxUncommitted == 0 || a.uncommitted(n) == 0) {
			a.impose(n, toAppend)
		}
		return
	}
	n.reads = append(n.reads, m.Client)
	if n.lead == nil {
		a.impose(n, toAnswerRead)
		return
	}
	n.lead.allowRound()
	shown := a.shown(n)
	switch committed := shown.Log.At(shown.Commit); {
	case committed == nil || committed.Term != shown.Term:
	case a.holdsLease(n) && len(n.reads) == 1 && a.outputTime() == 0:
		a.impose(n, toAnswerRead)
	case !a.settings.ReadBatching || n.lead.rounds == 1:
		a.impose(n, toServeRead)
	}
}

// holdsLease reports whether a quorum has answered appends that left less than a lease ago.
func (a *Auditor) holdsLease(n *node) bool {
	s := &a.settings
	lease := cmp.Or(s.Lease, s.Timeout.Min*trace.Time(100-s.Drift)/trace.Time(100+s.Drift))
	return a.leases() && n.lead.transfers == 0 &&
		a.quorum(n, func(f *follower) bool { return !f.former && f.confirmed != 0 && a.read(n) < f.confirmed+span(lease-1) })
}

func (a *Auditor) answerClient(n *node, m *trace.Message) {
	if i := slices.Index(n.reads, m.Client); i >= 0 {
		n.reads = slices.Delete(n.reads, i, i+1)
	}
	// The trace does not say which request a reply is for, so any may be the read's.
	if a.fulfil(n, toServeRead); len(n.reads) == 0 || n.lead != nil || a.outputTime() > 0 {
		a.fulfil(n, toAnswerRead)
	}
}

func (a *Auditor) appendWrite(n *node, p *trace.Payload) {
	a.fulfil(n, toAppend)
	if limit := a.settings.MaxUncommitted; limit > 0 {
		waiting := a.uncommitted(n)
		a.require(waiting == 0 || waiting+entrySize(p) <= limit, n, clients, "a leader refuses a write that would pass max-uncommitted")
	}
}

// uncommitted returns the size of a leader's own entries after its commit index.
func (a *Auditor) uncommitted(n *node) (bytes uint64) {
	shown := a.shown(n)
	for e := shown.Log.Last(); e != nil && e.Index > shown.Commit && e.Term == shown.Term; e = e.Prev() {
		bytes += entrySize(e.Payload)
	}
	return bytes
}

// entrySize is as raft.Config.MaxUncommitted counts.
func entrySize(p *trace.Payload) uint64 { return commandSize(p) + 64 }
