package main

import (
	"os"
	"slices"
	"testing"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/fuzz"
	"github.com/raft-playground/raft-playground/sim/program"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	checks "github.com/raft-playground/raft-playground/trace/check"
)

// The test binary is also the program.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "program" {
		os.Args = os.Args[1:]
		main()
		return
	}
	m.Run()
}

func start(t *testing.T, flags ...string) *program.Program {
	t.Helper()
	p, err := program.Start(t.Context(), sim.Quote(append([]string{must(os.Executable()), "program"}, flags...)...), program.DefaultLimits)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

// play fails the test on a violation.
func play(t *testing.T, s *script.Script) *script.Player {
	t.Helper()
	_, player, err := s.Record()
	if player.Close(); err != nil {
		t.Fatal(err)
	}
	for _, v := range player.Checker.Report().Violations {
		t.Errorf("%s violates %s: %v", s.Name, v.Invariant, v.Message)
	}
	return player
}

func TestTheSearchFindsNothing(t *testing.T) {
	for seeds, p := range map[uint64]*program.Program{200: start(t), 50: start(t, "-blocking")} {
		result, err := fuzz.Search(t.Context(), fuzz.Options{Raft: p}, 1, seeds, 1, nil)
		if err != nil {
			t.Fatal(err)
		} else if f := result.Failure; f != nil {
			t.Errorf("seed %d violates %s", f.Seed, f.Invariant)
		}
		for _, want := range []string{"healed periods with progress", "truncations", "restarts from a snapshot", "snapshots installed"} {
			if !slices.ContainsFunc(result.Reached(), func(c fuzz.Count) bool { return c.Name == want && c.N > 0 }) {
				t.Errorf("%d seeds reach no %s", seeds, want)
			}
		}
	}
}

func TestTheScenariosOfTheRulesConformAndRepeat(t *testing.T) {
	p, other, followed := start(t), start(t), 0
	for _, id := range script.IDs("rules") {
		s, err := script.Borrow(p, id)
		if err != nil {
			continue // it needs another ability
		}
		player := play(t, s)
		if must(player.Detour()) == nil {
			followed++
		}
		if d := program.Compare(player.Cluster.Replicas(), play(t, must(script.Borrow(other, id))).Cluster.Replicas()); d != nil {
			t.Errorf("%s does not repeat: %v", id, d)
		}
	}
	if followed < 18 {
		t.Errorf("only %d scenarios go their way", followed)
	}
}

func TestWhatThisRaftDoesOtherwiseIsNoViolation(t *testing.T) {
	p := start(t)
	for name, text := range map[string]string{
		"removed leaders send a client on": `set nodes 3
timeout S1
wait 200ms
transfer S2
wait 200ms
voters S3
wait 1s
put x 1 at S1 by C1
wait 2s
expect C1 answer = ok`,
		"followers apply a removal before their leader, and keep no quorum": `timeout S1
wait 200ms
disk S1 stuck
remove S5
wait 100ms
crash S1
crash S2
wait 8s
expect leaders = 0`,
		"a crash loses a snapshot, and brings back the entry that it replaced": `set nodes 3
timeout S1
wait 200ms
isolate S1
put x 1 at S1
wait 1s
snapshot leader
wait 100ms
disk S1 stuck
heal
wait 500ms
expect S1 snapshot >= 2
restart S1
expect S1 commit = 1
disk S1 working
wait 1s
expect S1 commit >= 2`,
		"a busy leader drops some writes": `set nodes 3
set max-uncommitted 1
set clients 30
timeout S1
set write-rate 1000
wait 9s
expect S1 commit > 100`,
		"a new member gets a snapshot that is older than it": `set nodes 3
timeout S1
wait 200ms
put x 1
wait 500ms
snapshot S1
wait 100ms
promote S4
wait 1s
expect S4 commit = 3`,
	} {
		player := play(t, must(script.ParseFor(p, name, text)))
		doubts := player.Checker.Report().Doubts
		delete(doubts, "term-monotonic") // it answers a heartbeat before the term is synced
		if len(player.Failures)+len(player.Idle)+len(doubts) > 0 {
			t.Errorf("%s: failed: %v, idle: %v, in doubt: %v", name, player.Failures, player.Idle, doubts)
		}
	}
}

func TestALeaderMayLoseAVoteThatItDidNotNeed(t *testing.T) {
	const text = "set timers manual\ndisk S1 stuck\ndisk S2 stuck\ntimeout S1\nwait 100ms\nexpect leader = S1\nrestart S1\nrestart S2\ntimeout S2\nwait 100ms"
	player := play(t, must(script.ParseFor(start(t), "second vote", text)))
	if _, doubted := player.Checker.Report().Doubts["single-vote"]; !doubted || len(player.Failures) > 0 {
		t.Errorf("the second vote is not in doubt: %v", player.Failures)
	}
}

func TestAWriteThatGotAnEntryMustComplete(t *testing.T) {
	run, player, err := must(script.ParseFor(start(t), "load", "set nodes 3\ntimeout S1\nwait 200ms\nset write-rate 30\nwait 8s")).Record()
	if player.Close(); err != nil {
		t.Fatal(err)
	}
	checker := checks.New(run.Header)
	for _, e := range run.Range(1, run.Len()) {
		if e.Op != nil && e.Op.Client == "C1" && (e.Kind == trace.Return || e.Op.Seq > 1) {
			e = &trace.Event{Kind: trace.Note, Time: e.Time} // its first write stays open
		}
		check(checker.Add(e))
	}
	if got := checker.Violations(); len(got) != 1 || got[0].Invariant != "progress" {
		t.Errorf("violated: %v", got)
	}
}

func TestTheLibrarysOwnDefectsAreFound(t *testing.T) {
	p := start(t)
	for name, want := range map[string]string{
		"same-term-twice": "state-machine-safety", "stale-read": "linearizability", "silent-voter": "progress", "slow-election": "progress",
	} {
		_, player, err := must(script.ParseFor(p, name, string(must(os.ReadFile("testdata/"+name+".raft"))))).Record()
		if player.Close(); err != nil {
			t.Fatal(err)
		}
		if got := player.Checker.Report().Violations; len(got) == 0 || got[len(got)-1].Invariant != want {
			t.Errorf("%s violates %v, expected %s", name, got, want)
		}
	}
}
