package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// MaxGivenLog is the most entries that a node may start with.
const MaxGivenLog = 100_000

// Start is what a node's disk holds when the run begins.
type Start struct {
	Term uint64   // 0 for the highest term in any node's log
	Log  []uint64 // the term of each entry
}

// GivenData is what the entries of a given log hold. It is no request.
const GivenData = "·"

// Given reports whether the disk holds anything.
func (s Start) Given() bool { return s.Term != 0 || len(s.Log) > 0 }

func (s *Settings) readStart(w *Words) {
	id := w.Node()
	var start Start
	if w.Accept("term") {
		start.Term = w.Number(1, 1<<32)
	}
	if w.Accept("log") {
		start.Log = w.Terms()
	}
	if old := s.Start[id]; old.Term != 0 || old.Log != nil {
		w.Fail(words.Say("setup.start-twice", endpoint(id)))
	}
	if start.Term == 0 && start.Log == nil {
		w.OneOf("term", "log")
		w.Number(1, 1<<32)
	}
	s.Start[id] = start
	w.Fail(s.checkLogMatching())
}

func (s *Settings) startLines() (lines []string) {
	for id, start := range s.Start {
		line := ""
		if start.Term != 0 {
			line += " term " + decimal(start.Term)
		}
		if len(start.Log) > 0 {
			line += " log " + FormatTerms(start.Log)
		}
		if line != "" {
			lines = append(lines, "start "+endpoint(id).String()+line)
		}
	}
	return lines
}

// FormatTerms writes a log's terms as Words.Terms reads them, a long run as "3x500".
func FormatTerms(terms []uint64) string {
	var words []string
	for len(terms) > 0 {
		run := 1
		for run < len(terms) && terms[run] == terms[0] {
			run++
		}
		if run > 5 {
			words = append(words, fmt.Sprintf("%dx%d", terms[0], run))
		} else {
			words = append(words, slices.Repeat([]string{decimal(terms[0])}, run)...)
		}
		terms = terms[run:]
	}
	return strings.Join(words, " ")
}

// checkLogMatching refuses logs that Raft cannot have made. One leader wrote all
// the entries of a term, so in every log they begin at the same index and after
// the same term. By induction, that is Log Matching.
func (s *Settings) checkLogMatching() error {
	type origin struct {
		node  endpoint
		index int
		after uint64
	}
	origins := map[uint64]origin{}
	for id, start := range s.Start {
		previous := uint64(0)
		for i, term := range start.Log {
			here := origin{endpoint(id), i + 1, previous}
			first, seen := origins[term]
			switch {
			case term == previous:
			case term < previous:
				return words.Say("setup.term-falls", here.node, term, previous, here.index)
			case !seen:
				origins[term] = here
			case first.index != here.index:
				return words.Say("setup.term-begins-twice", term, first.index, first.node, here.index, here.node)
			case first.after != here.after:
				return words.Say("setup.logs-differ", first.node, here.node, term, here.index, first.after, here.after)
			}
			previous = term
		}
	}
	return nil
}

func (s *Settings) highestGivenTerm() (highest uint64) {
	for _, start := range s.Start {
		if len(start.Log) > 0 {
			highest = max(highest, start.Log[len(start.Log)-1])
		}
	}
	return highest
}

func (s *Settings) validateStart() error {
	highest := s.highestGivenTerm()
	for id, start := range s.Start {
		switch {
		case uint64(id) > s.Nodes && start.Given():
			return words.Say("setup.start-absent", endpoint(id), s.Nodes)
		case start.Term != 0 && start.Term < highest:
			// The votes of the past are not given, so nothing would stop a second leader of that term.
			return words.Say("setup.low-term", endpoint(id), start.Term, highest)
		}
	}
	return s.checkLogMatching()
}

// startOf returns what a node starts with, with its term filled in.
func (s *Settings) startOf(id trace.NodeID) Start {
	if uint64(id) > s.Nodes {
		return Start{}
	}
	return Start{cmp.Or(s.Start[id].Term, s.highestGivenTerm()), s.Start[id].Log}
}
