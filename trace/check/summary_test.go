package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace/check"
)

func noteIDs(r check.Report) string {
	var ids []string
	for _, note := range r.Summary.Remarks {
		ids = append(ids, strings.TrimSuffix(strings.TrimPrefix(note.ID, "summary."), "-line"))
	}
	return strings.Join(ids, " ")
}

func TestNotesOnWhatATraceLeavesOut(t *testing.T) {
	for script, want := range map[string]string{
		"ABCDE term 1; AB append 1:1; AB commit 1; AB apply 1": "unseen-leader",
		"A wins 1 BCDE; A commit 3":                            "no-logs no-applies",
		"A wins 1 B":                                           "silent",
		base:                                                   "",
	} {
		if got := noteIDs(report(t, build(0, "ABC", script))); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
	for log, want := range map[string]string{"[1]": "", "[1,1]": "no-data"} {
		r := printed(t, `{"ev":"cluster","voters":[0]}
			{"ev":"state","node":0,"term":1,"role":"leader","vote":0,"commit":1,"log":`+log+`}
			{"ev":"apply","node":0,"index":1}`)
		if got := noteIDs(r); got != want {
			t.Errorf("%s: got %q, want %q", log, got, want)
		}
	}
}

// repeat writes a line for each of the numbers from first to last.
func repeat(first, last int, line string) (lines string) {
	for i := first; i <= last; i++ {
		lines += fmt.Sprintf(line, i) + "\n"
	}
	return lines
}

func TestNotes(t *testing.T) {
	const (
		later     = `{"t":9000,"ev":"note","text":"time passes"}` + "\n"
		passed    = "--- PASS: TestIt (9.00s)\nPASS\n"
		failed    = "--- FAIL: TestIt (9.00s)\nFAIL\n"
		proposed  = `{"ev":"append","node":0,"index":2,"term":1,"data":"b"}` + "\n"
		copied    = `{"ev":"append","node":1,"index":2,"term":1,"data":"b"}` + "\n"
		committed = proposed + copied + `{"ev":"state","node":0,"commit":2,"match":[0,2,1]}
			{"ev":"state","node":1,"commit":2}
			{"ev":"apply","node":0,"index":2,"data":"b"}` + "\n"
		leftBehind = committed + `{"ev":"apply","node":1,"index":2,"data":"b"}` + "\n"
		overrated  = proposed + `{"ev":"state","node":0,"match":[0,2,1],"source":"raft.go:9"}` + "\n"
		accepts    = `{"ev":"state","node":2,"role":"candidate","term":1,"vote":2}` + "\n" + proposed + `{"ev":"append","node":2,"index":2,"term":1,"data":"b"}` + "\n"
		stepsDown  = `{"ev":"state","node":0,"role":"follower"}` + "\n"
		restarts   = `{"ev":"restart","node":1}` + "\n"
		forgetful  = `{"ev":"state","node":1,"term":1,"role":"follower","vote":null,"commit":0}` + "\n"
		cutOff     = `{"ev":"fault","groups":[[0,1],[2]]}` + "\n"
		calls      = `{"ev":"call","client":1,"op":"get","key":"x"}` + "\n"
	)
	leaderships := func(extra string) string {
		return stepsDown + repeat(2, 7, `{"ev":"state","node":1,"term":%[1]d,"role":"follower","vote":0}
			{"ev":"state","node":2,"term":%[1]d,"role":"follower","vote":0}
			{"ev":"state","node":0,"term":%[1]d,"role":"leader","vote":0}`+extra)
	}
	backsUp := func(step int) (lines string) {
		for next := 40; next > 40-12*step; next -= step {
			lines += fmt.Sprintf(`{"ev":"state","node":0,"next":[2,2,%d]}`+"\n", next)
		}
		return lines
	}
	for name, c := range map[string]struct{ lines, want, says string }{
		"a lost vote":                   {restarts + forgetful + passed, "lost-vote", "At line 16, n1 restarted without its vote for n0 in term 1"},
		"a lost vote, and no restart":   {forgetful, "vanished-vote", "seems to have"},
		"a lost vote that was unsynced": {`{"ev":"sync","node":1,"term":1,"vote":null,"index":1}` + "\n" + restarts + forgetful, "", ""},
		"a false matchIndex":            {overrated + later + passed, "false-match", "At line 16 (raft.go:9), n0 has matchIndex 2 for n1"},
		"a false matchIndex at the end": {overrated, "false-match", ""},
		"a copy that is printed late":   {overrated + copied + later + passed, "", ""},
		"a copy that comes much later":  {overrated + later + copied + passed, "false-match", ""},
		"a matchIndex that falls":       {leftBehind + `{"ev":"state","node":0,"match":[0,1,1]}`, "fallen-match", "for n1 from 2 to 1"},
		"a candidate that accepts":      {accepts + later + passed, "candidate-accepts", "At line 17, n2"},
		"a role that is printed late":   {accepts + `{"ev":"state","node":2,"role":"follower"}` + "\n" + later + passed, "", ""},

		"a node falls silent":          {leftBehind + later, "fell-silent", "n2 prints nothing after line 14"},
		"a test times out at once":     {leftBehind + "panic: test timed out after 30s\n", "fell-silent", ""},
		"a test passes without a node": {leftBehind + later + passed, "", ""},
		"a node is cut off":            {cutOff + leftBehind + later, "", ""},
		"one heartbeat behind":         {leftBehind, "", ""},
		"an idle cluster":              {later, "", ""},
		"a node that talks and is behind": {leftBehind + later + `{"ev":"send","node":2,"to":0,"id":1,"type":"Hello"}`,
			"behind", "n2 ends with its commit index at 1, although its leader committed more at line 17"},
		"an entry is not applied": {cutOff + committed + later, "unapplied", "n1 has committed index 2"},

		"an entry waits":                 {proposed + later, "uncommitted", ""},
		"an entry is new":                {later + proposed, "", ""},
		"an entry waits, and tests fail": {proposed + failed, "uncommitted", ""},
		"an old entry and no client":     {proposed + leaderships("") + later, "", ""},
		"an old entry and a client":      {proposed + leaderships("") + calls + later, "old-tail unanswered", ""},
		"a call at the very end":         {later + calls, "", ""},
		"leaders with nothing to write":  {leaderships("") + later, "", ""},
		"leaders that commit nothing":    {leaderships("\n" + `{"ev":"append","node":0,"index":%[1]d,"term":%[1]d,"data":"b"}`), "churn", "6 leaders"},

		"no leader for long":       {stepsDown + later, "no-leader", "after line 15"},
		"no leader just now":       {later + stepsDown, "", ""},
		"everything is shut down":  {repeat(0, 2, `{"ev":"crash","node":%d}`) + later + failed, "", ""},
		"elections without an end": {stepsDown + later + repeat(2, 7, `{"ev":"state","node":0,"term":%[1]d,"role":"candidate","vote":0}`+"\n"+`{"ev":"state","node":1,"term":%[1]d,"role":"candidate","vote":1}`+"\n"+`{"ev":"state","node":2,"term":%[1]d,"role":"candidate","vote":2}`), "fruitless", "6 more terms"},
		"backing up by one":        {backsUp(1) + failed, "backtracking", "rejected 11 AppendEntries"},
		"the same append again and again": {repeat(1, 12, `{"ev":"send","node":0,"to":2,"id":"a%[1]d","type":"AppendEntries","term":1,"prevLogIndex":1}
			{"t":%[1]d000,"ev":"recv","node":2,"id":"a%[1]d"}
			{"ev":"send","node":2,"to":0,"id":"r%[1]d","type":"AppendEntriesReply","term":1,"success":false}`) +
			`{"ev":"send","node":1,"to":0,"id":"ok","type":"AppendEntriesReply","term":1,"success":true}`, "backtracking", "From line 20 on, n2 rejected 11"},
		"backing up by terms":   {backsUp(3) + failed, "", ""},
		"backing up in no time": {backsUp(1), "", ""},
	} {
		r := printed(t, "=== RUN   TestIt\n"+elected+c.lines)
		if got := noteIDs(r); got != c.want || !strings.Contains(fmt.Sprint(r.Summary.Remarks), c.says) {
			t.Errorf("%s: got %q, want %q: %v", name, got, c.want, r.Summary.Remarks)
		}
	}
}

func TestNoteOnElectionsThatNobodyWins(t *testing.T) {
	for script, want := range map[string]string{
		"ABC stands 1": "",
		"ABC stands 1; ABC stands 2; ABC stands 3; ABC stands 4; ABC stands 5": "never-led",
	} {
		if got := noteIDs(report(t, build(untimed, "ABC", script))); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestNoteOnQuorumsThatNeedNotMeet(t *testing.T) {
	for sizes, want := range map[string]string{
		`"electionQuorum":3,"commitQuorum":1`: "", `"commitQuorum":1`: "disjoint-quorums", `"electionQuorum":1,"commitQuorum":3`: "disjoint-quorums",
	} {
		if got := noteIDs(printed(t, strings.Replace(elected, `"voters"`, sizes+`,"voters"`, 1))); got != want {
			t.Errorf("%s: got %q, want %q", sizes, got, want)
		}
	}
}

func TestNoteOnARunThatCommitsNothing(t *testing.T) {
	start := strings.Join(strings.SplitAfter(elected, "\n")[:7], "")
	for end, want := range map[string]string{"": "", `{"t":9000,"ev":"note","text":"time passes"}`: "no-commits"} {
		if got := noteIDs(printed(t, start+end)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyPrintedRestartsAreCounted(t *testing.T) {
	r := printed(t, elected+`{"ev":"state","node":1,"commit":0}`)
	if got := r.Summary.Nodes[1].Restarts; got != 0 {
		t.Errorf("%d restarts", got)
	}
}
