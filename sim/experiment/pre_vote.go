package experiment

import "github.com/raft-playground/raft-playground/trace"

var absences = []int{100, 150, 200, 300, 600}

var preVote = &Experiment{
	ID:    "pre-vote",
	Title: word("pre-vote.title", "Pre-vote"),
	Setup: word("pre-vote.setup", "One follower of five nodes is cut off five times, and is back for about a second in between, while clients write. "+
		"The election timeout is 150 to 300 ms. The leader and its majority are healthy throughout."),
	Notice: word("pre-vote.notice", "Without pre-vote, a follower that times out alone raises its term, and that term deposes the leader when it returns. "+
		"With pre-vote it finds no majority for a trial election, keeps its term, and nothing happens."),
	Axis:    word("pre-vote.axis", "each absence (ms)"),
	Levels:  levels(absences),
	Ordered: true,
	Series:  []Series{{"off", word("pre-vote.off", "without pre-vote")}, {"on", word("pre-vote.on", "with pre-vote")}},
	Measures: []Measure{
		{"elections", word("pre-vote.elections", "Leaders elected"), false},
		{"downtime", word("pre-vote.downtime", "Time without a leader (ms)"), false},
	},
	Seeds: 30,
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
			follower := "S5"
			if t.state.Leader().Name == follower {
				follower = "S4"
			}
			t.do("isolate %s", follower)
			t.wait(trace.Time(absences[level]) * ms)
			t.do("heal")
			t.wait(between(t, 900*ms, 1100*ms))
			t.await("a leader", func() bool { return led })
		}
		return []Value{whole(elections), millis(downtime)}
	},
}
