package experiment

import "github.com/raft-playground/raft-playground/trace"

var readRates = []int{10, 30, 100, 300, 1000}

var reads = &Experiment{
	ID:    "reads",
	Title: word("reads.title", "Reads"),
	Setup: word("reads.setup", "Four ways to serve a linearizable read on five nodes, with no writes and no faults. "+
		"A message between nodes takes 10 to 15 ms, and a client's way there and back 10 ms. The messages counted are all those between nodes, heartbeats included."),
	Notice: word("reads.notice", "ReadIndex saves the disk write but not the round trip. Batching shares one round among many reads, which then have to wait for it to start; the log batches too, once its pipeline is full. "+
		"A lease needs no round at all, but is safe only while the clocks' drift is bounded."),
	Axis:    word("reads.axis", "reads a second"),
	Levels:  levels(readRates),
	Ordered: true,
	Series: []Series{
		{"log", word("reads.log", "through the log")},
		{"index", word("reads.index", "ReadIndex")},
		{"batched", word("reads.batched", "batched ReadIndex")},
		{"lease", word("reads.lease", "lease")},
	},
	Measures: []Measure{
		{"latency", word("reads.latency", "Mean latency of a read (ms)"), false},
		{"messages", word("reads.messages", "Messages for each read"), true},
	},
	Seeds: 15,
	run: func(t *trial, level, series int) []Value {
		t.set("set clients 200; %s", []string{
			"set reads log", "set reads index; set read-batching off", "set reads index; set read-batching on", "set reads lease",
		}[series])
		t.elect()
		t.wait(100 * ms)
		t.do("set read-rate %d", readRates[level])
		t.wait(250 * ms) // for the clients to find the leader

		var timed latencies
		var calls, messages int
		t.measure(func(e *trace.Event) {
			timed.add(e)
			if e.Kind == trace.Call {
				calls++
			} else if e.Kind == trace.Send && e.Msg.Client == "" {
				messages++
			}
		})
		t.wait(max(250*ms, 30*trace.Second/trace.Time(readRates[level])))
		each := ratio(messages, calls)
		return []Value{timed.finish(t), each}
	},
}
