package experiment

import (
	"fmt"

	"github.com/raft-playground/raft-playground/trace"
)

// The lines of the paper's Figure 16, in ms: its top graph, then its bottom one.
var timeouts = [][2]trace.Time{
	{150, 150}, {150, 151}, {150, 155}, {150, 175}, {150, 200}, {150, 300}, {100, 200}, {50, 100}, {25, 50}, {12, 24},
}

const electionPatience = 10 * trace.Second

var electionTimeout = &Experiment{
	ID:    "election-timeout",
	Title: word("election-timeout.title", "Election timeout"),
	Setup: word("election-timeout.setup", "How long five nodes are without a leader after it crashes, for the timeouts of the paper's Figure 16. "+
		"As in its section 9.3, a round trip with its disk write takes about 15 ms, the logs differ in length so that some candidates cannot win, "+
		"and the leader dies at a random moment of its heartbeat interval, which is half the shortest timeout. A trial gives up after ten seconds, and the first two ranges get a tenth as many trials."),
	Notice: word("election-timeout.notice", "Without randomness the vote splits again and again. A little of it lets somebody win in the end, and a range well above a message's delay usually does so at once. "+
		"Shorter timeouts help until they near the round trip. The figures differ from the paper's, which measured real machines "+
		"and gives neither their log lengths nor how the 15 ms divide between network and disk."),
	Axis: word("election-timeout.axis", "election timeout (ms)"),
	Levels: func() (names []Level) {
		for _, span := range timeouts {
			names = append(names, Level{fmt.Sprintf("%d-%d", span[0], span[1]), span[1]-span[0] <= 1})
		}
		return names
	}(),
	Series:   []Series{{"raft", word("election-timeout.series", "this simulator")}},
	Measures: []Measure{{"downtime", word("election-timeout.downtime", "Time without a leader (ms)"), true}},
	Seeds:    1000,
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
		t.set("set timeout %s..%s; set heartbeat %s; set delay 6ms..7ms; set disk 1ms..2ms; set no-op off; set timers leader", least, most, heartbeat)
		// Three of the four survivors must agree, so only S2 and S3 can win.
		t.set("start S1 log 1x4; start S2 log 1x4; start S3 log 1x3; start S4 log 1x2; start S5 log 1")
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
