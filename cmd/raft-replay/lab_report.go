package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/sim/lab"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/verify"
)

// print is the report on one lab. What matters most comes last, where it is seen.
func (l *labResults) print(w io.Writer) {
	l.printMapping(w)
	l.printTests(w)
	slices.SortStableFunc(l.causes, func(a, b *labCause) int {
		return cmp.Or(compareBools(a.shortest.Passed, b.shortest.Passed), cmp.Compare(b.runs, a.runs))
	})
	for i, c := range l.causes {
		tests := strings.Join(c.tests[:min(len(c.tests), 3)], ", ")
		if len(c.tests) > 3 {
			tests += fmt.Sprintf(" and %d more", len(c.tests)-3)
		}
		fmt.Fprintf(w, "\n%s\n%s of %s.\n", bad(fmt.Sprintf("Cause %d of %d: %s", i+1, len(l.causes), c.text)), render.Count(c.runs, "run"), tests)
		c.shortest.print(w)
	}
	for _, f := range l.remarks {
		fmt.Fprintf(w, "\n%s\n", doubt("Seen in runs that pass:"))
		printFinding(w, f)
	}
	l.printEnd(w)
}

func (l *labResults) printMapping(w io.Writer) {
	if l.lab.Mapping == nil {
		fmt.Fprintln(w, doubt("No function Make(peers, me, persister, applyCh) was found, so the tests run without a trace."))
		return
	}
	var found, unknown [][]string
	for _, part := range wire.Parts {
		if route := l.lab.Mapping[part]; route != "" {
			found = append(found, []string{part, "= " + trace.Clean(route)})
		} else {
			unknown = append(unknown, []string{part, trace.Clean(l.lab.Unknown[part])})
		}
	}
	if len(found) > 0 {
		fmt.Fprint(w, "Where your Raft keeps its state:\n", indent(render.Table(found), "  "))
	}
	if len(unknown) > 0 {
		fmt.Fprint(w, doubt("Not known, so not traced and not checked:"), "\n", indent(render.Table(unknown), "  "))
	}
	fmt.Fprintf(w, "To correct a line, pass --map PART=FIELD, or put it into %s beside your tests.\n", lab.MappingFile)
}

func (l *labResults) printTests(w io.Writer) {
	number := func(n int) string {
		if n == 0 {
			return "-"
		}
		return strconv.Itoa(n)
	}
	rows := [][]string{{"test", "passed", "failed", "violations"}}
	anyStopped := slices.ContainsFunc(l.tests, func(t *testTally) bool { return t.stopped > 0 })
	if anyStopped {
		rows[0] = append(rows[0], "stopped")
	}
	for _, t := range l.tests {
		rows = append(rows, []string{t.name, number(t.passed), number(t.failed), number(t.violation), number(t.stopped)}[:len(rows[0])])
	}
	fmt.Fprint(w, "\n", render.Table(rows))
}

// print tells a run in full.
func (r *labRun) print(w io.Writer) {
	r.kept = true
	j := r.worst.judged
	heading := fmt.Sprintf("%s, seed %d", r.test, r.seed)
	if r.worst.Header.Group != "" {
		heading += ", group " + r.worst.Header.Group
	}
	fmt.Fprintln(w)
	j.printHeading(w, "The shortest is "+heading)
	if r.Passed && r.violation() != nil {
		fmt.Fprintln(w, "The test still passes, because the tester does not notice this.")
	}
	if lines := r.testerLines(); len(lines) > 0 && r.failed() {
		fmt.Fprint(w, "\nThe tester says:\n", indent(strings.Join(mapped(lines, func(l verify.TestLine) string {
			return trace.Clean(trace.Clip(strings.ReplaceAll(l.Text, "\t", "    "), 200)) + "\n"
		}), ""), "  "))
	}
	for _, f := range slices.Backward(r.Findings) { // a deadlock is found last, and explains the rest
		fmt.Fprintln(w)
		printFinding(w, f)
	}
	if r.unreadable != nil {
		fmt.Fprintf(w, "\n%s %s\n", doubt("The trace cannot be checked to its end:"), trace.Clean(r.unreadable.Error()))
	}
	j.printViolations(w, false)
	if r.violation() == nil && len(j.Summary.Nodes) > 0 {
		j.printSummary(w)
		fmt.Fprintln(w, "  To see the end:", trace.Clean(j.opener(j.Events)))
	} else {
		j.printRemarks(w)
	}
	j.printDoubts(w)
	if len(r.groups) > 1 {
		fmt.Fprint(w, "\nEach group:\n", indent(render.Table(mapped(r.groups, func(g *verified) []string {
			return []string{trace.Clean(g.Header.Group), g.judged.verdict()}
		})), "  "))
	}
	fmt.Fprintf(w, "\nIts output, with your prints: %s\nTo reproduce this run: %s\n", trace.Clean(r.file), trace.Clean(r.command()))
}

func printFinding(w io.Writer, f wire.Finding) {
	title := map[wire.Kind]string{wire.Deadlock: "Deadlock", wire.BusyLoop: "Busy loop", wire.Untraced: "Not traced"}[f.Kind]
	fmt.Fprintf(w, "%s%s: %s.\n", cmp.Or(title, "Stopped"), inCode(f.Source), trace.Clean(f.Text))
	const mostPlaces, deepest = 6, 4
	for _, g := range f.Goroutines[:min(len(f.Goroutines), mostPlaces)] {
		who := "A goroutine"
		if g.Count > 1 {
			who = fmt.Sprintf("Each of %d goroutines", g.Count)
		}
		fmt.Fprintf(w, "  %s %s\n", who, g.Doing)
		for _, frame := range g.Stack[:min(len(g.Stack), deepest)] {
			fmt.Fprintln(w, "    in", trace.Clean(frame))
		}
	}
}

func (l *labResults) printEnd(w io.Writer) {
	checked := 0
	for _, c := range check.All() {
		if l.checked[c.ID] {
			checked++
		}
	}
	fmt.Fprintf(w, "\n%s: %.0fs of virtual time in %.1fs. The traces allow %d of the %d checks.\n",
		render.Count(l.runs, "run"), l.simulated.Seconds(), l.took.Seconds(), checked, len(check.All()))
	fmt.Fprint(w, "Virtual time shows no data races and no slow code, so also run go test -race.\n\n")
	for _, t := range l.tests {
		seeds := render.Count(t.runs, "seed")
		switch {
		case t.failed > 0:
			fmt.Fprintln(w, bad(fmt.Sprintf("%s fails on %d of %s", t.name, t.failed, seeds)))
		case t.violation > 0:
			fmt.Fprintln(w, bad(fmt.Sprintf("%s passes, but violates a check on %d of %s", t.name, t.violation, seeds)))
		case t.stopped > 0:
			fmt.Fprintln(w, doubt(fmt.Sprintf("%s has no result on %d of %s", t.name, t.stopped, seeds)))
		}
	}
	if len(l.causes) == 0 && l.runs > 0 {
		fmt.Fprintf(w, "%s: every run passes, and violates no check\n", good("ok"))
	} else if l.runs > 0 {
		fmt.Fprintln(w, "Start with cause 1:", trace.Clean(l.causes[0].shortest.command()))
	}
	if o := l.options; o.traces.given {
		fmt.Fprintln(w, "The traces are in", trace.Clean(o.traces.path))
	}
}
