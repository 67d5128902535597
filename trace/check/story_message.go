package check

// This file tells which message a node had just received when it acted.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	storyReceived       = words.Get("story.received")
	storyReceivedStale  = words.Get("story.received-stale")
	storyReceivedCopy   = words.Get("story.received-copy")
	storyReceivedForged = words.Get("story.received-forged")
	storyReceivedLate   = words.Get("story.received-late")
)

// receipt is the arrival of a message from another node.
type receipt struct {
	msg       *trace.Message // nil if there is none
	at        moment
	term      uint64 // the receiver's, before it read the message
	overtaken bool
}

func (r *receipt) isStale() bool { return r.msg.Term != 0 && r.msg.Term < r.term }

func (r *receipt) isIrregular() bool {
	return r.msg != nil && (r.overtaken || r.msg.CopyOf != 0 || r.isStale())
}

// action is as much of an event as tells whether a message led to it.
type action struct {
	kind  trace.Kind
	node  trace.NodeID
	cause int
}

// actionOf gives no node for what a node does of its own accord.
func actionOf(e *trace.Event) action {
	if e.Restored || e.Kind == trace.Snapshot && !e.Installed {
		return action{}
	}
	return action{e.Kind, e.Node, e.Cause}
}

// reaction is an event that came right after a receipt.
type reaction struct {
	event int32
	to    receipt
}

func (c *Checker) recordReceipt(e *trace.Event) {
	m := e.Msg
	if m.To == 0 {
		return
	}
	past := &c.record(m.To).past
	if m.From == 0 {
		past.received.msg = nil
		return
	}
	if len(past.newest) < len(c.nodes) {
		past.newest = append(past.newest, make([]uint64, len(c.nodes)-len(past.newest))...)
	}
	newest := &past.newest[m.From-1]
	past.received = receipt{m, c.now, c.state.Node(m.To).Term, m.ID < *newest && !c.tally.shuffled}
	if m.CopyOf == 0 && !m.Forged {
		*newest = max(*newest, m.ID)
	}
}

// justReceived returns the receipt that can have led to the present event, or nil.
func (c *Checker) justReceived(a action) *receipt {
	if a.node == 0 {
		return nil
	}
	r := &c.record(a.node).past.received
	switch {
	case r.msg == nil || r.at.event == c.now.event:
		return nil
	case c.has(trace.FactOrder):
		if a.cause < int(r.at.event) || r.at.time != c.now.time {
			return nil
		}
	case c.exceeds(r.at, c.now, printingLag) || !mayLeadTo(r.msg, a.kind):
		return nil
	}
	return r
}

// mayLeadTo rules out the known types of message that have no part in a kind of event.
func mayLeadTo(m *trace.Message, kind trace.Kind) bool {
	ofVoting, ofLogs := strings.Contains(m.Type, "Vote"), strings.Contains(m.Type, "Append") || strings.Contains(m.Type, "Snapshot")
	isReply := strings.HasSuffix(m.Type, "Reply")
	switch kind {
	case trace.Vote:
		return !ofLogs && !isReply
	case trace.Become:
		return !ofLogs && m.Type != trace.RequestVote
	case trace.Append, trace.Truncate, trace.Snapshot:
		return !ofVoting && !isReply
	case trace.Commit:
		return !ofVoting
	default:
		return kind == trace.Term
	}
}

func (c *Checker) recordReaction(e *trace.Event) {
	if r := c.justReceived(actionOf(e)); r != nil {
		c.tally.reactions.add(reaction{c.now.event, *r})
	}
}

// breachReceipt tells of the message before the breach itself.
func (c *Checker) breachReceipt(v *Violation) []Step {
	if r := c.justReceived(c.tally.present); r != nil && v.Event == int(c.now.event) && v.Class != Liveness {
		return []Step{c.receiptStep(r)}
	}
	return nil
}

// receiptSteps tell of the messages before the steps of a story. A win and a
// commit that are not in question get theirs only if it is irregular.
func (c *Checker) receiptSteps(v *Violation, story []Step) (steps []Step) {
	for _, s := range story {
		routine := slices.Contains([]*words.Wording{storyWon, storyWonLog, storyLed}, s.Text.Wording) ||
			(s.Text.Wording == storyCommitted || s.Text.Wording == storyUnstored) && v.Invariant != "commit-quorum"
		for r := range c.tally.reactions.newestFirst() {
			if int(r.event) == s.Events[0] && (!routine || r.to.isIrregular()) {
				steps = append(steps, c.receiptStep(&r.to))
			}
		}
	}
	return steps
}

func (c *Checker) receiptStep(r *receipt) Step {
	name, message, sender := c.name(r.msg.To), c.spellMessage(r.msg), c.name(r.msg.From)
	switch {
	case r.msg.Forged:
		return c.step(r.at, storyReceivedForged.With(name, message, sender))
	case r.isStale():
		return c.step(r.at, storyReceivedStale.With(name, r.term, message, sender))
	case r.msg.CopyOf != 0:
		return c.step(r.at, storyReceivedCopy.With(name, message, sender))
	case r.overtaken:
		return c.step(r.at, storyReceivedLate.With(name, message, sender))
	}
	return c.step(r.at, storyReceived.With(name, message, sender))
}

// spellMessage writes a message with its first fields: "AppendEntries(term=2, prevLogIndex=4)".
func (c *Checker) spellMessage(m *trace.Message) string {
	const shown = 8
	var fields []string
	add := func(name, value string) { fields = append(fields, shorten(name)+"="+shorten(value)) }
	addNumber := func(name string, n uint64) { add(name, strconv.FormatUint(n, 10)) }
	if m.Term != 0 {
		addNumber("term", m.Term)
	}
	// A printed message has all that it said among its Fields, by its own names.
	if c.header.Source != "jsonl" && c.header.Source != trace.FromProgram {
		switch m.Type {
		case trace.AppendEntries:
			addNumber("prevLogIndex", m.Index)
			addNumber("entries", m.Entries)
		case trace.InstallSnapshot:
			addNumber("lastIncludedIndex", m.Index)
		case trace.AppendEntriesReply, trace.InstallSnapshotReply:
			add("success", strconv.FormatBool(m.OK))
			addNumber("index", m.Index)
		case trace.RequestVoteReply, trace.PreVoteReply:
			add("voteGranted", strconv.FormatBool(m.OK))
		}
	}
	for _, f := range m.Fields[:min(len(m.Fields), shown-len(fields))] {
		add(f.Name, f.Value)
	}
	return shorten(m.Type) + "(" + strings.Join(fields, ", ") + ")"
}
