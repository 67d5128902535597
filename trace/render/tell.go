package render

// This file chooses the one sentence for an event, for the CLI and the page alike.

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Account is an event in words.
type Account struct {
	Sentence words.Phrase
	// Why explains it, if it is a known decision or action or a doubt.
	Why words.Phrase
}

// Tell words an event. The state supplies only the names.
// For a Return, call is the operation that it ends, if that is known.
func Tell(s *trace.State, h *trace.Header, e *trace.Event, call *trace.Op) Account {
	return newWording(h, s, 100).tell(e, call)
}

func (w wording) tell(e *trace.Event, call *trace.Op) Account {
	switch {
	case e.Kind == trace.Decision:
		return w.decision(e)
	case e.Kind == trace.Action:
		return w.action(e.Text)
	case e.Kind == trace.Unsure:
		return Account{words.Say("event.doubt"), e.Doubt.Why()}
	case e.Kind == trace.Return:
		return Account{Sentence: w.answer(e.Op, call)}
	case e.Msg != nil:
		return Account{Sentence: w.flight(e)}
	case e.Restored:
		return Account{Sentence: w.recovery(e)}
	}
	return Account{Sentence: w.step(e)}
}

var becomes = [...]*words.Wording{
	trace.Follower:     words.Get("event.role.follower"),
	trace.PreCandidate: words.Get("event.role.pre-candidate"),
	trace.Candidate:    words.Get("event.role.candidate"),
	trace.Leader:       words.Get("event.role.leader"),
}

func (w wording) step(e *trace.Event) words.Phrase {
	switch node := w.name(e.Node); e.Kind {
	case trace.Boot:
		return words.Say("event.boot", node)
	case trace.Cluster:
		if e.Node != 0 {
			return words.Say("event.cluster.view", node, w.config(*e.Config))
		}
		return words.Say("event.cluster", w.config(*e.Config))
	case trace.Term:
		return words.Say("event.term", node, e.Term)
	case trace.Become:
		return becomes[e.Role].With(node)
	case trace.Vote:
		if e.Peer == 0 {
			return words.Say("event.vote.none", node)
		}
		return words.Say("event.vote", node, w.name(e.Peer))
	case trace.Append:
		return words.Say("event.append", node, e.Index, e.Term)
	case trace.Truncate:
		return words.Say("event.truncate", node, e.Index)
	case trace.Sync:
		if e.Peer == 0 {
			return words.Say("event.sync.no-vote", node, e.Term, e.Index)
		}
		return words.Say("event.sync", node, e.Term, w.name(e.Peer), e.Index)
	case trace.Commit:
		return words.Say("event.commit", node, e.Index)
	case trace.Apply:
		if e.Installed {
			return words.Say("event.apply.snapshot", node, e.Index)
		}
		return either(e.Skipped, words.Get("event.apply.skipped"), words.Get("event.apply")).With(node, e.Index)
	case trace.Snapshot:
		return either(e.Installed, words.Get("event.snapshot.installed"), words.Get("event.snapshot")).With(node, e.Index)
	case trace.Crash:
		return words.Say("event.crash", node)
	case trace.Restart:
		return words.Say("event.restart", node)
	case trace.Wipe:
		return words.Say("event.wipe", node)
	case trace.Failure:
		if w.program {
			return words.Say("event.program-fails", node, w.text(e.Text))
		}
		return words.Say("event.failure", node, w.text(e.Text))
	case trace.Result:
		return outcome(e.Text)
	case trace.Fault:
		return words.Say("event.fault", w.faults(e.Faults))
	case trace.Call:
		return words.Say("event.call", w.value(e.Op.Client), w.call(e.Op))
	case trace.Timer:
		if e.Deadline == 0 {
			return words.Say("event.timer.stopped", node)
		}
		return words.Say("event.timer", node, e.Deadline-e.Time)
	case trace.Progress:
		if e.Next == 0 && e.Index == 0 {
			return words.Say("event.progress.ended", node, w.name(e.Peer))
		}
		return words.Say("event.progress", node, e.Next, e.Index, w.name(e.Peer))
	default:
		return words.Say("plain", w.text(e.Text))
	}
}

// recovery words what a node finds on its disk when it starts.
func (w wording) recovery(e *trace.Event) words.Phrase {
	switch node := w.name(e.Node); {
	case e.Kind == trace.Term:
		return words.Say("event.term.restored", node, e.Term)
	case e.Kind == trace.Vote && e.Peer == 0:
		return words.Say("event.vote.restored.none", node)
	case e.Kind == trace.Vote:
		return words.Say("event.vote.restored", node, w.name(e.Peer))
	case e.Kind == trace.Append:
		return words.Say("event.append.restored", node, e.Index, e.Term)
	case e.Kind == trace.Truncate:
		return words.Say("event.truncate.restored", node, e.Index)
	case e.Kind == trace.Commit:
		return words.Say("event.commit.restored", node, e.Index)
	case e.Kind == trace.Snapshot && e.Index == 0:
		return words.Say("event.snapshot.restored.none", node)
	case e.Kind == trace.Snapshot:
		return words.Say("event.snapshot.restored", node, e.Index)
	}
	return w.step(e)
}

func outcome(result string) words.Phrase {
	switch result {
	case trace.Passed:
		return words.Say("event.result")
	case trace.Skipped:
		return words.Say("event.result.skipped")
	}
	return words.Say("event.result.failed")
}

func (w wording) answer(ret, call *trace.Op) words.Phrase {
	switch client := w.value(ret.Client); {
	case call == nil && ret.Failed:
		return words.Say("event.return.unmatched.failed", client)
	case call == nil:
		return words.Say("event.return.unmatched", client)
	case ret.Failed:
		return words.Say("event.return.failed", client, w.call(call))
	case call.Kind == trace.OpGet:
		return words.Say("event.return.get", client, w.value(call.Key), w.value(ret.Value))
	default:
		return words.Say("event.return", client, w.call(call))
	}
}

func (w wording) flight(e *trace.Event) words.Phrase {
	m := e.Msg
	kind, from, to := w.value(m.Type), w.party(m.From, m.Client), w.party(m.To, m.Client)
	switch {
	case e.Kind == trace.Send && m.Forged:
		return words.Say("event.send.forged", kind, to, from)
	case e.Kind == trace.Send && m.From == 0:
		return words.Say("event.send.client", w.value(m.Client), kind, to)
	case e.Kind == trace.Send:
		return words.Say("event.send", from, kind, to)
	case e.Kind == trace.Deliver && m.To == 0:
		return words.Say("event.deliver.client", w.value(m.Client), kind, from)
	case e.Kind == trace.Deliver:
		return words.Say("event.deliver", to, kind, from)
	case e.Kind == trace.Duplicate:
		return words.Say("event.duplicate", kind, from, to)
	case e.Kind == trace.Hold:
		return words.Say("event.hold", kind, from, to)
	case e.Kind == trace.Release:
		return words.Say("event.release", kind, from, to)
	case e.Text == "cut":
		return words.Say("event.drop.cut", kind, from, to)
	case e.Text == "down":
		return words.Say("event.drop.down", kind, from, to)
	}
	return words.Say("event.drop", kind, from, to)
}

// party is one end of a message, as a value for a sentence.
func (w wording) party(node trace.NodeID, client string) any {
	if node != 0 {
		return w.name(node)
	}
	return words.Say("part.client", w.value(client))
}
