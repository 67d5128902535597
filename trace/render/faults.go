package render

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// faults words all that is in force as one list.
func (w wording) faults(f *trace.Faults) words.Phrase {
	parts := w.outages(f)
	if f.Manual {
		parts = append(parts, words.Say("fault.manual"))
	}
	if f.Slow {
		parts = append(parts, words.Say("fault.slow"))
	}
	return allOf(parts)
}

func allOf(faults []words.Phrase) words.Phrase {
	switch len(faults) {
	case 0:
		return words.Say("fault.none")
	case 1:
		return faults[0]
	}
	half := len(faults) / 2
	return words.Say("fault.and", allOf(faults[:half]), allOf(faults[half:]))
}

// outages words the faults of links, nodes and clocks.
func (w wording) outages(f *trace.Faults) (parts []words.Phrase) {
	add := func(fault *words.Wording, where string) {
		if where != "" {
			parts = append(parts, fault.With(where))
		}
	}
	if groups := w.groups(f.Cut); groups != nil {
		add(words.Get("fault.partition"), strings.Join(groups, " | "))
	} else {
		add(words.Get("fault.cut"), w.routes(f.Cut))
	}
	add(words.Get("fault.stalled"), w.routes(f.Stalled))
	add(words.Get("fault.paused"), w.names(f.Paused))
	add(words.Get("fault.stuck"), w.names(f.Stuck))
	add(words.Get("fault.loss"), either(f.Loss == 0, "", decimal(f.Loss)))
	for _, c := range f.Clocks {
		parts = append(parts, words.Say("fault.clock", w.name(c.Node), c.Rate))
	}
	return parts
}

func (w wording) routes(routes []trace.Route) string {
	var parts []string
	for _, r := range routes {
		if both := slices.Contains(routes, trace.Route{From: r.To, To: r.From}); !both || r.From < r.To {
			parts = append(parts, w.name(r.From)+either(both, "↔", "→")+w.name(r.To))
		}
	}
	return strings.Join(parts, " ")
}

// groups returns the sides of a partition, or nil if the cuts do not make one.
func (w wording) groups(cut []trace.Route) (groups []string) {
	var (
		all  trace.NodeSet
		lost [trace.MaxNodes + 1]trace.NodeSet
	)
	for _, r := range cut {
		all |= trace.SetOf(r.From, r.To)
		lost[r.From] |= trace.SetOf(r.To)
	}
	if all.Len() < len(w.state.Nodes) {
		return nil
	}
	for rest := all; rest != 0; {
		var group trace.NodeSet
		for id := range rest.All() {
			if group == 0 {
				group = all &^ lost[id]
			}
			if !group.Has(id) && lost[id]&group != group || group.Has(id) && all&^lost[id] != group {
				return nil
			}
		}
		if group == 0 || group&^rest != 0 {
			return nil
		}
		groups, rest = append(groups, w.names(group)), rest&^group
	}
	return groups
}
