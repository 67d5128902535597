package jsonl

// A leader steps down before it takes a new term or another leader's entries. A
// program may print those first, and its role only on its next line.

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	roleLeftOut  = words.Get("doubt.role-left-out")
	stepDownLate = words.Get("doubt.step-down")
)

// roleInNewTerm is for a leader whose line has another term, and no role.
func (r *reader) roleInNewTerm(n *node) trace.Role {
	for k, f := range r.aheadOf(n) {
		if role, known := roleNamed(f[keyRole].GetStringBytes()); known && k.name == "state" && f[keyTerm] == nil {
			return role
		}
		break
	}
	r.doubt(trace.Incomplete, trace.Roles, roleLeftOut, r.called(n.id))
	return trace.Follower
}

// stepDownFirst deposes a leader that is about to lose entries, unless it goes on
// leading. followed says that it does so for another leader's entry or snapshot.
func (r *reader) stepDownFirst(n *node, followed bool) {
	if n.role != trace.Leader {
		return
	}
	var deposed, leads bool
	for k, f := range r.aheadOf(n) {
		term, _ := text.Whole(f[keyTerm])
		if k.name == "append" && term > n.term {
			followed = true
		}
		if k.name == "state" {
			role, known := roleNamed(f[keyRole].GetStringBytes())
			deposed = term > n.term || known && role != trace.Leader
			leads = known && !deposed
		}
		if k.name == "state" || k.name == "crash" || k.name == "restart" {
			break
		}
	}
	if leads || !deposed && !followed {
		return
	}
	if !deposed || !followed {
		r.doubt(trace.Incomplete, trace.StepDown, stepDownLate, r.called(n.id))
	}
	r.become(n, trace.Follower)
}
