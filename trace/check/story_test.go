package check_test

import (
	"slices"
	"strings"
	"testing"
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
		"role: C, leader of term 2, lacks entry 2:1 (p), which was committed in term 1",
		"truncate: The likely cause is the first warning, commit-kept, at event 44",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
