package sim

import (
	"time"

	"github.com/raft-playground/raft-playground/trace"
)

// TimersRun reports whether this node's timers fire by themselves now.
func (h *Host) TimersRun() bool {
	timers := h.c.settings.Timers
	return timers == TimersAuto || timers == TimersLeader && h.role == trace.Leader
}

// ReportTimer says that the election timer has restarted, and runs to deadline.
func (h *Host) ReportTimer(deadline time.Duration) {
	if h.timerCause = h.c.cause; h.c.settings.Timers == TimersAuto {
		h.showTimer(deadline)
	}
}

// showTimer shows only a timer that will fire.
func (h *Host) showTimer(deadline time.Duration) {
	e := trace.Event{Kind: trace.Timer, Node: h.id}
	if deadline != Never && h.c.settings.Timers == TimersAuto {
		e.Deadline = max(h.clock.when(deadline), h.c.now)
	}
	h.timerCause = h.c.display(&e)
}

func (h *Host) tick() {
	h.c.cause = h.timerCause
	h.replica.Tick()
	h.drain()
}

// armTimer keeps the timer's task in step with the node's deadline.
func (h *Host) armTimer() {
	if deadline, _ := h.replica.Deadline(); deadline == Never || !h.TimersRun() {
		h.withdraw(&h.timer)
	} else if at := max(h.clock.when(deadline), h.c.now); !h.timer.queued() || h.timer.at != at {
		h.c.queue.put(&h.timer, at)
	}
}

// retime is for when the meaning of the node's deadline has changed: its
// clock's rate, or whether timers fire at all.
func (h *Host) retime() {
	if !h.up {
		return
	}
	if _, election := h.replica.Deadline(); h.role != trace.Leader {
		h.showTimer(election)
	}
	h.armTimer()
}
