package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/verify"
)

// tally sums up many runs, so that the end of a long report has all that went wrong.
type tally struct {
	runs, unread int
	// A run of a failed test counts as that unless it is violated, and one without a result is not ok.
	verdicts           map[check.Verdict]int
	failed, unfinished int

	doubted, violated checkCount
	// results has a sentence for each test that failed, and open for each without a result.
	results, open []string
}

func (t *tally) add(r *verify.Run) {
	if t.runs++; t.verdicts == nil {
		t.verdicts = map[check.Verdict]int{}
	}
	test := r.Test()
	unfinished := test != nil && test.Outcome == verify.Unfinished && !r.CutShort
	switch {
	case r.Verdict != check.Violated && test.Failed():
		t.failed++
	case r.Verdict == check.OK && unfinished:
		t.unfinished++
	default:
		t.verdicts[r.Verdict]++
	}
	if test.Failed() && !r.SharesResult {
		t.results = append(t.results, test.Phrase().String())
	} else if unfinished {
		t.open = append(t.open, test.Phrase().String())
	}
	t.doubted.add(slices.Sorted(maps.Keys(r.Doubts)))
	t.violated.add(mapped(r.Violations, func(v check.Violation) string { return v.Invariant }))
}

// checkCount is some checks, and the number of runs that have any of them.
type checkCount struct {
	ids  []string
	runs int
}

func (c *checkCount) add(ids []string) {
	c.runs += min(len(ids), 1)
	for _, id := range ids {
		if !slices.Contains(c.ids, id) {
			c.ids = append(c.ids, id)
		}
	}
}

func (c *checkCount) print(w io.Writer, label string) {
	if c.runs > 0 {
		fmt.Fprintf(w, "%s in %s: %s\n", label, render.Count(c.runs, "run"), strings.Join(c.ids, ", "))
	}
}

func (t *tally) print(w io.Writer) {
	fmt.Fprintf(w, "\n%s: %d ok, %d violated, %d unknown", bold(render.Count(t.runs, "run")), t.verdicts[check.OK], t.verdicts[check.Violated], t.verdicts[check.Unknown])
	for _, more := range []struct {
		count int
		what  string
	}{{t.verdicts[check.Unchecked], "not checked"}, {t.unfinished, "without a result"}, {t.failed, "of a test that failed"}} {
		if more.count > 0 {
			fmt.Fprintf(w, ", %d %s", more.count, more.what)
		}
	}
	if t.unread > 0 {
		fmt.Fprintf(w, "; %s could not be read", render.Count(t.unread, "trace"))
	}
	fmt.Fprintln(w)
	t.doubted.print(w, doubt("in doubt"))
	printRepeated(w, doubt("no result"), slices.Compact(t.open))
	t.violated.print(w, bad("violated"))
	printRepeated(w, bad("FAIL"), t.results)
}

// printRepeated prints each sentence once, with how often it occurs.
func printRepeated(w io.Writer, label string, sentences []string) {
	counts := map[string]int{}
	for _, s := range sentences {
		counts[s]++
	}
	for _, s := range sentences {
		if n := counts[s]; n == 1 {
			fmt.Fprintf(w, "%s: %s\n", label, trace.Clean(s))
		} else if n > 1 {
			fmt.Fprintf(w, "%s: %s (%d times)\n", label, trace.Clean(s), n)
		}
		delete(counts, s)
	}
}
