package experiment

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// zones lists the nodes that fail together. S4 replaces S3, in the same zone.
var zones = [][]string{{"S1"}, {"S2"}, {"S3", "S4"}}

// replacements gives, for each series, the voters after each step.
var replacements = [][]trace.NodeSet{
	{trace.SetOf(1, 2, 3, 4), trace.SetOf(1, 2, 4)},
	{trace.SetOf(1, 2), trace.SetOf(1, 2, 4)},
	{trace.SetOf(1, 2, 4)},
}

var reconfiguration = &Experiment{
	ID:     "reconfiguration",
	Title:  words.Say("experiment.reconfiguration.title"),
	Setup:  words.Say("experiment.reconfiguration.setup"),
	Notice: words.Say("experiment.reconfiguration.notice"),
	Axis:   words.Say("experiment.reconfiguration.axis"),
	Levels: []Level{{Name: "S1"}, {Name: "S2"}, {Name: "S3+S4"}},
	Series: []Series{
		{"add-first", words.Say("experiment.reconfiguration.add-first")},
		{"remove-first", words.Say("experiment.reconfiguration.remove-first")},
		{"joint", words.Say("experiment.reconfiguration.joint")},
	},
	Measures:    []Measure{{"stall", words.Say("experiment.reconfiguration.stall"), false}},
	Assumptions: []Assumption{usualDelay, usualDisk},
	Seeds:       60,
	run: func(t *trial, level, series int) []Value {
		t.set("set nodes 4; set learners S4; set pre-vote on") // or S3 would disrupt, if it is down while it is removed
		t.elect()
		t.do("set write-rate 20")
		t.wait(300 * ms)

		commit, since, stall := t.state.Node(1).Commit, t.now(), trace.Time(0)
		t.measure(func(e *trace.Event) {
			if e.Kind == trace.Commit && e.Index > commit {
				commit, since, stall = e.Index, e.Time, max(stall, e.Time-since)
			}
		})
		operator := &operator{t: t, steps: replacements[series]}
		carryOn := func() bool {
			operator.step()
			return false
		}
		t.until(between(t, 0, 50*ms), carryOn)
		for _, node := range zones[level] {
			t.do("crash %s", node)
		}
		t.until(2*trace.Second, carryOn)
		for _, node := range zones[level] {
			t.do("restart %s", node)
		}
		back := t.now()
		t.await("the change to complete", func() bool { return operator.step() && since > back })
		return []Value{millis(stall)}
	},
}

// operator asks whoever leads for each step of a change in turn. It asks again
// after a second, since a leader gives up promoting a learner that is down.
type operator struct {
	t       *trial
	steps   []trace.NodeSet
	asked   [2]uint64 // the term and the step of the latest request
	askedAt trace.Time
}

// step makes the next request if the leader is ready for it, and reports
// whether the change is complete.
func (o *operator) step() (complete bool) {
	state := o.t.state
	leader := state.Leader()
	if leader == nil || leader.Commit == 0 || leader.Log.At(leader.Commit).Term != leader.Term {
		return false
	}
	config := state.Config(leader.Log)
	if config.Joint() || config != state.Config(leader.Log.Through(leader.Commit)) {
		return false
	}
	next := slices.Index(o.steps, config.Voters) + 1
	request := [2]uint64{leader.Term, uint64(next)}
	if next < len(o.steps) && (request != o.asked || o.t.now() >= o.askedAt+trace.Second) {
		o.asked, o.askedAt = request, o.t.now()
		o.t.do("voters %s", strings.ReplaceAll(state.Names(o.steps[next]), ",", ""))
	}
	return next == len(o.steps)
}
