package session

// This file explains a state, and with it what has not happened: why an entry
// is not committed, why a node cannot win. It gives facts of the folded state,
// and a rule only where a node has reported a decision by it. So its answers hold
// for any Raft, and with any rule off.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// majority states how many of a configuration's voters it takes: size, unless that is 0.
func majority(m *moment, c trace.Config, size uint8) words.Phrase {
	need, count := trace.QuorumSize(c.Voters, size), c.Voters.Len()
	switch {
	case c.Joint():
		return words.Say("why.majority.joint", trace.QuorumSize(c.Outgoing, size), m.Names(c.Outgoing), need, m.Names(c.Voters))
	case size != 0:
		return words.Say("why.majority.declared", need, count)
	case m.Initial.Voters == 0:
		return words.Say("why.majority.assumed", count, need)
	}
	return words.Say("why.majority", count, need)
}

func chips(m *moment, c trace.Config, yes trace.NodeSet) []Chip {
	var all []Chip
	for id := range c.AllVoters().All() {
		all = append(all, Chip{Name: m.Name(id), Yes: yes.Has(id)})
	}
	return all
}

func (r *Run) whyEntry(m *moment, n *trace.Node, index uint64) *Why {
	w := &Why{Title: words.Say("why.entry.open", n.Name, index), Index: index, Section: "§5.3"}
	line := func(p words.Phrase) { w.Lines = append(w.Lines, p) }
	if index > n.Log.LastIndex() {
		w.Title, w.Section = words.Say("why.entry.absent", n.Name, index), ""
		return w
	}
	entry := n.Log.At(index)
	if entry != nil && entry.Payload != nil {
		w.Tables = []Table{fieldTable([]trace.Field{{Name: "term", Value: fmt.Sprint(entry.Term)}, {Name: "command", Value: payloadLabel(m.State, entry.Payload)}})}
	}
	if index <= knownCommit(n) {
		w.Title = words.Say("why.entry.committed", n.Name, index)
		if at := r.commitOf(m, n.ID, index); at != 0 {
			cause := r.whyEvent(at)
			w.Lines, w.Event, w.Section = cause.Lines, at, cause.Section
		}
		if index <= n.Snapshot {
			line(words.Say("why.entry.compacted"))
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
		line(words.Say("why.entry.doomed", knower.Name, index, termAt(knower.Log, index)))
	case n.Role == trace.Leader:
	case n.Down:
		line(words.Say("why.entry.down", n.Name))
	case knower != nil:
		line(words.Say("why.entry.unheard", knower.Name, n.Name, n.Commit))
	case leader == nil || leader.Term < n.Term:
		line(words.Say("why.entry.no-leader", n.Name))
	case leader.Log.LastIndex() < index || !leader.Log.At(index).Matches(entry):
		line(words.Say("why.entry.orphan", leader.Name))
	default:
		line(words.Say("why.entry.leader-first"))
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
	config := m.voters(leader)
	var copies trace.NodeSet
	if leader.Synced >= index {
		copies = trace.SetOf(leader.ID)
	}
	for _, p := range leader.Peers {
		if p.ID != 0 && p.Match >= index {
			copies |= trace.SetOf(p.ID)
		}
	}
	untold := len(leader.Peers) == 0 && !r.simulated()
	if untold {
		// The trace does not say what the leader knows, only what is so.
		for i := range m.Nodes {
			if l := m.Nodes[i].Log; l.LastIndex() >= index && l.At(index).Matches(leader.Log.At(index)) {
				copies |= trace.SetOf(m.Nodes[i].ID)
			}
		}
	}
	copies &= config.AllVoters()
	w.Chips = chips(m, config, copies)
	count := words.Say("why.entry.copies", leader.Name, copies.Len())
	if untold {
		count = words.Say("why.entry.holders", copies.Len(), leader.Name)
	}
	w.Lines = append(w.Lines, count, majority(m, config, config.CommitQuorum))
	if leader.Synced < index && !copies.Has(leader.ID) {
		w.Lines = append(w.Lines, words.Say("why.entry.unsynced", leader.Name))
	}
	if at := int(m.extras[leader.ID-1].withheld); at != 0 && operand(r.event(at), "index") >= index {
		r.cite(w, at)
	} else if term := termAt(leader.Log, index); term != leader.Term && term != 0 {
		w.Lines = append(w.Lines, words.Say("why.entry.old-term", term, leader.Name, leader.Term))
	}
}

// operand returns a number that a decision rests on, or 0.
func operand(e *trace.Event, name string) uint64 {
	n, _ := strconv.ParseUint(field(e.Fields, name), 10, 64) // 0 is right for one that is absent
	return n
}

// cite adds a decision to an answer, with its explanation.
func (r *Run) cite(w *Why, decision int) {
	cited := r.whyEvent(decision)
	w.Lines = append(append(w.Lines, cited.Title), cited.Lines...)
	w.Event, w.Section = decision, cmp.Or(cited.Section, w.Section)
}

// commitOf returns the event by which a node last learned that an index is
// committed, or 0.
func (r *Run) commitOf(m *moment, id trace.NodeID, index uint64) int {
	knows := func(s *trace.State) bool { return int(id) <= len(s.Nodes) && s.Node(id).Commit >= index }
	p := m.Events / pageSize
	for p > 0 && knows(r.checkpoints[p].State) {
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
		return &Why{Title: words.Say("why.node.unknown", n.Name)}
	}
	w := &Why{Tables: r.nodeTables(m, n), StepsTitle: words.Say("why.node.decisions")}
	answer, config := w, m.voters(n)
	switch {
	case m.wiped(n):
		w.Title, w.Lines = words.Say("why.node.wiped", n.Name), []words.Phrase{words.Say("why.node.wiped.why")}
	case n.Down:
		w.Title, w.Lines = words.Say("why.node.down", n.Name), []words.Phrase{words.Say("why.node.down.why")}
	case n.Role == trace.Leader:
		// Its state comes last, as a part.
		answer = r.whyLeader(m, n)
		w.Title, answer.Parts = words.Say("why.node.state"), append(answer.Parts, w)
	case !config.AllVoters().Has(n.ID) && m.formerMember(n):
		w.Title, w.Lines, w.Section = words.Say("why.node.removed", n.Name), []words.Phrase{words.Say("why.node.removed.why")}, "§6"
	case !config.AllVoters().Has(n.ID):
		w.Title, w.Lines, w.Section = words.Say("why.node.no-voter", n.Name), []words.Phrase{words.Say("why.node.no-voter.why")}, "thesis §4.2.1"
	default:
		if r.canWin(m, w, n); m.formerMember(n) {
			w.Lines = append(w.Lines, words.Say("why.node.unaware", n.Name))
		}
	}
	for _, event := range slices.Backward(m.extras[n.ID-1].decisions[:]) {
		if event != 0 {
			w.Steps = append(w.Steps, r.step(int(event), r.tell(int(event))))
		}
	}
	return answer
}

// hindrance tells why a node cannot answer another just now, or says nothing.
func hindrance(m *moment, from, to *trace.Node) words.Phrase {
	switch {
	case to.Down:
		return words.Say("chip.down")
	case m.cut(from.ID, to.ID) || m.cut(to.ID, from.ID):
		return words.Say("chip.cut")
	case m.Faults.Paused.Has(to.ID):
		return words.Say("chip.paused")
	}
	return words.Phrase{}
}

// poll counts the voters against whom objection has nothing.
func poll(m *moment, w *Why, config trace.Config, objection func(voter *trace.Node) words.Phrase) (yes trace.NodeSet) {
	for id := range config.AllVoters().All() {
		note := objection(m.Node(id))
		if note.Wording == nil {
			yes |= trace.SetOf(id)
		}
		w.Chips = append(w.Chips, Chip{m.Name(id), note.Wording == nil, note})
	}
	return yes
}

// canWin goes through the voters: for a candidate in its term, and for another
// node in a term yet to come. A voter whose log is ahead is open until it has
// refused, since only its own decision shows what it makes of that.
func (r *Run) canWin(m *moment, w *Why, n *trace.Node) {
	config, standing := m.voters(n), n.Role == trace.Candidate
	granted := m.votes(r, n)
	var (
		open    trace.NodeSet
		refusal int // the latest
	)
	yes := poll(m, w, config, func(voter *trace.Node) words.Phrase {
		refused, hindered := r.refusalOf(m, voter, n), hindrance(m, n, voter)
		sameElection := standing && voter.Term == n.Term
		switch {
		case voter == n || standing && granted.Has(voter.ID):
			return words.Phrase{}
		case standing && voter.Term > n.Term:
			return words.Say("chip.later-term", voter.Term)
		case sameElection && voter.Vote == n.ID:
			return hindered
		case sameElection && voter.Vote != 0:
			return words.Say("chip.voted", m.Name(voter.Vote))
		case !n.Log.UpToDate(voter.Log):
			if refusal = max(refusal, refused); refused == 0 && hindered.Wording == nil {
				open |= trace.SetOf(voter.ID)
			}
			return words.Say("chip.ahead", voter.Log.LastTerm(), voter.Log.LastIndex())
		case refused != 0 && standing:
			refusal = max(refusal, refused)
			return words.Say("chip.refused")
		}
		return hindered
	})
	// A tick is for a vote that has been cast.
	for i, id := range slices.Collect(config.AllVoters().All()) {
		cast := standing && (granted.Has(id) || m.Node(id).Term == n.Term && m.Node(id).Vote == n.ID)
		if w.Chips[i].Yes && !cast {
			w.Chips[i].Note = words.Say("chip.could-vote")
		}
	}
	switch wins := config.Elects(yes); {
	case wins && standing:
		w.Title = words.Say("why.node.can-win.standing", n.Name, n.Term)
	case wins:
		w.Title = words.Say("why.node.can-win", n.Name)
	case config.Elects(yes | open):
		w.Title = words.Say("why.node.behind", n.Name)
	case standing:
		w.Title = words.Say("why.node.cannot-win.standing", n.Name, n.Term)
	default:
		w.Title = words.Say("why.node.cannot-win", n.Name)
	}
	w.Section = "§5.4.1"
	count := words.Get("why.node.poll")
	if open != 0 {
		count = words.Get("why.node.poll.open")
	}
	w.Lines = []words.Phrase{count.With(n.Log.LastTerm(), n.Log.LastIndex(), yes.Len()), majority(m, config, config.ElectionQuorum)}
	if leader := m.Leader(); leader != nil && config.Elects(yes) {
		w.Lines = append(w.Lines, words.Say("why.node.has-leader", leader.Name))
	}
	if refusal != 0 {
		r.cite(w, refusal)
	}
}

// refusalOf returns the decision by which a voter turned a node away in the
// election or the pre-vote that the node now holds, or 0.
func (r *Run) refusalOf(m *moment, voter, n *trace.Node) int {
	at := int(m.extras[voter.ID-1].refusal)
	if at == 0 || n.Role == trace.Follower {
		return 0
	}
	e, preVote, term := r.event(at), n.Role == trace.PreCandidate, n.Term
	if preVote {
		term++
	}
	if field(e.Fields, "candidate") != n.Name || operand(e, "term") != term || strings.HasPrefix(e.Text, "pre-") != preVote {
		return 0
	}
	return at
}

// nodeTables gives a node's state as the paper's Figure 2 divides it.
func (r *Run) nodeTables(m *moment, n *trace.Node) []Table {
	votedFor := func(id trace.NodeID) string {
		if id == 0 {
			return "null"
		}
		return m.Name(id)
	}
	kept := Table{Title: words.Say("state.persistent")}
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
		disk := Table{Title: words.Say("state.disk")}
		disk.add("currentTerm", n.SyncedTerm)
		disk.add("votedFor", votedFor(n.SyncedVote))
		disk.add("log[]", fmt.Sprint("…", n.Synced))
		tables = append(tables, disk)
	}
	if n.Down {
		return tables
	}
	lost := Table{Title: words.Say("state.volatile")}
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
