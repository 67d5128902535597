// Package core makes package raft, with the store of package kv, a Raft that the
// simulator can run. It is the only part of the simulator that knows them.
package core

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// Raft is our own.
var Raft sim.Raft = implementation{}

// Defaults returns the default settings for Raft.
func Defaults() sim.Settings { return sim.Defaults(Raft) }

// Rules returns the rules that can be switched off.
func Rules() []sim.Rule { return slices.Clip(profile.Rules) }

var (
	profile  = sim.Profile{Name: "our Raft", Abilities: sim.AllAbilities(), InProcess: true}
	ruleByID = map[string]raft.Rule{}
)

func init() {
	for _, r := range raft.Rules() {
		profile.Rules = append(profile.Rules, sim.Rule{ID: r.String(), Summary: r.Summary(), Liveness: r.Liveness()})
		ruleByID[r.String()] = r
	}
}

type implementation struct{}

func (implementation) Profile() *sim.Profile { return &profile }

func (implementation) Validate(s *sim.Settings) error {
	cfg := config(s, 1)
	cfg.Jitter = func() time.Duration { return 0 }
	_, err := raft.New(cfg, raft.Saved{}, 0)
	return err
}

func (implementation) Describe(s *sim.Settings, h *trace.Header) {
	h.Source, h.Facts = "sim", trace.AllFacts
	h.MinTimeout, h.Heartbeat = s.Timeout.Min, s.Heartbeat
	if s.PreVote == sim.PreVoteOwnTerm {
		h.Broken = append(h.Broken, raft.PreVoteEchoesTerm.String())
	}
}

func (implementation) Open() (sim.Replicas, error) {
	return &shared{payloads: map[*byte]*payload{}}, nil
}

// shared is what the replicas of a run have in common. No node sees it.
type shared struct {
	payloads map[*byte]*payload
	// applied has the term of the first entry that was applied at each index, from 1.
	applied []uint64
}

func (s *shared) New(h *sim.Host, start sim.Start) sim.Replica {
	r := &replica{shared: s, host: h}
	r.disk.saved.Term = start.Term
	for i, term := range start.Log {
		r.disk.saved.Entries = append(r.disk.saved.Entries, &raft.Entry{Index: uint64(i) + 1, Term: term, Command: given})
	}
	return r
}

func (*shared) Close() {}

func config(s *sim.Settings, id trace.NodeID) raft.Config {
	var broken []raft.Rule
	for _, id := range s.Broken {
		broken = append(broken, ruleByID[id])
	}
	if s.PreVote == sim.PreVoteOwnTerm {
		broken = append(broken, raft.PreVoteEchoesTerm)
	}
	return raft.Config{
		ID: raft.ID(id), Initial: membership(s.Initial()),
		ElectionTimeout: s.Timeout.Min.Duration(), Heartbeat: s.Heartbeat.Duration(),
		SkipPreVote: s.PreVote == sim.PreVoteOff, SkipCheckQuorum: !s.CheckQuorum, SkipNoOp: !s.NoOp,
		Backtracking: raft.Backtracking(s.Backtracking), MaxEntries: int(s.MaxEntries), MaxInFlight: int(s.Pipeline), ChunkSize: int(s.ChunkSize),
		MaxBytes: cmp.Or(int(s.MaxBytes), math.MaxInt), MaxUncommitted: cmp.Or(int(s.MaxUncommitted), math.MaxInt), KeepEntries: cmp.Or(int(s.KeepEntries), -1),
		UnbatchedReads: !s.ReadBatching, Leases: s.Reads == sim.ReadsLease, Lease: s.Lease.Duration(), MaxDrift: int(s.Drift),
		Unsafe: raft.BreakRaft(broken...),
	}
}
