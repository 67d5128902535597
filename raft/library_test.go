package raft_test

// This file tests what the package gives a direct caller, with the defaults that
// the simulator does not use.

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/raft-playground/raft-playground/raft"
)

const ms = time.Millisecond

// cluster is nodes whose disks and network take no time. Node 1 leads.
type cluster struct {
	*testing.T
	now     time.Duration
	nodes   map[raft.ID]*raft.Node
	cut     map[raft.ID]bool
	sent    []raft.Message
	reads   []raft.ReadResult
	changes []raft.ChangeResult
}

func start(t *testing.T, origin time.Duration, adjust func(*raft.Config)) *cluster {
	c := &cluster{T: t, now: origin, nodes: map[raft.ID]*raft.Node{}, cut: map[raft.ID]bool{}}
	for id := raft.ID(1); id <= 4; id++ {
		cfg := config(id, 1, 2, 3)
		cfg.Initial.Learners = []raft.ID{4}
		cfg.Jitter = func() time.Duration { return time.Duration(id) * 30 * ms }
		if adjust != nil {
			adjust(&cfg)
		}
		var err error
		if c.nodes[id], err = raft.New(cfg, raft.Saved{}, origin); err != nil {
			t.Fatal(err)
		}
	}
	c.nodes[1].Campaign(origin)
	if c.settle(); c.nodes[1].Role() != raft.Leader {
		t.Fatalf("node 1 is not elected at time %v", origin)
	}
	return c
}

func (c *cluster) settle() {
	for busy := true; busy; {
		busy = false
		for id := raft.ID(1); id <= 4; id++ {
			n := c.nodes[id]
			out := n.Output()
			c.reads, c.changes = append(c.reads, out.Reads...), append(c.changes, out.Changes...)
			if out.Write.Seq != 0 {
				n.Synced(c.now, out.Write.Seq)
				busy = true
			}
			for _, m := range out.Messages {
				if c.sent = append(c.sent, m); !c.cut[m.From] && !c.cut[m.To] {
					c.nodes[m.To].Step(c.now, &m)
					busy = true
				}
			}
		}
	}
}

func (c *cluster) wait(d time.Duration) {
	for end := c.now + d; c.now < end; c.settle() {
		c.now += 5 * ms
		for _, n := range c.nodes {
			n.Tick(c.now)
		}
	}
}

func (c *cluster) propose(count, size int) {
	for range count {
		if _, err := c.nodes[1].Propose(c.now, make([]byte, size)); err != nil {
			c.Fatal(err)
		}
	}
	c.settle()
}

func (c *cluster) count(kind raft.MessageType) (n int) {
	for _, m := range c.sent {
		if m.Type == kind {
			n++
		}
	}
	return n
}

func TestPreVoteAndCheckQuorumAreOnByDefault(t *testing.T) {
	c := start(t, 0, nil)
	c.cut[1] = true
	c.wait(2 * time.Second)
	if n := c.nodes[1]; n.Role() == raft.Leader || n.Status().Term != 1 {
		t.Errorf("cut off, it has role %d in term %d", n.Role(), n.Status().Term)
	}
}

func TestALeaseDoesNotRestOnTheClocksOrigin(t *testing.T) {
	for _, origin := range []time.Duration{-time.Hour, 0, time.Hour} {
		c := start(t, origin, func(cfg *raft.Config) { cfg.Leases, cfg.SkipCheckQuorum = true, true })
		c.cut[1] = true
		c.wait(time.Second)
		if c.nodes[2].Role() != raft.Leader || c.nodes[1].Read(c.now, 7) != nil {
			t.Fatalf("origin %v: there are not two leaders", origin)
		}
		if c.settle(); len(c.reads) > 0 {
			t.Errorf("origin %v: a deposed leader answered a read", origin)
		}
	}
}

func TestAnAppendIsBoundedInBytes(t *testing.T) {
	c := start(t, 0, nil)
	c.propose(5, 400<<10)
	c.propose(1, 3<<20)
	for _, m := range c.sent {
		if len(m.Entries) > 2 || len(m.Entries) > 1 && len(m.Entries[1].Command) > 1<<20 {
			t.Errorf("an append has %d entries", len(m.Entries))
		}
	}
	if got := c.nodes[2].Status().LastIndex; got != 7 {
		t.Errorf("a follower has %d entries", got)
	}
}

func TestALeaderThatCannotCommitPushesBack(t *testing.T) {
	c := start(t, 0, nil)
	c.cut[1] = true
	c.propose(15, 1<<20)
	if _, err := c.nodes[1].Propose(c.now, make([]byte, 1<<20)); !errors.Is(err, raft.ErrBusy) {
		t.Fatalf("got %v", err)
	}
	c.cut[1] = false
	c.wait(100 * ms)
	c.propose(1, 20<<20) // alone, an entry may have any size
	c.propose(15, 1<<20)
}

func TestAFollowerThatIsALittleBehindNeedsNoSnapshot(t *testing.T) {
	for missed, wantsSnapshot := range map[int]bool{5000: false, 5001: true} {
		c := start(t, 0, nil)
		c.cut[3] = true
		c.propose(missed, 1)
		c.nodes[1].Compact(c.nodes[1].BeginSnapshot())
		c.cut[3] = false
		c.wait(100 * ms)
		if got := c.nodes[3].Status(); got.CommitIndex != uint64(missed)+1 || c.count(raft.InstallSnapshot) > 0 != wantsSnapshot {
			t.Errorf("%d behind: %+v, after %d chunks", missed, got, c.count(raft.InstallSnapshot))
		}
	}
}

func TestEveryChangeHasAnOutcome(t *testing.T) {
	promoted, fewer := raft.Membership{Voters: []raft.ID{1, 2, 3, 4}}, raft.Membership{Voters: []raft.ID{2, 3}}
	for name, test := range map[string]struct {
		cut     []raft.ID
		targets []raft.Membership
		want    []error
	}{
		"a promotion":                  {nil, []raft.Membership{promoted}, []error{nil}},
		"a joint change":               {nil, []raft.Membership{{Voters: []raft.ID{1, 4}}}, []error{nil}},
		"a leader that removes itself": {nil, []raft.Membership{fewer}, []error{nil}},
		"a learner that is away":       {[]raft.ID{4}, []raft.Membership{promoted}, []error{raft.ErrLearnerTooSlow}},
		"a change of mind":             {[]raft.ID{4}, []raft.Membership{promoted, fewer}, []error{raft.ErrChangeReplaced, nil}},
		"a leader that is deposed":     {[]raft.ID{2, 3}, []raft.Membership{fewer}, []error{raft.ErrLeadershipLost}},
	} {
		c := start(t, 0, nil)
		for _, id := range test.cut {
			c.cut[id] = true
		}
		c.propose(1, 1)
		for _, target := range test.targets {
			if err := c.nodes[1].Reconfigure(c.now, target); err != nil {
				t.Fatal(name, err)
			}
		}
		c.wait(2 * time.Second)
		if !slices.EqualFunc(c.changes, test.want, func(r raft.ChangeResult, want error) bool { return errors.Is(r.Err, want) }) ||
			!slices.Equal(c.changes[0].Target.Voters, test.targets[0].Voters) {
			t.Errorf("%s: got %v", name, c.changes)
		}
	}
}

func TestAssertions(t *testing.T) {
	step := func(id raft.ID, m raft.Message) func(*cluster) {
		return func(c *cluster) { c.nodes[id].Step(c.now, &m) }
	}
	appends := func(term, prev uint64, e raft.Entry) raft.Message {
		return raft.Message{Type: raft.AppendEntries, From: 1, Term: term, PrevLogIndex: prev, PrevLogTerm: min(prev, 1), Entries: []*raft.Entry{&e}}
	}
	for want, provoke := range map[string]func(*cluster){
		"a committed entry is never overwritten": step(2, appends(2, 0, raft.Entry{Index: 1, Term: 2})),
		"entries are consecutive":                step(2, appends(1, 1, raft.Entry{Index: 2, Term: 5})),
		"a term has at most one leader":          step(1, raft.Message{Type: raft.AppendEntries, From: 2, Term: 1}),
		"acknowledges only entries":              step(1, raft.Message{Type: raft.AppendEntriesReply, From: 2, Term: 1, OK: true, MatchIndex: 9, Round: 1}),
		"only a write that was requested":        func(c *cluster) { c.nodes[1].Synced(c.now, 99) },
		"a snapshot covers only applied entries": func(c *cluster) {
			index, _ := c.nodes[1].Propose(c.now, []byte("x"))
			c.nodes[1].Compact(raft.Snapshot{Index: index, Term: 1})
		},
	} {
		failure := func(adjust func(*raft.Config)) (cause any) {
			c := start(t, 0, adjust)
			c.wait(100 * ms)
			defer func() { cause = recover() }()
			provoke(c)
			return nil
		}
		if err, _ := failure(nil).(*raft.AssertionError); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a panic with %q", err, want)
		}
		var told int
		if cause := failure(func(c *raft.Config) { c.OnAssertion = func(*raft.AssertionError) { told++ } }); cause != nil || told == 0 {
			t.Errorf("%s: with a handler, %v and %d calls", want, cause, told)
		}
		if cause := failure(func(c *raft.Config) { c.Unsafe = raft.BreakRaft(raft.LearnerVotes) }); cause != nil {
			t.Errorf("%s: with a rule off, %v", want, cause)
		}
	}
}

type commits struct {
	raft.NopObserver
	highest uint64
}

func (c *commits) Commit(index uint64) { c.highest = max(c.highest, index) }

func TestAnObserverNeedsOnlyItsOwnMethods(t *testing.T) {
	seen := new(commits)
	start(t, 0, func(cfg *raft.Config) { cfg.Observer = seen }).propose(2, 1)
	if seen.highest != 3 {
		t.Errorf("it saw commit index %d", seen.highest)
	}
}
