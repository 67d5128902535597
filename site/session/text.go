package session

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
)

// How many characters of a trace's text go into a label, and into a sentence.
const (
	shortText = 24
	longText  = 400
)

// payloadLabel is an entry's content in few characters.
func payloadLabel(s *trace.State, p *trace.Payload) string {
	switch {
	case p == nil:
		return ""
	case p.Op != nil:
		return p.Op.String()
	case p.Config != nil:
		return configLabel(s, *p.Config)
	case p.Data == "":
		return "no-op"
	}
	return p.Data
}

// shortNames gives each node a label for a tight place: its name, or if the names
// are long, what tells them apart.
func shortNames(s *trace.State) []string {
	names := make([][]rune, len(s.Nodes))
	for i := range names {
		names[i] = []rune(s.Nodes[i].Name)
	}
	long := len(names) > 1 && slices.ContainsFunc(names, func(name []rune) bool { return len(name) > 7 })
	for range 2 { // from each end
		for long && !slices.ContainsFunc(names, func(name []rune) bool { return len(name) < 2 || name[0] != names[0][0] }) {
			for i := range names {
				names[i] = names[i][1:]
			}
		}
		for _, name := range names {
			slices.Reverse(name)
		}
	}
	labels := make([]string, len(names))
	for i, name := range names {
		if labels[i] = string(name); labels[i] != s.Nodes[i].Name {
			labels[i] = "…" + labels[i]
		}
	}
	return labels
}

// withoutKeys keeps only the values of a JSON object, whose keys would fill a cell.
func withoutKeys(label string) string {
	if !strings.HasPrefix(label, `{"`) {
		return label
	}
	var values []string
	for pair := range strings.SplitSeq(trace.Clip(label, longText), `,"`) {
		_, value, _ := strings.Cut(pair, `":`)
		values = append(values, strings.Trim(value, `"}`))
	}
	return strings.Join(values, " ")
}

// configLabel writes a membership as "{S1 S2 S3}", a joint one as old+new, and
// learners in round brackets.
func configLabel(s *trace.State, c trace.Config) string {
	names := func(set trace.NodeSet) string { return strings.ReplaceAll(s.Names(set), ", ", " ") }
	label := "{" + names(c.Voters) + "}"
	if c.Joint() {
		label = "{" + names(c.Outgoing) + "}+" + label
	}
	if c.Learners != 0 {
		label += " (" + names(c.Learners) + ")"
	}
	return label
}
