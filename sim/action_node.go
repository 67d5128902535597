package sim

import (
	"github.com/raft-playground/raft-playground/trace"
)

var nodeVerbs = []verb{
	{VerbDoc{"crash", "NODE", "the node stops, and loses its memory and whatever is not synced", ""}, onNode((*Host).doCrash)},
	{VerbDoc{"restart", "NODE", "the node starts from its disk; if it was running, it crashes first", ""}, onNode((*Host).doRestart)},
	{VerbDoc{"wipe", "NODE", "a node that has been removed stops, and its disk is erased; it can then be added as a new one", CanWipe}, onNode((*Host).doWipe)},
	{VerbDoc{"pause", "NODE", "the node does nothing; its clock keeps running and its messages are queued", ""}, onNode(func(h *Host) bool { return h.setPaused(true) })},
	{VerbDoc{"resume", "NODE", "ends a pause", ""}, onNode(func(h *Host) bool { return h.setPaused(false) })},
	{VerbDoc{"timeout", "NODE", "fires the election timer now", ""}, onNode((*Host).doTimeout)},
	{VerbDoc{"heartbeat", "NODE", "fires a leader's heartbeat timer now", ""}, onNode((*Host).doHeartbeat)},
	{VerbDoc{"snapshot", "NODE", "the node starts a snapshot of what it has applied", CanSnapshot}, onNode(func(h *Host) bool { return h.running() && h.beginSnapshot(1) })},
	{VerbDoc{"sync", "NODE", "all the node's writes reach its disk now", CanSync}, onNode((*Host).doSync)},
	{VerbDoc{"disk", "NODE stuck|working", "while the disk is stuck, no sync finishes by itself", CanSync}, parseDisk},
	{VerbDoc{"clock", "NODE PERCENT", "sets the rate of the node's clock; 100% is true time", ""}, parseClock},
	{VerbDoc{"timer", "NODE RANGE", "the node picks its next election timeouts from this part of the `timeout` setting", CanTimer}, parseTimer},
}

func onNode(do func(*Host) bool) func(*Words) effect {
	return func(w *Words) effect { return w.nodeRef().with(do) }
}

func (ref nodeRef) with(do func(*Host) bool) effect {
	return func(c *Cluster) bool {
		h := c.host(ref)
		c.running = h
		return h != nil && do(h)
	}
}

func (h *Host) doCrash() bool {
	if !h.up {
		return false
	}
	h.crash()
	return true
}

func (h *Host) doRestart() bool {
	if h.c.halted {
		return false
	}
	h.doCrash()
	h.restart()
	return true
}

// doWipe applies once the node's removal is committed. Erasing a member's disk
// is outside Raft's model.
func (h *Host) doWipe() bool {
	var newest Status
	for _, other := range h.c.hosts {
		if status := other.replica.Status(); status.Applied > newest.Applied {
			newest = status
		}
	}
	if h.wiped || newest.Applied == 0 || (newest.Members.Members() | newest.AppliedMembers.Members()).Has(h.id) {
		return false
	}
	h.doCrash()
	h.c.begin(&trace.Event{Kind: trace.Wipe, Node: h.id})
	h.wiped, h.term, h.replica = true, 0, h.c.replicas.New(h, Start{})
	return true
}

func (h *Host) setPaused(paused bool) bool {
	if !h.up || h.paused == paused {
		return false
	}
	h.paused = paused
	h.c.reportFaults()
	h.unpark()
	return true
}

func (h *Host) doTimeout() bool {
	if !h.running() || h.role == trace.Leader {
		return false
	}
	h.replica.Obey(&Order{Kind: Campaign})
	h.drain()
	return true
}

func (h *Host) doHeartbeat() bool {
	if !h.running() || h.role != trace.Leader {
		return false
	}
	h.replica.Obey(&Order{Kind: Heartbeat})
	h.drain()
	return true
}

func (h *Host) doSync() bool {
	if !h.running() || len(h.disk.unsynced) == 0 {
		return false
	}
	h.syncAll()
	return true
}

func parseDisk(w *Words) effect {
	ref, stuck := w.nodeRef(), w.OneOf("stuck", "working") == 0
	return ref.with(func(h *Host) bool {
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
	return ref.with(func(h *Host) bool {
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
	return ref.with(func(h *Host) bool {
		if all := h.c.settings.Timeout; span == h.timeouts || span.Min < all.Min || span.Max > all.Max {
			return false
		}
		h.timeouts = span
		return true
	})
}
