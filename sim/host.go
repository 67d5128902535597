package sim

import (
	"slices"
	"time"

	"github.com/raft-playground/raft-playground/trace"
)

// Host is one machine. It has a clock, a disk and a network for its Replica, and
// drives that as a real service would.
type Host struct {
	c       *Cluster
	id      trace.NodeID
	replica Replica

	// role and term are as the replica has reported them.
	role trace.Role
	term uint64

	disk                     disk
	clock                    clock
	timeouts                 Range
	jitter, batches, origins stream

	up     bool
	wiped  bool // and not started since
	paused bool
	parked []*task // what came due while it could not run

	endSnapshot                    func() // nil unless one is being written
	timer, snapshotDone, batchDone task
	timerCause                     int // the event that set the timer
}

func (c *Cluster) addHost() *Host {
	id := trace.NodeID(len(c.hosts) + 1)
	h := &Host{c: c, id: id, up: true, clock: clock{rate: 100}, timeouts: c.settings.Timeout, jitter: c.stream(forTimeouts, uint64(id))}
	h.timer = task{job: jobFunc(h.tick), host: h, timer: true}
	h.snapshotDone = task{job: jobFunc(h.finishSnapshot), host: h}
	h.batchDone = task{job: jobFunc(h.flush), host: h}
	h.batches, h.origins = c.stream(forBatches, uint64(id)), c.stream(forOrigins, uint64(id))
	h.disk = disk{latency: c.stream(forDisk, uint64(id)), done: task{job: jobFunc(h.finishSync), host: h}}
	h.replica = c.replicas.New(h, c.settings.startOf(id))
	c.hosts = append(c.hosts, h)
	c.emit(&trace.Event{Kind: trace.Boot, Node: id, Text: NodeName(id)})
	return h
}

// ID returns the node's id.
func (h *Host) ID() trace.NodeID { return h.id }

// Settings returns those now in force, which must not be changed.
func (h *Host) Settings() *Settings { return &h.c.settings }

// Role returns the role that the replica last reported, or follower after a crash.
func (h *Host) Role() trace.Role { return h.role }

// Term returns the term that the replica last reported.
func (h *Host) Term() uint64 { return h.term }

// Now reads the host's own clock.
func (h *Host) Now() time.Duration { return h.clock.read(h.c.now) }

// DrawTimeout draws an election timeout.
func (h *Host) DrawTimeout() time.Duration { return h.jitter.within(h.timeouts).Duration() }

// DrawSeed draws a seed, for a replica that draws its timeouts by itself.
func (h *Host) DrawSeed() uint32 { return uint32(h.jitter.below(1 << 31)) }

// Spend is Cluster.Spend.
func (h *Host) Spend(steps int) { h.c.Spend(steps) }

// Terse reports whether the run leaves out what is only for display.
func (h *Host) Terse() bool { return h.c.terse }

// Report adds an event of this node to the trace. A new role, a commit, a sync
// and a decision are the cause of what follows.
func (h *Host) Report(e *trace.Event) {
	switch e.Node = h.id; e.Kind {
	case trace.Become:
		h.role = e.Role
		fallthrough
	case trace.Commit, trace.Sync, trace.Decision:
		h.c.begin(e)
	case trace.Progress:
		h.c.display(e)
	case trace.Term:
		h.term = e.Term
		fallthrough
	default:
		h.c.emit(e)
	}
}

// Remark adds an event that is about the run, and about no node.
func (h *Host) Remark(e *trace.Event) { h.c.emit(e) }

// Abort stops the run with an error that is no finding.
func (h *Host) Abort(err error) { h.c.fail(err) }

// Err is Cluster.Err.
func (h *Host) Err() error { return h.c.err }

func (h *Host) boot() {
	if h.c.settings.AnyOrigin {
		const day = 24 * 3600 * trace.Second
		h.clock.since, h.clock.shown = h.c.now, (h.origins.within(Range{0, 2 * day}) - day).Duration()
	}
	if h.up {
		h.replica.Boot()
		h.flush()
	}
}

func (h *Host) crash() {
	h.c.begin(&trace.Event{Kind: trace.Crash, Node: h.id})
	h.up, h.role, h.endSnapshot = false, trace.Follower, nil
	wasPaused := h.paused
	h.paused = false
	h.unpark()
	for _, t := range []*task{&h.timer, &h.snapshotDone, &h.batchDone, &h.disk.done} {
		h.c.queue.cancel(t)
	}
	h.disk.unsynced, h.disk.syncing = nil, 0
	if wasPaused {
		h.c.reportFaults()
	}
}

func (h *Host) restart() {
	h.c.begin(&trace.Event{Kind: trace.Restart, Node: h.id})
	h.up, h.wiped = true, false
	h.boot()
}

// running reports whether the node can take an input now.
func (h *Host) running() bool { return h.up && !h.paused && !h.blocked() }

// parks reports whether a task has to wait until the node runs again.
func (h *Host) parks(t *task) bool { return h.paused || h.blocked() && t != &h.snapshotDone }

func (h *Host) unpark() {
	for _, t := range h.parked {
		if !t.queued() {
			h.c.queue.put(t, h.c.now)
		}
	}
	h.parked = nil
}

// withdraw takes a task out of the queue, or from among the parked ones.
func (h *Host) withdraw(t *task) {
	h.c.queue.cancel(t)
	h.c.Spend(len(h.parked) / BytesPerStep)
	h.parked = slices.DeleteFunc(h.parked, func(p *task) bool { return p == t })
}

// drain follows each input. It flushes now, or at the end of the batch.
func (h *Host) drain() {
	if batch := h.c.settings.Batch; batch.Max == 0 {
		h.flush()
	} else if !h.batchDone.queued() {
		h.c.schedule(&h.batchDone, h.batches.within(batch))
	}
}

func (h *Host) flush() {
	if !h.up {
		return
	}
	if h.replica.Flush() {
		h.snapshotIfDue()
	}
	if h.up {
		h.armTimer()
	}
}
