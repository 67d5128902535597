package check

// This file is the one way in which a check declines to pass. A reader raises a
// doubt with an event, and a check with Checker.doubt. Either way the check is
// "not checked" at that point of the input, unless it is violated elsewhere.

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// doubt keeps a check from passing. The first reason stands.
func (c *Checker) doubt(inv *invariant, at moment, why words.Phrase) {
	if c.doubted(inv) {
		return
	}
	if c.doubts == nil {
		c.doubts = map[string]Step{}
	}
	c.doubts[inv.ID] = c.step(at, why)
}

func (c *Checker) doubted(inv *invariant) bool {
	_, found := c.doubts[inv.ID]
	return found
}

// unsure is doubt for the check that is observing the present event.
func (c *Checker) unsure(w *words.Wording, values ...any) {
	if !c.doubted(c.observing) {
		c.doubt(c.observing, c.now, w.With(values...))
	}
}

// takeDoubt acts on a doubt of the reader.
func (c *Checker) takeDoubt(e *trace.Event) {
	switch d := e.Doubt; {
	case d.Effect == trace.Incomplete || d.Effect == trace.Misleading:
		for i, inv := range causesFirst {
			if inv.reads&d.About == 0 {
				continue
			}
			if c.doubt(inv, c.now, d.Why()); d.Effect == trace.Misleading {
				c.active &^= 1 << i
			}
		}
		c.noteObscured(d)
	case e.Node == 0:
	case d.Effect == trace.MaybeRestart:
		c.endLife(c.state.Node(e.Node))
		c.beginLife(e.Node, false)
	case d.About == trace.Logs:
		c.record(e.Node).hiddenLog = new(c.step(c.now, d.Why()))
	case d.About == trace.Votes:
		c.record(e.Node).election.hideVotes(c.state.Node(e.Node).Term)
	}
}

// noteObscured is for a doubt about a field that could not be read. If the trace
// then seems to show nothing of that field, the doubt is the better reason.
func (c *Checker) noteObscured(d *trace.Doubt) {
	lack := needsAspect[d.About]
	if _, known := c.obscured[lack]; known || lack == nil || d.Effect != trace.Misleading {
		return
	}
	if c.obscured == nil {
		c.obscured = map[*words.Wording]Step{}
	}
	c.obscured[lack] = c.step(c.now, d.Why())
}

// convict files the breach that a check has found, and reports whether it did.
// One that involves a node whose log is left out is only a doubt.
func (c *Checker) convict(inv *invariant, at moment) bool {
	v := c.breach
	c.breach = nil
	hidden := slices.IndexFunc(v.Nodes, func(id trace.NodeID) bool { return c.record(id).hiddenLog != nil })
	if hidden >= 0 && inv.reads&(trace.Logs|trace.Voters) != 0 {
		c.doubt(inv, at, c.record(v.Nodes[hidden]).hiddenLog.Text)
		return false
	}
	c.file(inv, v, at)
	return true
}
