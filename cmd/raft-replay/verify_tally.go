package main

import (
	"fmt"
	"io"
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
	// verdicts leaves out the runs that are only of a failed or unfinished test.
	verdicts           map[check.Verdict]int
	failed, unfinished int

	doubtful int      // runs
	doubted  []string // checks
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
	if len(r.Doubts) > 0 {
		t.doubtful++
	}
	for _, id := range r.Unchecked {
		if _, found := r.Doubts[id]; found && !slices.Contains(t.doubted, id) {
			t.doubted = append(t.doubted, id)
		}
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
	if t.doubtful > 0 {
		fmt.Fprintf(w, "%s: %s, in %s\n", doubt("in doubt"), strings.Join(t.doubted, ", "), render.Count(t.doubtful, "run"))
	}
	printRepeated(w, doubt("no result"), slices.Compact(t.open))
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
