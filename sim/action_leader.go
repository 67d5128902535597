package sim

import (
	"errors"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/trace"
)

var leaderVerbs = []verb{
	{VerbDoc{"transfer", "NODE [at LEADER]", "the leader hands over to the node"}, parseTransfer},
	{VerbDoc{"add", "NODE [at LEADER]", "makes the node a learner, and boots it if it is new or wiped"}, parseChange(func(m *trace.Config, node trace.NodeSet) {
		m.Learners |= node &^ m.Voters
	})},
	{VerbDoc{"promote", "NODE [at LEADER]", "makes the node a voter; a learner, once it has caught up"}, parseChange(func(m *trace.Config, node trace.NodeSet) {
		m.Voters, m.Learners = m.Voters|node, m.Learners&^node
	})},
	{VerbDoc{"remove", "NODE [at LEADER]", "takes the node out of the configuration; it keeps running"}, parseChange(func(m *trace.Config, node trace.NodeSet) {
		m.Voters, m.Learners = m.Voters&^node, m.Learners&^node
	})},
	{VerbDoc{"voters", "NODE... [at LEADER]", "makes exactly these the voters, by joint consensus if more than one changes"}, parseVoters},
}

// atLeader reads the optional "at NODE", and does something there if it leads.
func (w *Words) atLeader(do func(leader *host) bool) effect {
	ref := theLeader
	if w.Accept("at") {
		ref = w.nodeRef()
	}
	return ref.with(func(h *host) bool {
		if !h.running() || h.node.Role() != raft.Leader || !do(h) {
			return false
		}
		h.drain()
		return true
	})
}

func parseTransfer(w *Words) effect {
	target := w.Node()
	return w.atLeader(func(h *host) bool {
		return !errors.Is(h.node.Transfer(h.now(), raft.ID(target)), raft.ErrBadTarget)
	})
}

func parseChange(change func(m *trace.Config, node trace.NodeSet)) func(*Words) effect {
	return func(w *Words) effect {
		ref := w.nodeRef()
		return w.atLeader(func(h *host) bool {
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
	return w.atLeader(func(h *host) bool {
		return h.reconfigure(func(m *trace.Config) { m.Voters, m.Learners = voters, m.Learners&^voters })
	})
}

// reconfigure applies if there is something to ask of the leader. Whether the
// leader agrees is its own decision, and shows in the trace.
func (h *host) reconfigure(change func(*trace.Config)) bool {
	c, current := h.c, traceConfig(h.node.Membership())
	target := *current
	if change(&target); target == *current || target.Voters == 0 {
		return false
	}
	for target.Members()>>len(c.hosts) != 0 {
		added := c.addHost()
		c.reportFaults()
		added.boot(raft.Status{})
	}
	for id := range target.Members().All() {
		if added := c.hosts[id-1]; added.wiped {
			added.restart()
		}
	}
	_ = h.node.Reconfigure(h.now(), raft.Membership{Voters: raftIDs(target.Voters), Learners: raftIDs(target.Learners)})
	return true
}
