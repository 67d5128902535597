package sim

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/trace"
)

var nodeVerbs = []verb{
	{VerbDoc{"crash", "NODE", "the node stops, and loses its memory and whatever is not synced"}, onNode((*host).doCrash)},
	{VerbDoc{"restart", "NODE", "the node starts from its disk, after a crash if it was up"}, onNode((*host).doRestart)},
	{VerbDoc{"wipe", "NODE", "a node that has been removed stops, and its disk is erased; it can then be added as a new one"}, onNode((*host).doWipe)},
	{VerbDoc{"pause", "NODE", "the node takes no step, while its clock runs on and its messages wait"}, onNode(func(h *host) bool { return h.setPaused(true) })},
	{VerbDoc{"resume", "NODE", "ends a pause"}, onNode(func(h *host) bool { return h.setPaused(false) })},
	{VerbDoc{"timeout", "NODE", "fires the election timer now"}, onNode((*host).doTimeout)},
	{VerbDoc{"heartbeat", "NODE", "fires a leader's heartbeat timer now"}, onNode((*host).doHeartbeat)},
	{VerbDoc{"snapshot", "NODE", "the node starts a snapshot of what it has applied"}, onNode(func(h *host) bool { return h.running() && h.beginSnapshot(1) })},
	{VerbDoc{"sync", "NODE", "all the node's writes reach its disk now"}, onNode((*host).doSync)},
	{VerbDoc{"disk", "NODE stuck|working", "while the disk is stuck, no sync finishes by itself"}, parseDisk},
	{VerbDoc{"clock", "NODE PERCENT", "sets the rate of the node's clock; 100% is true time"}, parseClock},
	{VerbDoc{"timer", "NODE RANGE", "the node draws its next election timeouts from this part of the `timeout` setting"}, parseTimer},
}

func onNode(do func(*host) bool) func(*Words) effect {
	return func(w *Words) effect { return w.nodeRef().with(do) }
}

func (ref nodeRef) with(do func(*host) bool) effect {
	return func(c *Cluster) bool {
		h := c.host(ref)
		c.running = h
		return h != nil && do(h)
	}
}

func (h *host) doCrash() bool {
	if !h.up {
		return false
	}
	h.crash()
	return true
}

func (h *host) doRestart() bool {
	h.doCrash()
	h.restart()
	return true
}

// doWipe applies once the node's removal is committed. Erasing a member's disk
// is outside Raft's model.
func (h *host) doWipe() bool {
	newest := slices.MaxFunc(h.c.hosts, func(a, b *host) int { return cmp.Compare(a.appliedIndex(), b.appliedIndex()) })
	if h.wiped || newest.appliedIndex() == 0 {
		return false
	}
	committed := newest.node.BeginSnapshot().Membership
	if (traceConfig(&committed).Members() | traceConfig(newest.node.Membership()).Members()).Has(h.id) {
		return false
	}
	h.doCrash()
	h.c.begin(&trace.Event{Kind: trace.Wipe, Node: h.id})
	h.wiped, h.disk.saved, h.disk.unsynced, h.disk.changedFrom = true, raft.Saved{}, nil, 0
	return true
}

func (h *host) appliedIndex() uint64 {
	if h.wiped {
		return 0
	}
	return h.node.Status().LastApplied
}

func (h *host) setPaused(paused bool) bool {
	if !h.up || h.paused == paused {
		return false
	}
	h.paused = paused
	h.c.reportFaults()
	h.unpark()
	return true
}

func (h *host) doTimeout() bool {
	if !h.running() || h.node.Role() == raft.Leader {
		return false
	}
	h.node.Campaign(h.now())
	h.drain()
	return true
}

func (h *host) doHeartbeat() bool {
	if !h.running() || h.node.Role() != raft.Leader {
		return false
	}
	h.node.Heartbeat(h.now())
	h.drain()
	return true
}

func (h *host) doSync() bool {
	if !h.running() || len(h.disk.unsynced) == 0 {
		return false
	}
	h.syncAll()
	return true
}

func parseDisk(w *Words) effect {
	ref, stuck := w.nodeRef(), w.OneOf("stuck", "working") == 0
	return ref.with(func(h *host) bool {
		if h.disk.stuck == stuck {
			return false
		}
		h.disk.stuck = stuck
		h.c.reportFaults()
		h.abortSync()
		h.startSync()
		return true
	})
}

func parseClock(w *Words) effect {
	ref, rate := w.nodeRef(), w.percent(1, 1000)
	return ref.with(func(h *host) bool {
		if h.clock.rate == rate {
			return false
		}
		h.clock.setRate(h.c.now, rate)
		h.c.reportFaults()
		h.retime()
		return true
	})
}

func parseTimer(w *Words) effect {
	ref, span := w.nodeRef(), w.span(trace.Millisecond)
	return ref.with(func(h *host) bool {
		if all := h.c.settings.Timeout; span == h.timeouts || span.Min < all.Min || span.Max > all.Max {
			return false
		}
		h.timeouts = span
		return true
	})
}
