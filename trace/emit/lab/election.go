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
	votes, args := 1, &RequestVoteArgs{rf.currentTerm, rf.me, rf.lastIndex(), rf.entry(rf.lastIndex()).Term}
	for to := range rf.host.Peers {
		if to == rf.me {
			continue
		}
		reply := new(RequestVoteReply)
		rf.ask(to, "RequestVote", args, reply, func() {
			if reply.VoteGranted {
				votes++
			}
			if 2*votes > rf.host.Peers {
				rf.lead()
			}
		})
	}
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
	if own := rf.entry(rf.lastIndex()).Term; args.LastLogTerm != own && rf.host.Bug != LongerLogWins {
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
	rf.nextIndex, rf.matchIndex = slices.Repeat([]int{rf.lastIndex() + 1}, rf.host.Peers), make([]int, rf.host.Peers)
	rf.broadcast()
}
