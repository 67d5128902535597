package experiment

import (
	"fmt"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var divergences = []int{10, 30, 100, 300, 1000}

var backtrackings = []Series{
	{"step", words.Say("experiment.backtracking.step")},
	{"index", words.Say("experiment.backtracking.index")},
	{"term", words.Say("experiment.backtracking.term")},
}

var backtracking = &Experiment{
	ID:      "backtracking",
	Title:   words.Say("experiment.backtracking.title"),
	Setup:   words.Say("experiment.backtracking.setup"),
	Notice:  words.Say("experiment.backtracking.notice"),
	Axis:    words.Say("experiment.backtracking.axis"),
	Levels:  levels(divergences),
	Ordered: true,
	Series:  backtrackings,
	Measures: []Measure{
		{"rejections", words.Say("experiment.backtracking.rejections"), true},
		{"entries", words.Say("experiment.backtracking.entries"), true},
	},
	Assumptions: []Assumption{usualDelay, usualDisk},
	Seeds:       30,
	run: func(t *trial, level, series int) []Value {
		n := divergences[level]
		shared := fmt.Sprintf("1x5 2x%d", between(t, n/2, 2*n))
		tail, left := "", n
		for term, last := 2, 2*between(t, 1, 3); term <= last; term += 2 {
			length := left
			if term < last {
				length = between(t, 1, left/2)
			}
			tail, left = fmt.Sprintf("%s %dx%d", tail, term, length), left-length
		}
		t.set("set nodes 3; set timers manual; set backtracking %s", backtrackings[series].ID)
		t.set("start S1 log %[1]s 7x%[2]d; start S2 log %[1]s %[3]s; start S3 log %[1]s 7x%[2]d", shared, n, tail)

		var rejections, entries uint64
		t.watch = func(e *trace.Event) {
			switch m := e.Msg; {
			case e.Kind != trace.Send:
			case m.To == 2:
				entries += m.Entries
			case m.From == 2 && m.Type == trace.AppendEntriesReply && !m.OK:
				rejections++
			}
		}
		t.elect()
		t.measure(t.watch)
		t.await("the repair", t.cluster.Settled)
		return []Value{whole(rejections), whole(entries)}
	},
}
