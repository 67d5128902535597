package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
)

// Describe words an event in English: "S2 votes for S1". The state supplies
// only the names, so any in which the event's nodes have booted will do.
func Describe(s *trace.State, e *trace.Event) string { return wording{s, longestValue}.sentence(e) }

// longestValue is how many characters of a key, a value or a name are shown.
const longestValue = 48

// wording puts events into words, cutting each value to a length.
type wording struct {
	state *trace.State
	limit int
}

func (w wording) value(s string) string       { return trace.Clean(trace.Clip(s, w.limit)) }
func (w wording) name(id trace.NodeID) string { return w.value(trace.Lettered(w.state.Name(id))) }

func (w wording) names(set trace.NodeSet) string {
	var names []string
	for _, id := range Order(w.state) {
		if set.Has(id) {
			names = append(names, w.name(id))
		}
	}
	return strings.Join(names, " ")
}

// actor returns the node that does an event, or else the client, or neither.
func actor(e *trace.Event) (node trace.NodeID, client string) {
	switch e.Kind {
	case trace.Send:
		return e.Msg.From, e.Msg.Client
	case trace.Deliver:
		return e.Msg.To, e.Msg.Client
	case trace.Call, trace.Return:
		return 0, e.Op.Client
	case trace.Cluster, trace.Fault, trace.Action, trace.Drop, trace.Duplicate, trace.Hold, trace.Release, trace.Unsure, trace.Result:
		return 0, ""
	default:
		return e.Node, ""
	}
}

func (w wording) party(node trace.NodeID, client string) string {
	if node != 0 {
		return w.name(node)
	}
	return strings.TrimSpace("client " + w.value(client))
}

func (w wording) sentence(e *trace.Event) string {
	if node, client := actor(e); node != 0 || client != "" {
		return w.party(node, client) + " " + w.deed(e)
	}
	return w.deed(e)
}

// deed is the sentence without its actor.
func (w wording) deed(e *trace.Event) string {
	text := w.step(e)
	if e.Restored {
		text += " (at start-up)"
	}
	return text
}

func (w wording) step(e *trace.Event) string {
	switch e.Kind {
	case trace.Boot:
		return "starts"
	case trace.Cluster:
		return "the cluster has " + w.config(*e.Config)
	case trace.Term:
		return "enters term " + decimal(e.Term)
	case trace.Become:
		return "becomes " + e.Role.String()
	case trace.Vote:
		return "votes for " + w.choice(e.Peer)
	case trace.Append:
		return "appends " + decimal(e.Index) + ":" + decimal(e.Term) + w.holding(e.Payload)
	case trace.Truncate:
		return "drops its entries from index " + decimal(e.Index)
	case trace.Sync:
		return "syncs term " + decimal(e.Term) + ", vote for " + w.choice(e.Peer) + ", log through " + decimal(e.Index)
	case trace.Commit:
		return "commits through " + decimal(e.Index)
	case trace.Apply:
		if e.Installed {
			return "applies the snapshot through " + decimal(e.Index)
		}
		return either(e.Skipped, "skips the repeat at ", "applies ") + decimal(e.Index) + w.holding(e.Payload)
	case trace.Snapshot:
		if e.Restored && e.Index == 0 {
			return "finds no snapshot on its disk"
		}
		return either(e.Installed, "installs", "takes") + " a snapshot through " + decimal(e.Index) + either(e.Term == 0, "", ":"+decimal(e.Term))
	case trace.Crash:
		return "crashes"
	case trace.Restart:
		return "restarts"
	case trace.Wipe:
		return "is wiped"
	case trace.Failure:
		return "fails its assertion that " + trace.Clean(trace.Clip(e.Text, 4*w.limit))
	case trace.Unsure:
		return "in doubt: " + trace.Clean(trace.Clip(e.Doubt.Why().String(), 10*w.limit))
	case trace.Result:
		return "the test ends: " + w.value(e.Text)
	case trace.Send, trace.Deliver, trace.Drop, trace.Duplicate, trace.Hold, trace.Release:
		return w.flight(e)
	case trace.Fault:
		return "faults: " + w.faults(e.Faults)
	case trace.Call:
		return "calls " + w.call(e.Op)
	case trace.Return:
		if e.Op.Failed {
			return "is told that the call failed"
		}
		return "is answered" + either(e.Op.Value == "", "", `: "`+w.value(e.Op.Value)+`"`)
	case trace.Action:
		return "action: " + trace.Clean(trace.Clip(e.Text, 4*w.limit))
	case trace.Timer:
		return either(e.Deadline == 0, "stops its election timer", "sets its election timer for "+e.Deadline.String())
	case trace.Progress:
		if e.Next == 0 && e.Index == 0 {
			return "sends no more to " + w.name(e.Peer)
		}
		return fmt.Sprintf("has next %d, match %d for %s", e.Next, e.Index, w.name(e.Peer))
	case trace.Decision:
		return "decides " + w.value(e.Text) + aside(w.fields(e.Fields))
	default:
		return "note: " + trace.Clean(trace.Clip(e.Text, 4*w.limit))
	}
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func aside(parts []string) string {
	return either(len(parts) == 0, "", " ("+strings.Join(parts, ", ")+")")
}

func (w wording) choice(id trace.NodeID) string { return either(id == 0, "nobody", w.name(id)) }

func (w wording) fields(fields []trace.Field) (parts []string) {
	for _, f := range fields {
		parts = append(parts, w.value(f.Name)+" "+w.value(f.Value))
	}
	return parts
}

func (w wording) call(op *trace.Op) string {
	text := op.Kind.String() + " " + w.value(op.Key)
	switch op.Kind {
	case trace.OpGet, trace.OpDelete:
		return text
	case trace.OpCas:
		text += ` from "` + w.value(op.Old) + `" to`
	default:
	}
	return text + ` "` + w.value(op.Value) + `"`
}

func (w wording) holding(p *trace.Payload) string {
	if p == nil {
		return ""
	}
	return " (" + w.payload(p) + ")"
}

func (w wording) payload(p *trace.Payload) string {
	switch {
	case p == nil:
		return ""
	case p.Op != nil:
		return w.value(p.Op.String())
	case p.Config != nil:
		return w.config(*p.Config)
	}
	return either(p.Data == "", "no-op", w.value(p.Data))
}

func (w wording) config(c trace.Config) string {
	return either(c.Voters == 0, "no known voters", "voters "+w.names(c.Voters)) +
		either(c.Joint(), ", jointly with "+w.names(c.Outgoing), "") +
		either(c.Learners != 0, ", learners "+w.names(c.Learners), "") +
		either(c.ElectionQuorum != 0, ", "+decimal(int(c.ElectionQuorum))+" to elect", "") +
		either(c.CommitQuorum != 0, ", "+decimal(int(c.CommitQuorum))+" to commit", "")
}

func (w wording) flight(e *trace.Event) string {
	m := e.Msg
	kind, from, to := w.value(m.Type), w.party(m.From, m.Client), w.party(m.To, m.Client)
	switch e.Kind {
	case trace.Send:
		return "sends " + kind + " to " + to + aside(append(content(m), w.fields(m.Fields)...))
	case trace.Deliver:
		return "gets " + kind + " from " + from + aside(content(m))
	}
	fate := map[trace.Kind]string{trace.Drop: "lost", trace.Duplicate: "duplicated", trace.Hold: "held", trace.Release: "released"}[e.Kind]
	return kind + " from " + from + " to " + to + " is " + fate + either(e.Text == "", "", " ("+w.value(e.Text)+")")
}

// content words the typed fields of a message. A reply that is not OK is called
// a refusal only if it has a term: a trace may report the type and no more.
func content(m *trace.Message) (parts []string) {
	if m.Forged {
		parts = append(parts, "forged")
	}
	if m.Term == 0 {
		return parts
	}
	parts = append(parts, "term "+decimal(m.Term))
	switch m.Type {
	case trace.RequestVoteReply, trace.PreVoteReply:
		parts = append(parts, either(m.OK, "granted", "not granted"))
	case trace.AppendEntries:
		parts = append(parts, Count(m.Entries, "entry")+" after "+decimal(m.Index))
	case trace.AppendEntriesReply:
		parts = append(parts, either(m.OK, "accepted through ", "not accepted after ")+decimal(m.Index))
	case trace.InstallSnapshot:
		parts = append(parts, "through "+decimal(m.Index))
	case trace.InstallSnapshotReply:
		parts = append(parts, either(m.OK, "has all through "+decimal(m.Index), "not complete"))
	}
	return parts
}

func (w wording) faults(f *trace.Faults) string {
	parts := w.outages(f)
	if f.Manual {
		parts = append(parts, "timers fire by hand")
	}
	if f.Slow {
		parts = append(parts, "timing too slow for the timeouts")
	}
	return either(len(parts) == 0, "none", strings.Join(parts, "; "))
}

// outages words the faults of links, nodes and clocks.
func (w wording) outages(f *trace.Faults) (parts []string) {
	add := func(label, text string) {
		if text != "" {
			parts = append(parts, label+" "+text)
		}
	}
	if groups := w.groups(f.Cut); groups != nil {
		add("partition", strings.Join(groups, " | "))
	} else {
		add("cut", w.routes(f.Cut))
	}
	add("stalled", w.routes(f.Stalled))
	add("paused", w.names(f.Paused))
	add("stuck disk on", w.names(f.Stuck))
	add("loss", either(f.Loss == 0, "", decimal(f.Loss)+"%"))
	for _, c := range f.Clocks {
		add("clock of", w.name(c.Node)+" at "+decimal(c.Rate)+"%")
	}
	return parts
}

func (w wording) routes(routes []trace.Route) string {
	var parts []string
	for _, r := range routes {
		if both := slices.Contains(routes, trace.Route{From: r.To, To: r.From}); !both || r.From < r.To {
			parts = append(parts, w.name(r.From)+either(both, "↔", "→")+w.name(r.To))
		}
	}
	return strings.Join(parts, " ")
}

// groups returns the sides of a partition, or nil if the cuts do not make one.
func (w wording) groups(cut []trace.Route) (groups []string) {
	var (
		all  trace.NodeSet
		lost [trace.MaxNodes + 1]trace.NodeSet
	)
	for _, r := range cut {
		all |= trace.SetOf(r.From, r.To)
		lost[r.From] |= trace.SetOf(r.To)
	}
	if all.Len() < len(w.state.Nodes) {
		return nil
	}
	for rest := all; rest != 0; {
		var group trace.NodeSet
		for id := range rest.All() {
			if group == 0 {
				group = all &^ lost[id]
			}
			if !group.Has(id) && lost[id]&group != group || group.Has(id) && all&^lost[id] != group {
				return nil
			}
		}
		if group == 0 || group&^rest != 0 {
			return nil
		}
		groups, rest = append(groups, w.names(group)), rest&^group
	}
	return groups
}
