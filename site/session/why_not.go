package session

// This file explains a state, and with it what has not happened: why an entry
// is not committed, why a node cannot win.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
)

// majority states how many of a configuration's voters it takes: size, unless that is 0.
func majority(m *moment, c trace.Config, size uint8) *Text {
	need := func(s trace.NodeSet) int { return cmp.Or(int(size), s.Len()/2+1) }
	if c.Joint() {
		return say("why.majority.joint", "oldNeed", need(c.Outgoing), "old", m.Names(c.Outgoing), "need", need(c.Voters), "new", m.Names(c.Voters))
	}
	t := say("why.majority", "count", c.Voters.Len(), "need", need(c.Voters))
	if size != 0 {
		t.Key += ".declared"
	} else if m.Initial.Voters == 0 {
		t.Key += ".assumed"
	}
	return t
}

func chips(m *moment, c trace.Config, yes trace.NodeSet) []Chip {
	var all []Chip
	for id := range c.AllVoters().All() {
		all = append(all, Chip{Name: m.Name(id), Yes: yes.Has(id)})
	}
	return all
}

func (r *Run) whyEntry(m *moment, n *trace.Node, index uint64) *Why {
	w := &Why{Title: say("why.entry.open", "node", n.Name, "index", index), Index: index, Section: "§5.3"}
	line := func(key string, pairs ...any) {
		w.Lines = append(w.Lines, say(key, append(pairs, "node", n.Name, "index", index)...))
	}
	if index > n.Log.LastIndex() {
		w.Title.Key, w.Section = "why.entry.absent", ""
		return w
	}
	entry := n.Log.At(index)
	if entry != nil && entry.Payload != nil {
		w.Tables = []Table{fieldTable([]trace.Field{{Name: "term", Value: fmt.Sprint(entry.Term)}, {Name: "command", Value: payloadLabel(m.State, entry.Payload)}})}
	}
	if index <= knownCommit(n) {
		w.Title.Key = "why.entry.committed"
		if at := r.commitOf(m, n.ID, index); at != 0 {
			cause := r.whyEvent(at)
			w.Lines, w.Event, w.Section = cause.Lines, at, cause.Section
		}
		if index <= n.Snapshot {
			line("why.entry.compacted")
		}
		return w
	}

	knower := m.find(func(o *trace.Node) bool { return knownCommit(o) >= index && o.Log.LastIndex() >= index })
	leader := m.Leader()
	if n.Role == trace.Leader {
		r.countCopies(m, w, n, index)
	}
	switch {
	case knower != nil && !knower.Log.At(index).Matches(entry):
		line("why.entry.doomed", "other", knower.Name, "term", termAt(knower.Log, index))
	case n.Role == trace.Leader:
	case n.Down:
		line("why.entry.down")
	case knower != nil:
		line("why.entry.unheard", "other", knower.Name, "commit", n.Commit)
	case leader == nil || leader.Term < n.Term:
		line("why.entry.no-leader")
	case leader.Log.LastIndex() < index || !leader.Log.At(index).Matches(entry):
		line("why.entry.orphan", "leader", leader.Name)
	default:
		line("why.entry.leader-first", "leader", leader.Name)
		r.countCopies(m, w, leader, index)
	}
	return w
}

func (m *moment) find(is func(*trace.Node) bool) *trace.Node {
	for i := range m.Nodes {
		if is(&m.Nodes[i]) {
			return &m.Nodes[i]
		}
	}
	return nil
}

// countCopies explains why a leader has not committed an entry, by what it knows.
func (r *Run) countCopies(m *moment, w *Why, leader *trace.Node, index uint64) {
	config, key := m.voters(leader), "why.entry.copies"
	var copies trace.NodeSet
	if leader.Synced >= index || r.breaks("sync-before-ack") {
		copies = trace.SetOf(leader.ID)
	}
	for _, p := range leader.Peers {
		if p.ID != 0 && p.Match >= index {
			copies |= trace.SetOf(p.ID)
		}
	}
	if len(leader.Peers) == 0 && !r.simulated() {
		// The trace does not say what the leader knows, only what is so.
		key = "why.entry.holders"
		for i := range m.Nodes {
			if l := m.Nodes[i].Log; l.LastIndex() >= index && l.At(index).Matches(leader.Log.At(index)) {
				copies |= trace.SetOf(m.Nodes[i].ID)
			}
		}
	}
	copies &= config.AllVoters()
	w.Chips = chips(m, config, copies)
	w.Lines = append(w.Lines, say(key, "leader", leader.Name, "count", copies.Len()), majority(m, config, config.CommitQuorum))
	if leader.Synced < index && !copies.Has(leader.ID) {
		w.Lines = append(w.Lines, say("why.entry.unsynced", "leader", leader.Name))
	}
	if term := termAt(leader.Log, index); term != leader.Term && term != 0 && !r.breaks("commit-own-term") {
		w.Lines, w.Section = append(w.Lines, say("why.entry.old-term", "term", term, "currentTerm", leader.Term)), "§5.4.2"
	}
}

// commitOf returns the event by which a node last learned that an index is
// committed, or 0.
func (r *Run) commitOf(m *moment, id trace.NodeID, index uint64) int {
	knows := func(s *trace.State) bool { return int(id) <= len(s.Nodes) && s.Node(id).Commit >= index }
	p := m.Events / pageSize
	for p > 0 && knows(r.pages[p].before.State) {
		p--
	}
	found, known := 0, false
	for n := p*pageSize + 1; n <= min(m.Events, (p+1)*pageSize); n++ {
		switch e := r.event(n); {
		case e.Node != id:
		case e.Kind == trace.Restart || e.Kind == trace.Wipe:
			known = false
		case !known && e.Index >= index && (e.Kind == trace.Commit || e.Kind == trace.Snapshot):
			found, known = n, true
		}
	}
	return found
}

func (r *Run) whyNode(m *moment, n *trace.Node) *Why {
	if !r.header.ShowsNodes() {
		return &Why{Title: say("why.node.unknown", "node", n.Name)}
	}
	w := &Why{Tables: r.nodeTables(m, n), StepsTitle: say("why.node.decisions")}
	config := m.voters(n)
	switch {
	case m.wiped(n):
		w.Title, w.Lines = say("why.node.wiped", "node", n.Name), []*Text{say("why.node.wiped.why")}
	case n.Down:
		w.Title, w.Lines = say("why.node.down", "node", n.Name), []*Text{say("why.node.down.why")}
	case n.Role == trace.Leader:
		r.whyLeader(m, w, n)
	case !config.AllVoters().Has(n.ID):
		w.Title, w.Lines, w.Section = say("why.node.no-voter", "node", n.Name), []*Text{say("why.node.no-voter.why")}, "thesis §4.2.1"
	default:
		if r.canWin(m, w, n); m.removed(n) {
			w.Lines = append(w.Lines, say("why.node.unaware", "node", n.Name))
		}
	}
	for _, event := range slices.Backward(m.extras[n.ID-1].decisions[:]) {
		if event != 0 {
			w.Steps = append(w.Steps, Step{Event: int(event), Text: r.tell(int(event))})
		}
	}
	return w
}

// hindrance tells why a node cannot answer another just now, or gives nil.
func hindrance(m *moment, from, to *trace.Node) *Text {
	switch {
	case to.Down:
		return say("chip.down")
	case m.cut(from.ID, to.ID) || m.cut(to.ID, from.ID):
		return say("chip.cut")
	case m.Faults.Paused.Has(to.ID):
		return say("chip.paused")
	}
	return nil
}

// poll counts the voters against whom objection has nothing.
func poll(m *moment, w *Why, config trace.Config, objection func(voter *trace.Node) *Text) (yes trace.NodeSet) {
	for id := range config.AllVoters().All() {
		note := objection(m.Node(id))
		if note == nil {
			yes |= trace.SetOf(id)
		}
		w.Chips = append(w.Chips, Chip{m.Name(id), note == nil, note})
	}
	return yes
}

func (r *Run) whyLeader(m *moment, w *Why, n *trace.Node) {
	config := m.voters(n)
	reached := poll(m, w, config, func(voter *trace.Node) *Text {
		if why := hindrance(m, n, voter); why != nil || voter.Term <= n.Term {
			return why
		}
		return say("chip.later-term", "term", voter.Term)
	})
	w.Title, w.Section = say("why.node.leads", "node", n.Name, "term", n.Term), "§5.3"
	if !config.Commits(reached) {
		w.Title.Key = "why.node.stranded"
	}
	w.Lines = []*Text{say("why.node.reach", "count", reached.Len()), majority(m, config, config.CommitQuorum)}
	var outside trace.NodeSet
	for _, p := range n.Peers {
		if p.ID != 0 && !config.Members().Has(p.ID) {
			outside |= trace.SetOf(p.ID)
		}
	}
	if outside != 0 && r.simulated() {
		w.Lines = append(w.Lines, say("why.node.tells", "nodes", m.Names(outside)))
	}
	spans := r.index.roles[n.ID-1]
	if i, _ := slices.BinarySearchFunc(spans, m.Events+1, func(s roleSpan, n int) int { return int(s.event) - n }); i > 0 {
		w.Event = int(spans[i-1].event)
	}
}

// canWin goes through the voters as the election restriction would (§5.4.1):
// for a candidate in its term, and for another in a term yet to come.
func (r *Run) canWin(m *moment, w *Why, n *trace.Node) {
	config, standing := m.voters(n), n.Role == trace.Candidate
	granted := m.votes(r, n)
	yes := poll(m, w, config, func(voter *trace.Node) *Text {
		switch {
		case voter == n || standing && granted.Has(voter.ID):
			return nil
		case standing && voter.Term > n.Term:
			return say("chip.later-term", "term", voter.Term)
		case standing && voter.Term == n.Term && voter.Vote != 0 && voter.Vote != n.ID:
			return say("chip.voted", "for", m.Name(voter.Vote))
		case !n.Log.UpToDate(voter.Log) && !r.breaks("election-restriction"):
			return say("chip.ahead", "index", voter.Log.LastIndex(), "term", voter.Log.LastTerm())
		}
		return hindrance(m, n, voter)
	})
	w.Title, w.Section = say("why.node.can-win", "node", n.Name, "term", n.Term), "§5.4.1"
	if !config.Elects(yes) {
		w.Title.Key = "why.node.cannot-win"
	}
	if standing {
		w.Title.Key += ".standing"
	}
	w.Lines = []*Text{say("why.node.poll", "count", yes.Len(), "index", n.Log.LastIndex(), "term", n.Log.LastTerm()), majority(m, config, config.ElectionQuorum)}
	if (r.header.PreVote || r.header.CheckQuorum || r.settings.Value("reads") == "lease") && m.Leader() != nil {
		w.Lines = append(w.Lines, say("why.node.sticky"))
	}
}

// nodeTables gives a node's state as the paper's Figure 2 divides it.
func (r *Run) nodeTables(m *moment, n *trace.Node) []Table {
	votedFor := func(id trace.NodeID) string {
		if id == 0 {
			return "null"
		}
		return m.Name(id)
	}
	kept := Table{Title: say("state.persistent")}
	kept.add("currentTerm", n.Term)
	kept.add("votedFor", votedFor(n.Vote))
	kept.add("log[]", fmt.Sprintf("%d…%d", n.Snapshot+1, n.Log.LastIndex()))
	if n.Log.LastIndex() <= n.Snapshot {
		kept.Rows[2][1] = "∅"
	}
	if n.Snapshot > 0 {
		kept.add("lastIncludedIndex", n.Snapshot)
	}
	if n.Log.ConfigEntry() != nil {
		kept.add("configuration", configLabel(m.State, m.Config(n.Log)))
	}
	tables := []Table{kept}
	if n.SyncedTerm != n.Term || n.SyncedVote != n.Vote || r.onDisk(n) < n.Log.LastIndex() {
		disk := Table{Title: say("state.disk")}
		disk.add("currentTerm", n.SyncedTerm)
		disk.add("votedFor", votedFor(n.SyncedVote))
		disk.add("log[]", fmt.Sprint("…", n.Synced))
		tables = append(tables, disk)
	}
	if n.Down {
		return tables
	}
	lost := Table{Title: say("state.volatile")}
	lost.add("commitIndex", n.Commit)
	lost.add("lastApplied", n.Applied)
	var next, match []string
	for _, p := range n.Peers {
		next, match = append(next, fmt.Sprint(m.Name(p.ID), ":", p.Next)), append(match, fmt.Sprint(m.Name(p.ID), ":", p.Match))
	}
	if len(next) > 0 {
		lost.add("nextIndex[]", strings.Join(next, " "))
		lost.add("matchIndex[]", strings.Join(match, " "))
	}
	return append(tables, lost)
}
