package verify_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
	"github.com/raft-playground/raft-playground/trace/verify"
)

// runOf makes a run from "TEST/GROUP WORD...". A word is an outcome, or "split"
// for a second leader, or "silent" for no events but the result.
func runOf(text string) *trace.Trace {
	words := strings.Fields(text)
	test, group, _ := strings.Cut(words[0], "/")
	run := tracetest.Of(trace.Header{Test: test, Group: group})
	lead := func(id trace.NodeID, role trace.Role) {
		tracetest.Append(run, trace.Event{Kind: trace.Boot, Node: id, Text: fmt.Sprint(id), Time: 5},
			trace.Event{Kind: trace.Term, Node: id, Term: 1, Time: 5}, trace.Event{Kind: trace.Become, Node: id, Role: role, Time: 5})
	}
	if !strings.Contains(text, "silent") {
		lead(1, trace.Leader)
		lead(2, trace.Follower)
	}
	for _, word := range words[1:] {
		switch word {
		case "silent":
		case "split":
			lead(3, trace.Leader)
		default:
			tracetest.Append(run, trace.Event{Kind: trace.Result, Text: word, Time: 9, Fields: []trace.Field{{Name: "test", Value: test}, {Name: "7", Value: "why"}}})
		}
	}
	return run
}

func replay(t *testing.T, j *verify.Judge, runs string) {
	t.Helper()
	for text := range strings.SplitSeq(runs, ", ") {
		if err := runOf(text).Replay(j); err != nil {
			t.Fatal(err)
		}
	}
}

func TestWhatIsSaidOfEachRun(t *testing.T) {
	torn := errors.New("torn")
	for name, c := range map[string]struct {
		runs    string
		only    int
		await   bool
		err     error
		damaged bool
		want    string
	}{
		"earlier clusters share the result": {runs: "A, A, A failed, B passed", want: "1 ok failed, 2 ok failed, 3 ok failed, 4 ok passed"},
		"each repetition has its own":       {runs: "A, A passed, A, A timed-out, A passed", want: "1 ok passed, 2 ok passed, 3 ok timed-out, 4 ok timed-out, 5 ok passed"},
		"results that come late":            {runs: "A, B, B silent passed, A silent failed", want: "1 ok failed, 2 ok passed, 3 unchecked passed, 4 unchecked failed"},
		"no result":                         {runs: "A, B split", want: "1 ok unfinished, 2 violated unfinished"},
		"runs outside any test":             {runs: "/, / failed", want: "1 ok, 2 ok failed"},
		"a package passes":                  {runs: "/, /, / passed", await: true, want: "1 ok passed, 2 ok passed, 3 ok passed"},
		"a failure is the last run's":       {runs: "/, / failed, /, / passed", await: true, want: "1 ok, 2 ok failed, 3 ok passed, 4 ok passed"},
		"one run is picked":                 {runs: "A, A failed, B passed", only: 1, want: "1 ok failed"},
		"the last run is cut":               {runs: "/, /", err: torn, want: "1 ok"},
		"a violation before the cut":        {runs: "/, / split", err: torn, want: "1 ok, 2 violated cut"},
		"a cut after the result":            {runs: "A passed", err: torn, want: "1 ok passed"},
		"a cut after the picked run":        {runs: "/, /", only: 1, err: torn, want: "1 ok"},
		"all groups are cut at once":        {runs: "A/1 passed, B, B/1, B/2 split, B/3", err: torn, want: "1 ok passed, 4 violated unfinished cut"},
		"damage voids what is held":         {runs: "A, A split", err: torn, damaged: true, want: ""},
	} {
		var got []string
		j := &verify.Judge{Only: c.only, AwaitPass: c.await, Done: func(r *verify.Run) error {
			text := fmt.Sprint(r.Number, " ", r.Verdict)
			if test := r.Test(); test != nil {
				text += " " + test.Outcome
			}
			if r.CutShort {
				text += " cut"
			}
			got = append(got, text)
			return nil
		}}
		replay(t, j, c.runs)
		if err := j.Finish(load.Info{Sound: !c.damaged}, c.err); !errors.Is(err, c.err) || strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
	}
}

func TestARunIsReportedBeforeTheInputEnds(t *testing.T) {
	done := 0
	replay(t, &verify.Judge{Done: func(*verify.Run) error { done++; return nil }}, "A, A passed, B, B")
	if done != 2 {
		t.Errorf("%d runs are reported, and those of A are known", done)
	}
}

func TestAKeptRunEndsWithTheResultOfItsTest(t *testing.T) {
	var kept trace.Trace
	j := &verify.Judge{Only: 1, Keep: func(*verify.Run) trace.Sink { return &kept }, Done: func(r *verify.Run) error {
		if test := r.Test(); r.Events != kept.Len() || test.Name != "A" || fmt.Sprint(test.Lines) != "[{7 why}]" {
			t.Errorf("%d events of %d, and %+v", r.Events, kept.Len(), test)
		}
		return nil
	}}
	replay(t, j, "A, A raced")
	if err, last := j.Finish(load.Info{}, nil), kept.Event(kept.Len()); err != nil || last.Text != trace.Raced || last.Time != 5 {
		t.Errorf("it ends with %+v: %v", last, err)
	}
}
