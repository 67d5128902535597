package experiment

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var clusterSizes = []int{3, 5, 7, 9}

var leaderLoad = &Experiment{
	ID:      "leader-load",
	Title:   words.Say("experiment.leader-load.title"),
	Setup:   words.Say("experiment.leader-load.setup"),
	Notice:  words.Say("experiment.leader-load.notice"),
	Axis:    words.Say("experiment.leader-load.axis"),
	Levels:  levels(clusterSizes),
	Ordered: true,
	Series:  []Series{{"leader", words.Say("experiment.leader-load.leader")}, {"follower", words.Say("experiment.leader-load.follower")}},
	Measures: []Measure{
		{"bytes", words.Say("experiment.leader-load.bytes"), false},
		{"messages", words.Say("experiment.leader-load.messages"), false},
	},
	Assumptions: []Assumption{usualDelay, usualDisk},
	Seeds:       20,
	run: func(t *trial, level, series int) []Value {
		t.set("set nodes %d; set clients 20", clusterSizes[level])
		t.elect()
		t.do("set write-rate 100")
		t.wait(500 * ms)

		node := trace.NodeID(series + 1)
		var writes, messages int
		var bytes uint64
		t.measure(func(e *trace.Event) {
			if e.Kind == trace.Return {
				writes++
			} else if e.Kind == trace.Send && (e.Msg.From == node || e.Msg.To == node) {
				messages, bytes = messages+1, bytes+e.Msg.Bytes
			}
		})
		t.wait(trace.Second)
		return []Value{ratio(bytes, writes), ratio(messages, writes)}
	},
}
