package sim

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var linkVerbs = []verb{
	{VerbDoc{"partition", "NODE... [/ NODE...]...", "nodes reach only their own group; the unnamed nodes form one more group. Replaces all cuts", ""}, parsePartition},
	{VerbDoc{"isolate", "NODE", "disconnects the node in both directions", ""}, onNode(isolate)},
	{VerbDoc{"cut", "FROM TO", "messages are lost in this one direction; either end may be `*`", ""}, parseRoutes(func(n *network, from trace.NodeID, to trace.NodeSet) {
		n.cut[from] |= to
	})},
	{VerbDoc{"stall", "FROM TO", "new messages are held in this one direction", ""}, parseRoutes(func(n *network, from trace.NodeID, to trace.NodeSet) {
		n.stalled[from] |= to
	})},
	{VerbDoc{"mend", "FROM TO", "ends a cut or a stall; held messages stay held", ""}, parseRoutes(mend)},
	{VerbDoc{"delay", "FROM TO RANGE|normal", "new messages in this one direction take this long, whatever the `delay` setting; either end may be `*`", ""}, parseDelay},
	{VerbDoc{"heal", "", "repairs every link", ""}, func(*Words) effect {
		return func(c *Cluster) bool { return c.rewire(EveryNode, EveryNode, mend) }
	}},
}

// EveryNode includes those yet to be added.
const EveryNode trace.NodeSet = 1<<MaxNodes - 1

type rewiring func(n *network, from trace.NodeID, to trace.NodeSet)

func mend(n *network, from trace.NodeID, to trace.NodeSet) {
	n.cut[from] &^= to
	n.stalled[from] &^= to
}

// rewire changes the routes from each of some nodes to the others of some nodes.
func (c *Cluster) rewire(from, to trace.NodeSet, change rewiring) bool {
	cut, stalled := c.net.cut, c.net.stalled
	for id := range from.All() {
		change(&c.net, id, to&^trace.SetOf(id))
	}
	if cut == c.net.cut && stalled == c.net.stalled {
		return false
	}
	c.reportFaults()
	return true
}

// nodes reads a node or "*", as a set that is empty if there is no such node.
func (w *Words) nodes() func(*Cluster) trace.NodeSet {
	if w.Accept("*") {
		return func(*Cluster) trace.NodeSet { return EveryNode }
	}
	ref := w.nodeRef()
	return func(c *Cluster) trace.NodeSet {
		if h := c.host(ref); h != nil {
			return trace.SetOf(h.id)
		}
		return 0
	}
}

func parseRoutes(change rewiring) func(*Words) effect {
	return func(w *Words) effect {
		from, to := w.nodes(), w.nodes()
		return func(c *Cluster) bool { return c.rewire(from(c), to(c), change) }
	}
}

func parseDelay(w *Words) effect {
	from, to := w.nodes(), w.nodes()
	var span Range
	if !w.Accept("normal") {
		span = w.span(1)
	}
	return func(c *Cluster) bool {
		old := c.net.delays
		for sender := range from(c).All() {
			for receiver := range (to(c) &^ trace.SetOf(sender)).All() {
				c.net.delays[sender][receiver] = span
			}
		}
		if old == c.net.delays {
			return false
		}
		c.reportFaults()
		return true
	}
}

func isolate(h *Host) bool {
	return h.c.rewire(EveryNode, EveryNode, func(n *network, from trace.NodeID, to trace.NodeSet) {
		if from != h.id {
			to = trace.SetOf(h.id)
		}
		n.cut[from] |= to
	})
}

func parsePartition(w *Words) effect {
	var groups []trace.NodeSet
	rest := EveryNode
	for more := true; more; more = w.Accept("/") {
		group := w.nodeSet()
		if group&^rest != 0 {
			w.Fail(words.Say("syntax.two-groups", NodeNames(group&^rest, ", ")))
		}
		groups, rest = append(groups, group), rest&^group
	}
	groups = append(groups, rest)
	return func(c *Cluster) bool {
		return c.rewire(EveryNode, EveryNode, func(n *network, from trace.NodeID, _ trace.NodeSet) {
			for _, group := range groups {
				if group.Has(from) {
					n.cut[from] = EveryNode &^ group
				}
			}
		})
	}
}
