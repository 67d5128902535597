package check_test

import (
	"strings"
	"testing"
)

func TestSummaryRemarks(t *testing.T) {
	for script, want := range map[string]string{
		"ABCDE term 1; AB append 1:1; AB commit 1":                            "summary.unseen-leader",
		"A wins 1 BCDE; A commit 3":                                           "summary.no-logs",
		"A wins 1 BCDE; A append 1:1":                                         "summary.no-commits",
		"A stands 1; BCDE stands 2":                                           "summary.never-led",
		base + "AB store 2:1; B wins 2 CDE":                                   "summary.old-tail",
		base + "DE term 1; AB store 2:1; AB commit 2; AB apply 2":             "",
		base + "DE term 1; A crash; B stands 9":                               "summary.fruitless",
		base + "DE term 1; c1 get x":                                          "summary.unanswered",
		base + "AB store 2:1; A commit 2; AB store 3:1; AB commit 3":          "summary.silent summary.unapplied summary.unapplied summary.behind",
		base + "B wins 2 CDE; B wins 3 C; B wins 4 C; B wins 5 C; B wins 6 C": "summary.churn",
	} {
		var got []string
		for _, remark := range report(t, build(0, "ABC", script)).Summary.Remarks {
			got = append(got, remark.ID)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", script, got, want)
		}
	}
}
