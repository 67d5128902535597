// Package script is the script language: set-up, actions, the passing of
// time, expectations and narration, one to a line. It also holds the built-in
// scripts. Expectations are judged from the trace, never from inside a node.
package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Script is a parsed script. It is not changed by being played.
type Script struct {
	Name     string // for messages, and for the trace's header
	Title    Text
	Settings sim.Settings
	// Contrast is the set-up lines, as words, that make the script's other run:
	// typically the same run with one rule broken.
	Contrast [][]string
	Steps    []Step
	// Borrowed marks a script from Borrow, whose expectations are no demands.
	Borrowed bool
	leftOut  *Error // the first action that Borrow had to do without

	variant variant
	written *Script // from which With made it, or nil
	// source is the text that it was read from, and version that text's, or 0 if it has none.
	source  string
	version uint64
}

// Text is a piece of narration. Chinese may be empty.
type Text struct{ English, Chinese string }

// variant says which of a script's expectations and narration apply.
type variant uint8

const (
	asWritten  variant = 1 << iota // those marked "normally" too
	contrasted                     // those marked "otherwise" too
	altered                        // none: the author did not foresee this run
)

// Step is a line after the set-up.
type Step struct {
	Line int    // from 1; 0 if it was not read from text
	Text string // the line, without comment

	// drives says that the step moves the run, as against observing it.
	drives bool
	waits  bool    // for one that drives: it goes on until a condition holds
	in     variant // for one that observes: the variants in which it applies
	// judges marks an "expect violated", and narrates a "say" or an "ask".
	judges, narrates bool
	play             func(*Player) error

	// names has the nodes that it speaks of. nonsense says why its condition makes
	// no sense, and idle, in Player.Idle, why it did nothing.
	names          trace.NodeSet
	nonsense, idle words.Phrase
}

// With returns the script with more set-up lines, each given as words, such as
// {"break", "commit-own-term"} or {"set", "seed", "7"}. Its expectations still
// apply if the result is the script as written, or its Contrast.
func (s *Script) With(setup ...[]string) (*Script, error) {
	changed, err := configured(s.Settings, setup)
	if err != nil {
		return nil, err
	}
	contrast, err := configured(s.Settings, s.Contrast)
	if err != nil {
		return nil, err
	}
	with := *s
	switch lines := changed.Lines(true); {
	case slices.Equal(lines, s.Settings.Lines(true)):
	case slices.Equal(lines, contrast.Lines(true)) && s.variant == asWritten:
		with.variant = contrasted
	default:
		with.variant, changed.Inherited = altered, nil
	}
	with.Settings, with.written = changed, cmp.Or(s.written, s)
	return &with, nil
}

// Contrasted returns the script's other run.
func (s *Script) Contrasted() (*Script, error) { return s.With(s.Contrast...) }

// Altered reports whether With has made a run that the script's expectations
// and narration do not describe, so that they are passed over.
func (s *Script) Altered() bool { return s.variant == altered }

func configured(s sim.Settings, setup [][]string) (sim.Settings, error) {
	for _, line := range setup {
		if err := s.Configure(line...); err != nil {
			return s, err
		}
	}
	return s, s.Validate()
}

// FromHistory returns the script that does those actions at those times, and
// runs until end.
func FromHistory(name string, settings sim.Settings, history []sim.Timed, end trace.Time) *Script {
	s := &Script{Name: name, Settings: settings, variant: asWritten}
	var now trace.Time
	for _, h := range history {
		s.Steps, now = append(s.Steps, timedStep(h.At, &h.Action)), h.At
	}
	if end > now {
		s.Steps = append(s.Steps, timedStep(end, nil))
	}
	return s
}

// Recipe returns what makes this run again, in this release and later ones:
// every setting written out, and the steps that drive the run.
func (s *Script) Recipe() string { return s.text(true) }

// Plain returns the same run as a script for people: only the settings that
// differ from the defaults, and the steps that drive the run.
func (s *Script) Plain() string { return s.text(false) }

func (s *Script) text(allSettings bool) string {
	lines := append([]string{versionLine}, s.Settings.Lines(allSettings)...)
	if !allSettings {
		lines = append(lines, "")
	}
	for _, step := range s.Steps {
		if step.drives {
			lines = append(lines, step.Text)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
