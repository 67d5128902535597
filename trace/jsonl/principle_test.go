package jsonl_test

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/fuzz"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
)

var (
	rounds = flag.Int("rounds", 1, "how many times the usual work TestThePrinciple does")
	keep   = flag.String("keep", "", "a folder for the files on which TestThePrinciple fails")
)

// trueRuns are the built-in scripts, and schedules on which the fuzzer found a rule
// to be needed. Each is played with its rule on and off.
func trueRuns(t *testing.T) (runs []*trace.Trace) {
	record := func(s *script.Script, err error) {
		var run *trace.Trace
		if err == nil {
			run, _, err = s.Record()
		}
		if err != nil {
			t.Fatal(err)
		}
		// Writes in the logs that a script starts from have no call to print.
		if start := s.Settings.Start; !slices.ContainsFunc(start[:], func(s sim.Start) bool { return s.Term != 0 }) && run.Len() < 4000 {
			runs = append(runs, run)
		}
	}
	for _, id := range script.IDs("") {
		s, err := script.Builtin(id)
		if record(s, err); s.Contrast != nil {
			record(s.Contrasted())
		}
	}
	for _, rule := range core.Rules() {
		found := 0
		for seed := uint64(1); seed < uint64(30**rounds) && found < 2**rounds; seed++ {
			trial, err := fuzz.Try(seed, fuzz.Options{Broken: []string{rule.ID}, Harm: true})
			if err != nil || trial.Failure != nil {
				found++
				s := trial.Failure.Script()
				record(s, err)
				s.Settings.Broken = nil
				record(s, nil)
			}
		}
	}
	return runs
}

// shows reports whether a program with these habits prints the lines that break a check.
func (h habits) shows(v check.Violation) bool {
	leftOut := h.KeyAs == "" && (h.Key == "data" || h.Key == "log" || h.Key == "commit")
	// A leader whose own line is late seems to have waited for its quorum.
	inOrder := h.Late == 0 && !h.Files
	switch v.Invariant {
	case "assertion":
		return false // such a program prints none
	case "vote-quorum":
		return h.Messages && inOrder // the votes may have been cast, and not have arrived
	case "commit-quorum":
		return h.Syncs && inOrder && !leftOut // the copies may have been made, and not be on disk
	case "log-matching", "state-machine-safety", "leader-completeness", "commit-kept", "leader-append-only":
		return !leftOut
	}
	return true
}

// However sloppily a run is printed, a safe one is never violated, and a check
// that it breaks never passes once the lines that break it are there.
func TestThePrinciple(t *testing.T) {
	var safe, caught, doubted, passed int
	for i, run := range trueRuns(t) {
		truth, err := check.Run(run)
		if err != nil {
			t.Fatal(err)
		}
		broken := slices.DeleteFunc(truth.Violations, func(v check.Violation) bool { return v.Class == check.Liveness })
		for seed := range uint64(6 * *rounds) {
			rng := rand.New(rand.NewPCG(seed, uint64(i)))
			h := drawHabits(rng)
			h.Syncs = h.Syncs || losesUnsynced(run) // the format says that such a program prints its syncs
			fail := func(format string, args ...any) {
				t.Errorf("%d-%d, %s %v, %+v: %s", i, seed, run.Name, run.Broken, h, fmt.Sprintf(format, args...))
				keepFiles(t, run, i, seed, h)
			}
			files, complete, err := printSloppily(run, h, rng)
			var got checkers
			if err == nil {
				_, err = load.Merge(files, &got, load.Options{})
			}
			if err != nil {
				if len(broken) == 0 && h.Key == "" && h.Cut == 0 && h.Restarts != "unmarked" {
					fail("%v", err)
				}
				continue
			}
			r := got[0].Report()
			if len(broken) == 0 {
				if safe, passed = safe+1, passed+len(check.All())-len(r.Unchecked); r.Verdict == check.Violated {
					v := r.Violations[0]
					fail("a false alarm at %s:%d: %s", v.File, v.Line, v.Message)
				}
			}
			for _, v := range broken {
				switch {
				case slices.ContainsFunc(r.Violations, func(w check.Violation) bool { return w.Invariant == v.Invariant }):
					caught++
				case slices.Contains(r.Unchecked, v.Invariant):
					doubted++
				case v.Event <= complete && h.shows(v):
					fail("%s passes, although %s", v.Invariant, v.Message)
				}
			}
		}
	}
	// Doubting everything would satisfy the principle too.
	t.Logf("%d safe runs passed %d checks; of the violations, %d were found and %d not checked", safe, passed, caught, doubted)
	if safe < 500 || passed < 7*safe || caught < doubted {
		t.Error("that is too few")
	}
}

// losesUnsynced reports whether a crash takes something that a node had done.
func losesUnsynced(run *trace.Trace) bool {
	state := trace.NewState(run.Facts)
	for _, e := range run.All() {
		if e.Kind == trace.Crash {
			if n := state.Node(e.Node); n.Synced < n.Log.LastIndex() || n.SyncedTerm != n.Term || n.SyncedVote != n.Vote {
				return true
			}
		}
		_ = state.Fold(e)
	}
	return false
}

func keepFiles(t *testing.T, run *trace.Trace, i int, seed uint64, h habits) {
	if *keep == "" {
		return
	}
	rng := rand.New(rand.NewPCG(seed, uint64(i)))
	drawHabits(rng)
	files, _, _ := printSloppily(run, h, rng)
	for _, f := range files {
		text, _ := io.ReadAll(f)
		if err := os.WriteFile(filepath.Join(*keep, fmt.Sprintf("%d-%d-%s", i, seed, f.Name)), text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
