package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// clientLines makes a history of key x, with one statement to a line and to a
// millisecond. A client prints to the file of its first letter, a or b:
//
//	a1 put 1; a1 cas 1 2; a1 delete; a1 get   calls, which "=" ties to the return before
//	a1 ok VALUE; a1 failed                    returns
func clientLines(script string) *trace.Trace {
	run := &trace.Trace{Header: trace.Header{Files: []string{"a.jsonl"}}}
	kinds := map[string]trace.OpKind{"put": trace.OpPut, "cas": trace.OpCas, "delete": trace.OpDelete}
	for i, statement := range strings.Split(script, ";") {
		statement, tied := strings.CutPrefix(strings.TrimSpace(statement), "=")
		w := append(strings.Fields(statement), "", "")
		e := trace.Event{Kind: trace.Call, Time: trace.Time(i) * trace.Millisecond, Line: int32(i + 1), Op: &trace.Op{Client: w[0], Kind: kinds[w[1]], Key: "x", Value: w[2]}}
		switch w[1] {
		case "ok", "failed":
			e.Kind, e.Op.Failed = trace.Return, w[1] == "failed"
		case "cas":
			e.Op.Old, e.Op.Value = w[2], w[3]
		}
		if tied {
			e.Op.Ties = 1
		}
		if w[0][0] == 'b' {
			e.File, run.Files = 1, []string{"a.jsonl", "b.jsonl"}
		}
		tracetest.Append(run, e)
	}
	return run
}

func TestWhatOperationsMean(t *testing.T) {
	for script, line := range map[string]int{
		"a1 put 1; a1 ok; a1 cas 1 2; a1 ok; a1 get; a1 ok 2":     0,
		"a1 put 1; a1 ok; a1 cas 3 2; a1 ok":                      4,
		"a1 put 1; a1 ok; a1 cas 1 2; a2 get; a2 ok 2":            0,
		"a1 put 1; a1 ok; a1 cas 3 2; a2 get; a2 ok 2":            5,
		"a1 put 1; a1 ok; a1 cas 1 2; a1 failed; a1 get; a1 ok 1": 0,
		"a1 put 1; a1 ok; a1 delete; a1 ok; a1 get; a1 ok":        0,
		"a1 put 1; a1 ok; a1 delete; a1 ok; a1 get; a1 ok 1":      6,
		"a1 put 1; a1 failed; a2 get; a2 ok 1":                    4,
		"a1 put 1; a2 get; a2 ok 1; a1 failed":                    4,
		"a1 put 1; a1 ok; a1 get; a1 failed 7":                    0,
		"a1 put 1; a1 ok; =a2 get; a2 ok":                         0,
		"a1 put 1; a1 ok; =a1 get; a1 ok":                         4,
		"a2 get; a2 ok 1; =a1 put 1":                              0,
	} {
		got := 0
		if r := report(t, clientLines(script)); len(r.Violations) > 0 {
			got = r.Violations[0].Line
		}
		if got != line {
			t.Errorf("%s: a violation at line %d, expected %d", script, got, line)
		}
	}
}

func TestSettledWriteMayFailMuchLater(t *testing.T) {
	run := clientLines("a1 put 1; a2 get; a2 ok 1;" + strings.Repeat("a2 put 2; a2 ok; a2 get; a2 ok 2;", 200) + "a1 failed")
	if r := report(t, run); len(r.Violations) != 1 || r.Violations[0].Event != run.Len() {
		t.Errorf("%s, %v", r.Verdict, r.Violations)
	}
}

func TestStoriesOfHistories(t *testing.T) {
	const clocks = "only if the clocks"
	long := strings.Repeat("a1 put 0; a1 ok; b1 get; b1 ok 0;", 300)
	for script, want := range map[string][]string{
		"a1 put 1; a1 failed; a2 get; a2 ok 1": {"x=1, which was reported as failed at line 2"},
		"a1 put 1; a2 get; a2 ok 1; a1 failed": {`and got "1" at line 3`, "client a1 was told that x=1 failed"},
		"a1 put 1; a1 ok; a1 cas 3 2; a1 ok":   {`nobody had written "3"`, `succeeded, so it found "3"`},
		"a1 put 1; a1 ok; a2 put 2; b1 get; b1 ok": {
			"completed at a.jsonl:2", `got "" at b.jsonl:5`, clocks, "the return at a.jsonl:2 is only 2ms before the call at b.jsonl:4",
		},
		"b1 get; b1 ok 1; a1 put 1; a1 ok":        {clocks, "the return at b.jsonl:2 is only 1ms before the call at a.jsonl:3"},
		long + "a1 put 1; a1 ok; b1 get; b1 ok 0": {clocks, "the return at a.jsonl:1202 is only 1ms before the call at b.jsonl:1203"},
		// No clock can put b's reads in order, or write the 9.
		"a1 put 1; a1 ok; b1 get; b1 ok 1; b1 get; b1 ok": {`got "" at b.jsonl:6`},
		"a1 put 1; a1 ok; b1 get; b1 ok 9":                {`nobody had written "9"`},
	} {
		var story string
		for _, step := range report(t, clientLines(script)).Violations[0].Story {
			story += step.Text.String() + "\n"
		}
		missing := slices.ContainsFunc(want, func(s string) bool { return !strings.Contains(story, s) })
		if missing || strings.Contains(story, clocks) != slices.Contains(want, clocks) {
			t.Errorf("%s: expected %q in\n%s", trace.Clip(script, 80), want, story)
		}
	}
}
