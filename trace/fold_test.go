package trace

import (
	"maps"
	"strings"
	"testing"
)

func foldAll(t *testing.T, facts Facts, events ...Event) *State {
	t.Helper()
	s := NewState(facts)
	for _, e := range append([]Event{{Kind: Boot, Node: 1, Text: "A"}, {Kind: Boot, Node: 2, Text: "B"}}, events...) {
		if err := s.Fold(&e); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func appendsOf(node NodeID, terms ...uint64) (events []Event) {
	for i, term := range terms {
		events = append(events, Event{Kind: Append, Node: node, Index: uint64(i + 1), Term: term})
	}
	return events
}

func TestLogsShareWhatTheyAgreeOn(t *testing.T) {
	terms := make([]uint64, 300)
	for i := range terms {
		terms[i] = uint64(1 + i/100)
	}
	s := foldAll(t, 0, append(appendsOf(1, terms...), appendsOf(2, append(terms[:150:150], 9, 9)...)...)...)
	a, b := s.Node(1).Log, s.Node(2).Log
	for index := uint64(1); index <= 300; index++ {
		if e := a.At(index); e.Index != index || e.Term != terms[index-1] || (e == b.At(index)) != (index <= 150) {
			t.Fatalf("at %d: %+v", index, e)
		}
	}
	if a.Conflict(b) != 151 || a.Through(150).Conflict(b) != 0 || a.At(301) != nil || len(b.Range(149, 999)) != 4 {
		t.Error("the logs do not part at 151")
	}
}

func TestCloneFoldsOnItsOwn(t *testing.T) {
	s := foldAll(t, 0, appendsOf(1, 1, 1)...)
	clone := s.Clone()
	if err := clone.Fold(&Event{Kind: Truncate, Node: 1, Index: 1}); err != nil || s.Node(1).Log.LastIndex() != 2 || clone.Node(1).Log.LastIndex() != 0 {
		t.Error("the truncation did not stay in the clone", err)
	}
}

func TestSnapshotOfUnknownTerm(t *testing.T) {
	install := Event{Kind: Snapshot, Node: 2, Index: 2, Installed: true}
	logs := append(appendsOf(1, 1, 2), appendsOf(2, 1, 1)...)
	if n := foldAll(t, 0, append(logs, install)...).Node(2); n.Log.LastTerm() != 0 || n.Commit != 2 {
		t.Errorf("with nothing committed it should be unknown: %+v", n)
	}
	s := foldAll(t, 0, append(logs, Event{Kind: Commit, Node: 1, Index: 2}, install)...)
	if s.Node(2).Log != s.Node(1).Log {
		t.Error("it should be the committed log")
	}
}

func TestEntriesShownAfterTheirSnapshotAreKept(t *testing.T) {
	events := []Event{{Kind: Snapshot, Node: 1, Index: 2, Term: 2}, {Kind: Append, Node: 1, Index: 3, Term: 2}}
	s := foldAll(t, 0, append(events, appendsOf(2, 1, 2, 2)...)...)
	if l := s.Node(2).Log; len(l.Range(1, 3)) != 3 || l != s.Node(1).Log {
		t.Errorf("B has %d entries", len(l.Range(1, 3)))
	}
}

func TestMembershipAndValuesFollowTheLog(t *testing.T) {
	grown := Config{Voters: SetOf(1, 2)}
	write := &Payload{Op: &Op{Kind: OpAppend, Key: "x", Value: "a"}}
	s := foldAll(t, AllFacts, Event{Kind: Cluster, Config: &Config{Voters: SetOf(1)}},
		Event{Kind: Append, Node: 1, Index: 1, Term: 1, Payload: write}, Event{Kind: Append, Node: 1, Index: 2, Term: 1, Payload: write},
		Event{Kind: Append, Node: 1, Index: 3, Term: 1, Payload: &Payload{Config: &grown}}, Event{Kind: Apply, Node: 1, Index: 2, Skipped: true})
	l := s.Node(1).Log
	if s.Config(l) != grown || s.Config(l.Through(2)) != s.Initial || !maps.Equal(l.Values(), map[string]string{"x": "a"}) {
		t.Errorf("%+v, %v", s.Config(l), l.Values())
	}
}

func TestFoldRefusesNonsense(t *testing.T) {
	for want, e := range map[string]Event{
		"leaves a gap":                  {Kind: Append, Node: 1, Index: 3, Term: 1},
		"already has a different entry": {Kind: Append, Node: 1, Index: 1, Term: 2},
		"term starts at 1":              {Kind: Append, Node: 1, Index: 2},
		"has not booted":                {Kind: Vote, Node: 1, Peer: 3},
		"names no node":                 {Kind: Commit},
	} {
		if err := foldAll(t, AllFacts, appendsOf(1, 1)...).Fold(&e); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
