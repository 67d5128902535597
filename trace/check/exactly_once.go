package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	ranTwice      = words.Get("check.exactly-once")
	answeredTwice = words.Get("check.exactly-once.replies")
)

type request struct {
	client string
	seq    uint64
}

type effect struct {
	index uint64
	node  trace.NodeID
	at    moment
}

type requestRecord struct {
	effects map[request]effect
	answers map[string]*trace.Op // the latest to each client
}

// A request takes effect at one index, and all answers to it are equal. A get
// has no effect, so running one again is harmless.
var exactlyOnce = invariant{
	Info:  Info{"exactly-once", "A request takes effect once", Safety},
	needs: trace.FactSessions,
	reads: trace.Applies | trace.Calls,
	kinds: []trace.Kind{trace.Apply, trace.Snapshot, trace.Restart, trace.Return},
	observe: func(c *Checker, e *trace.Event) {
		r := &c.requests
		if r.effects == nil {
			r.effects, r.answers = map[request]effect{}, map[string]*trace.Op{}
		}
		if op := e.Op; e.Kind == trace.Return {
			if last := r.answers[op.Client]; last != nil && op.Seq != 0 && last.Seq == op.Seq && last.Value != op.Value {
				c.fail(answeredTwice.With(op.Seq, shorten(op.Client), quote(last.Value), quote(op.Value)), 0)
			}
			r.answers[op.Client] = op
			return
		}
		if !c.tookEffect(e) || e.Payload == nil || e.Payload.Op == nil || e.Payload.Op.Seq == 0 || e.Payload.Op.Kind == trace.OpGet {
			return
		}
		op := e.Payload.Op
		switch first, ran := r.effects[request{op.Client, op.Seq}]; {
		case !ran:
			r.effects[request{op.Client, op.Seq}] = effect{e.Index, e.Node, c.now}
		case first.index != e.Index:
			v := c.fail(ranTwice.With(op.Seq, shorten(op.Client), shorten(op.String()), first.index, e.Index), e.Index, first.node, e.Node)
			v.steps = []Step{c.step(first.at, storyApplied.With(c.name(first.node), entryAt(c.state.Node(first.node).Log, first.index)))}
		}
	},
}

// tookEffect reports whether an event is an apply that ran its request. The source
// says so itself, but a digest that changes shows it whatever the source says.
func (c *Checker) tookEffect(e *trace.Event) bool {
	rec := c.record(e.Node)
	changed := e.Digest != rec.digest && c.has(trace.FactDigests)
	if e.Kind != trace.Snapshot || e.Installed {
		rec.digest = e.Digest
	}
	return e.Kind == trace.Apply && (!e.Skipped || changed)
}
