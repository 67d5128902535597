package sim

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

// faults describes the standing faults.
func (c *Cluster) faults() *trace.Faults {
	s := &c.settings
	f := &trace.Faults{Loss: s.Loss, Manual: s.Timers != TimersAuto}
	longest := s.Delay.Max
	for _, from := range c.hosts {
		for _, to := range c.hosts {
			key, route := routeKey{endpoint(from.id), endpoint(to.id)}, trace.Route{From: from.id, To: to.id}
			longest = max(longest, c.net.delays[from.id][to.id].Max)
			if key.in(&c.net.cut) {
				f.Cut = append(f.Cut, route)
			} else if key.in(&c.net.stalled) {
				f.Stalled = append(f.Stalled, route)
			}
		}
		if from.paused {
			f.Paused |= trace.SetOf(from.id)
		}
		if from.disk.stuck {
			f.Stuck |= trace.SetOf(from.id)
		}
		if from.clock.rate != 100 {
			f.Clocks = append(f.Clocks, trace.Clock{Node: from.id, Rate: from.clock.rate})
		}
	}
	f.Slow = s.tooSlow(longest) || slices.ContainsFunc(f.Clocks, func(k trace.Clock) bool {
		return k.Rate < 100-s.Drift || k.Rate > 100+s.Drift
	})
	return f
}

func (c *Cluster) reportFaults() { c.emit(&trace.Event{Kind: trace.Fault, Faults: c.faults()}) }

// tooSlow reports whether the timing breaks what Raft needs for progress: that
// a heartbeat and an answer to it fit well into an election timeout (§5.6).
func (s *Settings) tooSlow(delay trace.Time) bool {
	roundTrip := 2 * (delay + s.Disk.Max + 2*s.Batch.Max)
	if s.BlockingSnapshots {
		roundTrip += s.SnapshotTime
	}
	return s.Reordering > 0 || s.Heartbeat+2*roundTrip > s.Timeout.Min ||
		2*(s.ClientDelay.Max+roundTrip) > s.ClientTimeout || s.ClientTimeout > s.Timeout.Max
}
