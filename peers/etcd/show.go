package main

// This file prints what a node is and does, in the words of docs/jsonl.md.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"go.etcd.io/raft/v3"
	pb "go.etcd.io/raft/v3/raftpb"
	"go.etcd.io/raft/v3/tracker"
)

// shown is what a node has last printed.
type shown struct {
	role               raft.StateType
	term, vote, commit uint64
	next, match        [10]uint64 // by node
}

var roles = [...]string{raft.StateFollower: "follower", raft.StatePreCandidate: "pre-candidate", raft.StateCandidate: "candidate", raft.StateLeader: "leader"}

func (n *node) showBoot(snapshot *pb.Snapshot) {
	d, s := &n.disk, &n.shown
	s.term, s.vote, s.commit = d.state.GetTerm(), d.state.GetVote(), d.state.GetCommit()
	var log []string
	if d.first <= d.last {
		for _, e := range must(d.Entries(d.first, d.last+1, math.MaxUint64)) {
			log = append(log, fmt.Sprintf(`{"term":%d,"data":%s}`, e.GetTerm(), dataOf(e)))
		}
	}
	if !raft.IsEmptySnap(snapshot) {
		showSnapshot(snapshot, false)
	}
	emit(`{"ev":"state","term":%d,"role":"follower","vote":%d,"commit":%d,"first":%d,"log":[%s]}`, s.term, s.vote, s.commit, d.first, strings.Join(log, ","))
	if !*blocking {
		showSync(d.state, d.last)
	}
}

// show prints the term and the role first, then the log, then the commit index.
func (n *node) show(ready *raft.Ready) {
	s, old := &n.shown, n.shown
	if ready.SoftState != nil {
		s.role = ready.RaftState
	}
	if state := ready.HardState; !raft.IsEmptyHardState(state) {
		s.term, s.vote, s.commit = state.GetTerm(), state.GetVote(), state.GetCommit()
	}
	if s.role != old.role || s.term != old.term || s.vote != old.vote {
		*s = shown{role: s.role, term: s.term, vote: s.vote, commit: s.commit}
		emit(`{"ev":"state","term":%d,"role":"%s","vote":%d}`, s.term, roles[s.role], s.vote)
	}
	if !raft.IsEmptySnap(ready.Snapshot) {
		showSnapshot(ready.Snapshot, true)
	} else if len(ready.Entries) > 0 && ready.Entries[0].GetIndex() <= n.disk.last {
		emit(`{"ev":"truncate","from":%d}`, ready.Entries[0].GetIndex())
	}
	for _, e := range ready.Entries {
		emit(`{"ev":"append","index":%d,"term":%d,"data":%s}`, e.GetIndex(), e.GetTerm(), dataOf(e))
	}
	if s.commit != old.commit {
		emit(`{"ev":"state","commit":%d}`, s.commit)
	}
}

// showProgress prints a leader's indexes for each follower whose indexes have changed.
func (n *node) showProgress() {
	n.WithProgress(func(id uint64, _ raft.ProgressType, p tracker.Progress) {
		if s := &n.shown; id != n.id && (p.Next != s.next[id] || p.Match != s.match[id]) {
			s.next[id], s.match[id] = p.Next, p.Match
			emit(`{"ev":"state","next":{"%d":%d},"match":{"%[1]d":%[3]d}}`, id, p.Next, p.Match)
		}
	})
}

// dataOf returns JSON, which is what a proposal holds.
func dataOf(e *pb.Entry) []byte {
	switch {
	case e.GetType() == pb.EntryConfChangeV2:
		return fmt.Appendf(nil, `"members: %s"`, cmp.Or(pb.ConfChangesToString(changeIn(e).Changes), "leave joint"))
	case len(e.Data) == 0:
		return []byte("null")
	}
	return e.Data
}

func showSnapshot(s *pb.Snapshot, installed bool) {
	emit(`{"ev":"snapshot","index":%d,"term":%d,"installed":%t}`, s.Metadata.GetIndex(), s.Metadata.GetTerm(), installed)
}

func showSync(state *pb.HardState, last uint64) {
	emit(`{"ev":"sync","term":%d,"vote":%d,"index":%d}`, state.GetTerm(), state.GetVote(), last)
}

func showMembers(c *pb.ConfState) {
	list := func(ids []uint64) string {
		return strings.ReplaceAll(fmt.Sprint(slices.Sorted(slices.Values(ids))), " ", ",")
	}
	emit(`{"ev":"membership","voters":%s,"outgoing":%s,"learners":%s}`, list(c.Voters), list(c.VotersOutgoing), list(c.Learners))
}

// showMessage names a message and its fields as the paper does. Only the body is read back.
func showMessage(m *pb.Message) {
	as := func(name, fields string, values ...any) {
		fmt.Fprintf(out, `{"ev":"send","to":%d,"type":"%s","term":%d,"body":"%s"`, m.GetTo(), name, m.GetTerm(), encode(m))
		emit(fields, values...)
	}
	switch kind, ok := m.GetType(), !m.GetReject(); kind {
	case pb.MsgVote:
		as("RequestVote", `,"lastLogIndex":%d,"lastLogTerm":%d}`, m.GetIndex(), m.GetLogTerm())
	case pb.MsgVoteResp:
		as("RequestVoteReply", `,"voteGranted":%t}`, ok)
	case pb.MsgPreVote:
		as("PreVote", `,"lastLogIndex":%d,"lastLogTerm":%d}`, m.GetIndex(), m.GetLogTerm())
	case pb.MsgPreVoteResp:
		as("PreVoteReply", `,"voteGranted":%t}`, ok)
	case pb.MsgApp:
		as("AppendEntries", `,"prevLogIndex":%d,"prevLogTerm":%d,"entries":%d,"leaderCommit":%d}`, m.GetIndex(), m.GetLogTerm(), len(m.Entries), m.GetCommit())
	case pb.MsgAppResp:
		as("AppendEntriesReply", `,"success":%t,"index":%d}`, ok, m.GetIndex())
	case pb.MsgHeartbeat:
		as("AppendEntries", `,"heartbeat":true,"leaderCommit":%d}`, m.GetCommit())
	case pb.MsgHeartbeatResp:
		as("AppendEntriesReply", `,"heartbeat":true,"success":true}`)
	case pb.MsgSnap:
		as("InstallSnapshot", `,"lastIncludedIndex":%d,"lastIncludedTerm":%d}`, m.Snapshot.Metadata.GetIndex(), m.Snapshot.Metadata.GetTerm())
	default:
		as(strings.TrimPrefix(kind.String(), "Msg"), `}`)
	}
}
