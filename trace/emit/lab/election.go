package lab

import "slices"

// RequestVoteArgs asks for a vote.
type RequestVoteArgs struct{ Term, CandidateID, LastLogIndex, LastLogTerm int }

// RequestVoteReply answers it.
type RequestVoteReply struct {
	Term        int
	VoteGranted bool
}

func (r *RequestVoteReply) term() int { return r.Term }

func (rf *Raft) campaign() {
	rf.currentTerm, rf.votedFor, rf.role = rf.currentTerm+1, rf.me, "candidate"
	rf.persist()
	rf.resetTimer()
	votes := 0
	count := func() {
		if votes++; 2*votes > len(rf.peers) {
			rf.lead()
		}
	}
	args := &RequestVoteArgs{rf.currentTerm, rf.me, rf.lastIndex(), rf.entry(rf.lastIndex()).Term}
	for to := range rf.peers {
		if to == rf.me {
			continue
		}
		reply := new(RequestVoteReply)
		rf.ask(to, "Raft.RequestVote", args, reply, func() {
			if reply.VoteGranted {
				count()
			}
		})
	}
	count() // its own
}

// RequestVote is the handler of that RPC.
func (rf *Raft) RequestVote(args *RequestVoteArgs, reply *RequestVoteReply) {
	rf.mu.Lock()
	defer rf.unlock()
	defer rf.trace.Receive(args).Reply(reply)
	reply.VoteGranted = rf.see(args.Term) && rf.vote(args)
	reply.Term = rf.currentTerm
}

func (rf *Raft) vote(args *RequestVoteArgs) (granted bool) {
	upToDate := args.LastLogIndex >= rf.lastIndex()
	if own := rf.entry(rf.lastIndex()).Term; args.LastLogTerm != own && Bug != LongerLogWins {
		upToDate = args.LastLogTerm > own
	}
	if !upToDate || rf.votedFor != -1 && rf.votedFor != args.CandidateID {
		return false
	}
	rf.votedFor = args.CandidateID
	rf.persist()
	rf.resetTimer()
	return true
}

func (rf *Raft) lead() {
	rf.role = "leader"
	rf.nextIndex, rf.matchIndex = slices.Repeat([]int{rf.lastIndex() + 1}, len(rf.peers)), make([]int, len(rf.peers))
	rf.broadcast()
}
