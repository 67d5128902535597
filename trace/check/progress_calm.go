package check

// This file tells faults, which end a calm stretch, from work, which does not.

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var storyOrdered = words.Get("story.ordered")

// calm is the stretch since the latest fault.
type calm struct {
	since moment
	// shaken is the latest crash, restart or change of the standing faults. Timers
	// and messages from before it may take a timeout to run out.
	shaken moment
	work   int // the latest action that was no fault, by its event

	// An order asks the leader for a transfer or for a change of members.
	ordered, transferred moment
	orders               int
}

// order is what a leader was asked to do.
type order struct {
	at     moment
	text   string
	leader trace.NodeID
	term   uint64
	quiet  bool // the cluster had not been shaken for a timeout
}

func (c *Checker) noteFault(e *trace.Event) {
	p := &c.progress
	switch e.Kind {
	case trace.Action:
		if c.takeWork(e.Text) {
			p.calm.work = int(c.now.event)
			return
		}
		if strings.HasPrefix(e.Text, "drop ") {
			c.endCalm() // the orders hear of it by each message that it drops
			return
		}
	case trace.Duplicate:
		if c.knowsTimers() {
			return
		}
	case trace.Hold:
		p.held[e.Msg.ID] = true
	case trace.Release, trace.Drop, trace.Deliver:
		if len(p.held) > 0 {
			delete(p.held, e.Msg.ID)
		}
		if e.Kind != trace.Release && e.Text != "action" {
			return
		}
		if e.Kind == trace.Drop && c.transferSurvives(e.Msg) {
			c.endCalm()
			return
		}
	default:
		if e.Kind == trace.Restart {
			c.record(e.Node).progress.replies = replies{}
		}
		if e.Cause != 0 && e.Cause == p.calm.work {
			return // a change of load restates the faults, and a new member boots
		}
		p.calm.shaken = c.now
	}
	c.endCalm()
	p.transfer, p.change, p.removals = nil, nil, nil
}

func (c *Checker) endCalm() {
	p := &c.progress
	p.calm.since, p.owed, p.settled, p.steady = c.now, c.now.time, false, steadyLeader{}
	c.forgetCatchingUp(c.state.Everyone())
}

// takeWork reports whether an action is work for the cluster, and not a fault.
func (c *Checker) takeWork(action string) bool {
	verb, rest, _ := strings.Cut(action, " ")
	switch verb {
	case "put", "append", "get":
		c.progress.requests.byHand = c.now.event
		return true
	case "set":
		setting, _, _ := strings.Cut(rest, " ")
		return c.knowsTimers() && slices.Contains([]string{"write-rate", "read-rate", "keys", "clients"}, setting)
	case "transfer", "add", "promote", "remove", "voters":
		if c.knowsTimers() {
			c.takeOrder(action, verb, strings.Fields(rest))
		}
		return c.knowsTimers()
	}
	return false
}

// takeOrder reads "VERB NODE... [at LEADER]".
func (c *Checker) takeOrder(action, verb string, words []string) {
	p, leader := &c.progress, c.state.Leader()
	var named, at trace.NodeSet
	if i := slices.Index(words, "at"); i >= 0 {
		words, at = words[:i], c.nodesNamed(words[i+1:])
	}
	named, p.change = c.nodesNamed(words), nil
	if leader != nil {
		c.forgetCatchingUp(named &^ c.state.Config(leader.Log).Members())
	}
	if leader != nil && (at == 0 || at.Has(leader.ID)) && c.takesOrders(leader) {
		quiet := p.calm.shaken.event == 0 || c.now.time-max(p.calm.shaken.time, p.slow.until) >= c.timeouts(1)
		o := order{c.now, action, leader.ID, leader.Term, quiet}
		switch verb {
		case "transfer":
			c.demandTransfer(o, named)
		case "promote", "voters":
			c.demandChange(o, named)
		default:
			c.demandChange(o, 0)
		}
	}
	if verb == "transfer" {
		p.calm.transferred = c.now
	}
	p.calm.ordered, p.settled = c.now, false
	p.calm.orders++
}

func (c *Checker) nodesNamed(words []string) trace.NodeSet {
	return c.state.Where(func(n *trace.Node) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, n.Name) })
	})
}

// takesOrders reports whether a leader has no ground to refuse one: it has
// committed in its term, and is in the middle of no change and no transfer.
func (c *Checker) takesOrders(leader *trace.Node) bool {
	calm, committed := &c.progress.calm, leader.Log.At(leader.Commit)
	handingOver := calm.transferred.event > c.record(leader.ID).leadership.start.event &&
		c.now.time-max(calm.transferred.time, calm.shaken.time) < c.timeouts(steadyAfter)
	return committed != nil && committed.Term == leader.Term && !isChanging(leader) && !handingOver &&
		c.running().Has(leader.ID) && c.unendedFault() == nil
}

// inOffice reports whether the leader that took an order still leads that term.
func (c *Checker) inOffice(o *order) bool {
	n := c.state.Node(o.leader)
	return n.Role == trace.Leader && n.Term == o.term
}

func (c *Checker) orderStep(o *order) Step {
	return c.step(o.at, storyOrdered.With(c.name(o.leader), shorten(o.text)))
}
