package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

func TestStory(t *testing.T) {
	run := build(untimed, "ABC", base+"AB store 2:1:p; A commit 2; B crash; B restart; !B truncate 2; C wins 2 B")
	var got []string
	for _, step := range report(t, run).Violations[1].Story {
		got = append(got, run.KindOf(step.Events[0]).String()+": "+step.Text.String())
	}
	want := []string{
		"role: A won term 1 with the votes of A, B, C",
		"commit: A committed 2:1 (p) in term 1, with copies on A, B",
		"truncate: B restarted without entry 2:1 (p), which was committed and which it had stored",
		"role: C won term 2 with the votes of B, C; its log ended with 1:1",
		"role: C, leader of term 2, does not have entry 2:1 (p), which was committed in term 1",
		"truncate: The likely cause is the first warning, commit-kept, at event 44",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// elected has 0 lead term 1, and entry 1:1 applied everywhere. It takes lines 1 to 13.
const elected = `{"ev":"cluster","voters":[0,1,2]}
{"t":0,"ev":"state","node":0,"term":1,"role":"candidate","vote":0,"commit":0,"log":[]}
{"ev":"state","node":1,"term":1,"role":"follower","vote":0,"commit":0,"log":[]}
{"ev":"state","node":2,"term":1,"role":"follower","vote":null,"commit":0,"log":[]}
{"t":1,"ev":"state","node":0,"role":"leader","log":[{"term":1,"data":"a"}]}
{"ev":"append","node":1,"index":1,"term":1,"data":"a"}
{"ev":"append","node":2,"index":1,"term":1,"data":"a"}
{"ev":"state","node":0,"commit":1,"match":[0,1,1],"next":[2,2,2]}
{"ev":"state","node":1,"commit":1}
{"ev":"state","node":2,"commit":1}
{"ev":"apply","node":0,"index":1,"data":"a"}
{"ev":"apply","node":1,"index":1,"data":"a"}
{"t":10,"ev":"apply","node":2,"index":1,"data":"a"}
`

func printed(t *testing.T, lines string) check.Report {
	t.Helper()
	var runs tracetest.Runs
	if _, err := load.Read("t.jsonl", strings.NewReader(lines), &runs, load.Options{}); err != nil {
		t.Fatal(err)
	}
	return report(t, runs[0])
}

// told gives the story of a violation, each step with its line or source if it has one.
func told(r check.Report, invariant string) string {
	var steps []string
	for _, v := range r.Violations {
		for _, s := range v.Story {
			if v.Invariant == invariant {
				steps = append(steps, fmt.Sprintf("%d%s %s", s.Line, strings.TrimRight(" "+s.Source, " "), s.Text))
			}
		}
	}
	return strings.Join(steps, "\n")
}

func TestStoriesNameTheCause(t *testing.T) {
	const (
		grown = `{"ev":"append","node":0,"index":2,"term":1,"data":"b"}` + "\n"
		// Node 1 has 2:1 committed and applied, by line 19.
		applied = grown + `{"ev":"append","node":1,"index":2,"term":1,"data":"b"}
			{"ev":"state","node":0,"commit":2}
			{"ev":"state","node":1,"commit":2}
			{"ev":"apply","node":0,"index":2,"data":"b"}
			{"ev":"apply","node":1,"index":2,"data":"b"}` + "\n"
		first   = `{"ev":"send","node":0,"to":1,"id":1,"type":"AppendEntries","term":1,"prevLogIndex":1,"entries":0}` + "\n"
		second  = `{"ev":"send","node":0,"to":1,"id":2,"type":"AppendEntries","term":1,"prevLogIndex":1,"entries":1}` + "\n"
		recv1   = `{"ev":"recv","node":1,"id":1,"source":"rpc.go:7"}` + "\n"
		recv2   = `{"ev":"recv","node":1,"id":2}` + "\n"
		cut     = `{"ev":"truncate","node":1,"from":2}` + "\n"
		arrival = "received AppendEntries(term=1, prevLogIndex=1, entries=0) from n0"
		rival   = `{"ev":"state","node":2,"role":"candidate","term":1,"vote":2}
			{"ev":"state","node":1,"vote":2}
			{"ev":"state","node":2,"role":"leader"}`
	)
	for name, c := range map[string]struct{ lines, invariant, want, not string }{
		"a false matchIndex on the line of the commit": {grown + `{"ev":"state","node":0,"commit":2,"match":[0,2,1],"source":"raft.go:9"}
			{"ev":"state","node":2,"term":2,"role":"candidate","vote":2}
			{"ev":"state","node":1,"term":2,"role":"follower","vote":2}
			{"ev":"state","node":2,"role":"leader"}`,
			"leader-completeness", "15 raft.go:9 n0 had matchIndex 2 for n1, whose log matched only up to index 1", "for n2"},
		"a vote for a shorter log": {applied + `{"ev":"state","node":2,"term":2,"role":"candidate","vote":2}
			{"ev":"state","node":1,"term":2,"role":"follower","vote":2}
			{"ev":"state","node":2,"role":"leader"}`,
			"leader-completeness", "21 n1 voted for n2 in term 2, although its own log, ending with 2:1, was more up to date than the candidate's, ending with 1:1", "matchIndex"},
		"an overtaken message": {first + second + recv2 + applied + recv1 + cut, "commit-kept", "23 rpc.go:7 n1 " + arrival + ", an old message", ""},
		"a duplicate":          {first + recv1 + applied + recv1 + cut, "commit-kept", arrival + ", a duplicate", ""},
		"a message of an earlier term": {first + applied + `{"ev":"state","node":1,"term":2,"role":"follower","vote":null}` + "\n" + recv1 + cut,
			"commit-kept", "n1, already in term 2, " + arrival + ", a message of an earlier term", ""},
		"a message in its turn": {first + applied + recv1 + cut, "commit-kept", arrival + "\n", ""},
		"a message long before": {first + applied + recv1 + `{"t":900,"ev":"truncate","node":1,"from":2}`, "commit-kept", "n1 removed", "received"},
		"a restart that loses a vote": {`{"ev":"restart","node":1}
			{"ev":"state","node":1,"term":1,"role":"follower","vote":null,"commit":0}` + "\n" + rival,
			"election-safety", "15 n1 restarted without its vote for n0 in term 1", "n1 restarted\n"},
		"a restart that is only suggested": {`{"ev":"state","node":1,"term":1,"role":"follower","vote":null,"commit":0}` + "\n" + rival,
			"election-safety", "14 n1 cleared its vote for n0 while it was still in term 1", "n1 restarted"},
		"a stale snapshot": {applied + `{"ev":"apply","node":1,"index":1,"snapshot":true}
			{"ev":"apply","node":1,"index":2,"data":"c"}`,
			"state-machine-safety", "20 n1 accepted a snapshot up to index 1, although it had already applied index 2", ""},
		"a snapshot that is not handed over": {applied + `{"ev":"snapshot","node":0,"index":2,"term":1}
			{"ev":"snapshot","node":2,"index":2,"term":1,"installed":true}
			{"ev":"apply","node":1,"index":2,"snapshot":true}
			{"ev":"state","node":2,"commit":3,"first":3,"log":[{"term":1,"data":"c"}]}
			{"ev":"apply","node":2,"index":3,"data":"c"}`,
			"apply-order", "20 n0 took a snapshot up to index 2\n21 n2 installed a snapshot up to index 2", ""},
		"a snapshot ahead of its index": {applied + `{"ev":"apply","node":0,"index":3,"data":"c","digest":3}
			{"ev":"apply","node":2,"index":2,"data":"b","digest":2}
			{"ev":"snapshot","node":0,"index":2,"term":1,"digest":3}`,
			"snapshot-prefix", "22 n0 took a snapshot up to index 2 when it had already applied index 3", "index 2\n"},
		"a leader that does not know of a commit": {`{"ev":"call","client":1,"op":"put","key":"x","value":"1"}
			{"ev":"return","client":1}
			{"ev":"restart","node":1}
			{"ev":"state","node":1,"term":2,"role":"leader","vote":1,"commit":0}
			{"ev":"call","client":1,"op":"get","key":"x"}
			{"ev":"return","client":1,"value":""}`,
			"linearizability", "19 when this call returned, n1 was leader of term 2 with commit index 0, but index 1 was committed", ""},
	} {
		got := told(printed(t, elected+c.lines), c.invariant)
		if !strings.Contains(got, c.want) || c.not != "" && strings.Contains(got, c.not) {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestStoryTellsOfAMislabelledSnapshot(t *testing.T) {
	r := report(t, build(untimed, "ABC", base+"AB store 2:1; AB commit 2; AB apply 2; B snapshot 1:1; B snapshot 2:7; AB store 3:1:p; AB commit 3; B apply 3 q"))
	if got := told(r, "state-machine-safety"); !strings.Contains(got, "gives term 7") || strings.Contains(got, "has term 7") {
		t.Errorf("want it once, as the warning; got\n%s", got)
	}
	r = report(t, build(untimed, "ABC", base+"B commit 0; AB store 2:1; AB commit 2; AB apply 2; B snapshot 2:7; AB store 3:1:p; AB commit 3; B apply 3 q"))
	if got := told(r, "state-machine-safety"); !strings.Contains(got, "up to index 2 has term 7, but the committed entry there has term 1") {
		t.Errorf("got\n%s", got)
	}
}

func TestStoryTellsAnEventOnce(t *testing.T) {
	got := told(printed(t, `{"ev":"state","node":0,"term":1,"role":"leader"}
		{"ev":"state","node":1,"term":1,"role":"leader"}`), "election-safety")
	if got != "1 n0 became leader of term 1\n2 n0 and n1 were both leader in term 1" {
		t.Errorf("got\n%s", got)
	}
}
