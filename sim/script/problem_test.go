package script_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
)

func TestProblems(t *testing.T) {
	for lines, want := range map[string]string{
		"crash S7":                                             "t:2: crash S7: there is no S7 in this cluster of 3 nodes",
		"crash leader":                                         "t:2: crash leader: this had no effect, at 0ms",
		"until S1 role = leeder":                               `t:2: S1 role is never "leeder": expected one of: follower,`,
		"expect S1 role != leeder":                             `never "leeder"`,
		"expect violated != elections-safety":                  `never "elections-safety"`,
		"expect leader != one":                                 "expected a node",
		"expect S1 term != two":                                "expected a number or a time",
		"expect S7 role != leader":                             "there is no S7",
		"say '{S7 term}'":                                      "there is no S7",
		"say 'Look'\npoint S1 S7":                              "t:3: point S1 S7: there is no S7",
		"until within 1s leaders = 2":                          `this never became true. The wait ended at 1000ms, with "1"`,
		"ask 'Who?'\nwrong 'S1'":                               "t:2: the question has no right answer",
		"expect S1 term = 3":                                   `found "0"`,
		"contrast set seed 2\nresume S1":                       "had no effect",
		"contrast set nodes 4\ncrash S4":                       "",
		"expect S7 role = none":                                "",
		"say 'S7 is no node'":                                  "",
		"expect S1 value S7 != S8":                             "",
		"until leader commit = 1\nadd S4\nuntil S4 commit > 0": "",
	} {
		s, err := script.Parse("t", "set nodes 3\n"+lines)
		if err != nil {
			t.Fatal(err)
		}
		p, err := s.Play(nil)
		problems := p.Problems()
		if err != nil || len(problems) != min(len(want), 1) || !strings.Contains(fmt.Sprint(problems), want) {
			t.Errorf("%q has the problems %v, want %q (%v)", lines, problems, want, err)
		}
	}
}

func TestARunIsContinuedFromItsText(t *testing.T) {
	const source = "# mine\nset nodes 3\ntimeout S1  # first\nuntil S1 commit = 1\nexpect leader = S1\nat 1s put x 1\n\nwait 1s\n# the end\n"
	head, _, _ := strings.Cut(source, "at 1s")
	same := func(a, b sim.Timed) bool { return a.At == b.At && a.String() == b.String() }
	const start = "set nodes 3\ntimeout S1\n"
	for run, want := range map[string]string{
		start + "at 1s put x 1\nat 3s":                 source,
		start + "at 1s put x 1\nat 2s crash S2\nat 3s": source + "\n# added\nat 2000ms crash S2\nat 3000ms\n",
		start + "at 500ms crash S2":                    head + "\n# skipped\n# at 1s put x 1\n#\n# wait 1s\n# # the end\n\n# added\nat 500ms crash S2\n",
		start + "at 1s put x 1\nat 1s crash S2":        "at 1s put x 1\n\n\n# skipped\n# wait 1s\n# # the end\n\n# added\nat 1000ms crash S2\n",
		"set nodes 3\ncrash S1":                        "# # the end\n\n# added\nat 0ms crash S1\n",
		"set nodes 4\nwait 1s":                         "set nodes 4\n\nat 1000ms\n\n# skipped\n# # mine\n",
	} {
		s, err := script.Parse("", run)
		made := play(t, s, err).Cluster
		text := script.Continued(source, s.Settings, made.History(), made.Now(), script.Headings{Skipped: "skipped", Added: "added"})
		again, err := script.Parse("", text)
		if got := play(t, again, err).Cluster.History(); !strings.Contains(text, want) || !slices.EqualFunc(got, made.History(), same) {
			t.Errorf("%q is written as\n%s\nwhich does %v", run, text, got)
		}
	}
}
