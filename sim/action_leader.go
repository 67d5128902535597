package sim

import (
	"github.com/raft-playground/raft-playground/trace"
)

var leaderVerbs = []verb{
	{VerbDoc{"transfer", "NODE [at LEADER]", "the leader transfers leadership to the node", CanTransfer}, parseTransfer},
	{VerbDoc{"add", "NODE [at LEADER]", "makes the node a learner, and boots it if it is new or wiped", CanChange}, parseChange(func(m *trace.Config, node trace.NodeSet) {
		m.Learners |= node &^ m.Voters
	})},
	{VerbDoc{"promote", "NODE [at LEADER]", "makes the node a voter; a learner must catch up first", CanChange}, parseChange(func(m *trace.Config, node trace.NodeSet) {
		m.Voters, m.Learners = m.Voters|node, m.Learners&^node
	})},
	{VerbDoc{"remove", "NODE [at LEADER]", "takes the node out of the configuration; it keeps running", CanChange}, parseChange(func(m *trace.Config, node trace.NodeSet) {
		m.Voters, m.Learners = m.Voters&^node, m.Learners&^node
	})},
	{VerbDoc{"voters", "NODE... [at LEADER]", "makes exactly these nodes the voters, by joint consensus if more than one changes", CanChange}, parseVoters},
}

// atLeader reads the optional "at NODE", and does something there if it leads.
func (w *Words) atLeader(do func(leader *Host) bool) effect {
	ref := theLeader
	if w.Accept("at") {
		ref = w.nodeRef()
	}
	return ref.with(func(h *Host) bool {
		if !h.running() || h.role != trace.Leader || !do(h) {
			return false
		}
		h.drain()
		return true
	})
}

func parseTransfer(w *Words) effect {
	target := w.Node()
	return w.atLeader(func(h *Host) bool { return h.replica.Obey(&Order{Kind: Transfer, Target: target}) })
}

func parseChange(change func(m *trace.Config, node trace.NodeSet)) func(*Words) effect {
	return func(w *Words) effect {
		ref := w.nodeRef()
		return w.atLeader(func(h *Host) bool {
			node := trace.NodeID(ref)
			if ref == theLeader {
				node = h.id
			}
			return h.reconfigure(func(m *trace.Config) { change(m, trace.SetOf(node)) })
		})
	}
}

func parseVoters(w *Words) effect {
	voters := w.nodeSet()
	return w.atLeader(func(h *Host) bool {
		return h.reconfigure(func(m *trace.Config) { m.Voters, m.Learners = voters, m.Learners&^voters })
	})
}

// reconfigure applies if there is something to ask of the leader. Whether the
// leader agrees is its own decision, and shows in the trace.
func (h *Host) reconfigure(change func(*trace.Config)) bool {
	c, current := h.c, h.replica.Status().Members
	target := current
	if change(&target); target == current || target.Voters == 0 {
		return false
	}
	for !c.halted && target.Members()>>len(c.hosts) != 0 {
		added := c.addHost()
		c.reportFaults()
		added.boot()
	}
	for _, added := range c.hosts {
		if added.wiped && target.Members().Has(added.id) {
			added.restart()
		}
	}
	if h.up {
		h.replica.Obey(&Order{Kind: Reconfigure, Members: target})
	}
	return true
}
