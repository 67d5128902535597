package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/raft-playground/raft-playground/sim/fuzz"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
)

// search is the outcome of fuzz.
type search struct {
	fuzz.Result
	first   uint64
	broken  []string
	stopped bool
	foreign bool // the Raft is not our own
	found   *finding
}

// reached leaves out the states that only our own Raft shows, unless it is that.
func (s *search) reached() []fuzz.Count {
	return slices.DeleteFunc(s.Reached(), func(c fuzz.Count) bool { return s.foreign && c.ByDecision })
}

func (s *search) print(w io.Writer, output string) {
	fmt.Fprintf(w, "%s from seed %d: %s, %s, %s simulated\n", bold(render.Count(s.Seeds, "run")), s.first,
		render.Count(s.Events, "event"), render.Count(s.Messages, "message"), duration(s.Simulated))
	printBroken(w, trace.Header{Broken: s.broken})
	if f := s.found; f != nil {
		if f.Trace != nil { // it is as it was found
			fmt.Fprintf(w, "\nSeed %d fails, after %s.\n", f.Seed, render.Count(f.actionsBefore, "action"))
		} else {
			fmt.Fprintf(w, "\nSeed %d fails. Shrunk from %s to %d:\n\n%s", f.Seed, render.Count(f.actionsBefore, "action"), f.Actions(), indent(f.script, "    "))
		}
		f.printViolation(w, f.violation)
		f.unrepeatable.print(w)
		fmt.Fprintf(w, "\nLink: %s\n\n", f.link)
		if output != "" {
			fmt.Fprintln(w, "Written to", trace.Clean(output))
		}
		fmt.Fprintf(w, "%s: %s, with seed %d\n", bad("violated"), f.Invariant, f.Seed)
		return
	}

	fmt.Fprintln(w, "\nWhat the runs reached:")
	missed := 0
	for _, count := range s.reached() {
		number := fmt.Sprintf("%12d", count.N)
		if count.N == 0 {
			number, missed = doubt(fmt.Sprintf("%12s", "never")), missed+1
		}
		fmt.Fprintln(w, number, "", count.Name)
	}
	if s.foreign {
		fmt.Fprintln(w, "\nRuns in which a check was not made, or was in doubt:")
		for _, count := range s.Unchecked() {
			fmt.Fprintf(w, "%12d  %s\n", count.N, count.Name)
		}
	}
	verdict := good("ok")
	if s.stopped {
		verdict = doubt("interrupted")
	}
	fmt.Fprintf(w, "\n%s: no violation in %s, which reached %d of the %d counted states\n",
		verdict, render.Count(s.Seeds, "run"), len(s.reached())-missed, len(s.reached()))
}

type failureJSON struct {
	Seed         uint64        `json:"seed"`
	Invariant    string        `json:"invariant"`
	Actions      int           `json:"actions"`
	Script       string        `json:"script"`
	Link         string        `json:"link"`
	Unrepeatable *unrepeatable `json:"unrepeatable,omitempty"`
}

func (s *search) json() any {
	out := struct {
		Verdict    string            `json:"verdict"`
		Violations []violationJSON   `json:"violations"`
		Failure    *failureJSON      `json:"failure,omitempty"`
		Broken     []string          `json:"broken,omitempty"`
		First      uint64            `json:"first"`
		Seeds      uint64            `json:"seeds"`
		Events     uint64            `json:"events"`
		Messages   uint64            `json:"messages"`
		Simulated  float64           `json:"simulated"`
		Reached    map[string]uint64 `json:"reached"`
		Unchecked  map[string]uint64 `json:"unchecked"`
	}{"ok", []violationJSON{}, nil, s.broken, s.first, s.Seeds, s.Events, s.Messages, inMilliseconds(s.Simulated), map[string]uint64{}, map[string]uint64{}}
	for _, count := range s.reached() {
		out.Reached[count.Name] = count.N
	}
	for _, count := range s.Unchecked() {
		out.Unchecked[count.Name] = count.N
	}
	if f := s.found; f != nil {
		out.Verdict, out.Violations = "violated", mapped(f.Violations, f.violationJSON)
		out.Failure = &failureJSON{f.Seed, f.Invariant, f.Actions(), f.script, f.link, f.unrepeatable}
	} else if s.stopped {
		out.Verdict = "interrupted"
	}
	return out
}
