//go:build unix

package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed survivors.txt
var survivorsTable string

// explanation says why a mutant survives, and whether it can do harm.
type explanation struct {
	harmful bool
	why     string
}

// parseExplanations reads the table: the names of some mutants, one to a line, and
// after them an indented line that begins with "harmless:" or "harmful:".
func parseExplanations(table string) (map[string]explanation, error) {
	explanations := map[string]explanation{}
	var names []string
	for i, line := range strings.Split(table, "\n") {
		verdict, why, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case line == "" || line[0] == '#':
		case line[0] != '\t':
			names = append(names, line)
		case len(names) == 0 || why == "" || verdict != "harmless" && verdict != "harmful":
			return nil, fmt.Errorf(`survivors.txt:%d: expected "harmless: WHY" or "harmful: WHY", after the name of a mutant`, i+1)
		default:
			for _, name := range names {
				explanations[name] = explanation{verdict == "harmful", why}
			}
			names = nil
		}
	}
	if len(names) > 0 {
		return nil, fmt.Errorf("survivors.txt: no explanation follows %q", names[0])
	}
	return explanations, nil
}

func (m mutant) String() string {
	return fmt.Sprintf("%s:%d %s", filepath.Base(m.position.Filename), m.position.Line, m.name)
}

type result struct {
	mutant
	outcome
}

func (r result) String() string {
	fate := "unchanged"
	if r.Changed {
		fate = cmp.Or(r.CaughtBy, "SURVIVED")
	}
	return fmt.Sprintf("%-22s %5.2fs  seed %-5d %v", fate, r.Took.Seconds(), r.Seed, r.mutant)
}

// score counts mutants that change behaviour.
type score struct{ caught, changed int }

func (s score) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", s.caught, s.changed, 100*float64(s.caught)/float64(max(s.changed, 1)))
}

func (s score) with(r result) score {
	if s.changed++; r.CaughtBy != "" {
		s.caught++
	}
	return s
}

// report prints the survivors and the score. It fails if a survivor has no explanation.
func report(w io.Writer, results []result, explanations map[string]explanation) error {
	var (
		total                score
		harmful, unexplained int
		byKind, byCheck      = map[string]score{}, map[string]int{}
	)
	for _, r := range results {
		if !r.Changed {
			continue
		}
		total, byKind[r.kind] = total.with(r), byKind[r.kind].with(r)
		switch e, explained := explanations[r.name]; {
		case r.CaughtBy != "":
			byCheck[r.CaughtBy]++
		case !explained:
			unexplained++
			fmt.Fprintf(w, "\n%v\n\tNOT EXPLAINED: it first differs with seed %d\n", r.mutant, r.Seed)
		case e.harmful:
			harmful++
			fmt.Fprintf(w, "\n%v\n\tharmful: %s\n", r.mutant, e.why)
		default:
			fmt.Fprintf(w, "\n%v\n\tharmless: %s\n", r.mutant, e.why)
		}
	}

	fmt.Fprintln(w, "\nCaught by:")
	for _, check := range slices.Sorted(maps.Keys(byCheck)) {
		fmt.Fprintf(w, "%6d  %s\n", byCheck[check], check)
	}
	fmt.Fprintln(w)
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		fmt.Fprintf(w, "%-7s %v\n", kind, byKind[kind])
	}
	fmt.Fprintf(w, "\nOf %d mutants, %d changed no run. Of the others, the fuzzer caught %v.\n", len(results), len(results)-total.changed, total)
	fmt.Fprintf(w, "Survivors: %d, of which %d are harmful and %d not explained.\n", total.changed-total.caught, harmful, unexplained)
	if unexplained > 0 {
		return fmt.Errorf("catch or explain the %d survivors that survivors.txt lacks", unexplained)
	}
	return nil
}
