package experiment

import (
	"fmt"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// The lines of the paper's Figure 16, in ms: its top graph, then its bottom one.
var timeouts = [][2]trace.Time{
	{150, 150}, {150, 151}, {150, 155}, {150, 175}, {150, 200}, {150, 300}, {100, 200}, {50, 100}, {25, 50}, {12, 24},
}

// The paper gives the time of a broadcast, and not how much it varies. These delays
// all have the same mean, and differ only in their spread.
var delayGuesses = []string{"6.5ms", "6ms..7ms", "5ms..8ms", "4ms..9ms", "3ms..10ms", "1ms..12ms"}

const electionPatience = 10 * trace.Second

var electionTimeout = &Experiment{
	ID:     "election-timeout",
	Title:  words.Say("experiment.election-timeout.title"),
	Setup:  words.Say("experiment.election-timeout.setup"),
	Notice: words.Say("experiment.election-timeout.notice"),
	Caveat: words.Say("experiment.election-timeout.caveat"),
	Axis:   words.Say("experiment.election-timeout.axis"),
	Levels: func() (names []Level) {
		for _, span := range timeouts {
			names = append(names, Level{fmt.Sprintf("%d-%d", span[0], span[1]), span[1]-span[0] <= 1})
		}
		return names
	}(),
	Series:      []Series{{"raft", words.Say("experiment.election-timeout.series")}},
	Measures:    []Measure{{"downtime", words.Say("experiment.election-timeout.downtime"), true}},
	Assumptions: []Assumption{assumeDelay("6ms..7ms", delayGuesses...), usualDisk, assumeNodes("5")},
	Seeds:       1000,
	Published: []Published{
		{0, Median, Figure{millis(10 * trace.Second), true}},
		{2, Median, Figure{Value: whole(287)}},
		{4, Worst, Figure{Value: whole(513)}},
		{9, Mean, Figure{Value: whole(35)}},
		{9, Worst, Figure{Value: whole(152)}},
	},
	run: func(t *trial, level, _ int) []Value {
		least, most := timeouts[level][0]*ms, timeouts[level][1]*ms
		heartbeat := least / 2
		t.set("set timeout %s..%s; set heartbeat %s; set no-op off; set timers leader", least, most, heartbeat)
		// S2 has all of S1's entries, and each later node one less. Of five nodes,
		// three of the four survivors must agree, so only S2 and S3 can win.
		for node := uint64(1); node <= t.settings.Nodes; node++ {
			t.set("start S%d log 1x%d", node, t.settings.Nodes+1-max(node, 2))
		}
		t.elect()
		t.do("cut * S1") // its heartbeats arrive, but it never learns whom to repair
		t.wait(2 * heartbeat)
		t.do("set timers auto")
		t.wait(between(t, 0, heartbeat-1))

		t.measure(nil)
		t.do("crash S1")
		t.gaveUp = !t.until(electionPatience, func() bool { return t.state.Leader() != nil })
		return []Value{millis(t.now() - t.began)}
	},
}
