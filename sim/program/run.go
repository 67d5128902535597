package program

import (
	"errors"
	"fmt"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/jsonl"
)

// run is what the replicas of one run share.
type run struct {
	program *Program
	process *process
	failed  bool

	replicas []*replica // node id is replicas[id-1]
	states   *jsonl.Live
	// proposals has, by its data, each request that a leader was given.
	proposals map[string]*proposal
	snapshots []*machine
	// digests has those of the snapshots, by index. A program has no others, and its hand-over shows which it took.
	digests map[uint64]uint32
	types   map[string]string // of the messages so far

	transcript transcript
	input      []byte
	objects    []*fastjson.Object
}

// proposal is a request, as an entry holds it.
type proposal struct {
	request *sim.Request
	payload trace.Payload
}

func (r *run) New(h *sim.Host, start sim.Start) sim.Replica {
	if r.states == nil {
		r.process.stderr.forget()
		r.states = jsonl.NewLive(sim.MaxNodes, h.Settings().Initial(), r.program.profile.Can(sim.CanChange), r.report)
	}
	n := &replica{run: r, host: h, start: start, members: h.Settings().Initial(), disk: disk{values: map[string][]byte{}}}
	r.replicas = append(r.replicas, n)
	return n
}

func (r *run) Close() {
	if r.program.once {
		r.process.stop()
	}
	r.program.release(r.process)
}

// report passes on an event that a line has led to.
func (r *run) report(e *trace.Event) error {
	named := trace.SetOf(e.Peer)
	if e.Config != nil {
		named |= e.Config.Members()
	}
	if e.Payload != nil && e.Payload.Config != nil {
		named |= e.Payload.Config.Members()
	}
	if named&^trace.FirstNodes(len(r.replicas)) != 0 || int(e.Node) > len(r.replicas) {
		return fmt.Errorf("the nodes are 1 to %d", len(r.replicas))
	}
	if e.Kind == trace.Boot {
		return errors.New("a node is named by its number, from 1")
	}
	e.File, e.Line = 0, 0
	if e.Node == 0 {
		r.replicas[0].host.Remark(e)
		return nil
	}
	return r.replicas[e.Node-1].report(e)
}

// fail ends the run's nodes, with a finding about the one that was taking a step.
func (r *run) fail(n *replica, f *fault) {
	if r.failed = true; r.program.isClosed() {
		n.host.Abort(ErrClosed)
		return
	}
	e := trace.Event{Kind: trace.Failure, Text: f.what}
	for _, line := range f.stderr {
		e.Fields = append(e.Fields, trace.Field{Name: "stderr", Value: line})
	}
	n.host.Halt(&e)
}
