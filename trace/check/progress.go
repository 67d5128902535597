package check

// This file runs the progress check. Each of its demands has a file of its own,
// and premise.go says when they may be made.

import (
	"cmp"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// The limits of progress, in longest election timeouts.
const (
	progressWindow = 20 // for what depends on the luck of elections
	steadyAfter    = 3  // for a leader to count as steady, and for what one does by itself
)

var (
	tooShort    = words.Get("check.progress.short")
	orderRecent = words.Get("check.progress.short-order")
)

// progressRecord is what the progress check remembers.
type progressRecord struct {
	held map[uint64]bool // the IDs of the messages that are held
	calm calm
	slow slowness

	looked, next trace.Time // the latest look at the cluster, and when to look again
	owed         trace.Time // the premise has held at every look since
	// unmet names a demand that was still open at the latest look. It is valid once settled.
	unmet *words.Wording
	// settled says that a leader has been steady since the latest fault or order.
	settled bool

	steady   steadyLeader
	requests openRequests
	transfer *transferOrder
	change   *changeOrder
	removals []removal
}

// nodeProgress is what the progress check remembers of one node.
type nodeProgress struct {
	replies replies
	lag     followerLag
	silence silence
	retired *trace.Entry // the configuration that kept it from standing at the latest look
}

// Once the faults stop changing, a linked quorum settles on a leader, answers its
// clients, brings every member that it reaches up to date and does as it is told.
var progress = invariant{
	Info:  Info{"progress", "A healthy quorum makes progress", Liveness},
	needs: trace.FactTiming,
	reads: trace.Roles | trace.Commits | trace.Calls,
	kinds: []trace.Kind{
		trace.Hold, trace.Release, trace.Crash, trace.Restart, trace.Drop, trace.Duplicate, trace.Action, trace.Fault,
		trace.Call, trace.Return, trace.Send, trace.Deliver, trace.Sync, trace.Append,
	},
	lacks: func(c *Checker) *words.Wording {
		unmet := c.unmetDemand()
		if unmet == nil {
			return nil
		}
		_, excuse := c.linkedQuorum()
		return cmp.Or(excuse, unmet)
	},
	observe: (*Checker).observeProgress,
}

func (c *Checker) observeProgress(e *trace.Event) {
	p := &c.progress
	if e.Kind == trace.Append {
		c.noteTaken(e)
		return
	}
	if c.noteSlowness(e); e.Kind == trace.Sync || c.header.Timeout == 0 {
		return
	}
	if p.held == nil {
		p.held, p.requests.open = map[uint64]bool{}, map[string]openRequest{}
	}
	if e.Time >= p.next {
		c.look()
		p.looked, p.next = e.Time, e.Time+c.header.Timeout/2
	}
	switch e.Kind {
	case trace.Send:
		c.noteSend(e.Msg)
	case trace.Call, trace.Return:
		c.noteRequest(e)
	case trace.Deliver:
		c.noteReply(e.Msg)
		c.noteOffer(e.Msg)
		fallthrough
	default:
		c.noteFault(e)
	}
	// An order is carried out in less time than lies between two looks.
	if p.transfer != nil {
		c.judgeTransfer()
	}
	if p.change != nil {
		c.judgeChange()
	}
}

func (c *Checker) noteSend(m *trace.Message) {
	if m.From == 0 || m.Forged || c.state.Node(m.From).Role != trace.Leader {
		return
	}
	if t := c.progress.transfer; t != nil && m.Type == trace.TimeoutNow {
		t.told = c.now
	}
	switch {
	case m.To == 0 && !m.OK:
		c.noteRefusal(m.Client, m.From)
	case m.To != 0 && c.header.CheckQuorum && c.knowsTimers():
		c.judgeSilence(c.state.Node(m.From))
	}
}

// knowsTimers reports whether the header has the shortest timeout and the
// heartbeat. Without them, only a leader, writes and commit indexes are demanded.
func (c *Checker) knowsTimers() bool { return c.header.MinTimeout != 0 && c.header.Heartbeat != 0 }

// timeouts returns the length of so many of the longest election timeouts.
func (c *Checker) timeouts(n int) trace.Time { return trace.Time(n) * c.header.Timeout }

// look judges the demands that take several timeouts. Each judge returns the
// reason for which its demand is still open, or nil.
func (c *Checker) look() {
	p := &c.progress
	finished := p.settled && p.unmet == nil && !c.knowsTimers()
	if c.now.time-p.calm.since.time < c.timeouts(steadyAfter) || finished && len(p.requests.open) == 0 {
		return
	}
	group, _ := c.linkedQuorum()
	if group == 0 {
		p.owed = c.now.time
	}
	if !finished {
		p.unmet = cmp.Or(c.judgeLeader(group), c.judgeFollowers(), c.judgeConfig(), c.judgeRemovals(), c.silentLeader())
	}
	c.judgeRequests(group)
}

// Progressed reports whether the progress check has seen all that it demands
// since the faults last changed, and no demand is under way. It is cheap.
func (c *Checker) Progressed() bool { return c.unmetDemand() == nil }

// OwesProgress reports whether the cluster, as it is now, is one of which progress is demanded.
func (c *Checker) OwesProgress() bool {
	group, _ := c.linkedQuorum()
	return group != 0
}

func (c *Checker) unmetDemand() *words.Wording {
	switch p := &c.progress; {
	case !p.settled && p.calm.ordered.event > p.calm.since.event, p.transfer != nil, p.change != nil:
		return orderRecent
	case !p.settled:
		return tooShort
	case p.unmet == nil && p.requests.awaited > 0:
		return p.requests.unmet
	default:
		return p.unmet
	}
}

// stall reports a breach of progress, unless this event has shown one already.
func (c *Checker) stall(message words.Phrase, index uint64, steps []Step, nodes ...trace.NodeID) {
	if c.breach == nil {
		c.fail(message, index, nodes...).steps = steps
	}
}

// withStall adds, to the steps that name the cause of a breach, what the nodes did meanwhile.
func (c *Checker) withStall(cause ...Step) []Step {
	return append(cause, c.stallSteps(c.progress.calm.since)...)
}
