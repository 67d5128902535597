package sim

import (
	"slices"
	"time"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/raft/kv"
	"github.com/raft-playground/raft-playground/trace"
)

// host is one machine: it drives a Raft node as a real service would.
type host struct {
	c  *Cluster
	id trace.NodeID

	// What a crash loses.
	up     bool
	node   *raft.Node
	server *kv.Server
	taking *takingSnapshot

	disk                     disk
	clock                    clock
	timeouts                 Range
	jitter, batches, origins stream

	wiped  bool // and not started since
	paused bool
	parked []*task // what came due while it could not run

	timer, snapshotDone, batchDone task
	timerCause                     int // the event that set the timer
}

func (c *Cluster) addHost() *host {
	id := trace.NodeID(len(c.hosts) + 1)
	h := &host{c: c, id: id, clock: clock{rate: 100}, timeouts: c.settings.Timeout, jitter: c.stream(forTimeouts, uint64(id))}
	h.timer = task{job: jobFunc(h.tick), host: h, timer: true}
	h.snapshotDone = task{job: jobFunc(h.finishSnapshot), host: h}
	h.batchDone = task{job: jobFunc(h.takeOutput), host: h}
	h.batches, h.origins = c.stream(forBatches, uint64(id)), c.stream(forOrigins, uint64(id))
	h.disk = disk{latency: c.stream(forDisk, uint64(id)), done: task{job: jobFunc(h.finishSync), host: h}}
	c.hosts = append(c.hosts, h)
	c.emit(&trace.Event{Kind: trace.Boot, Node: id, Text: endpoint(id).String()})
	return h
}

func (h *host) now() time.Duration { return h.clock.read(h.c.now) }

// boot starts a node from the disk. The trace last showed it in state shown.
func (h *host) boot(shown raft.Status) {
	h.recover(shown)
	h.c.Spend(4 * len(h.disk.saved.Entries))

	if h.c.settings.AnyOrigin {
		const day = 24 * 3600 * trace.Second
		h.clock.since, h.clock.shown = h.c.now, duration(h.origins.within(Range{0, 2 * day})-day)
	}
	cfg := h.c.settings.raftConfig(h.id)
	cfg.OnAssertion = func(err *raft.AssertionError) { h.reportFailure(err.Invariant) }
	cfg.Observer = (*observer)(h)
	cfg.Jitter = func() time.Duration { return duration(h.jitter.within(h.timeouts)) - cfg.ElectionTimeout }
	node, err := raft.New(cfg, h.disk.saved, h.now())
	if err != nil {
		h.c.fail(err)
		return
	}
	h.up, h.node = true, node
	h.server, err = kv.NewServer(node, h.c.plain(h.disk.saved.Snapshot), kv.Options{LogReads: h.c.settings.Reads == ReadsLog, Unsafe: cfg.Unsafe})
	h.restored(err)
	h.takeOutput()
}

func (h *host) crash() {
	h.c.begin(&trace.Event{Kind: trace.Crash, Node: h.id})
	h.up, h.taking = false, nil
	wasPaused := h.paused
	h.paused = false
	h.unpark()
	for _, t := range []*task{&h.timer, &h.snapshotDone, &h.batchDone, &h.disk.done} {
		h.c.queue.cancel(t)
	}
	h.disk.syncing = 0
	if wasPaused {
		h.c.reportFaults()
	}
}

func (h *host) restart() {
	h.c.begin(&trace.Event{Kind: trace.Restart, Node: h.id})
	var shown raft.Status
	if !h.wiped {
		shown = h.node.Status()
	}
	h.wiped = false
	h.boot(shown)
}

// running reports whether the node can take an input now.
func (h *host) running() bool { return h.up && !h.paused && !h.blocked() }

// parks reports whether a task has to wait until the node runs again.
func (h *host) parks(t *task) bool { return h.paused || h.blocked() && t != &h.snapshotDone }

func (h *host) unpark() {
	for _, t := range h.parked {
		if !t.queued() {
			h.c.queue.put(t, h.c.now)
		}
	}
	h.parked = nil
}

// withdraw takes a task out of the queue, or from among the parked ones.
func (h *host) withdraw(t *task) {
	h.c.queue.cancel(t)
	h.c.Spend(len(h.parked) / bytesPerStep)
	h.parked = slices.DeleteFunc(h.parked, func(p *task) bool { return p == t })
}

func (h *host) tick() {
	h.c.cause = h.timerCause
	h.node.Tick(h.now())
	h.drain()
}

// drain follows each input. It takes the output now, or at the end of the batch.
func (h *host) drain() {
	if batch := h.c.settings.Batch; batch.Max == 0 {
		h.takeOutput()
	} else if !h.batchDone.queued() {
		h.c.schedule(&h.batchDone, h.batches.within(batch))
	}
}

// takeOutput deals with the node's output, in the order that package raft asks for.
func (h *host) takeOutput() {
	out := h.node.Output()
	if out.Restore != nil {
		h.restored(h.server.Restore(h.c.plain(out.Restore)))
	}
	for _, e := range out.Committed {
		h.apply(e)
	}
	for _, r := range out.Reads {
		h.server.FinishRead(r)
	}
	for i := range out.Messages {
		h.c.send(h.c.raftFlight(&out.Messages[i]))
	}
	for _, r := range h.server.Replies {
		h.c.sendReply(h.id, r)
	}
	h.server.Replies = h.server.Replies[:0]

	applied := len(out.Committed) > 0
	if out.Write.Seq != 0 {
		h.write(out.Write)
	}
	if applied {
		h.snapshotIfDue()
	}
	h.armTimer()
}

func (h *host) apply(e *raft.Entry) {
	if e.Index == uint64(len(h.c.applied))+1 {
		h.c.applied = append(h.c.applied, e.Term)
	}
	p := h.c.payload(e)
	repeat := p.Op != nil && h.server.Apply(p.command)
	h.c.Spend(len(h.server.Store.Get(p.command.Key)) / bytesPerStep)
	if repeat {
		h.decide(requestRepeated, e.Index, p.command.Seq)
	}
	h.c.emit(&trace.Event{
		Kind: trace.Apply, Node: h.id, Index: e.Index, Payload: &p.Payload, Skipped: repeat, Digest: h.server.Store.Digest(),
	})
}

// armTimer keeps the timer's task in step with the node's deadline.
func (h *host) armTimer() {
	deadline, timers := h.node.Deadline(), h.c.settings.Timers
	if deadline == raft.Never || timers == TimersManual || timers == TimersLeader && h.node.Role() != raft.Leader {
		h.withdraw(&h.timer)
	} else if at := max(h.clock.when(deadline), h.c.now); !h.timer.queued() || h.timer.at != at {
		h.c.queue.put(&h.timer, at)
	}
}

// retime is for when the meaning of the node's deadline has changed: its
// clock's rate, or whether timers fire at all.
func (h *host) retime() {
	if !h.up {
		return
	}
	if h.node.Role() != raft.Leader {
		h.reportTimer(h.node.Deadline())
	}
	h.armTimer()
}
