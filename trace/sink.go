package trace

import "fmt"

// Sink receives runs as they are read or simulated. An error stops the source.
type Sink interface {
	// Begin starts a run, and so ends the one before.
	Begin(Header) error
	// Add takes the run's next event. The source may reuse *e afterwards.
	Add(e *Event) error
}

// SinkFunc is a Sink that needs only the events.
type SinkFunc func(*Event) error

// Begin implements Sink.
func (SinkFunc) Begin(Header) error { return nil }

// Add implements Sink.
func (f SinkFunc) Add(e *Event) error { return f(e) }

// Discard is a Sink that keeps nothing.
var Discard Sink = SinkFunc(func(*Event) error { return nil })

// Limit returns a Sink that passes on so many events, and fails on the next
// with a LimitError.
func Limit(sink Sink, events int) Sink { return &limited{Sink: sink, most: events} }

// LimitError says that a run has more than this many events.
type LimitError int

func (e LimitError) Error() string {
	return fmt.Sprintf("the run has more than the limit of %d events", int(e))
}

type limited struct {
	Sink
	most, seen int
}

func (l *limited) Add(e *Event) error {
	if l.seen++; l.seen > l.most {
		return LimitError(l.most)
	}
	return l.Sink.Add(e)
}
