package core

import (
	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

func (r *replica) forge(to trace.NodeID, f *sim.Forgery) {
	m := &raft.Message{From: raft.ID(r.host.ID()), To: raft.ID(to), Term: f.Term}
	switch f.Type {
	case trace.RequestVote:
		m.Type, m.LastLogIndex, m.LastLogTerm = raft.RequestVote, f.Index, f.IndexTerm
	case trace.RequestVoteReply:
		m.Type, m.OK = raft.RequestVoteReply, true
	case trace.AppendEntries:
		m.Type, m.PrevLogIndex, m.PrevLogTerm, m.LeaderCommit = raft.AppendEntries, f.Index, f.IndexTerm, f.Commit
	case trace.AppendEntriesReply:
		m.Type, m.OK, m.MatchIndex, m.Round = raft.AppendEntriesReply, true, f.Index, 1
	default:
		m.Type = raft.TimeoutNow
	}
	if f.Put != nil {
		m.Entries = []*raft.Entry{{Index: f.Index + 1, Term: f.Term, Command: command(f.Put).Encode()}}
	}
	shown := r.traceMessage(m)
	shown.Forged = true
	r.host.Send(to, shown, m)
}
