//go:build unix

package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestWhatIsMutated(t *testing.T) {
	const source = `package raft
func (n *Node) f(a, b int) int {
	c := a
	if a < b && n.ok {
		n.decide(reason, a > b)
		c++
	}
	if n.breaks(SomeRule) {
		c--
	}
	c++
	return c
}`
	m := mutator{named: map[string]int{}}
	if _, err := m.instrument("f.go", source); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, each := range m.mutants {
		names = append(names, each.name)
	}
	want := []string{
		"f: bound a < b", "f: negate a < b", "f: swap a < b && n.ok", "f: negate a < b && n.ok",
		"f: delete c++", "f: negate n.breaks(SomeRule)", "f: delete c++ #2",
	}
	if !slices.Equal(names, want) {
		t.Errorf("the mutants are %q", names)
	}
}

func TestOneMutantIsCaughtAndOneChangesNothing(t *testing.T) {
	only := regexp.MustCompile(`advanceCommit: delete n.commit|holdsPrevious: bound`)
	var out strings.Builder
	if err := (&options{only: only, budget: time.Second, firstSeed: 1, jobs: 1}).run(&out); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "Of 2 mutants, 1 changed no run. Of the others, the fuzzer caught 1 of 1 (100.0%).") {
		t.Error(out.String())
	}
}

func TestASurvivorNeedsAnExplanation(t *testing.T) {
	explanations, err := parseExplanations("# A comment.\nf: delete a\nf: delete b\n\tharmful: it loses data\n")
	if err != nil {
		t.Fatal(err)
	}
	var results []result
	for _, name := range []string{"f: delete a", "f: delete b", "f: delete c"} {
		results = append(results, result{mutant{kind: remove, name: name}, outcome{Changed: true}})
	}
	var out strings.Builder
	if err := report(&out, results, explanations); err == nil || !strings.Contains(out.String(), "Survivors: 3, of which 2 are harmful and 1 not explained.") {
		t.Errorf("%v:\n%s", err, &out)
	}
	for _, bad := range []string{"f: delete a\n", "\tharmless: why\n", "f: delete a\n\tperhaps: why\n"} {
		if _, err := parseExplanations(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
