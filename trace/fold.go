package trace

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace/words"
)

// Fold advances the state by one event. It fails only on an event that makes
// no sense, such as an entry past the end of a log, never on one that breaks
// a rule of Raft. After an error the state is of no further use.
func (s *State) Fold(e *Event) error {
	s.Events++
	if err := s.fold(e); err != nil {
		return words.Say("fold.event", s.Events, e.Kind, err)
	}
	return nil
}

func (s *State) fold(e *Event) error {
	if e.Kind == Boot {
		if int(e.Node) != len(s.Nodes)+1 || e.Node > MaxNodes {
			return words.Say("fold.order", e.Node, len(s.Nodes), MaxNodes)
		}
		s.Nodes = append(s.Nodes, Node{ID: e.Node, Name: e.Text, ShowsSyncs: s.facts.Has(FactSyncs)})
	}
	if id := highestNode(e); int(id) > len(s.Nodes) {
		return words.Say("fold.not-booted", id)
	}
	s.Time = e.Time

	switch e.Kind {
	case Cluster:
		s.foldCluster(e)
	case Fault:
		s.Faults = *e.Faults
	case Term, Become, Vote, Append, Truncate, Sync, Commit, Apply, Snapshot, Crash, Restart, Timer, Progress, Wipe:
		if e.Node == 0 {
			return words.Say("fold.no-node")
		}
		return s.foldNode(s.Node(e.Node), e)
	default:
	}
	return nil
}

// foldCluster takes a node's own view for the cluster's only once that node leads, or if there is no other.
func (s *State) foldCluster(e *Event) {
	if e.Node != 0 {
		s.Node(e.Node).View = e.Config
	}
	if e.Node == 0 || s.Node(e.Node).Role == Leader || s.Initial.Voters == 0 {
		s.Initial = *e.Config
	}
}

// highestNode returns the highest node that e names, so that whoever reads a
// folded event may look its nodes up.
func highestNode(e *Event) NodeID {
	id := max(e.Node, e.Peer)
	if e.Msg != nil {
		id = max(id, e.Msg.From, e.Msg.To)
	}
	if e.Config == nil && e.Faults == nil && (e.Payload == nil || e.Payload.Config == nil) {
		return id
	}
	return max(id, highestMember(e))
}

func highestMember(e *Event) (id NodeID) {
	var sets NodeSet
	if e.Config != nil {
		sets = e.Config.Members()
	}
	if e.Payload != nil && e.Payload.Config != nil {
		sets |= e.Payload.Config.Members()
	}
	if f := e.Faults; f != nil {
		sets |= f.Paused | f.Stuck
		for _, l := range slices.Concat(f.Cut, f.Stalled) {
			id = max(id, l.From, l.To)
		}
		for _, c := range f.Clocks {
			id = max(id, c.Node)
		}
	}
	for member := range sets.All() {
		id = max(id, member)
	}
	return id
}

func (s *State) foldNode(n *Node, e *Event) error {
	switch e.Kind {
	case Term:
		if e.Term != n.Term {
			n.Term, n.Vote = e.Term, 0
		}
	case Become:
		if n.Role, n.Peers = e.Role, nil; n.Role == Leader && n.View != nil {
			s.Initial = *n.View
		}
	case Vote:
		n.Vote = e.Peer
	case Append:
		if err := s.foldAppend(n, e); err != nil {
			return err
		}
	case Truncate:
		if e.Index == 0 {
			return words.Say("fold.index-zero")
		}
		n.Log = n.Log.Through(e.Index - 1)
		n.Synced, n.Snapshot = min(n.Synced, e.Index-1), min(n.Snapshot, e.Index-1)
	case Sync:
		n.SyncedTerm, n.SyncedVote, n.Synced, n.ShowsSyncs = e.Term, e.Peer, min(e.Index, n.Log.LastIndex()), true
	case Commit:
		n.Commit = e.Index
	case Apply:
		n.Applied = e.Index
		if e.Skipped {
			if entry := n.Log.At(e.Index); entry != nil {
				entry.skipped = true
			}
		}
	case Snapshot:
		s.foldSnapshot(n, e)
	case Crash, Restart:
		n.Down, n.Role, n.Peers, n.TimerStart, n.TimerEnd = e.Kind == Crash, Follower, nil, 0, 0
		if e.Kind == Restart {
			n.Commit, n.Applied = 0, 0
		}
	case Wipe:
		*n = Node{ID: n.ID, Name: n.Name, Down: n.Down, ShowsSyncs: n.ShowsSyncs}
	case Timer:
		n.TimerStart, n.TimerEnd = min(e.Time, e.Deadline), e.Deadline
	case Progress:
		n.setPeer(PeerProgress{e.Peer, e.Next, e.Index})
	default:
	}
	if !n.ShowsSyncs {
		n.SyncedTerm, n.SyncedVote, n.Synced = n.Term, n.Vote, n.Log.LastIndex()
	}
	return nil
}

func (s *State) foldAppend(n *Node, e *Event) error {
	last := n.Log.LastIndex()
	switch {
	case e.Index == 0:
		return words.Say("fold.index-zero")
	case e.Term == 0 && s.facts.Has(FactOrder):
		return words.Say("fold.term-zero")
	case e.Index > last+1:
		return words.Say("fold.gap", e.Index, n.Name, last)
	case e.Index == last+1:
		n.Log = s.entries.extend(n.Log, e.Term, e.Payload)
		return nil
	}
	held := n.Log.At(e.Index)
	switch {
	case held.Matches(&Entry{Term: e.Term, Payload: e.Payload}):
	case held.Term == e.Term && !s.facts.Has(FactOrder):
		// The node shows this payload for the first time, and the entry that it shared had another's.
		n.Log = s.continued(s.entries.extend(n.Log.Through(e.Index-1), e.Term, e.Payload), n.Log)
		return nil
	default:
		return words.Say("fold.other-entry", n.Name, e.Index)
	}
	if held != nil {
		held.learn(e.Payload)
	}
	return nil
}

// foldSnapshot keeps a node's own entries under a snapshot that it took, whatever
// term it gave that. They give way to one that it installed, unless the term,
// which is 0 if unknown, shows that they are the same.
func (s *State) foldSnapshot(n *Node, e *Event) {
	own, term := n.Log.At(e.Index), e.Term
	taken := !e.Installed && (!e.Restored || term == 0)
	if last := s.entries.mislabelled[position{e.Index, term}]; last != nil {
		term = last.Term
	} else if taken && own != nil && own.Term != term && term != 0 {
		s.entries.mislabelled[position{e.Index, term}] = own
	}
	holds := e.Index <= n.Log.LastIndex() && (own == nil || own.Term == term || taken)
	if !holds {
		old := n.Log
		if n.Log = s.agreedThrough(e.Index, term); n.Log.last == nil {
			n.Log = s.entries.ending(e.Index, term, e.Config)
		}
		n.Log = s.continued(n.Log, old)
		if conflict := old.Conflict(n.Log); conflict != 0 {
			n.Synced = min(n.Synced, conflict-1)
		}
	}
	n.Snapshot, n.Commit = e.Index, max(n.Commit, e.Index)
	if e.Installed || e.Index > n.Applied {
		n.Applied = e.Index
	}
}

// continued returns l with the entries that old has after l's end.
func (s *State) continued(l, old Log) Log {
	for _, later := range old.Range(l.LastIndex()+1, old.LastIndex()) {
		l = s.entries.extend(l, later.Term, later.Payload)
	}
	return l
}

// agreedThrough returns the log through index if all nodes that have committed
// that far hold the same one, or else the empty log. Unless term is 0, only
// logs with that term there count. Where Log Matching is broken, an index and a
// term name several logs, and a snapshot stands for its sender's.
func (s *State) agreedThrough(index, term uint64) (agreed Log) {
	for i := range s.Nodes {
		n := &s.Nodes[i]
		if e := n.Log.At(index); e != nil && max(n.Commit, n.Snapshot) >= index && (term == 0 || e.Term == term) {
			if agreed.last != nil && agreed.last != e {
				return Log{}
			}
			agreed.last = e
		}
	}
	return agreed
}

func (n *Node) setPeer(p PeerProgress) {
	same := func(q PeerProgress) bool { return q.ID == p.ID }
	switch i := slices.IndexFunc(n.Peers, same); {
	case p.Next == 0 && p.Match == 0:
		n.Peers = slices.DeleteFunc(n.Peers, same)
	case i >= 0:
		n.Peers[i] = p
	default:
		n.Peers = append(n.Peers, p)
	}
}
