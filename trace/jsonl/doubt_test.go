package jsonl_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// calm is 9 lines in which node 0 wins term 1, and all commit two entries. No check doubts it.
const calm = "cluster - voters:[0,1,2]; " +
	"state 0 term:1,role:'candidate',vote:0,commit:0,log:[]; state 1 term:1,role:'follower',vote:0,commit:0,log:[]; state 2 term:1,role:'follower',vote:0,commit:0,log:[]; " +
	"state 0 role:'leader',log:[{term:1,data:'a'},{term:1,data:'b'}]; state 1 log:[1,1]; state 2 log:[1,1]; state 0 commit:2; state 1 commit:2; "

var ordered = strings.Replace(calm, "[0,1,2]", "[0,1,2],ordered:true", 1)

const wrote = "call - client:1,op:'put',key:'x',value:'a'; return - client:1; "

// young is a cluster of two in its first term.
func young(leader, follower int) string {
	return fmt.Sprintf("state %d term:1,role:'leader',vote:%[1]d,commit:0,log:[]; state %d term:1,role:'follower',vote:%[1]d,commit:0,log:[]; ", leader, follower)
}

// Each has two readings. The doubt is raised at that line, and that check does not pass.
var ambiguities = []struct {
	doubt, check string
	line         int
	input        string
}{
	{"commit-fell", "apply-order", 10, calm + "state 1 commit:1"},
	{"term-fell", "term-monotonic", 11, calm + "state 2 term:2,role:'candidate',vote:2; state 2 term:1,role:'follower',vote:0"},
	{"applied-again", "apply-order", 12, calm + "apply 1 index:1; apply 1 index:2; apply 1 index:2"},
	{"apply-ahead", "apply-order", 10, calm + "apply 2 index:1"},
	{"apply-gap", "apply-order", 10, calm + "apply 1 index:2"},
	{"apply-gap", "apply-order", 15, calm + "state 0 log:[1,1,1]; state 1 log:[1,1,1]; state 1 commit:3; apply 1 index:1; snapshot 1 index:2,term:1; apply 1 index:3; apply 2 index:2,snapshot:true"},
	{"commit-without-log", "apply-order", 1, "state 0 commit:3; state 1 commit:3"},
	{"copies", "commit-quorum", 10, calm + "state 0 commit:3,log:[1,1,1]"},
	{"copies", "commit-quorum", 10, calm + "state 0 commit:3,log:[1,1,1]; state 1 log:[1,1,1]"},
	{"copies", "commit-quorum", 10, calm + "state 0 role:'follower',commit:3,log:[1,1,1]"},
	{"copies", "commit-quorum", 14, calm + "sync 1; sync 2; state 0 log:[1,1,1]; state 1 log:[1,1,1]; state 0 commit:3"},
	{"copies", "commit-quorum", 12, calm + "membership - voters:[0,1,2,3,4]; state 1 log:[1,1,1]; state 0 commit:3,log:[1,1,1]; state 2 term:2,vote:null; state 3 term:2,vote:null; state 4 term:2,vote:null"},
	{"votes", "vote-quorum", 10, calm + "state 1 term:2,role:'leader',vote:1; state 2 term:2,vote:1"},
	{"votes", "vote-quorum", 11, calm + "state 2 term:2; state 1 term:2,role:'leader',vote:1; state 2 term:3; state 0 term:3,role:'follower',vote:null"},
	{"grants", "vote-quorum", 15, calm + "send 1 id:1,to:0,type:'RequestVoteReply',term:1,ok:true; recv 0 id:1; state 1 term:2,role:'candidate',vote:1; state 2 term:2,vote:1; note - text:''; state 1 role:'leader'"},
	{"vote-carried", "single-vote", 11, calm + "state 2 term:2; state 2 vote:1"},
	{"vote-lost", "single-vote", 13, calm + "state 2 term:2,role:'candidate',vote:2; restart 2; state 2 term:2,vote:null,log:[1,1]; state 2 vote:1"},
	{"vote-lost", "single-vote", 12, calm + "sync 2; state 2 term:2,vote:0; state 2 vote:1"},
	{"strange-vote", "single-vote", 10, calm + "state 2 term:2,vote:'n1'; state 2 vote:1"},
	{"term-lost", "term-monotonic", 12, calm + "state 2 term:2,role:'candidate',vote:2; restart 2; state 2 term:1,vote:0"},
	{"lost-unsynced", "commit-kept", 11, calm + "restart 0; state 0 term:1,vote:0,commit:0,log:[1]"},
	{"lost-unseen", "commit-kept", 11, calm + "sync 2 index:1; state 2 log:[1]"},
	{"dropped-early", "commit-kept", 13, calm + "state 0 log:[1,1,1]; state 1 log:[1,1,1]; state 2 log:[1,1,1]; state 2 log:[1,1]; state 0 commit:3"},
	{"role-left-out", "election-safety", 12, calm + "state 2 term:2,vote:1; state 1 term:2,role:'leader',vote:1; state 0 term:2,vote:null"},
	{"step-down", "leader-append-only", 11, calm + "state 0 log:[1,1,1]; truncate 0 from:3; state 0 role:'follower'"},
	{"log-left-out", "leader-completeness", 3, "state 0 term:1,role:'leader',commit:1,log:[1]; state 1 term:1,role:'follower',commit:0; state 1 term:2,role:'leader'"},
	{"field", "election-safety", 2, "state 0 term:1,role:'leader'; state 1 term:1"},
	{"silent", "election-safety", 1, "cluster - voters:[0,1,2]; state 0 term:1,role:'leader'; state 1 term:1,role:'follower'"},
	{"one-node", "election-safety", 1, "state 0 term:1,role:'leader'"},
	{"stranger", "commit-quorum", 10, calm + "state 3 term:1,role:'follower',vote:null,commit:0,log:[1,1,1]; state 0 commit:3,log:[1,1,1]; state 1 term:2,vote:null; state 2 term:2,vote:null"},
	{"key", "election-safety", 10, calm + "state 0 mode:'Follower'; state 0 log:[1,1,2]"},
	{"key", "log-matching", 10, calm + "state 1 log:[{term:1,op:'z'},1]"},
	{"key", "log-matching", 10, calm + "state 1 lastIncludedIndex:1,log:[1]"},
	{"key", "state-machine-safety", 10, calm + "apply 1 index:1,payload:'z'"},
	{"key", "linearizability", 3, "call - client:2,op:'get',key:'x',time:5; return - client:2,value:'a',time:6; call - client:1,op:'put',key:'x',value:'a',time:1"},
	{"key", "state-machine-safety", 10, calm + "apply 1 index:1,data:'a',stateHash:7"},
	{"key", "state-machine-safety", 10, calm + "snapshot 1 index:1,term:1,crc32:7"},
	{"key-group", "election-safety", 1, "state 0 term:1,role:'leader',tablet:1; state 1 term:1,role:'leader',tablet:2; state 0 term:1,role:'follower',tablet:2"},
	{"key-group", "election-safety", 1, "state 0 term:1,role:'leader',shard:1; state 1 term:1,role:'leader',shard:2"},
	{"key-group", "election-safety", 1, "state 0 term:0,ring:'a'; state 0 term:0,ring:'b'; state 0 term:1,role:'leader',ring:'a'; state 1 term:1,role:'leader',ring:'b'"},
	{"key-group", "term-monotonic", 1, "state 0 instance:1,term:4,log:[1],ring:'a'; state 0 instance:1,term:2,ring:'b'; state 0 instance:1,term:5,ring:'a'"},
	{"no-group", "election-safety", 3, "state 0 group:1,term:1,role:'leader'; state 1 group:1,term:1,role:'follower'; state 1 role:'leader'"},
	{"null-data", "log-matching", 10, calm + "state 1 log:[{term:1,data:null},1]"},
	{"compacted", "log-matching", 13, calm + "state 0 log:[1,1,1]; state 0 commit:3; snapshot 2 index:3,term:1; append 2 index:2,term:7"},
	{"first", "log-matching", 11, calm + "state 1 first:3,log:[]; state 1 commit:0,log:[1,1]"},
	{"term-zero", "apply-order", 1, "state 0 term:0,commit:1,log:[0]; state 1 term:1,commit:2,log:[0,1]"},
	{"index-zero", "log-matching", 1, "state 0 term:1,first:0,log:[1,1]; state 1 term:1,first:0,log:[1,1]"},
	{"snapshot-of-whom", "state-machine-safety", 3, "state 0 term:2,commit:2,log:[1,2]; state 1 term:1,commit:0,log:[1,1]; state 1 term:2,commit:2,first:3,log:[]"},
	{"snapshot-of-which", "log-matching", 3, "state 0 term:2,commit:2,log:[1,2]; state 1 term:1,commit:0,log:[1,1,1]; state 1 commit:2,first:3,log:[1]"},
	{"rival-commit", "commit-kept", 2, "state 0 term:2,commit:1,log:[2]; state 1 term:1,commit:1,log:[1]"},
	{"unseen-entries", "log-matching", 10, calm + "snapshot 2 index:7,term:1"},
	{"snapshot-early", "snapshot-prefix", 12, calm + "apply 1 index:1,digest:1; state 0 log:[1,1,1]; snapshot 0 index:3,term:1,digest:3"},
	{"snapshot-state", "snapshot-prefix", 11, calm + "apply 1 index:1,digest:1; snapshot 1 index:1,term:1"},
	{"cluster-again", "election-safety", 10, calm + "cluster - voters:[0,1,2]; state 1 term:2,role:'leader',commit:2,log:[1,1]"},
	{"get-value", "linearizability", 4, wrote + "call - client:1,op:'get',key:'x'; return - client:1,result:'a'"},
	{"outcome", "linearizability", 4, wrote + "call - client:1,op:'put',key:'x',value:'b'; return - client:1,err:'timeout'; call - client:1,op:'get',key:'x'; return - client:1,value:'a'"},
	{"outcome", "linearizability", 2, "call - client:1,op:'put',key:'x',value:'b'; return - client:1,status:'FAILED'"},
	{"outcome", "linearizability", 4, wrote + "call - client:1,op:'cas',key:'x',old:'z',value:'b'; return - client:1,value:false"},
	{"outcome", "linearizability", 4, wrote + "call - client:1,op:'put',key:'x',value:'b'; return - client:1,value:'ErrNoLeader'; call - client:1,op:'get',key:'x'; return - client:1,value:'a'"},
	{"other-call", "linearizability", 5, wrote + "call - client:1,op:'put',key:'y',value:'b'; call - client:1,op:'put',key:'x',value:'c'; return - client:1,key:'y'; call - client:2,op:'get',key:'x'; return - client:2,value:'a'"},
	{"other-call", "linearizability", 2, "call - t:1,client:1,op:'get',key:'x'; return - t:2,client:1,op:'put',value:'a'"},
	{"grants", "vote-quorum", 14, calm + "state 1 term:2,role:'candidate',vote:1; state 2 term:2,vote:1; send 2 id:1,to:1,type:'RequestVoteReply',term:2,ok:true; drop - id:1; state 1 role:'leader'"},
	{"grants", "vote-quorum", 14, calm + "state 1 term:2,role:'candidate',vote:1; state 2 term:2,vote:1; send 0 id:1,to:1,type:'RequestVoteReply',term:2,ok:false; recv 1 id:1; state 1 role:'leader'"},
	{"null-apply", "state-machine-safety", 10, calm + "apply 1 index:1,data:null"},
	{"null-apply", "state-machine-safety", 3, "apply 0 index:1,data:null; apply 0 index:2,data:5; apply 1 index:1,data:4"},
	{"apply-term", "state-machine-safety", 10, calm + "apply 1 index:1,term:3"},
	{"apply-term", "state-machine-safety", 2, "apply 0 index:1,term:1,data:4; apply 1 index:1,term:2,data:4"},
	{"recovered", "leader-completeness", 11, calm + "restart 1; state 1 term:1,vote:0; state 2 term:2,vote:1; state 1 term:2,role:'leader',vote:1"},
	{"recovered", "term-monotonic", 11, calm + "restart 1; state 1 vote:0,log:[1,1]"},
	{"recovered", "single-vote", 11, calm + "state 1 instance:1; state 1 instance:2,term:1,log:[1,1]"},
	{"dead-leader", "election-safety", 11, calm + "crash 1; state 1 role:'leader'; restart 1; state 1 term:1,vote:0,log:[1,1]"},
	{"instance-back", "log-matching", 12, calm + "state 1 instance:5; state 1 instance:6,term:1,vote:0,log:[1,1]; state 1 instance:5,log:[1]; state 1 instance:5,log:[1,1]"},
	{"from-zero", "state-machine-safety", 1, "state 0 term:1,commit:-1,log:[]; state 0 commit:1,log:[{term:1,data:4},{term:1,data:5}]; apply 0 index:0,data:4; apply 0 index:1,data:5"},
	{"from-zero", "apply-order", 1, "state 0 term:1,commit:-1,log:[]; state 0 log:[1]; state 0 commit:0; state 0 commit:1,log:[1,1]"},
	{"from-zero", "state-machine-safety", 10, calm + "apply 0 index:0,data:'a'; apply 0 index:1,data:'b'"},
	{"step-down", "leader-append-only", 11, calm + "state 0 log:[1,1,1]; state 0 log:[1,1]; state 0 term:2,role:'follower',vote:null"},
	{"term-zero", "apply-order", 3, "state 0 term:0,role:'leader',commit:0,log:[]; state 1 term:0,commit:0,log:[]; state 0 log:[0,0]; state 0 commit:2"},
	{"subtest", "election-safety", 5, "=== RUN   TestA; === RUN   TestA/x; " + young(0, 1) + "=== RUN   TestA/y; " + young(1, 0)},
	{"strange-vote", "single-vote", 2, "cluster - voters:[0]; state 0 term:1,role:'leader',vote:'host'"},
	{"alone", "election-safety", 1, "cluster - voters:[0,1,2]; state 1 term:1,role:'leader'"},
	{"call-order", "linearizability", 3, "call - t:5,client:1,op:'get',key:'x'; return - t:6,client:1,value:'a'; call - client:2,op:'put',key:'x',value:'a'; call - t:1,client:3,op:'get',key:'x'"},
}

func TestACheckDoesNotPassOnAnAssumption(t *testing.T) {
	if r := verifyOne(t, lines(calm)); len(r.Doubts) > 0 || r.Verdict != check.OK {
		t.Fatalf("%s, %v", r.Verdict, r.Doubts)
	}
	for _, c := range ambiguities {
		reports, err := verify(lines(c.input))
		if err != nil {
			t.Errorf("%s: %v", c.input, err)
			continue
		}
		r := reports[len(reports)-1]
		d, doubted := r.Doubts[c.check]
		if !doubted || d.Text.ID != "doubt."+c.doubt || d.Line != c.line || !slices.Contains(r.Unchecked, c.check) {
			t.Errorf("%s: want %s at line %d for %s, got line %d of %v", strings.TrimPrefix(c.input, calm), c.doubt, c.line, c.check, d.Line, r.Why[c.check].Wording)
		}
		if rival := strings.Contains(c.doubt, "rival") || strings.Contains(c.doubt, "which"); r.Verdict == check.Violated && !rival {
			t.Errorf("%s: %s", strings.TrimPrefix(c.input, calm), r.Violations[0].Message)
		}
	}
}

func TestADoubtSurvivesConversion(t *testing.T) {
	for _, c := range ambiguities {
		var runs tracetest.Runs
		if _, err := load.Read("", strings.NewReader(lines(c.input)), &runs, load.Options{}); err != nil {
			t.Fatal(err)
		}
		packed, written := reread(t, runs[len(runs)-1])
		for _, run := range []*trace.Trace{packed, written} {
			if r, err := check.Run(run); err != nil || r.Doubts[c.check].Text.Wording == nil {
				t.Errorf("%s is lost: %v", c.doubt, err)
			}
		}
	}
}

// In each of these the trace settles the matter, so no check is in doubt.
var certainties = []struct{ name, input, want string }{
	{"the paper's names", calm + "state 1 currentTerm:1,State:'StateLeader',voted_for:0,commitIndex:2,entries:[{Term:1,cmd:'z'},1],nextIndex:[1,1,1],matchIndex:[0,0,0]",
		"log-matching@10 vote-quorum@10 election-safety@10"},
	{"a state that is no role", calm + "state 1 role:'follower',state:'running',entries:2,log:[1,1]", "ok"},
	{"an instance shows that there was no restart", calm + "state 1 instance:1; state 1 instance:1,commit:1", "apply-order@11"},
	{"a commit index that is not known yet", calm + "state 1 commit:-1; state 1 commit:2", "ok"},
	{"a word for nobody", calm + "state 2 term:2,vote:'None'; state 2 vote:1", "ok"},
	{"a vote of 0 among nodes from 1", "state 1 term:1,vote:0; state 1 vote:2; state 2 term:1,vote:2", "ok"},
	{"a vote for node 0 before it prints", "state 1 term:1,vote:0; state 1 vote:1; state 0 term:1,vote:0", "single-vote@2"},
	{"a learner", calm + "state 3 term:1,role:'Learner',vote:null,commit:2,log:[1,1]", "ok"},
	{"a learner's copy does not count", calm + "state 3 term:1,role:'learner',vote:null,commit:0,log:[1,1,1]; state 0 commit:3,log:[1,1,1]; state 1 term:2,vote:null; state 2 term:2,vote:null", "commit-quorum@13"},
	{"lines in their true order, and too few copies", ordered + "state 0 commit:3,log:[1,1,1]; state 1 log:[1,1,1]", "commit-quorum@10"},
	{"or too few votes", ordered + "state 1 term:2,role:'leader',vote:1; state 2 term:2,vote:1", "vote-quorum@10"},
	{"a term that a follower answered in", calm + "state 2 term:2,vote:null; send 2 id:1,to:0,type:'x',term:2; restart 2; state 2 term:1,vote:0", "term-monotonic@13"},
	{"quorum sizes", strings.Replace(calm, "[0,1,2]", "[0,1,2],electionQuorum:3,commitQuorum:1", 1) + "state 0 commit:3,log:[1,1,1]", "ok"},
	{"too few for those sizes", strings.Replace(calm, "[0,1,2]", "[0,1,2],electionQuorum:3", 1) + "state 2 term:2,vote:1; state 1 term:2,role:'leader',vote:1; state 0 term:3,role:'follower',vote:null", "vote-quorum@12"},
	{"the leader's own view of the members", calm + "membership 0 voters:[0]; state 0 commit:3,log:[1,1,1]", "ok"},
	{"members in the log", calm + "state 1 log:[1,1,{term:1,config:{voters:[0,1]}}]; append 0 index:3,term:1,config:{voters:[0,1]}; state 0 commit:3", "ok"},
	{"a disk that lags", calm + "sync 0 index:1; crash 0; restart 0; state 0 term:1,vote:0,commit:0,log:[1]", "ok"},
	{"a disk that forgets", calm + "sync 0; crash 0; restart 0; state 0 commit:0,log:[1]", "commit-kept@13"},
	{"a copy that the commit needed", calm + "state 0 log:[1,1,1]; state 1 log:[1,1,1]; state 0 commit:3; restart 1; state 1 commit:0,log:[1,1]", "commit-kept@14"},
	{"a node that is wiped and added again", calm + "membership - voters:[0,1]; wipe 2; state 2 term:0,vote:null,commit:0,log:[]; membership - voters:[0,1,2]; state 2 term:1,vote:1,log:[1]", "ok"},
	{"a killed node that goes on printing", calm + "crash 0; state 0 term:5,role:'candidate',vote:0; restart 0; state 0 term:1,vote:0,log:[1,1]", "ok"},
	{"a real entry of term 0", "state 0 term:1,commit:2,log:[{index:1,term:0},{index:2,term:1}]; state 1 term:1,commit:1,log:[{index:1,term:0}]", "ok"},
	{"entries that know their index", calm + "state 1 log:[{index:2,term:1,data:'b'}]", "ok"},
	{"a no-op that is not applied", calm + "append 1 index:3,term:1,data:null; append 0 index:3,term:1,data:null; append 0 index:4,term:1,data:4; append 1 index:4,term:1,data:4; state 0 commit:4; apply 0 index:1; apply 0 index:2; apply 0 index:4", "ok"},
	{"a state machine on disk", calm + "apply 1 index:1; restart 1; state 1 term:1,vote:0,commit:2,log:[1,1]; apply 1 index:2", "ok"},
	{"a vote that arrives before its candidate's term is printed", calm + "state 2 term:2,vote:1; send 2 to:1,id:1,type:'RequestVoteReply',term:2,ok:true; recv 1 id:1; state 1 term:2,role:'candidate',vote:1; send 0 to:1,id:2,type:'RequestVoteReply',term:2,ok:true; state 1 role:'leader'; recv 1 id:2", "ok"},
	{"a hand-over", calm + "snapshot 2 index:1,term:1; apply 2 index:1,snapshot:true; state 2 commit:2; apply 2 index:2", "ok"},
	{"a snapshot that may have been read from the disk", calm + "apply 1 index:1; snapshot 2 index:1,term:1; state 2 commit:2; apply 2 index:2", "ok"},
	{"the same, where all hand-overs are shown", strings.Replace(calm, "[0,1,2]", "[0,1,2],handOvers:true", 1) + "apply 1 index:1; snapshot 2 index:1,term:1; state 2 commit:2; apply 2 index:2", "apply-order@13"},
	{"an entry before the snapshot that precedes it", calm + "snapshot 2 index:1,term:1; state 2 commit:2; apply 2 index:2,instance:1; apply 2 index:1,instance:1,snapshot:true", "apply-order@13"},
	{"a snapshot with the wrong term", calm + "state 1 term:2,vote:null; snapshot 1 index:1,term:2; snapshot 2 index:1,term:2,installed:true; restart 1; snapshot 1 index:1,term:2; state 1 first:2,log:[1]", "snapshot-prefix@11"},
	{"a log that is built anew around a snapshot", calm + "truncate 1 from:2; snapshot 1 index:1,term:1; append 1 index:2,term:1", "ok"},
	{"and loses an entry", calm + "truncate 1 from:2; snapshot 1 index:1,term:1", "commit-kept@10"},
	{"entries kept after a snapshot of others", "state 0 term:2,commit:2,log:[1,2]; state 1 term:2,commit:0,log:[1,1,1]; snapshot 1 index:2,term:2,kept:true", "snapshot-prefix@3 log-matching@3"},
	{"digests that agree", calm + "apply 0 index:1,digest:'p'; apply 1 index:1,digest:'p'; snapshot 1 index:1,term:1,digest:'p'", "ok"},
	{"a snapshot ahead of its index", calm + "apply 0 index:1,digest:'p'; apply 0 index:2,digest:'q'; snapshot 0 index:1,term:1,digest:'q'", "snapshot-prefix@12"},
	{"states that differ", calm + "apply 0 index:1,digest:'p'; apply 1 index:1,digest:'q'", "state-machine-safety@11"},
	{"a role on the next line", calm + "state 0 term:2,vote:null; state 0 role:'follower'", "ok"},
	{"a leader that truncates and leads on", calm + "state 0 log:[1,1,1]; truncate 0 from:3; state 0 commit:2", "leader-append-only@11"},
	{"a leader that says so while it loses entries", calm + "state 0 log:[1,1,1]; state 0 role:'leader',log:[1,1]; state 0 term:2,role:'follower',vote:null", "leader-append-only@11"},
	{"another leader's entry before the role", calm + "state 0 log:[1,1,1]; state 0 log:[1,1,2]; state 0 term:2,role:'follower',vote:null", "ok"},
	{"replies whose arrival is never printed", calm + "state 1 term:2,role:'candidate',vote:1; state 2 term:2,vote:1; send 2 id:1,to:1,type:'RequestVoteReply',term:2,ok:true; state 1 role:'leader'", "ok"},
	{"an apply with its entry's term", calm + "apply 0 index:1,term:1; apply 1 index:1,term:1,data:'a'", "ok"},
	{"a recovery on two lines", calm + "restart 1; state 1 term:1,vote:0; state 1 log:[1,1]", "ok"},
	{"a killed leader that leads on", calm + "crash 0; state 0 role:'leader'; state 0 term:1,role:'leader'; restart 0; state 0 term:1,vote:0,log:[1,1]", "ok"},
	{"a killed instance that stands again and again", calm + "state 1 instance:5; state 1 instance:6,term:1,vote:0,log:[1,1]; state 1 instance:5,term:2,role:'candidate'; state 1 instance:5,term:3,role:'candidate'", "ok"},
	{"a commit index that is never known", strings.Replace(calm, "state 2 term:1,role:'follower',vote:0,commit:0", "state 2 term:1,role:'follower',vote:0,commit:-1", 1), "ok"},
	{"a commit index of 0 in an empty log", "state 0 term:1,commit:-1,log:[]; state 0 commit:0; state 1 term:1,commit:2,log:[1]", "apply-order@3"},
	{"a key that is constant on each node", "state 0 term:1,role:'leader',region:'x'; state 1 term:1,role:'leader',region:'y'", "election-safety@2"},
	{"keys that change with the state", calm + "state 2 log:[1,1,1],lastLogTerm:1,leaderId:0,in:'a'; state 2 log:[1,1],lastLogTerm:2,leaderId:1,in:'b'; state 2 term:2,vote:null,lastLogTerm:1,leaderId:0,in:'a'", "ok"},
	{"a key beside its lookalike", calm + "state 1 status:'up',votes:1; state 1 role:'follower',vote:0,status:'up',votes:1; state 2 snapshotTerm:0", "ok"},
	{"keys that are not the data", calm + "append 0 index:3,term:1,leader:0; state 1 log:[1,1,{term:1,type:'noop',size:0}]; append 0 index:4,term:1,by:2; state 1 log:[1,1,1,{term:1,by:2,data:9}]", "ok"},
	{"a stub without its command", calm + "state 1 first:2,log:[{term:1,data:null}]; state 1 log:[{term:1,data:null},1]; state 0 log:[{index:2,term:1,cmd:{op:''}}]", "ok"},
	{"a stub at the snapshot", calm + "snapshot 1 index:2,term:1; state 1 first:2,log:[{term:1,data:'snapshot'}]", "ok"},
	{"a first entry with another command", calm + "state 1 first:2,log:[{term:1,data:'z'}]", "log-matching@10"},
	{"a vote as Rust prints it", calm + "state 2 vote:'Some(1)'", "single-vote@10"},

	{"a cluster for all groups", "cluster - voters:[0,1]; call - group:'a',client:1,op:'get',key:1; state 1 group:'a',term:1,role:'follower',vote:0; return - group:'a',client:1,value:''; state 0 group:'a',term:1,role:'leader',vote:0; " +
		"state 0 group:'b',term:1,role:'leader',vote:0; state 1 group:'b',term:1,role:'candidate',vote:1; state 8 group:'c',term:1,role:'leader'; state 9 group:'c',term:1,role:'follower'", "ok | vote-quorum@7 | ok"},
	{"and a membership", strings.NewReplacer("state 0 ", "state 0 group:1,", "state 1 ", "state 1 group:1,", "state 2 ", "state 2 group:1,").Replace(
		calm + "membership - voters:[0]; state 0 commit:3,log:[1,1,1]; state 1 term:2,vote:null; state 2 term:2,vote:null"), "ok"},
	{"a restarted node prints the cluster again", calm + "cluster - voters:[2,1,0]; restart 2; state 2 term:2,vote:null,commit:0,log:[1,1]; state 1 term:1,role:'leader'", "vote-quorum@13 election-safety@13"},
	{"a program that prints restart at every start", calm + strings.Replace(calm, "; state 0 term:1", "; restart 0; state 0 term:0; state 0 term:1", 1), "ok | ok"},
	{"instances that are used again", "state 0 instance:1,term:1,role:'leader'; state 1 instance:1,term:1,role:'follower'; === RUN b; state 0 instance:1,term:2,role:'leader'; state 1 instance:1,term:2,role:'leader'", "ok | election-safety@5"},
	{"groups", "state 0 group:'a',term:1,role:'leader'; state 1 group:'b',term:1,role:'leader'; crash 1; state 1 group:'a',term:1,role:'follower'; state 0 group:'b',term:1,role:'leader'", "ok | election-safety@5"},

	{"a put that failed", "call - client:1,op:'put',key:'x',value:'a'; return - client:1,ok:false,err:'no'; call - client:1,op:'get',key:'x'; return - client:1,value:null,err:'OK'", "ok"},
	{"and is read", "call - client:1,op:'put',key:'x',value:'a'; return - client:1,success:false; call - client:1,op:'get',key:'x'; return - client:1,value:'a'", "linearizability@4"},
	{"a failure in other words", wrote + "call - client:1,op:'put',key:'x',value:'b'; return - client:1,failed:true; call - client:1,op:'get',key:'x'; return - client:1,op:'read',key:'x',failed:false,value:'a'", "ok"},
	{"a put that returns what it wrote", "call - client:1,op:'put',key:'x',value:'error'; return - client:1,value:'error'", "ok"},
	{"an outcome that is unknown", "call - client:1,op:'put',key:'x',value:'a'; return - client:1,ok:null; call - client:1,op:'get',key:'x'; return - client:1,value:'a'", "ok"},
	{"cas and delete", wrote + "call - client:1,op:'cas',key:'x',old:'a',value:'b'; return - client:1; call - client:1,op:'delete',key:'x'; return - client:1; call - client:1,op:'get',key:'x'; return - client:1,value:''", "ok"},
	{"a cas of another value", wrote + "call - client:1,op:'cas',key:'x',old:'z',value:'b'; return - client:1", "linearizability@4"},
	{"times show a stale read", "return - t:9,client:2,value:''; call - t:8,client:2,op:'get',key:'x'; call - t:1,client:1,op:'put',key:'x',value:'a'; return - t:7.5,client:1", "linearizability@1"},
	{"times show an overlap", "call - t:2,client:2,op:'get',key:'x'; return - t:3,client:2,value:'a'; call - t:1,client:1,op:'put',key:'x',value:'a'; return - t:4,client:1", "ok"},
	{"equal times overlap", "call - t:1,client:1,op:'put',key:'x',value:'a'; return - t:2,client:1; call - t:2,client:2,op:'get',key:'x'; return - t:3,client:2,value:''", "ok"},
	{"but not for one client", "call - t:1,client:1,op:'put',key:'x',value:'a'; return - t:2,client:1; call - t:2,client:1,op:'get',key:'x'; return - t:3,client:1,value:''", "linearizability@4"},
}

func TestWhatTheTraceSettles(t *testing.T) {
	for _, c := range certainties {
		reports, err := verify(lines(c.input))
		got := strings.Fields(outcome(reports...))
		if want := strings.Fields(c.want); err != nil || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: got %q and error %v, want %q", c.name, got, err, c.want)
		}
		for _, r := range reports {
			for id, d := range r.Doubts {
				if r.Verdict != check.Violated {
					t.Errorf("%s: %s is in doubt at line %d: %s", c.name, id, d.Line, d.Text)
				}
			}
		}
	}
}

func TestARestartInAnotherFileMayBeOnAnotherClock(t *testing.T) {
	const node = "state 0 t:1,term:1,commit:1,log:[1]; state 0 t:6,term:1,commit:1,log:[1]; state 0 t:7,term:1,commit:0,log:[1]"
	for _, c := range []struct{ own, other, want string }{
		{node, "restart 0 t:5", "ok doubt.restart-apart"},
		{strings.Replace(node, "; ", "; restart 0 t:5; ", 1), "note - t:5,text:''", "apply-order@4"},
	} {
		var runs checkers
		files := []load.Input{{Name: "node", Reader: strings.NewReader(lines(c.own))}, {Name: "tester", Reader: strings.NewReader(lines(c.other))}}
		if _, err := load.Merge(files, &runs, load.Options{}); err != nil {
			t.Fatal(err)
		}
		r := runs[0].Report()
		got := outcome(r)
		if d, doubted := r.Doubts["apply-order"]; doubted {
			got += " " + d.Text.ID
		}
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestNothingIsInvented(t *testing.T) {
	var runs tracetest.Runs
	input := lines(calm + "state 1 commit:0; apply 1 index:1; apply 1 index:1; state 1 term:2; snapshot 0 index:1,term:9")
	if _, err := load.Read("", strings.NewReader(input), &runs, load.Options{}); err != nil {
		t.Fatal(err)
	}
	for n, e := range runs[0].All() {
		if e.Kind == trace.Restart || e.Kind == trace.Truncate || e.Kind == trace.Vote && e.Line > 4 {
			t.Errorf("event %d, from line %d, is a %s", n, e.Line, e.Kind)
		}
	}
}

func TestWhatIsPassedOverIsNamed(t *testing.T) {
	input := lines(calm + "state 1 lastApplied:1; state 2 lastApplied:1,index:4; recv 1 id:7; apply 1 index:0; append 1 index:0,term:0; " +
		"state 1 instance:1; state 1 instance:2; state 1 instance:1; state 0 log:[{term:1,data:'a',size:3},1]; crash 2; state 2; restart 2")
	info, err := load.Read("", strings.NewReader(input), new(tracetest.Counter), load.Options{})
	var got []string
	for _, o := range info.Omissions {
		got = append(got, fmt.Sprint(strings.TrimPrefix(o.Wording.ID, "omitted."), " ", o.Name, " ", o.Count, "@", o.Places[0].Line))
	}
	want := []string{"key lastApplied 2@10", "key index 1@11", "receipt  1@12", "apply-zero  1@13", "append  1@14", "stale  1@17", "key size 1@18", "down  1@20"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestCallsInOrderOfTimeKeepTheirCauses(t *testing.T) {
	var runs tracetest.Runs
	input := lines("call - t:5,client:1,op:'get',key:1; send 0 t:6,id:1,to:1,type:'x',source:'a.go'; call - t:2,client:2,op:'get',key:1; return - t:7,client:1,value:''; recv 1 t:8,id:1")
	if _, err := load.Read("", strings.NewReader(input), &runs, load.Options{}); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, e := range runs[0].All() {
		got = append(got, fmt.Sprint(e.Kind, "@", e.Time, e.Source))
		if e.Kind == trace.Deliver && runs[0].KindOf(e.Cause) != trace.Send {
			t.Errorf("the cause of the delivery is event %d", e.Cause)
		}
	}
	if want := "call@2ms call@5ms boot@6msa.go boot@6msa.go send@6msa.go return@7ms deliver@8ms"; strings.Join(got, " ") != want {
		t.Error(got)
	}
}

func TestSkip(t *testing.T) {
	var run trace.Trace
	if _, err := load.Read("", strings.NewReader(lines(calm+"state 1 role:'leader'")), &run, load.Options{}); err != nil {
		t.Fatal(err)
	}
	c := check.New(run.Header)
	if c.Skip("election-safety") != nil || c.Skip("vote-quorum") != nil || c.Skip("elections") == nil {
		t.Fatal("Skip does not know the checks")
	}
	for _, e := range run.All() {
		if err := c.Add(e); err != nil {
			t.Fatal(err)
		}
	}
	if r := c.Report(); r.Verdict != check.OK || !slices.Contains(r.Unchecked, "election-safety") {
		t.Errorf("%s, %v", r.Verdict, r.Unchecked)
	}
}
