package trace

import "fmt"

// Sink receives runs as they are read or simulated. An error stops the source.
type Sink interface {
	// Begin starts a run, and so ends the one before.
	Begin(Header) error
	// Add takes the run's next event. The source may reuse *e afterwards.
	Add(e *Event) error
}

// LimitError says that a run has more than this many events.
type LimitError int

func (e LimitError) Error() string {
	return fmt.Sprintf("the run has more than the limit of %d events", int(e))
}
