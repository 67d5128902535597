package probe

import (
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
)

// Loop watches one execution of a for statement that has at most a condition.
// If it spins, waiting for the clock or for another goroutine, virtual time
// would stand still. So it is made to sleep.
type Loop struct {
	rounds int
	since  time.Duration
	busy   bool
}

// NewLoop begins a loop.
func NewLoop() Loop { return Loop{since: virtual.Now()} }

const (
	// A loop is busy after so many rounds that each took less than quickRound, on average.
	roundsToTell = 20_000
	quickRound   = 20 * time.Microsecond
	// From then on it sleeps for a millisecond after so many.
	roundsAwake = 4
)

// Round begins a round of the loop at a line, which is "" for the tester's.
func (l *Loop) Round(source string) {
	Work()
	if l.rounds++; l.rounds < roundsAwake || !l.busy && l.rounds < roundsToTell {
		return
	}
	if virtual.Now()-l.since < time.Duration(l.rounds)*quickRound {
		if !l.busy && source != "" {
			foundBusy(source)
		}
		l.busy = true
		time.Sleep(time.Millisecond)
	}
	l.rounds, l.since = 0, virtual.Now()
}

func foundBusy(source string) {
	// After Kill, or once the test is over, a loop that spins does no harm.
	if n := atWork(); !ended && (n == nil || !n.down) {
		foundOnce(wire.Finding{Kind: wire.BusyLoop, Source: source, Text: "this loop repeats without sleeping or waiting"})
	}
}
