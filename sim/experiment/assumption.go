package experiment

import (
	"maps"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Assumption is a setting of the simulator that an experiment rests on, and
// that the reader may change.
type Assumption struct {
	Name  string       `json:"name"` // of the setting
	Label words.Phrase `json:"label"`
	// Value is the one in force, and Usual the experiment's own.
	Value string `json:"value"`
	Usual string `json:"usual"`
	// Guesses are values that are worth comparing, if the result depends much on this one.
	Guesses []string `json:"guesses"`
}

// Within these bounds a round trip with its two syncs is shorter than the usual
// election timeout, and a majority outlives the one node that a trial takes away.
const (
	maxDelay = 50 * ms
	maxDisk  = 20 * ms
	minNodes = 3
	maxNodes = 9
)

func assume(name string, label words.Phrase, usual string, guesses ...string) Assumption {
	return Assumption{name, label, usual, usual, guesses}
}

func assumeDelay(usual string, guesses ...string) Assumption {
	return assume("delay", words.Say("experiment.assume.delay"), usual, guesses...)
}

func assumeNodes(usual string) Assumption {
	return assume("nodes", words.Say("experiment.assume.nodes"), usual)
}

var (
	usualDelay = assumeDelay("10ms..15ms")
	usualDisk  = assume("disk", words.Say("experiment.assume.disk"), "1ms..2ms")
)

// Assuming returns the experiment with some assumptions changed, given by their names.
func (e *Experiment) Assuming(changes map[string]string) (*Experiment, error) {
	changed := *e
	changed.Assumptions = slices.Clone(e.Assumptions)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		i := slices.IndexFunc(e.Assumptions, func(a Assumption) bool { return a.Name == name })
		if i < 0 {
			names := sim.NamesOf(e.Assumptions, func(a Assumption) string { return a.Name })
			return nil, words.Say("experiment.error.assumption", e.ID, trace.Clip(name, 40), strings.Join(names, ", "))
		}
		value, err := bounded(name, strings.TrimSpace(changes[name]))
		if err != nil {
			return nil, err
		}
		changed.Assumptions[i].Value = value
	}
	return &changed, nil
}

// bounded checks the value of an assumption, and returns it as a script would have it.
func bounded(name, value string) (string, error) {
	s, shown := core.Defaults(), trace.Clip(value, 40)
	switch err := s.Configure("set", name, value); {
	case name == "nodes" && (err != nil || s.Nodes < minNodes || s.Nodes > maxNodes):
		return "", words.Say("experiment.error.nodes", shown, minNodes, maxNodes)
	case name == "delay" && (err != nil || s.Delay.Max > maxDelay):
		return "", words.Say("experiment.error.delay", shown, maxDelay)
	case name == "disk" && (err != nil || s.Disk.Max > maxDisk):
		return "", words.Say("experiment.error.disk", shown, maxDisk)
	}
	return s.Value(name), nil
}

// Assumed lists the assumptions as a command line has them: "delay=6ms..7ms nodes=5".
func (e *Experiment) Assumed() string {
	return strings.Join(sim.NamesOf(e.Assumptions, func(a Assumption) string { return a.Name + "=" + a.Value }), " ")
}

// AsUsual reports whether no assumption is changed. Only then is Notice known to be true.
func (e *Experiment) AsUsual() bool {
	return !slices.ContainsFunc(e.Assumptions, func(a Assumption) bool { return a.Value != a.Usual })
}
