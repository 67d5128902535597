package audit

// A leader changes members by the shortest safe way, promotes only learners that
// have caught up, and sends to a removed node until that knows (§6, thesis §4.2).

import "github.com/raft-playground/raft-playground/trace"

// removal is what a leader has done about a node that it no longer counts.
type removal struct {
	// former says that it has been removed in this term. A leader drops some of
	// the replies of such a node, and the trace does not show which.
	former       bool
	removedAt    uint64 // the index; 0 once it is a member again
	removedSince reading
	told         bool
}

// patience is how long a leader must bear with a learner or a removed node, in shortest election timeouts.
const patience = 9

// takePromotion takes an order that makes voters: of just one node, unless that is 0.
func (a *Auditor) takePromotion(n *node, id trace.NodeID) {
	l, shown, config := n.lead, a.shown(n), a.config(n)
	if l.promoting == 0 {
		l.promoting = shown.Commit + 1
	}
	committed := shown.Log.At(shown.Commit)
	free := committed != nil && committed.Term == shown.Term && shown.Log.Through(shown.Commit).ConfigEntry() == shown.Log.ConfigEntry() && !config.Joint()
	if l.learner = 0; free && id != 0 && config.Learners.Has(id) {
		l.learner, l.promotedBy = id, a.read(n)+span(patience*a.settings.Timeout.Min)
		a.offerPromotion(n)
	}
}

func (a *Auditor) offerPromotion(n *node) {
	l := n.lead
	if f := &l.followers[l.learner]; l.learner != 0 && f.acked >= a.shown(n).Commit && !f.former && l.transfers == 0 && a.read(n) < l.promotedBy && a.outputTime() == 0 {
		a.impose(n, toPromote)
	}
}

func (a *Auditor) reconfigure(n *node, index uint64, config trace.Config) {
	old := a.config(n)
	a.require(!config.Joint() || (config.Voters^config.Outgoing).Len() > 1, n, membership, "a change of one voter needs no joint configuration")
	for id := range (old.Learners & config.Voters).All() {
		a.require(old.Joint() || n.lead.followers[id].acked+1 >= n.lead.promoting, n, membership, "a learner becomes a voter only once it has caught up")
	}
	a.fulfil(n, toPromote)
	n.lead.promoting, n.lead.learner, n.lead.reconfiguredAt = 0, 0, a.now
	a.changeMembers(n, index, old, config)
}

func (a *Auditor) changeMembers(n *node, index uint64, old, config trace.Config) {
	for id := range (old.Members() &^ config.Members()).All() {
		n.lead.followers[id].removal = removal{former: true, removedAt: index, removedSince: a.read(n)}
	}
	for id := range (config.Members() &^ old.Members()).All() {
		f := &n.lead.followers[id]
		f.removal, f.heardAt, f.sentAt = removal{former: f.former}, a.read(n), a.now
	}
}

// mustTell reports whether a removed node does not know it yet, and it is too early to give up.
func (a *Auditor) mustTell(n *node, id trace.NodeID) bool {
	f := &n.lead.followers[id]
	return a.node(id).knew < f.removedAt && a.read(n)-f.removedSince < span(patience*a.settings.Timeout.Min)
}

// sendToRemoved returns the index of the receiver's removal, if the message is a heartbeat that commits it.
func (a *Auditor) sendToRemoved(n *node, m *trace.Message) uint64 {
	f := &n.lead.followers[m.To]
	a.require(a.config(n).Members().Has(m.To) || f.removedAt != 0 && !f.told, n, membership,
		"a leader sends only to members, and to a removed node until the node has acknowledged its removal")
	if m.Type != trace.AppendEntries || m.Entries > 0 || a.shown(n).Commit < f.removedAt {
		return 0
	}
	return f.removedAt
}

func (a *Auditor) commit(n *node, index uint64) {
	if n.lead != nil && !a.config(n).AllVoters().Has(n.id) && a.shown(n).Log.ConfigEntry().Index <= index {
		a.impose(n, toFollow)
	}
}
