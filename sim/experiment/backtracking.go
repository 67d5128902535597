package experiment

import (
	"fmt"

	"github.com/raft-playground/raft-playground/trace"
)

var divergences = []int{10, 30, 100, 300, 1000}

var backtrackings = []Series{
	{"step", word("backtracking.step", "one entry back")},
	{"index", word("backtracking.index", "to the term's first index")},
	{"term", word("backtracking.term", "past the shared part of the term")},
}

var backtracking = &Experiment{
	ID:    "backtracking",
	Title: word("backtracking.title", "Backtracking"),
	Setup: word("backtracking.setup", "A new leader repairs a follower whose log ends in entries that never committed, from one to three terms. "+
		"The two logs part in the middle of a term. An append carries up to 64 entries, and no heartbeats are sent."),
	Notice: word("backtracking.notice", "Going back one entry costs a round trip for each. Both hints need at most one for each term, however long it is. "+
		"Going to the term's first index overshoots, and sends entries that the follower already has."),
	Axis:    word("backtracking.axis", "conflicting entries"),
	Levels:  levels(divergences),
	Ordered: true,
	Series:  backtrackings,
	Measures: []Measure{
		{"rejections", word("backtracking.rejections", "Rejections"), true},
		{"entries", word("backtracking.entries", "Entries sent to the follower"), true},
	},
	Seeds: 30,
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
