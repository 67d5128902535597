package script

// This file writes a run as the text that it came from, and what was done since.

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// Headings are the comments that Continued puts above the lines that a run did
// not get to, and above the actions that were added.
type Headings struct{ Skipped, Added string }

// Continued returns the text of a script that makes a run, given by the settings,
// actions and end of its cluster. The run began as the script source, all of which
// is kept: a line that is not part of the run becomes a comment.
func Continued(source string, settings sim.Settings, history []sim.Timed, end trace.Time, h Headings) string {
	lines := strings.Split(strings.TrimRight(lineEnds.Replace(source), "\n"), "\n")
	if s := readAs(source, settings); s != nil {
		// In a script of version 1, an added action may meet another of that version's bugs.
		if text := s.continued(lines, history, end, h); readAs(text, settings) != nil {
			return text
		}
	}
	return FromHistory("", settings, history, end).Plain() + section(h.Skipped, commented(lines))
}

// readAs returns the script of a text if it has these settings, and else nil.
func readAs(text string, settings sim.Settings) *Script {
	has := func(s *Script) bool { return slices.Equal(s.Settings.Lines(true), settings.Lines(true)) }
	s, err := ParseFor(settings.Raft, "", text)
	if err == nil && !has(s) {
		s = s.AsLesson()
	}
	if err != nil || !has(s) {
		return nil
	}
	return s
}

func (s *Script) continued(lines []string, history []sim.Timed, end trace.Time, h Headings) string {
	steps, actions := s.sharedWith(history, end)
	kept := len(lines)
	if steps < len(s.Steps) {
		kept = s.Steps[steps].Line - 1
	}
	var added []string
	if kept < len(lines) || actions < len(history) {
		added = sim.NamesOf(FromHistory("", s.Settings, history[actions:], end).Steps, func(s Step) string { return s.Text })
	}
	return section("", lines[:kept]) + section(h.Skipped, commented(lines[kept:])) + section(h.Added, added)
}

// sharedWith returns how many of the script's steps are over before a run goes
// another way, and how many actions they do.
func (s *Script) sharedWith(history []sim.Timed, end trace.Time) (steps, actions int) {
	parted := false
	p := new(Player)
	defer p.Close()
	p.afterStep = func() {
		own, next := p.Cluster.History(), end
		if len(own) < len(history) {
			next = history[len(own)].At
		}
		same := func(a, b sim.Timed) bool { return a.At == b.At && a.String() == b.String() }
		parted = parted || len(own) > len(history) || p.Cluster.Now() > next || !slices.EqualFunc(own[actions:], history[actions:len(own)], same)
		if !parted {
			steps, actions = steps+1, len(own)
		}
	}
	_ = p.play(s, sim.Options{Terse: !s.asks()}, (*playerSink)(p)) // the steps before an error are shared all the same
	return steps, actions
}

func commented(lines []string) []string {
	return sim.NamesOf(lines, func(line string) string { return strings.TrimSpace("# " + line) })
}

func section(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	if heading != "" {
		lines = append([]string{"", "# " + heading}, lines...)
	}
	return strings.Join(lines, "\n") + "\n"
}
