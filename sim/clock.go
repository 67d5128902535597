package sim

import (
	"time"

	"github.com/raft-playground/raft-playground/trace"
)

// clock is a node's own. Counting nanoseconds, it is exact at any whole percent.
type clock struct {
	rate  uint64        // percent of true time
	since trace.Time    // when the rate was set
	shown time.Duration // what it read then
}

// tick is how far the clock moves in a true microsecond.
func (k *clock) tick() time.Duration { return time.Duration(k.rate) * time.Microsecond / 100 }

func (k *clock) read(now trace.Time) time.Duration {
	return k.shown + time.Duration(now-k.since)*k.tick()
}

// when returns the first true time at which the clock shows at least reading.
func (k *clock) when(reading time.Duration) trace.Time {
	return k.since + trace.Time((reading-k.shown+k.tick()-1)/k.tick())
}

func (k *clock) setRate(now trace.Time, rate uint64) {
	*k = clock{rate: rate, since: now, shown: k.read(now)}
}
