package trace

import (
	"github.com/raft-playground/raft-playground/trace/words"
)

// Sink receives runs as they are read or simulated. An error stops the source.
type Sink interface {
	// Begin starts a run, and so ends the one before.
	Begin(Header) error
	// Add takes the run's next event. The source may reuse *e afterwards.
	Add(e *Event) error
}

// LimitError says that a run has more than this many events.
type LimitError int

func (e LimitError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the same as a sentence that the page can translate.
func (e LimitError) Unwrap() error { return words.Say("limit.events", int(e)) }
