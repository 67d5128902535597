// Package audit holds each node to the small duties of Raft, and to the settings
// of its run: to answer a request, to keep its timers, to send no more than it
// must. A cluster hides most such lapses, since another node or a retry makes up
// for them, and so package check sees only the rare run in which none does.
//
// It reads the trace alone, and no event that is only for display. It is for the
// fuzzer's runs: no rule is off, no message is forged, and no log is given.
package audit

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

var lapsed = words.Get("check.audit")

// The audits, each in a file of its own.
const (
	replies     = "audit-replies"
	elections   = "audit-elections"
	leading     = "audit-leading"
	replication = "audit-replication"
	clients     = "audit-clients"
	membership  = "audit-membership"
	snapshots   = "audit-snapshots"
)

// Auditor audits one run.
type Auditor struct {
	// Violation is the first lapse, or nil.
	Violation *check.Violation

	settings sim.Settings
	state    *trace.State
	now      trace.Time
	step     step
	instant  int // how many events there have been at this time
	nextLook trace.Time
	manual   bool       // only a leader's timer fires by itself, if any does
	since    trace.Time // the latest change of that

	nodes    []*node               // node id is nodes[id-1]
	messages []*[notesPerPage]note // by ID
	reading  map[string]bool
	bareSize uint64 // of the smallest message between nodes
}

// step tells apart what a node does on account of different inputs.
type step struct {
	at    trace.Time
	cause int
}

// node is what is remembered of a node, beyond its state.
type node struct {
	id    trace.NodeID
	clock clock
	// A node that is paused, or whose disk or clock is wrong, misses deadlines.
	hindered bool
	since    trace.Time // when it last was, or started

	input      *trace.Message // the latest that arrived
	inputAt    trace.Time
	logChanged trace.Time
	committed  trace.Time
	changed    trace.Time            // its log, its term or its vote
	knew       uint64                // the highest commit index that it ever had
	toldTerms  map[uint64]bool       // those in which it stood because of TimeoutNow
	duties     [dutyKinds]trace.Time // when each arose, or none

	voter
	requests []request
	reads    []read
	lead     *leadership
	// mayKeep says that its latest snapshot may have left entries for a follower.
	mayKeep bool
}

// note is what a message holds and the trace does not show, as far as that
// follows from the state of its sender.
type note struct {
	sentAt    reading // for a reply, that of its request
	log       trace.Log
	logKnown  bool
	snapshot  uint64
	transfer  bool   // a RequestVote that the leader asked for
	read      bool   // a request that bypasses the log
	heartbeat bool   // an append without entries, or its reply
	removal   uint64 // a heartbeat, or its reply: the receiver's removal, if that is committed
}

// New returns an Auditor of the run whose events are folded into state.
func New(settings sim.Settings, state *trace.State) *Auditor {
	return &Auditor{settings: settings, state: state, reading: map[string]bool{}, bareSize: 1 << 32}
}

// Add takes the next event, before it is folded in.
func (a *Auditor) Add(e *trace.Event) {
	a.judgeSpin(e)
	if a.now, a.step = e.Time, (step{e.Time, e.Cause}); a.now >= a.nextLook {
		a.nextLook = a.now + a.settings.Timeout.Min/2
		a.look()
	}
	switch e.Kind {
	case trace.Boot:
		a.nodes = append(a.nodes, &node{id: e.Node, clock: clock{rate: 100}, toldTerms: map[uint64]bool{}})
		a.start(a.node(e.Node), 0)
	case trace.Fault:
		a.takeFaults(e.Faults)
	case trace.Action:
		a.takeAction(strings.Fields(e.Text))
	case trace.Call:
		a.reading[e.Op.Client] = e.Op.Kind == trace.OpGet && a.settings.Reads != sim.ReadsLog
	case trace.Duplicate:
		original := *a.note(e.Msg.CopyOf)
		*a.note(e.Msg.ID) = original
	case trace.Send:
		a.takeSend(e.Msg)
	case trace.Deliver:
		a.takeDelivery(e.Msg)
	case trace.Decision, trace.Timer, trace.Progress, trace.Drop:
	default:
		if e.Node != 0 {
			a.takeChange(a.node(e.Node), e)
		}
	}
}

func (a *Auditor) takeAction(words []string) {
	named := func(word string) *node {
		id, _ := sim.Numbered(word, 'S', sim.MaxNodes)
		if id == 0 {
			id = uint64(a.state.Leader().ID)
		}
		return a.node(trace.NodeID(id))
	}
	leader := func() *node {
		if words[len(words)-2] != "at" {
			return named("leader")
		}
		return named(words[len(words)-1])
	}
	switch words[0] {
	case "timeout":
		a.takeTimeout(named(words[1]))
	case "heartbeat":
		named(words[1]).lead.allowRound()
	case "transfer":
		a.takeTransfer(leader(), named(words[1]).id)
	case "promote":
		id, _ := sim.Numbered(words[1], 'S', sim.MaxNodes)
		a.takePromotion(leader(), trace.NodeID(id))
	case "voters":
		a.takePromotion(leader(), 0)
	case "add", "remove":
		leader().lead.learner = 0
	}
}

func (a *Auditor) takeSend(m *trace.Message) {
	if m.From == 0 {
		a.note(m.ID).read = a.reading[m.Client]
		return
	}
	n := a.node(m.From)
	if m.To != 0 {
		a.bareSize = min(a.bareSize, m.Bytes)
	}
	switch m.Type {
	case trace.ClientReply:
		a.answerClient(n, m)
	case trace.RequestVote, trace.PreVote:
		a.canvass(n, m)
	case trace.AppendEntries, trace.InstallSnapshot, trace.TimeoutNow:
		a.sendAsLeader(n, m)
	default:
		a.answer(n, m)
	}
}

func (a *Auditor) takeDelivery(m *trace.Message) {
	if m.To == 0 {
		return
	}
	n := a.node(m.To)
	n.input, n.inputAt = m, a.now
	switch m.Type {
	case trace.ClientRequest:
		a.takeClientRequest(n, m)
	case trace.RequestVote, trace.PreVote:
		a.takeVoteRequest(n, m)
	case trace.PreVoteReply:
		a.takePreVote(n, m)
	case trace.TimeoutNow:
		a.takeTimeoutNow(n, m)
	case trace.AppendEntries, trace.InstallSnapshot:
		a.hearLeader(n, m)
		a.takeLeaderRequest(n, m)
	case trace.AppendEntriesReply, trace.InstallSnapshotReply:
		a.takeFollowerReply(n, m)
	}
}

func (a *Auditor) takeChange(n *node, e *trace.Event) {
	if slices.Contains([]trace.Kind{trace.Term, trace.Vote, trace.Append, trace.Truncate, trace.Snapshot}, e.Kind) {
		n.changed = a.now
	}
	switch e.Kind {
	case trace.Crash:
		n.lead = nil
	case trace.Wipe:
		n.toldTerms = map[uint64]bool{}
	case trace.Restart:
		a.start(n, a.shown(n).Term)
	case trace.Term:
		if n.dropRequests(e.Term); e.Restored {
			a.start(n, e.Term)
		}
	case trace.Become:
		a.changeRole(n, e.Role)
	case trace.Vote:
		if !e.Restored {
			a.vote(n, e.Peer)
		}
	case trace.Append:
		if n.logChanged = a.now; n.lead != nil {
			a.appendAsLeader(n, e)
		}
	case trace.Truncate:
		n.logChanged = a.now
	case trace.Commit:
		n.knew, n.committed = max(n.knew, e.Index), a.now
		a.commit(n, e.Index)
	case trace.Apply:
		a.apply(n, e.Index)
	case trace.Snapshot:
		n.logChanged = a.now
		a.takeSnapshot(n, e)
	case trace.Sync:
		a.require(!a.late(n, n.changed, a.syncTime()), n, snapshots, "a node writes to its disk only what has changed, and at once")
		a.fulfil(n, toSync)
	default:
	}
}

// start is for a node that boots in a term.
func (a *Auditor) start(n *node, term uint64) {
	n.since, n.requests, n.reads, n.voter, n.mayKeep = a.now, nil, nil, voter{}, false
	n.dropDuties()
	a.restartTimer(n)
	if a.leases() && term > 0 {
		a.promise(n)
	}
}

func (a *Auditor) node(id trace.NodeID) *node { return a.nodes[id-1] }

func (a *Auditor) shown(n *node) *trace.Node { return a.state.Node(n.id) }

func (a *Auditor) config(n *node) trace.Config { return a.state.Config(a.shown(n).Log) }

func (a *Auditor) leases() bool { return a.settings.Reads == sim.ReadsLease }

// Notes are kept in pages, so that a long run does not copy them again and again.
const notesPerPage = 64

func (a *Auditor) note(id uint64) *note {
	for uint64(len(a.messages)) <= id/notesPerPage {
		a.messages = append(a.messages, new([notesPerPage]note))
	}
	return &a.messages[id/notesPerPage][id%notesPerPage]
}

// cause returns the message that the node may be acting on, or nil.
func (a *Auditor) cause(n *node) *trace.Message {
	if n.inputAt != a.now {
		return nil
	}
	return n.input
}

// require reports a lapse unless something holds. The duty says what should have.
func (a *Auditor) require(holds bool, n *node, audit, duty string) {
	if !holds && a.Violation == nil {
		a.Violation = &check.Violation{
			Invariant: audit, Class: check.Warning, Event: a.state.Events + 1, Time: a.now,
			Message: lapsed.With(a.state.Name(n.id), duty), Nodes: []trace.NodeID{n.id},
		}
	}
}
