package check

import (
	"cmp"
	"math"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var outOfBudget = words.Get("check.linearizability.budget")

// never is when an operation returns that has not returned.
const never = math.MaxInt32

// operation is a call and its return. Event numbers are the clock.
type operation struct {
	client    *client
	value     string // written, or read by a get
	call, ret moment
	// start is the call's event, or the first of the returns that have its time
	// stamp. The operation follows just those that returned before start, and after.
	start  int32
	rank   int32 // its place, from 1, in the order that its register has settled on; or 0
	kind   trace.OpKind
	failed bool
	extras *extras // or nil
}

// extras are what few operations have. A history may have millions.
type extras struct {
	old    string     // what a cas expects
	after  *operation // its client's previous one on the key, if start does not put that first
	answer *answer    // of a get, if the trace shows its reply
}

var noExtras extras

func (o *operation) old() string       { return cmp.Or(o.extras, &noExtras).old }
func (o *operation) after() *operation { return cmp.Or(o.extras, &noExtras).after }
func (o *operation) answer() *answer   { return cmp.Or(o.extras, &noExtras).answer }

// extend returns the extras, to be changed.
func (o *operation) extend() *extras {
	if o.extras == nil {
		o.extras = new(extras)
	}
	return o.extras
}

// client has at most one call open, which is its latest.
type client struct {
	name string
	open int32 // the number of that operation, or 0
	key  *key
	seq  uint64
}

func (o *operation) isGet() bool { return o.kind == trace.OpGet }

// reads reports whether the operation needs the key to hold a value, which is seen.
func (o *operation) reads() bool { return o.isGet() || o.kind == trace.OpCas }

func (o *operation) seen() string {
	if o.isGet() {
		return o.value
	}
	return o.old()
}

// overwrites reports whether the operation ignores what the key holds.
func (o *operation) overwrites() bool { return o.kind == trace.OpPut || o.kind == trace.OpDelete }

// failedBy reports whether the operation is known, by an event, to have had no effect.
func (o *operation) failedBy(event int32) bool { return o.failed && o.ret.event <= event }

// history is all that clients did, by key.
type history struct {
	keyTable
	clients   map[string]*client
	given     map[*trace.Entry]bool
	returns   []int32 // the event of each
	start     int32   // of the latest operation
	undecided []*register
	refuted   int32 // the event of the violation, or 0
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
				if by := h.clients[m.Client]; by != nil && by.open != 0 {
					c.noteAnswer(h.ops.at(by.open), c.state.Node(m.From))
				}
			}
			return
		}
		if e.Kind == trace.Append && (!e.Restored || c.seen[trace.Restart] > 0) {
			return
		}
		if h.clients == nil {
			h.numbers, h.clients, h.given = map[string]int32{}, map[string]*client{}, map[*trace.Entry]bool{}
		}
		switch e.Kind {
		case trace.Append:
			// A write in the logs that the run starts from was called before the run.
			if entry := c.node.Log.Last(); e.Payload != nil && e.Payload.Op != nil && !h.given[entry] {
				h.given[entry] = true
				h.begin(h.client(e.Payload.Op.Client), e.Payload.Op, c.now)
			}
		case trace.Call:
			if by := h.client(e.Op.Client); by.open == 0 || e.Op.Seq == 0 || by.seq != e.Op.Seq {
				by.open, by.key = h.begin(by, e.Op, c.now)
				by.seq = e.Op.Seq
			}
			if h.start <= h.refuted {
				c.reopenHistory()
			}
		default:
			h.returns = append(h.returns, c.now.event)
			if by := h.clients[e.Op.Client]; by != nil && by.open != 0 {
				h.end(by.open, by.key, e.Op, c.now)
				by.open = 0
			}
		}
	},
}

func (h *history) client(name string) *client {
	c := h.clients[name]
	if c == nil {
		c = &client{name: name}
		h.clients[name] = c
	}
	return c
}

func (h *history) begin(by *client, op *trace.Op, at moment) (number int32, k *key) {
	k, o := h.key(op.Key), h.ops.add()
	o.client, o.kind, o.call, o.start, o.ret.event = by, op.Kind, at, at.event, never
	if op.Kind != trace.OpDelete {
		o.value = op.Value
	}
	if op.Old != "" {
		o.extend().old = op.Old
	}
	if ties := min(int(op.Ties), len(h.returns)); ties > 0 {
		// Time stamps do not fall, so neither do starts.
		o.start = max(h.returns[len(h.returns)-ties], h.start)
		if k.returned >= o.start {
			if last := h.registerOf(k).lastOf(by, o.start); last != nil {
				o.extend().after = last
			}
		}
		h.touch(k)
	}
	if h.start = o.start; !o.isGet() {
		h.link(k, h.ops.length, false)
	}
	return h.ops.length, k
}

func (h *history) end(number int32, k *key, result *trace.Op, at moment) {
	o := h.ops.at(number)
	if o.isGet() {
		if result.Failed {
			return
		}
		o.value = result.Value
	}
	o.ret, o.failed, k.returned = at, result.Failed, at.event
	h.link(k, number, true)
	// A write that succeeds can always take effect last.
	if o.reads() || o.failed {
		h.touch(k)
	}
}

// reopenHistory takes back the violation of an earlier Report, when a call turns
// out to overlap the return at which it was placed.
func (c *Checker) reopenHistory() {
	c.violations = slices.DeleteFunc(slices.Clone(c.violations), func(v Violation) bool { return v.Invariant == "linearizability" })
	c.history.refuted = 0
}

// searchHistory checks the keys that have changed since it last ran. It files the
// earliest violation, or else returns a key on which it ran out of budget, if any.
func (c *Checker) searchHistory() *register {
	h := &c.history
	if h.refuted != 0 {
		return nil
	}
	var (
		worst    *register
		count    int
		earliest int32 = never
	)
	h.undecided = slices.DeleteFunc(h.undecided, func(r *register) bool { return r.key.changed })
	for _, k := range h.changed {
		r := h.registerOf(k)
		switch result, n := r.check(earliest); result {
		case undecided:
			h.undecided = append(h.undecided, r)
		case illegal:
			worst, count, earliest = r, n, r.horizon(n)
		case legal:
			h.release(k)
		}
	}
	if worst != nil {
		// The keys stay changed, in case the history is reopened.
		h.refuted = earliest
		c.file(&linearizability, c.describeHistory(worst, count), worst.returned[count-1].ret)
		return nil
	}
	for _, k := range h.changed {
		k.changed = false
	}
	if h.changed = h.changed[:0]; len(h.undecided) == 0 {
		return nil
	}
	return slices.MinFunc(h.undecided, func(a, b *register) int { return cmp.Compare(a.key.name, b.key.name) })
}
