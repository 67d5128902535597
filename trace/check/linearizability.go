package check

import (
	"cmp"
	"math"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

var (
	unordered   = trace.Define("check.linearizability", "client {client} read {value} from key {key}, which no order of the operations on that key explains")
	outOfBudget = trace.Define("check.linearizability.budget", "the search for an order of the operations on key {key} ran out of steps")
)

// never is when an operation returns that has not returned.
const never = math.MaxInt32

// operation is a call and its return. Event numbers are the clock.
type operation struct {
	client    string
	value     string // written, or read
	call, ret moment
	answer    *answer // of a get, if the trace shows its reply
	rank      int32   // its place, from 1, in the order that its register has settled on; or 0
	kind      trace.OpKind
}

// openCall is a client's latest call, until it returns.
type openCall struct {
	*operation
	register *register
	seq      uint64
}

func (o *operation) isGet() bool { return o.kind == trace.OpGet }

// history is all that clients did, by key.
type history struct {
	registers map[string]*register
	changed   []*register // since the last search
	open      map[string]openCall
	given     map[*trace.Entry]bool
	undecided []*register
	refuted   bool
}

// The operations of clients have one order in which each takes effect between
// its call and its return. Events only record them: Report runs the search.
var linearizability = invariant{
	Info:  Info{"linearizability", "Clients see one copy of the data", Safety},
	reads: trace.Calls,
	kinds: []trace.Kind{trace.Call, trace.Return, trace.Append, trace.Send},
	lacks: shows(trace.Call),
	observe: func(c *Checker, e *trace.Event) {
		h := &c.history
		if m := e.Msg; e.Kind == trace.Send {
			if m.To == 0 && m.OK && m.From != 0 {
				c.noteAnswer(h.open[m.Client].operation, c.state.Node(m.From))
			}
			return
		}
		if e.Kind == trace.Append && (!e.Restored || c.seen[trace.Restart] > 0) {
			return
		}
		if h.registers == nil {
			h.registers, h.open, h.given = map[string]*register{}, map[string]openCall{}, map[*trace.Entry]bool{}
		}
		switch e.Kind {
		case trace.Append:
			// A write in the logs that the run starts from was called before the run.
			if entry := c.node.Log.Last(); e.Payload != nil && e.Payload.Op != nil && !h.given[entry] {
				h.given[entry] = true
				h.begin(e.Payload.Op, c.now)
			}
		case trace.Call:
			if o := h.open[e.Op.Client]; e.Op.Seq == 0 || o.seq != e.Op.Seq {
				h.open[e.Op.Client] = h.begin(e.Op, c.now)
			}
		default:
			if o := h.open[e.Op.Client]; o.operation != nil {
				delete(h.open, e.Op.Client)
				h.end(o, e.Op.Value, c.now)
			}
		}
	},
}

func (h *history) begin(op *trace.Op, at moment) openCall {
	r := h.registers[op.Key]
	if r == nil {
		r = &register{key: op.Key}
		h.registers[op.Key] = r
	}
	o := &operation{client: op.Client, kind: op.Kind, value: op.Value, call: at, ret: moment{event: never}}
	if !o.isGet() {
		r.writes = append(r.writes, o)
	}
	return openCall{o, r, op.Seq}
}

func (h *history) end(call openCall, value string, at moment) {
	o, r := call.operation, call.register
	o.ret, r.returned = at, append(r.returned, o)
	// Only a read can be at odds with what came before.
	if o.isGet() {
		if o.value = value; !r.changed {
			r.changed, h.changed = true, append(h.changed, r)
		}
	}
}

// searchHistory checks the keys that were read since it last ran. It files the
// earliest violation, or else returns a key on which it ran out of budget, if any.
func (c *Checker) searchHistory() *register {
	h := &c.history
	if h.refuted {
		return nil
	}
	var (
		worst *register
		count int
	)
	h.undecided = slices.DeleteFunc(h.undecided, func(r *register) bool { return r.changed })
	for _, r := range h.changed {
		r.changed = false
		switch result, n := r.check(); {
		case result == undecided:
			h.undecided = append(h.undecided, r)
		case result == illegal && (worst == nil || r.horizon(n) < worst.horizon(count)):
			worst, count = r, n
		}
	}
	h.changed = h.changed[:0]
	if worst != nil {
		h.refuted = true
		c.file(&linearizability, c.describeHistory(worst, count), worst.returned[count-1].ret)
	}
	if h.refuted || len(h.undecided) == 0 {
		return nil
	}
	return slices.MinFunc(h.undecided, func(a, b *register) int { return cmp.Compare(a.key, b.key) })
}
