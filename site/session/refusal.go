package session

// This file says why an action came to nothing.

import (
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// whyIdle explains an action, given also as its words, that the simulator has
// found not to apply at the end of the run.
func (r *Run) whyIdle(action sim.Action, line []string) words.Phrase {
	m := r.head
	for node := range len(m.Nodes) + 1 { // 0 selects the cluster
		_, candidates := r.candidates(m, Selection{Node: node})
		for _, c := range candidates {
			if c.Unable.Wording != nil && (slices.Equal(c.Words, line) || c.Ask && c.Words[0] == line[0]) {
				return words.Say("unable", action, c.Unable)
			}
		}
	}
	switch line[0] {
	case "cut", "partition":
		return words.Say("unable", action, words.Say("unable.cut"))
	case "voters":
		return words.Say("unable", action, words.Say("unable.same-voters"))
	}
	return words.Say("error.idle", action)
}

// declining are the decisions by which a node turns down what the reader asks of it.
var declining = []string{"change-in-progress", "change-too-early", "transfer-blocks", "not-a-voter", "promise-kept"}

var changesOfMembers = []string{"add", "promote", "remove", "voters"}

// refusalAfter words the decision against the action that followed n events, if there
// is one. A program reports no decisions, and turns a change of members down by doing nothing.
func (r *Run) refusalAfter(n int, verb string) words.Phrase {
	ignored := r.program() != nil && slices.Contains(changesOfMembers, verb)
	for at, e := range r.events.Range(n+1, r.events.Len()) {
		if e.Kind == trace.Append || e.Kind == trace.Failure || e.Kind == trace.Cluster && e.Node != 0 && r.head.Node(e.Node).Role == trace.Leader {
			ignored = false
		}
		if e.Kind == trace.Decision && slices.Contains(declining, e.Text) {
			account := r.account(at)
			return words.Say("refused", account.Sentence, account.Why)
		}
	}
	if ignored {
		return words.Say("refused.members")
	}
	return words.Phrase{}
}
