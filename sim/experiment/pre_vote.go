package experiment

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var absences = []int{100, 150, 200, 300, 600}

var preVote = &Experiment{
	ID:      "pre-vote",
	Title:   words.Say("experiment.pre-vote.title"),
	Setup:   words.Say("experiment.pre-vote.setup"),
	Notice:  words.Say("experiment.pre-vote.notice"),
	Axis:    words.Say("experiment.pre-vote.axis"),
	Levels:  levels(absences),
	Ordered: true,
	Series:  []Series{{"off", words.Say("experiment.pre-vote.off")}, {"on", words.Say("experiment.pre-vote.on")}},
	Measures: []Measure{
		{"elections", words.Say("experiment.pre-vote.elections"), false},
		{"downtime", words.Say("experiment.pre-vote.downtime"), false},
	},
	Assumptions: []Assumption{usualDelay, usualDisk, assumeNodes("5")},
	Seeds:       30,
	run: func(t *trial, level, series int) []Value {
		t.set("set pre-vote %s", []string{"off", "on"}[series])
		t.elect()
		t.do("set write-rate 10")
		t.wait(200 * ms)

		elections, downtime, since, led := 0, trace.Time(0), t.now(), true
		t.measure(func(e *trace.Event) {
			if e.Kind != trace.Become {
				return
			}
			if !led {
				downtime += e.Time - since
			}
			if since, led = e.Time, t.state.Leader() != nil; e.Role == trace.Leader {
				elections++
			}
		})
		for range 5 {
			follower := trace.NodeID(t.settings.Nodes)
			if t.state.Node(follower).Role == trace.Leader {
				follower--
			}
			t.do("isolate S%d", follower)
			t.wait(trace.Time(absences[level]) * ms)
			t.do("heal")
			t.wait(between(t, 900*ms, 1100*ms))
			t.await("a leader", func() bool { return led })
		}
		return []Value{whole(elections), millis(downtime)}
	},
}
