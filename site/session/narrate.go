package session

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/words"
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

// simulated reports whether the run has decisions to tell it by.
// Another is told by its changes of state.
func (r *Run) simulated() bool { return r.header.Source == "sim" }

// driven reports whether the simulator made the run, with our Raft or a program.
// Then it has actions, and each event names its cause.
func (r *Run) driven() bool { return r.simulated() || r.header.Source == trace.FromProgram }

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
	case trace.Crash, trace.Restart, trace.Fault, trace.Call:
		return !r.driven()
	case trace.Truncate:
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
	case e.Kind == trace.Crash, e.Kind == trace.Wipe, e.Kind == trace.Fault && !r.driven():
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
	for ; r.driven() && last < r.events.Len(); last++ {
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

// account words event n.
func (r *Run) account(n int) render.Account {
	e := r.event(n)
	var call *trace.Op
	if at := r.partner(n); e.Kind == trace.Return && at != 0 {
		call = r.event(at).Op
	}
	return render.Tell(r.head.State, &r.header, e, call)
}

// tell words event n in one short sentence.
func (r *Run) tell(n int) words.Phrase { return r.account(n).Sentence }

func (r *Run) endName(id trace.NodeID, msg *trace.Message) string {
	if id == 0 {
		return trace.Clip(msg.Client, longText)
	}
	return r.head.Name(id)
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

func checkTitle(id string) words.Phrase { return words.Say("check.name." + id) }

// earlierNotes words the few events of note before event n, the latest first.
func (r *Run) earlierNotes(n int) []Step {
	var steps []Step
	for n = r.lastNote(n - 1); n != 0 && len(steps) < 3; n = r.lastNote(n - 1) {
		steps = append(steps, r.step(n, r.tell(n)))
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
		case e.Cause != 0 || r.driven():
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
