package audit

// This file keeps the time: each node's own, and that by which it must have acted.

import "github.com/raft-playground/raft-playground/trace"

// reading is a time on a node's own clock, in hundredths of a trace.Time.
type reading int64

func span(t trace.Time) reading { return reading(100 * t) }

type clock struct {
	rate  reading // in percent
	since trace.Time
	shown reading
}

func (a *Auditor) read(n *node) reading {
	return n.clock.shown + reading(a.now-n.clock.since)*n.clock.rate
}

func (a *Auditor) takeFaults(f *trace.Faults) {
	if f.Manual != a.manual {
		a.manual, a.since = f.Manual, a.now
	}
	for _, n := range a.nodes {
		n.clock = clock{100, a.now, a.read(n)}
		for _, k := range f.Clocks {
			if k.Node == n.id {
				n.clock.rate = reading(k.Rate)
			}
		}
		was := n.hindered
		if n.hindered = (f.Paused | f.Stuck).Has(n.id) || n.clock.rate != 100; was {
			n.since = a.now
		}
	}
}

// unhindered reports whether a node has been free to act for all of the time since.
func (a *Auditor) unhindered(n *node, since trace.Time) bool {
	return !n.hindered && n.since <= since && !a.shown(n).Down && !a.settings.BlockingSnapshots
}

// late reports whether a node has been free to act for more than the time allowed.
func (a *Auditor) late(n *node, since, allowed trace.Time) bool {
	since = max(since, n.since)
	return a.now > since+allowed && a.unhindered(n, since)
}

// outputTime is the longest from an input to what follows from it, and syncTime
// the longest if that must wait for the disk, behind a sync that is under way.
func (a *Auditor) outputTime() trace.Time { return a.settings.Batch.Max }
func (a *Auditor) syncTime() trace.Time   { return 2 * (a.settings.Batch.Max + a.settings.Disk.Max) }

// outputSpan is outputTime by the node's clock. A node goes by the time of its
// latest input, which for one that was held up may be any time ago.
func (a *Auditor) outputSpan(n *node) reading {
	if a.outputTime() > 0 && !a.unhindered(n, a.now-a.outputTime()-1) {
		return a.read(n)
	}
	return span(a.outputTime())
}

// dutyKind is something that a node must do soon.
type dutyKind int

const (
	toStand dutyKind = iota
	toFollow
	toHandOver
	toPromote
	toAppend
	toServeRead
	toAnswerRead
	toSnapshot
	toSync
	dutyKinds
)

// none is when a duty arose that has not.
const none trace.Time = -1

func (a *Auditor) describe(kind dutyKind) (audit, duty string, allowed trace.Time) {
	switch kind {
	case toStand:
		return elections, "a voter starts an election immediately when its timer is fired or it gets TimeoutNow", a.syncTime()
	case toFollow:
		return elections, "a node becomes a follower immediately when it hears from a leader, or has committed its own removal", 0
	case toHandOver:
		return leading, "a leader sends TimeoutNow as soon as the target of a transfer has its whole log", a.outputTime()
	case toPromote:
		return membership, "a leader promotes a learner as soon as the learner has all committed entries", 0
	case toAppend:
		return clients, "a leader appends a write that it has no reason to refuse", 0
	case toServeRead:
		return clients, "a leader answers a read at once, or starts a round of heartbeats for it", a.outputTime()
	case toAnswerRead:
		return clients, "a read is answered at once under a lease or when a quorum has confirmed it, and refused at once by a node that is not leader", a.outputTime()
	case toSnapshot:
		return snapshots, "a node takes a snapshot when it reaches the threshold", 2 * a.settings.SnapshotTime
	default:
		return snapshots, "a node writes its snapshot to disk", a.syncTime()
	}
}

func (a *Auditor) impose(n *node, kind dutyKind) {
	if n.duties[kind] == none && a.unhindered(n, a.now) {
		n.duties[kind] = a.now
	}
}

func (a *Auditor) fulfil(n *node, kind dutyKind) {
	a.judgeDuty(n, kind)
	n.duties[kind] = none
}

func (a *Auditor) judgeDuty(n *node, kind dutyKind) {
	if since := n.duties[kind]; since != none && n.since < since {
		audit, duty, allowed := a.describe(kind)
		a.require(!a.late(n, since, allowed), n, audit, duty)
	}
}

func (n *node) dropDuties() {
	for kind := range n.duties {
		n.duties[kind] = none
	}
}

// look finds what is never done. What is done late is found when it is done.
func (a *Auditor) look() {
	for _, n := range a.nodes {
		if !a.unhindered(n, a.now) {
			continue
		}
		for kind := range dutyKinds {
			a.judgeDuty(n, kind)
		}
		a.judgeRequests(n)
		if n.lead == nil {
			a.judgeTimer(n)
		} else {
			a.judgeLeader(n)
		}
	}
}

// judgeSpin finds a node whose timer fires again and again at one time.
func (a *Auditor) judgeSpin(e *trace.Event) {
	const most = 50_000
	if a.instant++; e.Time != a.now {
		a.instant = 0
	} else if a.instant > most && e.Node != 0 {
		a.require(false, a.node(e.Node), elections, "a node whose timer has fired sets it again, to a later time")
	}
}
