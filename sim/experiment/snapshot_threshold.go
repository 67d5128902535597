package experiment

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var thresholds = []int{20, 40, 80, 160, 320}

var snapshotThreshold = &Experiment{
	ID:      "snapshot-threshold",
	Title:   words.Say("experiment.snapshot-threshold.title"),
	Setup:   words.Say("experiment.snapshot-threshold.setup"),
	Notice:  words.Say("experiment.snapshot-threshold.notice"),
	Axis:    words.Say("experiment.snapshot-threshold.axis"),
	Levels:  levels(thresholds),
	Ordered: true,
	Series: []Series{
		{"copy-on-write", words.Say("experiment.snapshot-threshold.background")},
		{"blocking", words.Say("experiment.snapshot-threshold.blocking")},
	},
	Measures: []Measure{
		{"log", words.Say("experiment.snapshot-threshold.log"), false},
		{"replay", words.Say("experiment.snapshot-threshold.replay"), false},
		{"bytes", words.Say("experiment.snapshot-threshold.bytes"), false},
		{"latency", words.Say("experiment.snapshot-threshold.latency"), false},
	},
	Assumptions: []Assumption{usualDelay, usualDisk, assumeNodes("3")},
	Seeds:       12,
	run: func(t *trial, level, series int) []Value {
		t.set("set keys 100000; set clients 50; set chunk-size 16384; set snapshot-time 80ms")
		t.set("set snapshot-threshold %d; set snapshot-blocking %s", thresholds[level], []string{"off", "on"}[series])
		t.elect()
		t.do("set write-rate 100")
		t.wait(500 * ms)

		var timed latencies
		var longest, received uint64
		held := func(n *trace.Node) uint64 { return n.Log.LastIndex() - n.Snapshot }
		t.measure(func(e *trace.Event) {
			timed.add(e)
			if e.Kind == trace.Append {
				longest = max(longest, held(t.state.Node(e.Node)))
			} else if e.Kind == trace.Send && e.Msg.To == 3 && e.Msg.Client == "" {
				received += e.Msg.Bytes
			}
		})
		// The crash falls anywhere in the longest cycle from one snapshot to the next.
		t.wait(between(t, 3000*ms, 6200*ms))
		t.do("crash S3")
		t.wait(300 * ms)
		t.do("restart S3")
		follower, missed, before := t.state.Node(3), t.state.Node(1).Commit, received
		replay := held(follower)
		t.await("S3 to catch up", func() bool { return follower.Log.LastIndex() >= missed })
		bytes := received - before
		latency := timed.finish(t)
		return []Value{whole(longest), whole(replay), whole(bytes), latency}
	},
}
