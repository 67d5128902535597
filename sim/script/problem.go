package script

// This file finds the lines of a script that do not do what their author meant.
// None of them stops a run, since scripts and links that people have stored must
// keep opening.

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Problems returns the failed expectations and the Mistakes, one for each line, in order.
func (p *Player) Problems() []*Error {
	all := p.Mistakes()
	for _, failure := range p.Failures {
		if at, ok := errors.AsType[*Error](failure); ok {
			all = append(all, at)
		}
	}
	return firstOfEachLine(all)
}

// Mistakes returns the steps that did nothing, the conditions that make no sense
// and the questions with no right answer. In a script with two runs, a step that
// does nothing in only one of them is the point of the contrast, and no mistake.
func (p *Player) Mistakes() []*Error {
	all := p.mistakes()
	if len(all) == 0 || len(p.script.Contrast) == 0 || p.script.Altered() {
		return all
	}
	other, err := p.script.otherRun()
	if err != nil {
		return all
	}
	theirs := other.mistakes()
	return slices.DeleteFunc(all, func(e *Error) bool {
		drives := slices.ContainsFunc(p.script.Steps, func(s Step) bool { return s.Line == e.Line && s.drives })
		return drives && !slices.ContainsFunc(theirs, func(their *Error) bool { return their.Line == e.Line })
	})
}

// otherRun plays the contrast of a script as written, and the script as written of a contrast.
func (s *Script) otherRun() (*Player, error) {
	other, err := cmp.Or(s.written, s), error(nil)
	if s.variant == asWritten {
		if other, err = s.Contrasted(); err != nil {
			return nil, err
		}
	}
	return other.Check()
}

func (p *Player) mistakes() (all []*Error) {
	note := func(line int, what words.Phrase) { all = append(all, &Error{p.script.Name, line, what}) }
	nodes := p.Checker.State().Everyone()
	noNode := func(step Step) words.Phrase {
		return words.Say("script.no-node", step.Text, sim.NodeNames(step.names&^nodes, ", "), nodes.Len())
	}
	for _, step := range p.script.Steps {
		switch {
		case !step.drives && step.in&p.script.variant == 0:
		case step.nonsense.Wording != nil:
			note(step.Line, step.nonsense)
		case step.names&^nodes != 0 && (step.waits || !step.drives):
			note(step.Line, noNode(step))
		}
	}
	for _, step := range p.Idle {
		if step.names&^nodes != 0 {
			note(step.Line, noNode(step))
		}
		note(step.Line, step.idle)
	}
	for _, m := range p.Marks {
		if len(m.Choices) > 0 && !slices.ContainsFunc(m.Choices, func(c Choice) bool { return c.Right }) {
			note(m.Line, words.Say("script.no-right-answer"))
		}
	}
	return firstOfEachLine(all)
}

func firstOfEachLine(all []*Error) []*Error {
	slices.SortStableFunc(all, func(a, b *Error) int { return a.Line - b.Line })
	return slices.CompactFunc(all, func(a, b *Error) bool { return a.Line == b.Line && a.Line != 0 })
}

// examine notes what can be told of a step from its words alone.
func (s *Step) examine(line []string) {
	switch s.names = namedNodes(line); {
	case s.waits && strings.EqualFold(line[1], "within"):
		s.nonsense = nonsense(line[3:])
	case s.waits || strings.EqualFold(line[0], "expect"):
		s.nonsense = nonsense(line[1:])
	}
}

// namedNodes returns the nodes that a line, given as words, takes to exist.
func namedNodes(line []string) (set trace.NodeSet) {
	if strings.EqualFold(line[len(line)-1], none) {
		return 0
	}
	if slices.Contains([]string{"say", "ask", "explain", "right", "wrong", "caption"}, strings.ToLower(line[0])) {
		replaceBraces(strings.Join(line, " "), func(content string) string {
			set |= namedNodes(strings.Split(content, " "))
			return ""
		})
		return set
	}
	for _, word := range line {
		// What follows these is the author's own text.
		if slices.Contains([]string{"value", "answer", "as", "label", "kept"}, strings.ToLower(word)) {
			break
		}
		if n, isNode := sim.Numbered(word, 'S', sim.MaxNodes); isNode {
			set |= trace.SetOf(trace.NodeID(n))
		}
	}
	return set
}

// answersTo returns a test of the words that a query can answer with, and what
// they are. It returns nil for a query that may answer with any text.
func answersTo(query string) (possible func(word string) bool, what words.Phrase) {
	oneOf := func(all ...string) (func(string) bool, words.Phrase) {
		return func(word string) bool { return slices.Contains(all, word) }, words.Say("expected.one-of", strings.Join(all, ", "))
	}
	switch query {
	case "role":
		return oneOf(trace.Follower.String(), trace.PreCandidate.String(), trace.Candidate.String(), trace.Leader.String(), "down")
	case "violated":
		return oneOf(sim.NamesOf(append(check.All(), check.Findings...), func(i check.Info) string { return i.ID })...)
	case "leader", "vote", "votes", "electors", "voters", "outgoing", "learners", "holders":
		return func(word string) bool { _, is := sim.Numbered(word, 'S', sim.MaxNodes); return is }, words.Say("expected.node")
	case "log", "probes", "value", "noted", "entry", "answer", "kept":
		return nil, what
	}
	return func(word string) bool { _, is := amount(word); return is }, words.Say("expected.amount")
}

// nonsense says so if a condition, given as words, compares its query with what that never answers.
func nonsense(condition []string) words.Phrase {
	operator := slices.IndexFunc(condition, func(word string) bool { return slices.Contains(operators, strings.ToLower(word)) })
	if operator < 1 {
		return words.Phrase{}
	}
	query := strings.ToLower(condition[0])
	_, ofNode := sim.Numbered(query, 'S', sim.MaxNodes)
	if _, ofClient := sim.Numbered(query, 'C', sim.MaxClients); operator > 1 && (ofNode || ofClient || query == "leader") {
		query = strings.ToLower(condition[1])
	}
	possible, what := answersTo(query)
	for word := range strings.FieldsSeq(strings.ToLower(strings.Join(condition[operator+1:], " "))) {
		if possible != nil && word != none && !possible(word) {
			return words.Say("script.nonsense", sim.Quote(condition[:operator]...), trace.Clip(word, 40), what)
		}
	}
	return words.Phrase{}
}
