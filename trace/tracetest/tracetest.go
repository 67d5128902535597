// Package tracetest lets tests treat a run as a slice of events.
package tracetest

import "github.com/raft-playground/raft-playground/trace"

// Of returns the run that has these events.
func Of(h trace.Header, events ...trace.Event) *trace.Trace {
	t := &trace.Trace{Header: h}
	Append(t, events...)
	return t
}

// Append adds events to a run.
func Append(t *trace.Trace, events ...trace.Event) {
	for i := range events {
		_ = t.Add(&events[i]) // it never fails
	}
}

// Events returns a copy of a run's events. Event number n is at n-1.
func Events(t *trace.Trace) (events []trace.Event) {
	for _, e := range t.All() {
		events = append(events, *e)
	}
	return events
}

// Runs is a Sink that keeps every run.
type Runs []*trace.Trace

// Begin implements trace.Sink.
func (r *Runs) Begin(h trace.Header) error {
	*r = append(*r, Of(h))
	return nil
}

// Add implements trace.Sink.
func (r *Runs) Add(e *trace.Event) error { return (*r)[len(*r)-1].Add(e) }

// Counter is a Sink that keeps only the number of events.
type Counter int

// Begin implements trace.Sink.
func (*Counter) Begin(trace.Header) error { return nil }

// Add implements trace.Sink.
func (c *Counter) Add(*trace.Event) error {
	*c++
	return nil
}
