package core

import (
	"errors"
	"time"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/raft/kv"
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// replica is a node with its store. After a crash it keeps the old ones until it
// boots, to tell what the trace last showed.
type replica struct {
	*shared
	host   *sim.Host
	disk   disk
	node   *raft.Node
	server *kv.Server
}

// Node returns the node of one of our replicas, which must be given no input. It
// exists for tests to hold the trace against; everything else should read the trace.
func Node(r sim.Replica) *raft.Node { return r.(*replica).node }

func (r *replica) Boot() {
	var shown raft.Status
	if r.node != nil {
		shown = r.node.Status()
	}
	h, saved := r.host, &r.disk.saved
	r.recover(shown)
	h.Spend(4 * len(saved.Entries))

	cfg := config(h.Settings(), h.ID())
	cfg.OnAssertion = func(err *raft.AssertionError) { h.ReportFailure(err.Invariant) }
	cfg.Observer = (*observer)(r)
	cfg.Jitter = func() time.Duration { return h.DrawTimeout() - cfg.ElectionTimeout }
	node, err := raft.New(cfg, *saved, h.Now())
	if err != nil {
		h.Halt(&trace.Event{Kind: trace.Failure, Text: "it can start from its disk (" + err.Error() + ")"})
		return
	}
	r.node = node
	r.server, err = kv.NewServer(node, r.plain(saved.Snapshot), kv.Options{LogReads: h.Settings().Reads == sim.ReadsLog, Unsafe: cfg.Unsafe})
	r.restored(err)
}

func (r *replica) Receive(_ trace.NodeID, body any) { r.node.Step(r.host.Now(), body.(*raft.Message)) }

func (r *replica) Serve(request *sim.Request) { r.server.Request(r.host.Now(), command(request)) }

func (r *replica) Tick() { r.node.Tick(r.host.Now()) }

func (r *replica) Deadline() (tick, election time.Duration) {
	deadline := r.node.Deadline() // raft.Never is sim.Never
	return deadline, deadline
}

func (r *replica) Obey(o *sim.Order) bool {
	switch now := r.host.Now(); o.Kind {
	case sim.Campaign:
		r.node.Campaign(now)
	case sim.Heartbeat:
		r.node.Heartbeat(now)
	case sim.Transfer:
		return !errors.Is(r.node.Transfer(now, raft.ID(o.Target)), raft.ErrBadTarget)
	case sim.Reconfigure:
		_ = r.node.Reconfigure(now, membership(o.Members)) // a refusal shows in the trace, as a decision
	case sim.Forge:
		r.forge(o.Target, o.Forgery)
	}
	return true
}

func (r *replica) Status() sim.Status {
	if r.node == nil {
		return sim.Status{}
	}
	applied := r.node.BeginSnapshot()
	return sim.Status{Applied: applied.Index, Members: *traceConfig(r.node.Membership()), AppliedMembers: *traceConfig(&applied.Membership)}
}

// Flush deals with the node's output, in the order that package raft asks for.
func (r *replica) Flush() (applied bool) {
	out := r.node.Output()
	if out.Restore != nil {
		r.restored(r.server.Restore(r.plain(out.Restore)))
	}
	for _, e := range out.Committed {
		r.apply(e)
	}
	for _, read := range out.Reads {
		r.server.FinishRead(read)
	}
	for _, m := range out.Messages {
		r.host.Send(trace.NodeID(m.To), r.traceMessage(&m), &m)
	}
	for _, reply := range r.server.Replies {
		r.host.Reply(sim.Reply{Client: reply.Client, Seq: reply.Seq, OK: reply.OK, Value: reply.Value, Leader: trace.NodeID(reply.Leader)})
	}
	r.server.Replies = r.server.Replies[:0]

	applied = len(out.Committed) > 0
	if out.Write.Seq != 0 {
		r.write(out.Write)
	}
	return applied
}

func (r *replica) apply(e *raft.Entry) {
	if e.Index == uint64(len(r.applied))+1 {
		r.applied = append(r.applied, e.Term)
	}
	p := r.payload(e)
	repeat := p.Op != nil && r.server.Apply(p.command)
	r.host.Spend(len(r.server.Store.Get(p.command.Key)) / sim.BytesPerStep)
	if repeat {
		r.decide(requestRepeated, e.Index, p.command.Seq)
	}
	r.host.Report(&trace.Event{Kind: trace.Apply, Index: e.Index, Payload: &p.Payload, Skipped: repeat, Digest: r.server.Store.Digest()})
}
