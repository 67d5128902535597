package text

import (
	"math"
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// MaxName is the longest name of a node, in bytes.
const MaxName = 256

// Run turns lines into the events of one run.
type Run struct {
	// Line is the line being read. Events are placed there, and errors noted there.
	Line *Line
	// Source is where the traced program printed that line, if the line says.
	Source string
	// Events counts those that were emitted.
	Events int

	add   func(*trace.Event) error
	names []string
	event trace.Event

	clock    clock
	now      trace.Time
	messages uint64
}

// NewRun returns a Run that passes its events to add.
func NewRun(add func(*trace.Event) error) *Run {
	return &Run{add: add}
}

// Emit passes an event on, at the present time and line, unless the line has failed.
func (r *Run) Emit(e trace.Event) {
	if r.Events == trace.MaxEvents {
		r.Line.Refuse(trace.LimitError(trace.MaxEvents))
	}
	if r.Line.err != nil {
		return
	}
	r.Events++
	r.event = e
	if r.event.Time = r.now; e.Line == 0 {
		r.event.File, r.event.Line, r.event.Source = r.Line.File, r.Line.Number, r.Source
	}
	if err := r.add(&r.event); err != nil {
		r.Line.Refuse(err)
	}
}

// clock turns the milliseconds of a program into the times of a run. A clock that
// starts past a second did not start with the run, so time then counts from its
// first reading.
type clock struct {
	started bool
	origin  float64
}

// at returns the time of a reading, which is not negative, or else fails the line.
func (c *clock) at(l *Line, ms float64) trace.Time {
	if !c.started && (ms < 0 || ms > 1000) {
		c.origin = ms
	}
	c.started = true
	t := math.Round((ms - c.origin) * float64(trace.Millisecond))
	if t > MaxNumber {
		l.Refuse(words.Say("line.time"))
		return 0
	}
	return trace.Time(max(t, 0))
}

// SetOrigin makes the clock count from this many milliseconds.
func (r *Run) SetOrigin(ms float64) { r.clock = clock{true, ms} }

// RestartClock forgets the clock's readings so far, and takes this for its first.
func (r *Run) RestartClock(ms float64) {
	r.clock = clock{}
	r.TimeAt(ms)
}

// TimeAt returns the time of a reading of the run's clock.
func (r *Run) TimeAt(ms float64) trace.Time { return r.clock.at(r.Line, ms) }

// SetTime moves the clock, though never back.
func (r *Run) SetTime(ms float64) { r.now = max(r.now, r.TimeAt(ms)) }

// Find returns the node with a name, or 0.
func (r *Run) Find(name []byte) trace.NodeID {
	for i, known := range r.names {
		// No name is empty, and most differ in their last byte.
		if last := len(known) - 1; last == len(name)-1 && known[last] == name[last] && (last == 0 || known == string(name)) {
			return trace.NodeID(i + 1)
		}
	}
	return 0
}

// Name returns the name of a node.
func (r *Run) Name(id trace.NodeID) string { return r.names[id-1] }

// Nodes is how many nodes there are.
func (r *Run) Nodes() int { return len(r.names) }

// Node returns the node with a name, which boots if it is new. It returns 0
// only if the line has failed.
func (r *Run) Node(name []byte) trace.NodeID {
	if id := r.Find(name); id != 0 {
		return id
	}
	return r.Boot(name, 0)
}

// Boot adds a node, for the given cause.
func (r *Run) Boot(name []byte, cause int) trace.NodeID {
	switch {
	case r.Find(name) != 0:
		r.Line.Refuse(words.Say("line.boots-twice", strconv.Quote(Clip(string(name)))))
	case len(r.names) == trace.MaxNodes:
		r.Line.Refuse(words.Say("line.nodes", strconv.Quote(Clip(string(name))), trace.MaxNodes))
	case len(name) == 0 || len(name) > MaxName:
		r.Line.Refuse(words.Say("line.name", len(name), MaxName))
	}
	if r.Line.err != nil {
		return 0
	}
	r.names = append(r.names, string(name))
	id := trace.NodeID(len(r.names))
	r.Emit(trace.Event{Kind: trace.Boot, Node: id, Text: string(name), Cause: cause})
	return id
}

// Flight is a message that was sent.
type Flight struct {
	Msg   *trace.Message
	Event int // the one that introduced it
	Ended bool
}

// Send gives a message an ID and emits it.
func (r *Run) Send(m *trace.Message) Flight {
	r.messages++
	m.ID = r.messages
	r.Emit(trace.Event{Kind: trace.Send, Node: m.From, Msg: m})
	return Flight{Msg: m, Event: r.Events}
}

// End delivers or drops a message. If it has ended before, it was duplicated.
func (r *Run) End(f *Flight, kind trace.Kind) {
	m := f.Msg
	if f.Ended {
		again := *m
		r.messages++
		again.ID, again.CopyOf, m = r.messages, m.ID, &again
		r.Emit(trace.Event{Kind: trace.Duplicate, Msg: m, Cause: f.Event})
	}
	f.Ended = true
	e := trace.Event{Kind: kind, Msg: m, Cause: f.Event}
	if kind == trace.Deliver {
		e.Node = m.To
	}
	r.Emit(e)
}

// RecentMessages is how many messages back a receipt is sure to find its send.
const RecentMessages = 1 << 14

// Recent is a map that forgets what was put into it long ago.
type Recent[K comparable, V any] struct{ young, old map[K]*V }

// Put stores a value.
func (r *Recent[K, V]) Put(key K, v *V) {
	if len(r.young) == RecentMessages {
		clear(r.old)
		r.young, r.old = r.old, r.young
	}
	if r.young == nil {
		r.young = map[K]*V{}
	}
	r.young[key] = v
}

// Get returns a value, or nil.
func (r *Recent[K, V]) Get(key K) *V {
	if v := r.young[key]; v != nil {
		return v
	}
	return r.old[key]
}
