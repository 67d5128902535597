package sim

// This file turns a replica's own failures into findings of the run.

import (
	"fmt"

	"github.com/raft-playground/raft-playground/trace"
)

// ReportFailure says that an assertion has failed, by what should have held.
func (h *Host) ReportFailure(what string) { h.Report(&trace.Event{Kind: trace.Failure, Text: what}) }

// Halt is for a failure that takes every replica with it, for the rest of the run.
func (h *Host) Halt(failure *trace.Event) {
	h.Report(failure)
	h.c.halted = true
	for _, other := range h.c.hosts {
		if other.up {
			other.crash()
		}
	}
}

// survivePanic must be deferred. A panic of the node that is running is a failure
// of that node, which then is down.
func (c *Cluster) survivePanic() {
	h := c.running
	if c.running = nil; h == nil || !c.profile.InProcess {
		return
	}
	if cause := recover(); cause != nil {
		if h.ReportFailure(fmt.Sprint("it does not panic (", cause, ")")); h.up {
			h.crash()
		}
	}
}
