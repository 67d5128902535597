package program

import (
	"fmt"
	"math"
	"time"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/sim"
)

// pollEvery is how many milliseconds lie between the ticks of a node that names no time to wake.
const pollEvery = 10

// clock is the time that a node is told. It follows the host's, but stands still
// while the node's timers are off, and skips ahead when one is fired by hand.
// So both work on a program that knows of neither.
type clock struct {
	now, hostShowed time.Duration
	running         bool
	// These are in the node's milliseconds. election is 0 if the node has not said.
	lastTick, wake, election uint64
}

func (c *clock) milliseconds() uint64 { return uint64(c.now / time.Millisecond) }

// read returns the time in whole milliseconds.
func (c *clock) read(h *sim.Host) uint64 {
	if c.running {
		c.now += h.Now() - c.hostShowed
	}
	c.hostShowed, c.running = h.Now(), h.TimersRun()
	return c.milliseconds()
}

func (c *clock) ticked() { c.lastTick = c.milliseconds() }

// set reads the times in a "done". There is at most one tick in a millisecond.
func (c *clock) set(h *sim.Host, done *fastjson.Object) error {
	wake, err := readTime(done, "wake", c.lastTick+pollEvery)
	if err != nil {
		return err
	}
	election, err := readTime(done, "election", 0)
	if c.wake = max(wake, c.lastTick+1); election != c.election {
		c.election = election
		_, deadline := c.deadlines(h)
		h.ReportTimer(deadline)
	}
	return err
}

func readTime(done *fastjson.Object, name string, otherwise uint64) (uint64, error) {
	const latest = 1 << 40 // and so never
	v := done.Get(name)
	if v == nil || v.Type() == fastjson.TypeNull {
		return otherwise, nil
	}
	ms, err := v.Float64()
	if err != nil || math.IsNaN(ms) || ms < 0 {
		return 0, fmt.Errorf("%q must be a time in milliseconds", name)
	}
	return uint64(math.Ceil(min(ms, latest))), nil
}

// deadlines gives the node's times by the host's clock.
func (c *clock) deadlines(h *sim.Host) (tick, election time.Duration) {
	c.read(h)
	byHost := func(ms uint64) time.Duration {
		if ms == 0 {
			return sim.Never
		}
		return c.hostShowed + time.Duration(ms)*time.Millisecond - c.now
	}
	return byHost(c.wake), byHost(c.election)
}

// skipToWake reports false instead if that lies past the limit.
func (c *clock) skipToWake(limit uint64) bool {
	if c.wake > limit {
		return false
	}
	c.now = max(c.now, time.Duration(c.wake)*time.Millisecond)
	return true
}
