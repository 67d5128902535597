package experiment

import "github.com/raft-playground/raft-playground/trace"

var thresholds = []int{20, 40, 80, 160, 320}

var snapshotThreshold = &Experiment{
	ID:    "snapshot-threshold",
	Title: word("snapshot-threshold.title", "Snapshot threshold"),
	Setup: word("snapshot-threshold.setup", "Three nodes take 100 writes a second, and each snapshots after so many entries. Writing a snapshot takes 80 ms whatever its size, "+
		"and either runs in the background or blocks the node. A node keeps no entry that its snapshot covers, except for a follower to which it is sending one. "+
		"One follower is down for 0.3 s. Replaying a log takes no simulated time, so a restart is counted in entries."),
	Notice: word("snapshot-threshold.notice", "A low threshold keeps the log short and leaves little to replay, but a follower that was away only briefly more often needs the whole snapshot. "+
		"Frequent snapshots slow writes down only if they block. What copy-on-write costs in memory and disk traffic is not simulated."),
	Axis:    word("snapshot-threshold.axis", "entries between snapshots"),
	Levels:  levels(thresholds),
	Ordered: true,
	Series: []Series{
		{"copy-on-write", word("snapshot-threshold.background", "copy-on-write")},
		{"blocking", word("snapshot-threshold.blocking", "blocking")},
	},
	Measures: []Measure{
		{"log", word("snapshot-threshold.log", "Longest log (entries)"), false},
		{"replay", word("snapshot-threshold.replay", "Entries to replay at the restart"), false},
		{"bytes", word("snapshot-threshold.bytes", "Bytes sent until the follower catches up"), false},
		{"latency", word("snapshot-threshold.latency", "Mean latency of a write (ms)"), false},
	},
	Seeds: 12,
	run: func(t *trial, level, series int) []Value {
		t.set("set nodes 3; set keys 100000; set clients 50; set chunk-size 16384; set snapshot-time 80ms")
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
