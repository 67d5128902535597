package experiment

import "github.com/raft-playground/raft-playground/trace"

var clusterSizes = []int{3, 5, 7, 9}

var leaderLoad = &Experiment{
	ID:    "leader-load",
	Title: word("leader-load.title", "The leader's load"),
	Setup: word("leader-load.setup", "What the leader and one follower send and receive while clients make 100 small writes a second. "+
		"The sizes are the simulator's: 48 bytes for a message, and 16 for an entry besides its command. Links have no limit, so this is load and not throughput."),
	Notice: word("leader-load.notice", "A follower's load does not depend on the size of the cluster, while the leader's grows with each follower. "+
		"More nodes survive more failures but take no more writes, which is why large systems run many Raft groups and spread their leaders."),
	Axis:    word("leader-load.axis", "nodes"),
	Levels:  levels(clusterSizes),
	Ordered: true,
	Series:  []Series{{"leader", word("leader-load.leader", "the leader")}, {"follower", word("leader-load.follower", "a follower")}},
	Measures: []Measure{
		{"bytes", word("leader-load.bytes", "Bytes for each write"), false},
		{"messages", word("leader-load.messages", "Messages for each write"), false},
	},
	Seeds: 20,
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
