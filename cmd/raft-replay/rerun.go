package main

import (
	"errors"
	"time"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
)

// rerunner plays the recipes of traces. A small file must not be able to ask for
// an hour of simulation, so it allows only work in proportion to the file.
type rerunner struct {
	// stuck says that a recipe which ran out of time is still playing. Nothing can
	// stop one that gives no events, so no other is started beside it.
	stuck bool
}

// rerun compares what a recipe gives with a trace, given by its fingerprint and
// its number of events. It answers in a word, for JSON, and in a sentence.
func (r *rerunner) rerun(recipe string, fingerprint uint32, events int) (outcome, sentence string) {
	const verdictStands = " The verdict is based on the recorded events."
	// A later release may report more events for the same run.
	budget := 2*events + 10_000
	var again uint32
	done := make(chan error, 1)
	if !r.stuck {
		go func() {
			script, err := script.ParseLiteral("recipe", recipe)
			if err == nil {
				again, err = script.Rehearse(sim.Limits{Events: budget})
			}
			done <- err
		}()
		select {
		case err := <-done:
			switch {
			case err == nil && again == fingerprint:
				return "same", "Running its recipe again gives the same run."
			case err == nil || errors.Is(err, trace.LimitError(budget)):
				return "different", "Running its recipe again gives a different run: the trace was edited, or raft-replay has a bug." + verdictStands
			}
			return "invalid", "Its recipe cannot be run again (" + err.Error() + ")." + verdictStands
		case <-time.After(time.Second + time.Duration(events)*timePerEvent):
			r.stuck = true
		}
	}
	return "abandoned", "Its recipe was stopped early: it takes much longer to run than a trace of this size should." + verdictStands
}

// timePerEvent is about a hundred times what the simulator needs.
const timePerEvent = 100 * time.Microsecond
