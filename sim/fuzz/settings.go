package fuzz

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

const ms = trace.Millisecond

// drawSettings favours small clusters and small limits: most bugs need few
// nodes, and a small batch or chunk leaves more moments to strike at.
func (d dice) drawSettings(raft sim.Raft, seed uint64, nodes int) sim.Settings {
	s := sim.Defaults(raft)
	s.Seed, s.Nodes = seed, among[uint64](d, 1, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 6, 7, 8, 9)
	if nodes != 0 {
		s.Nodes = uint64(nodes)
	} else if sizes := raft.Profile().Sizes; sizes != nil {
		s.Nodes = among(d, sizes...)
	}

	s.Heartbeat = among(d, 50*ms, 50*ms, 50*ms, 50*ms, 20*ms)
	if d.chance(35) {
		s.CheckQuorum = d.chance(60)
		s.PreVote = among(d, sim.PreVoteOff, sim.PreVoteOn, sim.PreVoteOn)
	}
	s.NoOp = d.chance(75)
	s.Backtracking = among(d, sim.ByTerm, sim.ByTerm, sim.ByIndex, sim.ByStep)
	s.MaxEntries = among[uint64](d, 1, 1, 2, 64, 64)
	s.Pipeline = among[uint64](d, 1, 2, 8, 8)
	s.MaxBytes, s.MaxUncommitted = among[uint64](d, 0, 0, 0, 1, 14, 40), among[uint64](d, 0, 0, 0, 0, 1, 280)
	s.Reads = among(d, sim.ReadsLog, sim.ReadsIndex, sim.ReadsIndex, sim.ReadsIndex, sim.ReadsLease, sim.ReadsLease)
	s.ReadBatching = d.chance(85)

	s.SnapshotThreshold = among[uint64](d, 0, 0, 0, 0, 1, 2, 3, 8)
	s.SnapshotTime = among(d, 0, 0, 2*ms, 20*ms)
	s.BlockingSnapshots = s.SnapshotTime < 20*ms && d.chance(20)
	s.ChunkSize = among[uint64](d, 8, 64, 1024, 1024)
	s.KeepEntries = among[uint64](d, 0, 0, 0, 1, 4)
	s.SnapshotSync, s.SnapshotsDiffer = d.chance(50), d.chance(70)

	s.Delay = among(d, between(1, 1), between(2, 2), between(1, 5), between(5, 10), between(10, 15), between(1, 20))
	s.Disk = among(d, between(0, 0), between(0, 0), between(1, 2), between(0, 4))
	if s.Delay.Max <= 15*ms && d.chance(25) {
		s.Batch = among(d, between(0, 1), between(0, 2), between(2, 2))
	}
	s.AnyOrigin = d.chance(50)
	s.ClientDelay = among(d, between(1, 1), between(1, 1), between(1, 10))
	s.Timers = among(d, sim.TimersAuto, sim.TimersAuto, sim.TimersLeader, sim.TimersLeader, sim.TimersManual)
	if d.chance(20) {
		s.Loss, s.Duplication, s.Reordering = among[uint64](d, 0, 5, 30), among[uint64](d, 0, 10, 50), among[uint64](d, 0, 10, 50)
	}
	return s
}

func between(least, most trace.Time) sim.Range { return sim.Range{Min: least * ms, Max: most * ms} }

// drawMembership leaves some nodes out of the first configuration, to be brought in.
func (d dice) drawMembership(s *sim.Settings) {
	all := trace.FirstNodes(s.Nodes)
	outside := min(among(d, 0, 1, 1, 2, 2), int(s.Nodes)-1)
	if outside > 0 {
		s.Voters = all >> outside
		s.Learners = d.subset(all&^s.Voters, among(d, 0, outside, outside))
	}
}

// drawLoad suits the settings to steady work. Nothing in them is a fault, and
// the limits leave a follower that is behind the room to catch up.
func (d dice) drawLoad(s *sim.Settings) {
	s.Timers, s.Loss, s.Reordering = sim.TimersAuto, 0, 0
	s.Heartbeat = among(d, 50*ms, 20*ms, 10*ms)
	s.CheckQuorum, s.ReadBatching = d.chance(50), d.chance(60)
	s.PreVote = among(d, sim.PreVoteOff, sim.PreVoteOn)
	s.Backtracking = among(d, sim.ByTerm, sim.ByIndex)
	s.MaxEntries, s.MaxBytes = among[uint64](d, 16, 64), among[uint64](d, 0, 0, 200)
	s.Clients, s.Keys = among[uint64](d, 2, 5, 5, 12), among[uint64](d, 3, 8, 20)
	s.SnapshotThreshold = among[uint64](d, 0, 0, 1, 2, 8, 30)
	s.ChunkSize = among[uint64](d, 32, 64, 1024)
}
