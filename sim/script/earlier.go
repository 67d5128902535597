package script

// This file opens what was made with version 1: traces, moments in them, and lessons.

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// Examine adds to the header of a recorded run the bugs of version 1 that its recipe
// meets. The run is the nth of its input, and all of them together get less than
// twice the limits of a link.
func Examine(h *trace.Header, nth int) {
	s, err := ParseLiteral("recipe", h.Recipe)
	if err != nil || s.version != 1 {
		return
	}
	s.Contrast = nil
	s, err = s.Narrowed(sim.Limits{Events: max(LinkLimits.Events/nth/nth, 1), Work: max(LinkLimits.Work/nth/nth, 1)})
	if h.Unexamined = err != nil; h.Unexamined {
		return
	}
	h.Inherited = s.Settings.InheritedIDs()
	for _, id := range h.Inherited {
		if !slices.Contains(h.Broken, id) {
			h.Broken = append(slices.Clip(h.Broken), id)
		}
	}
}

// Original returns the run of a recipe with the very events that its own release
// gave, or nil if narrowing it cannot change their numbers.
func Original(recipe string) *trace.Trace {
	s, err := ParseLiteral("recipe", recipe)
	if err != nil || len(s.suspects()) == 0 {
		return nil
	}
	t := new(trace.Trace)
	if _, err := s.rehearse(sim.Options{}, t); err != nil {
		return nil
	}
	return t
}

// Outdated returns the script as one of version 1 if it names no version, and its
// expectations fail in this version but hold in that. Otherwise it returns nil.
func (s *Script) Outdated() *Script {
	if s.version != 0 || s.source == "" {
		return nil
	}
	if failed, err := s.fails(); err != nil || !failed {
		return nil
	}
	earlier, err := parse(s.Settings.Raft, s.Name, s.source, 1)
	if err != nil {
		return nil
	}
	if failed, err := earlier.fails(); err != nil || failed {
		return nil
	}
	earlier, _ = earlier.Narrowed(sim.Limits{}) // it has just been played
	return earlier
}

// fails reports whether an expectation fails in either of the script's runs.
func (s *Script) fails() (bool, error) {
	p, err := s.Check()
	if err == nil && len(p.Failures) == 0 && len(s.Contrast) > 0 {
		if s, err = s.Contrasted(); err == nil {
			p, err = s.Check()
		}
	}
	return len(p.Failures) > 0, err
}

// withoutVerdicts returns a script of version 1 without its "expect violated" lines.
// They speak of the checks of its time, which demanded less.
func (s *Script) withoutVerdicts() *Script {
	if s.version != 1 {
		return s
	}
	with := *s
	with.Steps = slices.DeleteFunc(slices.Clone(s.Steps), func(step Step) bool { return step.judges })
	return &with
}

// AsLesson returns a narrated script as it must be played for its text to be true.
func (s *Script) AsLesson() *Script {
	if slices.ContainsFunc(s.Steps, func(step Step) bool { return step.narrates }) {
		if earlier := s.Outdated(); earlier != nil {
			s = earlier
		}
	}
	return s.withoutVerdicts()
}

// Shared is Narrated, but a script of version 1 stays one, so that whoever opens
// it is told why a rule is off.
func (s *Script) Shared() string {
	if s.version != 1 {
		return s.Narrated()
	}
	return "version 1" + strings.TrimPrefix(s.Narrated(), versionLine)
}
