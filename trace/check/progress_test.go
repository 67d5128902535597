package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// progressOf plays a script, hides some of its events from the checker, and
// returns what the progress check says.
func progressOf(t *testing.T, script string, hide func(*trace.Event) bool) string {
	t.Helper()
	run := played(t, script)
	if hide != nil {
		run = tracetest.Of(run.Header, slices.DeleteFunc(tracetest.Events(run), func(e trace.Event) bool { return hide(&e) })...)
	}
	return progressIn(t, run)
}

func played(t *testing.T, text string) *trace.Trace {
	t.Helper()
	s, err := script.Parse("script", text)
	if err != nil {
		t.Fatal(err)
	}
	run, _, err := s.Record()
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// progressIn returns "ok", the reason for not checking, or "violated: " and the story.
func progressIn(t *testing.T, run *trace.Trace) string {
	t.Helper()
	report, err := check.Run(run)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range report.Violations {
		if v.Invariant == "progress" {
			story := "violated:"
			for _, step := range v.Story {
				story += "\n" + step.Text.String()
			}
			return story
		}
	}
	if slices.Contains(report.Unchecked, "progress") {
		return report.Why["progress"].String()
	}
	return "ok"
}

func TestProgressIsDemandedOnlyWhereRaftPromisesIt(t *testing.T) {
	const (
		noQuorum = "are not a quorum"
		partial  = "partition S1 S2 S3 / S4 / S5\nmend S2 S4\nmend S4 S2\nmend S3 S5\nmend S5 S3\nwait 7s"
	)
	for script, want := range map[string]string{
		"put x 1\nwait 2s":                                 "ok",
		"crash S1\ncrash S2\nwait 2s":                      "ok",
		"partition S1 S2\nwait 2s":                         "ok",
		"wait 900ms\nput x 1\nwait 900ms":                  "ok", // a write is no fault
		"wait 900ms\ncrash S1\nwait 800ms":                 "too soon",
		"set timeout 200ms\nwait 7s":                       "no node stayed leader",
		"set any-quorum on\n" + partial:                    "no node stayed leader",
		"set pre-vote on\nset check-quorum on\n" + partial: "ok",

		partial:                                 "only partly connected",
		"cut * S1\nwait 7s":                     "only partly connected",
		"crash S1\ncrash S2\npause S3\nwait 7s": noQuorum,
		"set nodes 2\ndisk S1 stuck\nwait 7s":   noQuorum,
		"set nodes 2\nstall S1 S2\nwait 7s":     "still held",
		"set loss 100%\nwait 7s":                "lost at random",
		"set delay 400ms\nwait 7s":              "too slow",
		"set timers manual\nwait 7s":            "only manually",
		"timeout S1\nwait 99ms\nisolate S5\nremove S5\nwait 2s\nremove S4\nwait 2s\nheal\nwait 7s": "a removed node",
	} {
		if got := progressOf(t, script, nil); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func TestProgressNoticesAStuckWriteAndAStuckFollower(t *testing.T) {
	const script = "timeout S1\nput x 1\nwait 7s"
	for want, hide := range map[string]func(*trace.Event) bool{
		"the write x=1 did not complete":    func(e *trace.Event) bool { return e.Kind == trace.Return },
		"S3 was connected to the leader S1": func(e *trace.Event) bool { return e.Node == 3 && (e.Kind == trace.Commit || e.Kind == trace.Apply) },
	} {
		if got := progressOf(t, script, hide); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
