package raft_test

// What a node does in a cluster is tested by the scripts of package scenario and
// by package fuzz. This file tests what only a direct caller can get wrong.

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/raft-playground/raft-playground/raft"
)

func config(id raft.ID, voters ...raft.ID) raft.Config {
	return raft.Config{ID: id, Initial: raft.Membership{Voters: voters}, Jitter: func() time.Duration { return 0 }}
}

func TestNewRefusesWhatCannotWork(t *testing.T) {
	for want, spoil := range map[string]func(*raft.Config, *raft.Saved){
		"ID must not be 0":       func(c *raft.Config, _ *raft.Saved) { c.ID = 0 },
		"Jitter is required":     func(c *raft.Config, _ *raft.Saved) { c.Jitter = nil },
		"heartbeat interval":     func(c *raft.Config, _ *raft.Saved) { c.Heartbeat = time.Second },
		"must not be negative":   func(c *raft.Config, _ *raft.Saved) { c.MaxEntries = -1 },
		"the longest is 122.7":   func(c *raft.Config, _ *raft.Saved) { c.Lease = 123 * time.Millisecond },
		"needs a voter":          func(c *raft.Config, _ *raft.Saved) { c.Initial = raft.Membership{} },
		"both voter and learner": func(c *raft.Config, _ *raft.Saved) { c.Initial.Learners = []raft.ID{1} },
		"entry 2 where entry 1":  func(_ *raft.Config, s *raft.Saved) { s.Entries = []*raft.Entry{{Index: 2, Term: 1}} },
	} {
		cfg, saved := config(1, 1), raft.Saved{}
		spoil(&cfg, &saved)
		if _, err := raft.New(cfg, saved, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestOnlyALeaderTakesRequests(t *testing.T) {
	n, err := raft.New(config(1, 1, 2), raft.Saved{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	_, proposed := n.Propose(0, []byte("x"))
	for _, err := range []error{proposed, n.Read(0, 1), n.Transfer(0, 2), n.Reconfigure(0, raft.Membership{Voters: []raft.ID{1}})} {
		if !errors.Is(err, raft.ErrNotLeader) {
			t.Errorf("got %v", err)
		}
	}
	n.Heartbeat(0)
	n.Tick(n.Deadline() - 1)
	if out := n.Output(); len(out.Messages) > 0 || out.Write.Seq != 0 {
		t.Errorf("a refused request had an effect: %+v", out)
	}
}

func TestALeaderRefusesBadRequests(t *testing.T) {
	n, err := raft.New(config(1, 1), raft.Saved{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	n.Campaign(0)
	n.Synced(0, n.Output().Write.Seq)

	if _, err := n.Propose(0, nil); !errors.Is(err, raft.ErrEmptyProposal) {
		t.Errorf("an empty proposal: %v", err)
	}
	if err := n.Transfer(0, 7); !errors.Is(err, raft.ErrBadTarget) {
		t.Errorf("a transfer to a stranger: %v", err)
	}
	if err := n.Reconfigure(0, raft.Membership{Learners: []raft.ID{1}}); err == nil {
		t.Error("a membership without voters was accepted")
	}
	reads := 0
	for err = nil; err == nil; reads++ {
		err = n.Read(0, uint64(reads))
	}
	if !errors.Is(err, raft.ErrTooManyReads) || reads != 65_537 {
		t.Errorf("read %d: %v", reads, err)
	}
}

// A sync of entries that have since been replaced must not vouch for their replacements.
func TestSyncOfReplacedEntriesAcknowledgesNothing(t *testing.T) {
	n, err := raft.New(config(1, 1, 2, 3), raft.Saved{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	appendFrom := func(leader raft.ID, term uint64) uint64 {
		n.Step(0, &raft.Message{Type: raft.AppendEntries, From: leader, To: 1, Term: term, Entries: []*raft.Entry{{Index: 1, Term: term}}, Round: 1})
		return n.Output().Write.Seq
	}
	first, second := appendFrom(2, 1), appendFrom(3, 2)
	if n.Synced(0, first); len(n.Output().Messages) != 0 {
		t.Error("a reply left before the entry of term 2 was synced")
	}
	n.Synced(0, second)
	if got := n.Output().Messages; len(got) != 1 || got[0].To != 3 || got[0].MatchIndex != 1 {
		t.Errorf("got %+v, want one acknowledgement, to node 3", got)
	}
}

func TestRulesAndReasonsAreDescribed(t *testing.T) {
	ids := map[string]bool{}
	for _, r := range raft.Rules() {
		if ids[r.String()] = true; r.Summary() == "" || (raft.Broken{}).Has(r) || !raft.BreakRaft(r).Has(r) {
			t.Errorf("rule %q", r)
		}
	}
	if len(ids) != 36 {
		t.Errorf("%d distinct rules, want 36", len(ids))
	}
	seen := map[string]bool{}
	for _, r := range raft.Reasons() {
		if seen[r.ID] || r.Section == "" {
			t.Errorf("reason %q is repeated or cites nothing", r.ID)
		}
		seen[r.ID] = true
	}
}

func TestAKeptWriteOutlastsTruncations(t *testing.T) {
	node, err := raft.New(config(1, 1, 2, 3), raft.Saved{}, 0)
	if err != nil {
		t.Fatal(err)
	}
	var kept []raft.Write
	for term := uint64(1); term <= 3; term++ {
		entries := []*raft.Entry{{Index: 1, Term: 1}, {Index: 2, Term: term}}
		node.Step(0, &raft.Message{Type: raft.AppendEntries, From: 2, To: 1, Term: term, Entries: entries})
		kept = append(kept, node.Output().Write)
	}
	for i, w := range kept {
		if last := w.Entries[len(w.Entries)-1]; last.Index != 2 || last.Term != uint64(i+1) {
			t.Errorf("write %d now ends with %+v", i+1, last)
		}
	}
	if log := node.Entries(); len(log) != 2 || log[0].Term != 1 || log[1].Term != 3 {
		t.Errorf("the log is %v", log)
	}
}
