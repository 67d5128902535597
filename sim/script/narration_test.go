package script_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
)

func TestAStepOfNarration(t *testing.T) {
	s, err := script.Parse("step", `set nodes 3
set delay 10.2ms
set disk 1ms
timeout S1
until leaders = 1
keep won time
settle
ask "{leader votes} by {kept won}?" "{leader votes}"
explain "{S1 entry 1}, {S1 entry 2}"
wrong no
right yes
point leader S3 C2 entries 1 2 state AppendEntries check log-matching
row leader as leads
row each commit as commit
label here
caption Run`)
	p := play(t, s, err)
	english := func(s string) script.Text { return script.Text{English: s} }
	want := script.Mark{
		Line: 8, Events: p.Cluster.Events(), Time: p.Cluster.Now(),
		Text:    script.Text{English: "S1, S2, S3 by 22\u00a0ms?", Chinese: "S1、S2、S3"},
		Body:    []script.Text{english("no-op, none")},
		Choices: []script.Choice{{Text: english("no")}, {Text: english("yes"), Right: true}},
		Rows:    []script.Row{{Label: english("leads"), Nodes: trace.SetOf(1)}, {Label: english("commit"), Values: []string{"1", "0", "0"}}},
		Focus:   script.Focus{Nodes: trace.SetOf(1, 3), Clients: []string{"C2"}, First: 1, Last: 2, State: true, Messages: "AppendEntries", Check: "log-matching"},
		Label:   "here", Caption: english("Run"), Shared: true,
	}
	if len(p.Marks) != 1 || !reflect.DeepEqual(p.Marks[0], want) {
		t.Errorf("got  %+v\nwant %+v", p.Marks, want)
	}
}

func TestBadNarration(t *testing.T) {
	for line, want := range map[string]string{
		"point":                         "expected something to point at",
		"point moon":                    `"moon" is not a known thing to point at`,
		"point entries 3 2":             "a whole number from 3",
		"point check luck":              `"luck" is not a known check`,
		"row S1 votes voters":           `expected one of: as`,
		`say "{S1 noted committed up}"`: `"up" is not a known value of committed`,
		`say "{S1 noted not-a-voter}"`:  "has no values",
	} {
		if _, err := script.Parse("bad", "say hello\n"+line); err == nil || !strings.HasPrefix(err.Error(), "bad:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", line, err, want)
		}
	}
}

func TestNarratedTellsTheSameStory(t *testing.T) {
	told := func(s *script.Script, err error) (marks []script.Mark) {
		for _, m := range play(t, s, err).Marks {
			m.Line, m.Shared = 0, false
			marks = append(marks, m)
		}
		return marks
	}
	for _, id := range script.IDs("lessons") {
		s, err := script.Builtin(id)
		if err != nil {
			t.Fatal(err)
		}
		other, _ := s.Contrasted()
		for _, variant := range []*script.Script{s, other} {
			text := variant.Narrated()
			if !strings.Contains(text, "set heartbeat 50ms") || !reflect.DeepEqual(told(script.Parse(id, text)), told(variant, nil)) {
				t.Errorf("%s is told differently from:\n%s", id, text)
			}
		}
	}
}
