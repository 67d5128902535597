package audit

// A leader takes writes as far as it has room, and no read waits without need (§8).

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

// read is one that waits at a node.
type read struct {
	client string
	// placed is when it came to a leader that knew its commit index, plus one; or 0.
	placed reading
}

func (a *Auditor) takeClientRequest(n *node, m *trace.Message) {
	if !a.note(m.ID).read {
		if n.lead != nil && n.lead.transfers == 0 && (a.settings.MaxUncommitted == 0 || a.uncommitted(n) == 0) {
			a.impose(n, toAppend)
		}
		return
	}
	n.reads = append(n.reads, read{client: m.Client})
	if n.lead == nil {
		a.impose(n, toAnswerRead)
		return
	}
	n.lead.allowRound()
	shown := a.shown(n)
	if committed := shown.Log.At(shown.Commit); committed == nil || committed.Term != shown.Term {
		return
	}
	switch n.reads[len(n.reads)-1].placed = a.read(n) + 1; {
	case a.holdsLease(n) && len(n.reads) == 1 && a.outputTime() == 0:
		a.impose(n, toAnswerRead)
	case !a.settings.ReadBatching || n.lead.rounds == 1:
		a.impose(n, toServeRead)
	}
}

// confirmRead is for when a follower has answered a heartbeat.
func (a *Auditor) confirmRead(n *node) {
	if len(n.reads) > 0 && n.reads[0].placed != 0 && a.quorum(n, func(f *follower) bool { return !f.former && f.round > n.reads[0].placed }) {
		a.impose(n, toAnswerRead)
	}
}

func (a *Auditor) lease() trace.Time {
	s := &a.settings
	return cmp.Or(s.Lease, s.Timeout.Min*trace.Time(100-s.Drift)/trace.Time(100+s.Drift))
}

// holdsLease reports whether a quorum has answered appends that left less than a lease ago.
func (a *Auditor) holdsLease(n *node) bool {
	return a.leases() && n.lead.transfers == 0 &&
		a.quorum(n, func(f *follower) bool {
			return !f.former && f.confirmed != 0 && a.read(n) < f.confirmed+span(a.lease()-1)
		})
}

func (a *Auditor) answerClient(n *node, m *trace.Message) {
	asked := a.cause(n)
	if m.OK && n.lead != nil && asked != nil && asked.Client == m.Client && a.note(asked.ID).read && n.committed != a.now && n.changed != a.now && a.outputTime() == 0 {
		a.require(a.quorum(n, func(f *follower) bool { return a.leases() && a.read(n) <= f.promised+span(a.lease()+1) }), n, clients,
			"a leader answers a read without a round only under a lease, which starts when a request is sent")
	}
	if i := slices.IndexFunc(n.reads, func(r read) bool { return r.client == m.Client }); i >= 0 {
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
		a.require(waiting == 0 || waiting+entrySize(p) <= limit, n, clients, "a leader refuses a write that would exceed max-uncommitted")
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
