package check_test

import (
	"slices"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

// The store runs a retry again, and claims that it has skipped it.
func TestADigestShowsWhatASourceDenies(t *testing.T) {
	s, err := script.Builtin("dedup-client-request")
	if err == nil {
		s, err = s.Contrasted()
	}
	if err != nil {
		t.Fatal(err)
	}
	run, _, err := s.Record()
	if err != nil {
		t.Fatal(err)
	}
	for facts, want := range map[trace.Facts]bool{trace.AllFacts: true, trace.AllFacts &^ trace.FactDigests: false} {
		header := run.Header
		header.Facts = facts
		checker, firstAt := check.New(header), map[trace.Op]uint64{}
		for _, e := range run.Range(1, run.Len()) {
			if e.Kind == trace.Apply && e.Payload.Op != nil {
				if firstAt[*e.Payload.Op] == 0 {
					firstAt[*e.Payload.Op] = e.Index
				}
				e.Skipped = firstAt[*e.Payload.Op] != e.Index
			}
			if err := checker.Add(e); err != nil {
				t.Fatal(err)
			}
		}
		if got := slices.ContainsFunc(checker.Violations(), func(v check.Violation) bool { return v.Invariant == "exactly-once" }); got != want {
			t.Errorf("with facts %b, violated: %v", facts, got)
		}
	}
}
