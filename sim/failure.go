package sim

// This file turns a node's own failures into findings of the run.

import (
	"fmt"

	"github.com/raft-playground/raft-playground/trace"
)

func (h *host) reportFailure(what string) {
	h.c.emit(&trace.Event{Kind: trace.Failure, Node: h.id, Text: what})
}

// restored takes the outcome of reading a snapshot into the state machine.
func (h *host) restored(err error) {
	if err != nil {
		h.reportFailure("a snapshot can be decoded")
	}
}

// survivePanic must be deferred. A panic of the node that is running is a failure
// of that node, which then is down.
func (c *Cluster) survivePanic() {
	h := c.running
	if c.running = nil; h == nil {
		return
	}
	if cause := recover(); cause != nil {
		if h.reportFailure(fmt.Sprint("it does not panic (", cause, ")")); h.up {
			h.crash()
		}
	}
}
