package check

// This file writes the names and values that go into sentences.

import (
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
)

func (c *Checker) name(id trace.NodeID) string { return shorten(trace.Lettered(c.state.Name(id))) }

func (c *Checker) names(set trace.NodeSet) string {
	var names []string
	for id := range set.All() {
		names = append(names, c.name(id))
	}
	return strings.Join(names, ", ")
}

// label writes an entry as the paper's readers do: "2:1" is index 2, term 1.
func label(e *trace.Entry) string {
	s := strconv.FormatUint(e.Index, 10)
	if e.Term != 0 {
		s += ":" + strconv.FormatUint(e.Term, 10)
	}
	switch p := e.Payload; {
	case p == nil:
	case p.Op != nil:
		s += " (" + shorten(p.Op.String()) + ")"
	case p.Data != "":
		s += " (" + shorten(strings.ReplaceAll(p.Data, `"`, "")) + ")"
	}
	return s
}

// shorten makes text from a trace fit for a sentence.
func shorten(s string) string { return trace.Clean(trace.Clip(s, 49)) }

func quote(s string) string { return `"` + shorten(s) + `"` }
