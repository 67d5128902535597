package check

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
)

// The demands of progress, in longest election timeouts.
const (
	progressWindow = 20
	steadyReign    = 3
)

var (
	noSteadyLeader = trace.Define("check.progress.leader", "{nodes} were up and linked for {time}, yet no leader kept its term for {steady}")
	writeStuck     = trace.Define("check.progress.write", "{nodes} were up and linked for {time}, yet the write {op} did not complete")
	followerStuck  = trace.Define("check.progress.follower", "{node} was linked to the leader {leader} for {time}, yet its commit index stayed at {commit}, short of {target}")
	tooShort       = trace.Define("check.progress.short", "the run ends too soon after its last fault to tell")
	noPremise      = trace.Define("check.progress.premise", "the faults in force leave no quorum that must make progress")
)

// progressRecord covers the time since the faults last changed.
type progressRecord struct {
	since  moment
	next   trace.Time           // when to look again
	held   map[uint64]bool      // the IDs of the messages that are held
	writes map[string]openWrite // by client

	leader   trace.NodeID // one that has kept its term for long enough, or 0
	target   uint64       // its commit index at that time
	caughtUp bool
}

// openWrite is a write that its client retries until it completes.
type openWrite struct {
	op *trace.Op
	at moment
}

// oldestWrite returns the zero openWrite if there is none.
func (p *progressRecord) oldestWrite() (oldest openWrite) {
	for _, w := range p.writes {
		if oldest.op == nil || w.at.event < oldest.at.event {
			oldest = w
		}
	}
	return oldest
}

// Once the faults stop changing, a linked quorum settles on a leader, completes
// writes and brings every member that it reaches up to date.
var progress = invariant{
	Info:  Info{"progress", "A healthy quorum makes progress", Liveness},
	needs: trace.FactTiming | trace.FactOrder,
	reads: trace.Roles | trace.Commits | trace.Calls,
	kinds: []trace.Kind{
		trace.Hold, trace.Release, trace.Crash, trace.Restart, trace.Drop, trace.Duplicate, trace.Action, trace.Fault,
		trace.Call, trace.Return, trace.Send, trace.Deliver,
	},
	lacks: func(c *Checker) *trace.Wording {
		switch {
		case c.Progressed():
			return nil
		case c.linkedQuorum() == 0:
			return noPremise
		}
		return tooShort
	},
	observe: func(c *Checker, e *trace.Event) {
		p := &c.progress
		if p.held == nil {
			p.held, p.writes = map[uint64]bool{}, map[string]openWrite{}
		}
		if e.Time >= p.next {
			p.next = e.Time + c.header.Timeout/2
			c.judgeProgress()
		}
		switch e.Kind {
		case trace.Send:
			return
		case trace.Action:
			if verb, _, _ := strings.Cut(e.Text, " "); verb == "put" || verb == "append" || verb == "get" {
				return // work for the cluster, not a fault
			}
		case trace.Call, trace.Return:
			delete(p.writes, e.Op.Client)
			if e.Kind == trace.Call && e.Op.Kind != trace.OpGet && !e.Op.Once {
				p.writes[e.Op.Client] = openWrite{e.Op, c.now}
			}
			return
		case trace.Hold:
			p.held[e.Msg.ID] = true
		case trace.Release, trace.Drop, trace.Deliver:
			delete(p.held, e.Msg.ID)
			if e.Kind != trace.Release && e.Text != "action" {
				return
			}
		default:
		}
		p.since, p.leader, p.caughtUp = c.now, 0, false
	},
}

// Progressed reports whether the progress check has seen all that it demands
// since the faults last changed.
func (c *Checker) Progressed() bool { return c.progress.caughtUp && len(c.progress.writes) == 0 }

func (c *Checker) judgeProgress() {
	p, now, timeout := &c.progress, c.now.time, c.header.Timeout
	calm := now - p.since.time
	if c.Progressed() || timeout == 0 || calm < steadyReign*timeout {
		return
	}
	if n := c.state.Leader(); !p.caughtUp && n != nil && n.ID != p.leader && c.running().Has(n.ID) &&
		now-c.record(n.ID).reign.start.time >= steadyReign*timeout {
		p.leader, p.target = n.ID, n.Commit
	}
	var behind *trace.Node
	if p.leader != 0 && !p.caughtUp {
		for id := range (c.state.Config(c.state.Node(p.leader).Log).Members() & c.linkedTo(p.leader)).All() {
			if n := c.state.Node(id); n.Commit < p.target {
				behind = n
			}
		}
		p.caughtUp = behind == nil
	}

	window, write := progressWindow*timeout, p.oldestWrite()
	overdue := write.op != nil && now-write.at.time >= window
	if calm < window || p.caughtUp && !overdue {
		return
	}
	group := c.linkedQuorum()
	members := slices.Collect(group.All())
	switch {
	case group == 0:
		return
	case p.leader == 0:
		c.fail(noSteadyLeader.With(c.state.Names(group), calm, steadyReign*timeout), 0, members...)
	case behind != nil:
		c.fail(followerStuck.With(behind.Name, c.name(p.leader), calm, behind.Commit, p.target), behind.Commit+1, p.leader, behind.ID)
	default:
		c.fail(writeStuck.With(c.state.Names(group), calm, shorten(write.op.String())), 0, members...)
	}
	c.breach.steps = c.stallSteps(p.since)
}
