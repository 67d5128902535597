package session

import (
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/trace"
)

var reasons = func() map[string]*core.Reason {
	byID := map[string]*core.Reason{}
	for _, r := range core.Reasons() {
		byID[r.ID] = &r
	}
	return byID
}()

// routine decisions are made so often that they are not of note.
var routine = []string{
	"append-accepted", "append-repeated", "commit-learned", "higher-term", "stale-reply", "stale-rejection",
	"vote-granted", "pre-vote-granted",
}

// givingUp are the decisions that end, long after it was asked for, something
// that the reader waits for. They stay on the timeline.
var givingUp = []string{"promotion-abandoned", "removed-unreachable"}

// simulated reports whether the run has decisions and actions to tell it by.
// Another is told by its changes of state.
func (r *Run) simulated() bool { return r.header.Source == "sim" }

// ofNote reports whether the event that was just added is worth a stop.
func (r *Run) ofNote(e *trace.Event) bool {
	switch e.Kind {
	case trace.Decision:
		return !slices.Contains(routine, e.Text) || e.Text == "higher-term" && r.head.Node(e.Node).Role == trace.Leader
	case trace.Action, trace.Note, trace.Return, trace.Wipe, trace.Unsure, trace.Result, trace.Failure:
		return true
	case trace.Snapshot:
		return !e.Restored
	case trace.Become:
		return !r.simulated() && e.Role != trace.Follower
	case trace.Commit:
		return !r.simulated() && r.head.Node(e.Node).Role == trace.Leader
	case trace.Crash, trace.Restart, trace.Fault, trace.Truncate, trace.Call:
		return !r.simulated() || r.cutsBlindly(e)
	default:
		return false
	}
}

func (r *Run) milestoneKind(e *trace.Event) string {
	switch {
	case e.Kind == trace.Become && e.Role == trace.Leader:
		return "leader"
	case e.Kind == trace.Decision && e.Text == "committed":
		return "commit"
	case e.Kind == trace.Crash, e.Kind == trace.Wipe, e.Kind == trace.Fault && !r.simulated():
		return "fault"
	case e.Kind == trace.Restart, e.Kind == trace.Note, e.Kind == trace.Decision && slices.Contains(givingUp, e.Text):
		return "note"
	case e.Kind != trace.Action:
		return ""
	}
	switch verb, _, _ := strings.Cut(e.Text, " "); verb {
	case "crash", "restart":
		return "" // their effects are marked
	case "partition", "isolate", "cut", "stall", "pause", "drop", "disk", "forge", "wipe":
		return "fault"
	}
	return "action"
}

// settled returns the last event that follows at once from event n on its own
// node, so that a picture shown there has what n speaks of.
func (r *Run) settled(n int) int {
	first := r.event(n)
	last := n
	for ; r.simulated() && last < r.events.Len(); last++ {
		e := r.event(last + 1)
		if e.Time != first.Time || e.Cause < n || e.Kind == trace.Deliver || r.isNote(last+1) {
			break
		}
	}
	return last
}

func (r *Run) isNote(n int) bool {
	_, found := slices.BinarySearch(r.index.notes, int32(n))
	return found
}

// lastNote returns the latest event of note among the first n, or 0.
func (r *Run) lastNote(n int) int {
	if i := countThrough(r.index.notes, n); i > 0 {
		return int(r.index.notes[i-1])
	}
	return 0
}

// tell words event n in one short sentence.
func (r *Run) tell(n int) *Text {
	e, s := r.event(n), r.head.State
	t := say("event."+e.Kind.String(), "node", s.Name(e.Node), "peer", s.Name(e.Peer), "term", e.Term, "index", e.Index, "next", e.Next, "text", e.Text)
	variant := func(name string, applies bool) {
		if applies {
			t.Key += "." + name
		}
	}
	switch e.Kind {
	case trace.Decision:
		return r.tellDecision(e)
	case trace.Action:
		return tellAction(e.Text)
	case trace.Cluster:
		t.Args["config"] = configLabel(s, *e.Config)
	case trace.Become:
		variant(e.Role.String(), true)
	case trace.Vote:
		variant("none", e.Peer == 0)
		variant("restored", e.Peer != 0 && e.Restored)
	case trace.Term, trace.Truncate, trace.Append:
		variant("restored", e.Restored)
	case trace.Apply:
		variant("skipped", e.Skipped && !e.Installed)
		variant("snapshot", e.Installed)
	case trace.Result:
		variant("skipped", e.Text == trace.Skipped)
		variant("failed", e.Text != trace.Passed && e.Text != trace.Skipped)
	case trace.Snapshot:
		variant("restored", e.Restored)
		variant("none", e.Restored && e.Index == 0)
		variant("installed", e.Installed && !e.Restored)
	case trace.Progress:
		variant("ended", e.Next == 0 && e.Index == 0)
	case trace.Timer:
		t.Args["time"] = (e.Deadline - e.Time).String()
		variant("stopped", e.Deadline == 0)
	case trace.Fault:
		t.Args["count"] = strconv.Itoa(len(e.Faults.Cut))
		variant("whole", len(e.Faults.Cut) == 0)
	case trace.Call, trace.Return:
		op := e.Op
		if call := r.partner(n); e.Kind == trace.Return && call != 0 {
			op = r.event(call).Op
		}
		t = say(t.Key, "client", op.Client, "op", op, "key", op.Key, "value", e.Op.Value)
		variant("failed", e.Kind == trace.Return && e.Op.Failed)
		variant("get", e.Kind == trace.Return && !e.Op.Failed && op.Kind == trace.OpGet)
	case trace.Send, trace.Deliver, trace.Drop, trace.Duplicate, trace.Hold, trace.Release:
		t = say(t.Key, "type", e.Msg.Type, "from", r.endName(e.Msg.From, e.Msg), "to", r.endName(e.Msg.To, e.Msg))
		variant(e.Text, e.Kind == trace.Drop && (e.Text == "cut" || e.Text == "down"))
		variant("forged", e.Kind == trace.Send && e.Msg.Forged)
	default:
	}
	return t
}

func (r *Run) endName(id trace.NodeID, msg *trace.Message) string {
	if id == 0 {
		return msg.Client
	}
	return r.head.Name(id)
}

// tellAction words the actions that a newcomer meets, and quotes the others.
func tellAction(line string) *Text {
	switch w := strings.Fields(line); {
	case len(w) == 2 && w[1] != "leader" && slices.Contains([]string{"crash", "restart", "wipe", "pause", "resume", "isolate", "timeout"}, w[0]):
		return say("did."+w[0], "node", w[1])
	case line == "heal":
		return say("did.heal")
	case strings.ContainsAny(line, `"'\*`) || len(w) < 2:
	case w[0] == "partition":
		return say("did.partition", "groups", strings.Join(w[1:], " "))
	case w[0] == "cut" && len(w) == 3:
		return say("did.cut", "from", w[1], "to", w[2])
	case w[0] == "delay" && len(w) == 4 && w[3] != "normal":
		return say("did.delay", "from", w[1], "to", w[2], "time", w[3])
	case w[0] == "put" && len(w) > 2:
		return say("did.put", "key", w[1], "value", w[2])
	case w[0] == "get":
		return say("did.get", "key", w[1])
	}
	return say("event.action", "text", line)
}

// breaks reports whether any of the rules is switched off.
func (r *Run) breaks(rules ...string) bool {
	return slices.ContainsFunc(rules, func(rule string) bool { return slices.Contains(r.header.Broken, rule) })
}

// cutsBlindly reports whether an event is a truncation that no conflict called for.
func (r *Run) cutsBlindly(e *trace.Event) bool {
	if e.Kind != trace.Truncate || e.Restored || e.Cause == 0 || !r.breaks("truncate-on-conflict-only") {
		return false
	}
	cause := r.event(e.Cause).Text
	return cause != "conflict-truncated" && cause != "snapshot-replaces-log"
}

// tellDecision gives the headline of a decision. The same key with ".why" is
// its explanation. A decision that only a broken rule allows has a key of its own.
func (r *Run) tellDecision(e *trace.Event) *Text {
	if reasons[e.Text] == nil {
		return say("event.decision", "node", r.head.Name(e.Node), "text", e.Text)
	}
	t := say("reason."+e.Text, "node", r.head.Name(e.Node))
	for _, f := range e.Fields {
		t.Args[f.Name] = trace.Clip(f.Value, longText)
	}
	if r.defies(e) {
		t.Key += ".broken"
	} else if e.Text == "committed" && r.breaks("joint-quorum", "sync-before-ack", "ack-verified-only", "ignore-old-term-reply", "check-previous-entry") {
		t.Key += ".miscounted"
	}
	return t
}

// defies reports whether a decision may rest on a rule that is switched off, so
// that its usual explanation would be untrue.
func (r *Run) defies(e *trace.Event) bool {
	value := func(name string) uint64 {
		n, _ := strconv.ParseUint(field(e.Fields, name), 10, 64) // 0 is right for one that is absent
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
		return r.breaks("count-vote-once", "joint-quorum", "ignore-old-term-reply")
	case "append-accepted":
		return r.breaks("check-previous-entry", "append-idempotent")
	case "snapshot-keeps-log":
		return r.breaks("snapshot-drops-conflict")
	case "snapshot-replaces-log":
		return r.breaks("ignore-stale-snapshot")
	case "read-leased":
		return r.breaks("lease-from-send", "lease-ends-on-transfer", "lease-survives-restart")
	case "higher-term", "election-started", "read-confirmed":
		return r.breaks(reasons[e.Text].Rule)
	}
	return false
}

func checkTitle(id string) *Text { return say("check.name." + id) }

// earlierNotes words the few events of note before event n, the latest first.
func (r *Run) earlierNotes(n int) []Step {
	var steps []Step
	for n = r.lastNote(n - 1); n != 0 && len(steps) < 3; n = r.lastNote(n - 1) {
		steps = append(steps, Step{Event: n, Text: r.tell(n)})
	}
	return steps
}

// maxChain is the most causes that are followed back.
const maxChain = 80

// causes returns the events that led to event n, oldest first and n last. Where
// a trace names no cause, an event follows from its node's previous one.
func (r *Run) causes(n int) []int {
	var chain []int
	for n != 0 && len(chain) < maxChain {
		chain = append(chain, n)
		e, partner := r.event(n), r.partner(n)
		switch {
		case e.Kind == trace.Deliver && partner != 0:
			n = partner
		case e.Cause != 0 || r.simulated():
			n = e.Cause
		case partner != 0 && partner < n:
			n = partner
		default:
			n = r.previousAt(e.Node, n)
		}
	}
	slices.Reverse(chain)
	return chain
}

func (r *Run) previousAt(node trace.NodeID, n int) int {
	for i := n - 1; node != 0 && i > max(n-pageSize, 0); i-- {
		if r.event(i).Node == node {
			return i
		}
	}
	return 0
}
