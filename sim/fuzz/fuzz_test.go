package fuzz

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

func TestRaftSurvivesAndEveryStateIsReached(t *testing.T) {
	result, err := Search(t.Context(), Options{}, 1, 3000, 2, nil)
	if err != nil {
		t.Fatal(err)
	}
	if f := result.Failure; f != nil {
		t.Fatalf("seed %d fails %s:\n%s", f.Seed, f.Invariant, Shrink(t.Context(), f).Script().Plain())
	}
	for _, count := range result.Reached() {
		if count.N == 0 {
			t.Errorf("never reached: %s", count.Name)
		}
	}
}

// The trace is all that anybody sees, so it must be the truth, of a broken Raft too.
func TestTheTraceMatchesTheNodesAfterEveryStep(t *testing.T) {
	rules := core.Rules()
	for seed := range uint64(900) {
		var options Options
		if seed%3 == 0 {
			options = Options{Broken: []string{rules[int(seed/3)%len(rules)].ID}, Harm: true}
		}
		_, err := try(seed, options, func(c *sim.Cluster, s *trace.State) {
			for _, shown := range s.Nodes {
				replica, up := c.Replica(shown.ID)
				itself := core.Node(replica)
				if itself == nil {
					continue // it is wiped
				}
				node, role := itself.Status(), itself.Role()
				if up == shown.Down {
					t.Fatalf("seed %d: %s is up: %v, shown down: %v", seed, shown.Name, up, shown.Down)
				}
				want := []uint64{uint64(role), node.Term, uint64(node.VotedFor), node.SnapshotIndex, node.LastIndex, node.CommitIndex, node.LastApplied}
				got := []uint64{uint64(shown.Role), shown.Term, uint64(shown.Vote), shown.Snapshot, shown.Log.LastIndex(), shown.Commit, shown.Applied}
				for _, e := range itself.Entries() {
					want = append(want, e.Term)
				}
				for _, e := range shown.Log.Range(shown.Snapshot+1, math.MaxUint64) {
					got = append(got, e.Term)
				}
				if up && !slices.Equal(got, want) {
					t.Fatalf("seed %d, %v, event %d: %s is shown as %v, and is %v", seed, options.Broken, s.Events, shown.Name, got, want)
				}
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func violates(t *testing.T, text, invariant string) bool {
	t.Helper()
	s, err := script.Parse("shrunk", text)
	if err != nil {
		t.Fatal(err)
	}
	p, err := s.Play(nil)
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(p.Checker.Report().Violations, func(v check.Violation) bool { return v.Invariant == invariant })
}

func TestEveryBrokenRuleIsFoundAndShrunk(t *testing.T) {
	for _, rule := range core.Rules() {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			result, err := Search(t.Context(), Options{Broken: []string{rule.ID}}, 1, 50_000, 1, nil)
			if err != nil || result.Failure == nil {
				t.Fatalf("nothing found in %d seeds: %v", result.Seeds, err)
			}
			f := Shrink(t.Context(), result.Failure)
			if script := f.Script().Plain(); f.Invariant != result.Failure.Invariant || !violates(t, script, f.Invariant) {
				t.Fatalf("this does not fail %s:\n%s", result.Failure.Invariant, script)
			}
			for i, action := range f.history {
				less := *f
				if less.history = without(f.history, i, i+1); violates(t, less.Script().Plain(), f.Invariant) {
					t.Errorf("%q can be removed from:\n%s", action, f.Script().Plain())
				}
			}
		})
	}
}

// Up to the first moment at which the rule matters, the run is the same without it.
func TestTheGeneratorIsBlind(t *testing.T) {
	for seed := range uint64(50) {
		var histories [2][]string
		for i, broken := range [][]string{nil, {"snapshot-drops-conflict"}} {
			trial, err := try(seed, Options{Broken: broken}, func(c *sim.Cluster, _ *trace.State) {
				histories[i] = sim.NamesOf(c.History(), sim.Timed.String)
			})
			if err != nil {
				t.Fatal(err)
			}
			if trial.reached[stateByReason["snapshot-replaces-log"]] > 0 {
				break
			}
			if i == 1 && !slices.Equal(histories[0], histories[1]) {
				t.Errorf("seed %d: the actions depend on a rule that never came into play", seed)
			}
		}
	}
}

func TestTheAnswerDoesNotDependOnJobs(t *testing.T) {
	options := Options{Broken: []string{"commit-verified-only"}, Harm: true}
	var first Result
	for _, jobs := range []int{1, 2, 7} {
		result, err := Search(t.Context(), options, 100, 5000, jobs, nil)
		if err != nil || result.Failure == nil {
			t.Fatalf("nothing found: %v", err)
		}
		if jobs == 1 {
			first = result
		}
		if !reflect.DeepEqual(result.Stats, first.Stats) || result.Failure.Script().Recipe() != first.Failure.Script().Recipe() {
			t.Errorf("%d jobs found seed %d, and one found seed %d", jobs, result.Failure.Seed, first.Failure.Seed)
		}
	}
}

func TestAFingerprintTellsRunsApart(t *testing.T) {
	fingerprint := func(broken ...string) uint64 {
		trial, err := Try(1, Options{Nodes: 3, Broken: broken, Fingerprint: true})
		if err != nil {
			t.Fatal(err)
		}
		return trial.Fingerprint
	}
	if plain := fingerprint(); plain != fingerprint() || plain == fingerprint("persist-vote") {
		t.Error("it must differ just when the events do")
	}
}

func TestSearchStopsWhenTold(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	result, err := Search(ctx, Options{}, 1, math.MaxUint64, 2, func(uint64) { stop() })
	if !errors.Is(err, context.Canceled) || result.Seeds == 0 {
		t.Errorf("%d seeds, %v", result.Seeds, err)
	}
}

func TestSearchEndsAtTheHighestSeed(t *testing.T) {
	if result, err := Search(t.Context(), Options{}, math.MaxUint64-2, math.MaxUint64, 2, nil); err != nil || result.Seeds != 3 {
		t.Errorf("%d seeds, %v", result.Seeds, err)
	}
}

func TestTooManyNodesIsAnError(t *testing.T) {
	for _, nodes := range []int{-1, 10, 100} {
		if _, err := Search(t.Context(), Options{Nodes: nodes}, 1, 50, 2, nil); err == nil {
			t.Errorf("%d nodes were accepted", nodes)
		}
	}
}

func TestChaosLeavesAClusterThatWorks(t *testing.T) {
	for nodes := range uint64(sim.MaxNodes) {
		settings := core.Defaults()
		settings.Nodes = nodes + 1
		p, err := script.FromHistory("chaos", settings, nil, 0).Play(nil)
		chaos := NewChaos(nodes)
		for i := 0; i < 100 && err == nil; i++ {
			delay, action := chaos.Next(p.Checker.State())
			if action.String() == "" {
				t.Fatal("an action did not parse")
			}
			if err = p.Cluster.RunUntil(p.Cluster.Now() + delay); err == nil {
				_, err = p.Cluster.Do(action)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		if r := p.Checker.Report(); r.Verdict != check.OK || r.Summary.Returns < 20 {
			t.Errorf("%d nodes: %s, with %d operations completed", settings.Nodes, r.Verdict, r.Summary.Returns)
		}
	}
}

func TestAReadMayWaitForAVoterThatJoinsInItsBatch(t *testing.T) {
	s, err := script.Parse("script", `version 2
set seed 504104
set nodes 3
set learners S2 S3
set heartbeat 10ms
set snapshot-threshold 1
set snapshot-time 0ms
set snapshot-sync on
set keep-entries 1
set delay 5ms..10ms
set disk 0ms
set batch 0ms..2ms
set client-delay 1ms
at 0ms timeout S1
at 1.665ms set write-rate 100
at 1.665ms set read-rate 150
at 342.665ms promote S2
at 373.916ms`)
	if err != nil {
		t.Fatal(err)
	}
	j := &judge{settings: s.Settings}
	if _, err := s.Play(j); err != nil {
		t.Error(err, j.auditor.Violation)
	}
}

func TestAShrunkScriptNamesOnlyItsOwnNodes(t *testing.T) {
	result, err := Search(t.Context(), Options{Broken: []string{"election-restriction"}}, 1, 1000, 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	f := Shrink(t.Context(), result.Failure)
	// The node that crashes is cut off instead, together with one that does not exist.
	for i, action := range f.history {
		switch words := strings.Fields(action.String()); words[0] {
		case "crash":
			f.history[i].Action, err = sim.ParseAction("partition", words[1], "S9")
		case "restart":
			f.history[i].Action, err = sim.ParseAction("heal")
		}
	}
	if got := Shrink(t.Context(), f).Script().Plain(); err != nil || !strings.Contains(got, "partition") || strings.Contains(got, "S9") {
		t.Errorf("got %v:\n%s", err, got)
	}
}
