package session

import (
	"slices"
	"sort"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/spacetime"
	"github.com/raft-playground/raft-playground/trace/verify"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Limits on one run in the page.
const (
	// MaxLiveEvents is where a live run stops.
	MaxLiveEvents = 500_000
	// MaxEvents is the most that a file or a script may have.
	MaxEvents = sim.MaxEvents
)

// pageSize is the number of events from one checkpoint to the next.
const pageSize = 1024

// Run is a trace, indexed so that any moment of it can be shown at once.
// It is a trace.Sink for one run, whose events its checker has had first.
type Run struct {
	header trace.Header
	events trace.Trace
	// checkpoints has the moment before each page of events.
	checkpoints []*moment

	checker *check.Checker
	report  check.Report
	// judged is how many events the report covers, and unjudged how many client
	// operations have returned since.
	judged, unjudged, returns int

	// unread says that its file is still being read: see reading.
	unread bool
	// What the file held besides the events, and whether an error in it ended the run.
	passedOver []verify.Omission
	cutShort   bool
	// problems are those of the reader's script that made it.
	problems []failure

	head   *moment // after the last event
	shown  *moment // the latest that was asked for
	stores storeTable
	index  timelineIndex
	layout spacetime.Index

	actions  []int32
	possible []string // see verbs

	// cluster makes more events. A run that came as events has none.
	cluster  *sim.Cluster
	settings sim.Settings // at its start
	// scriptEnd is the time at which the script that made the run ends, or 0.
	scriptEnd trace.Time

	// A program's run that has given up its cluster keeps its script and its end.
	// unrepeatable says so if the program has then made another run of that script.
	released     *script.Script
	releasedAt   trace.Time
	unrepeatable *words.Phrase
}

// Begin implements trace.Sink.
func (r *Run) Begin(h trace.Header) error {
	r.header = h
	r.head = &moment{State: trace.NewState(h.Facts)}
	r.checkpoints = []*moment{r.head.clone()}
	r.stores = storeTable{}
	r.judged = -1
	return nil
}

// Add implements trace.Sink.
func (r *Run) Add(e *trace.Event) error {
	if r.events.Len() == MaxEvents {
		return words.Say("error.too-large", MaxEvents)
	}
	_ = r.events.Add(e)
	n := r.events.Len()
	r.count(n, e)
	r.head.fold(r, e)
	r.layout.Add(r.head.State, e)
	r.index.add(r, e)
	if n == MaxLiveEvents && !r.unread {
		collectOften()
	}
	if n%pageSize == 0 {
		r.checkpoints = append(r.checkpoints, r.head.clone())
	}
	return nil
}

func (r *Run) count(n int, e *trace.Event) {
	switch e.Kind {
	case trace.Return:
		r.unjudged++
		r.returns++
	case trace.Action:
		r.actions = append(r.actions, int32(n))
	default:
	}
}

// event returns event number n, counted from 1.
func (r *Run) event(n int) *trace.Event { return new(r.events.Event(n)) }

func (r *Run) partner(n int) int { return r.layout.Partner(n) }

// timed reports whether the run has a clock. Without one, each event counts
// as a millisecond, so that it can be played and drawn all the same.
func (r *Run) timed() bool { return r.header.Facts.Has(trace.FactTiming) || r.head.Time > 0 }

// timeOf places the moment after n events on the time axis.
func (r *Run) timeOf(n int) trace.Time { return spacetime.TimeOf(&r.events, r.timed(), n) }

// end is the latest time that the run has reached.
func (r *Run) end() trace.Time {
	if r.cluster != nil {
		return r.cluster.Now()
	}
	return max(r.timeOf(r.events.Len()), r.releasedAt)
}

// eventsBy returns how many events have happened by a time.
func (r *Run) eventsBy(t trace.Time) int {
	return sort.Search(r.events.Len(), func(i int) bool { return r.timeOf(i+1) > t })
}

// countThrough returns how many of some event numbers, in order, are at most n.
func countThrough(events []int32, n int) int {
	count, _ := slices.BinarySearch(events, int32(n+1))
	return count
}

// after returns the moment after n events. It is good until the next call.
func (r *Run) after(n int) *moment {
	if n == r.events.Len() {
		return r.head
	}
	if checkpoint := r.checkpoints[n/pageSize]; r.shown == nil || r.shown.Events > n || r.shown.Events < checkpoint.Events {
		r.shown = checkpoint.clone()
	}
	for _, e := range r.events.Range(r.shown.Events+1, n) {
		r.shown.fold(r, e)
	}
	return r.shown
}

// judge brings the report up to date. The search for a linearization starts
// over each time, so in a hurry it waits until the history has grown by a share.
// So does a program's run, since what can be checked depends on what it has shown.
func (r *Run) judge(hurry bool) {
	grown := r.unjudged > r.returns/32 || r.program() != nil && r.events.Len() > r.judged+r.judged/8
	if r.judged != r.events.Len() && (!hurry || r.judged < 0 || grown) {
		r.report, r.judged, r.unjudged = r.checker.Report(), r.events.Len(), 0
	}
}

// Trace returns the run, with the recipe that makes it as it now is.
func (r *Run) Trace() *trace.Trace {
	t := r.events
	t.Header = r.header
	t.Recipe = r.recipe()
	return &t
}
