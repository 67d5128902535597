package experiment

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var readRates = []int{10, 30, 100, 300, 1000}

var reads = &Experiment{
	ID:      "reads",
	Title:   words.Say("experiment.reads.title"),
	Setup:   words.Say("experiment.reads.setup"),
	Notice:  words.Say("experiment.reads.notice"),
	Axis:    words.Say("experiment.reads.axis"),
	Levels:  levels(readRates),
	Ordered: true,
	Series: []Series{
		{"log", words.Say("experiment.reads.log")},
		{"index", words.Say("experiment.reads.index")},
		{"batched", words.Say("experiment.reads.batched")},
		{"lease", words.Say("experiment.reads.lease")},
	},
	Measures: []Measure{
		{"latency", words.Say("experiment.reads.latency"), false},
		{"messages", words.Say("experiment.reads.messages"), true},
	},
	Assumptions: []Assumption{usualDelay, usualDisk, assumeNodes("5")},
	Seeds:       15,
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
