package render

import (
	"slices"
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// decision words a decision from the id of its reason and its operands. One that
// the catalogue does not know, or that lacks an operand, is only named.
func (w wording) decision(e *trace.Event) Account {
	operand := func(name string) (string, bool) {
		if name == "node" {
			return w.name(e.Node), true
		}
		value, found := trace.Lookup(e.Fields, name)
		return w.text(value), found
	}
	headline, why := words.Find("reason."+e.Text), words.Find("reason.why."+e.Text)
	switch {
	case w.defies(e):
		headline, why = words.Find("reason.broken."+e.Text), words.Find("reason.broken.why."+e.Text)
	case e.Text == "committed" && w.breaks("joint-quorum", "sync-before-ack", "ack-verified-only", "ignore-old-term-reply", "check-previous-entry"):
		why = words.Get("why.miscounted")
	}
	if headline != nil && why != nil {
		sentence, said := headline.From(operand)
		if explanation, explained := why.From(operand); said && explained {
			return Account{sentence, explanation}
		}
	}
	return Account{Sentence: words.Say("event.decision", w.name(e.Node), w.value(e.Text))}
}

// breaks reports whether any of the rules is switched off.
func (w wording) breaks(rules ...string) bool {
	return slices.ContainsFunc(rules, func(rule string) bool { return slices.Contains(w.broken, rule) })
}

// defies reports whether a decision may rest on a rule that is switched off, so
// that its usual explanation would be untrue.
func (w wording) defies(e *trace.Event) bool {
	value := func(name string) uint64 {
		text, _ := trace.Lookup(e.Fields, name)
		n, _ := strconv.ParseUint(text, 10, 64) // 0 is right for one that is absent
		return n
	}
	switch e.Text {
	case "vote-granted", "pre-vote-granted":
		return slices.Compare([]uint64{value("lastLogTerm"), value("lastLogIndex")}, []uint64{value("ownTerm"), value("ownIndex")}) < 0
	case "committed":
		return value("term") != value("currentTerm")
	case "commit-learned":
		return value("index") > value("verified")
	case "change-direct":
		return value("differing") > 1
	case "election-won", "pre-vote-won":
		return w.breaks("count-vote-once", "joint-quorum", "ignore-old-term-reply")
	case "append-accepted":
		return w.breaks("check-previous-entry", "append-idempotent")
	case "snapshot-keeps-log":
		return w.breaks("snapshot-drops-conflict")
	case "snapshot-replaces-log":
		return w.breaks("ignore-stale-snapshot")
	case "read-leased":
		return w.breaks("lease-from-send", "lease-ends-on-transfer", "lease-survives-restart")
	case "higher-term":
		return w.breaks("step-down-on-higher-term")
	case "election-started":
		return w.breaks("new-term-per-election")
	case "read-confirmed":
		return w.breaks("fresh-read-round")
	}
	return false
}
