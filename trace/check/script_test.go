package check_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// builder makes a trace from a short notation. Nodes are A to E, an entry is
// index:term with an optional :payload, and statements end with ";" or a line:
//
//	A wins 2 BC          stands in term 2, gets durable votes from B and C, and leads
//	BC store 2:1:x       append and sync; "append" leaves out the sync
//	B ack A 2            and "grant A": a reply in the sender's term
//	c1 put x 1           also append and get; "c1 ok VALUE" is the return
//
// A payload "+ABC" or "+AB/CD" is a configuration, and "#7" is request 7 of a client.
// A statement that starts with "!" tells what was found on disk.
type builder struct {
	trace.Trace
	state *trace.State
}

const untimed = trace.AllFacts &^ trace.FactTiming

func build(facts trace.Facts, voters, script string) *trace.Trace {
	b := &builder{Trace: trace.Trace{Header: trace.Header{Facts: facts}}, state: trace.NewState(facts)}
	for id := range set("ABCDE").All() {
		b.add(trace.Event{Kind: trace.Boot, Node: id, Text: string(rune('A' + id - 1))})
	}
	if voters != "" {
		b.add(trace.Event{Kind: trace.Cluster, Config: &trace.Config{Voters: set(voters)}})
	}
	b.run("%s", script)
	return &b.Trace
}

func (b *builder) add(e trace.Event) {
	if err := b.state.Fold(&e); err != nil {
		panic(err)
	}
	tracetest.Append(&b.Trace, e)
}

func set(letters string) (s trace.NodeSet) {
	for _, c := range letters {
		s |= trace.SetOf(trace.NodeID(c - 'A' + 1))
	}
	return s
}

func number(s string) uint64 {
	n, _ := strconv.ParseUint(s, 10, 64)
	return n
}

func payload(s string) *trace.Payload {
	if voters, found := strings.CutPrefix(s, "+"); found {
		voters, outgoing, _ := strings.Cut(voters, "/")
		return &trace.Payload{Config: &trace.Config{Voters: set(voters), Outgoing: set(outgoing)}}
	}
	if seq, found := strings.CutPrefix(s, "#"); found {
		return &trace.Payload{Op: &trace.Op{Client: "c1", Seq: number(seq), Kind: trace.OpPut, Key: "x", Value: "1"}}
	}
	return &trace.Payload{Data: s}
}

func (b *builder) run(script string, args ...any) {
	for _, statement := range strings.FieldsFunc(fmt.Sprintf(script, args...), func(r rune) bool { return r == ';' || r == '\n' }) {
		statement, restored := strings.CutPrefix(strings.TrimSpace(statement), "!")
		w := append(strings.Fields(statement), "", "", "")
		if strings.HasPrefix(statement, "c") {
			b.client(w)
			continue
		}
		for id := range set(w[0]).All() {
			b.node(trace.Event{Node: id, Restored: restored}, w[1], w[2:])
		}
	}
}

func (b *builder) client(w []string) {
	kinds := map[string]trace.OpKind{"put": trace.OpPut, "append": trace.OpAppend}
	if w[1] == "ok" {
		b.add(trace.Event{Kind: trace.Return, Op: &trace.Op{Client: w[0], Value: w[2], Seq: number(w[3])}})
	} else {
		b.add(trace.Event{Kind: trace.Call, Op: &trace.Op{Client: w[0], Kind: kinds[w[1]], Key: w[2], Value: w[3]}})
	}
}

func (b *builder) node(e trace.Event, verb string, w []string) {
	n := b.state.Node(e.Node)
	var peer trace.NodeID
	if len(w[0]) == 1 && w[0] >= "A" {
		peer = trace.NodeID(w[0][0] - 'A' + 1)
	}
	entry := append(strings.Split(w[0], ":"), "", "")
	switch verb {
	case "stands":
		b.run("%s follower; %[1]s term %s; %[1]s candidate; %[1]s vote %[1]s; %[1]s sync", n.Name, w[0])
		return
	case "wins":
		b.run("%s stands %s; %s follower; %[3]s term %[2]s; %[3]s vote %[1]s; %[3]s sync; %[3]s grant %[1]s; %[1]s leader", n.Name, w[0], w[1])
		return
	case "store":
		b.run("%s append %s; %[1]s sync", n.Name, w[0])
		return
	case "follower", "candidate", "leader":
		e.Kind, e.Role = trace.Become, map[string]trace.Role{"candidate": trace.Candidate, "leader": trace.Leader}[verb]
	case "term":
		e.Kind, e.Term = trace.Term, number(w[0])
	case "vote":
		e.Kind, e.Peer = trace.Vote, peer
	case "append":
		e.Kind, e.Index, e.Term, e.Payload = trace.Append, number(entry[0]), number(entry[1]), payload(entry[2])
	case "truncate":
		e.Kind, e.Index = trace.Truncate, number(w[0])
	case "commit":
		e.Kind, e.Index = trace.Commit, number(w[0])
	case "sync":
		e.Kind, e.Index, e.Term, e.Peer = trace.Sync, n.Log.LastIndex(), n.Term, n.Vote
	case "apply", "skip":
		e.Kind, e.Index, e.Skipped, e.Payload = trace.Apply, number(w[0]), verb == "skip", payload(w[1])
		if own := n.Log.At(e.Index); w[1] == "" && own != nil {
			e.Payload = own.Payload
		}
	case "snapshot", "install":
		e.Kind, e.Index, e.Term, e.Digest, e.Installed = trace.Snapshot, number(entry[0]), number(entry[1]), uint32(number(entry[2])), verb == "install"
		if w[1] != "" {
			e.Config = payload(w[1]).Config
		}
	case "crash":
		e.Kind = trace.Crash
	case "restart":
		e.Kind = trace.Restart
	case "grant", "ack", "forged-ack":
		e.Kind, e.Msg = trace.Send, &trace.Message{From: n.ID, To: peer, Term: n.Term, OK: true, Type: trace.AppendEntriesReply, Index: number(w[1]), Forged: verb == "forged-ack"}
		if verb == "grant" {
			e.Msg.Type = trace.RequestVoteReply
		}
		b.add(e)
		e.Kind, e.Node = trace.Deliver, peer
	default:
		panic("unknown verb " + verb)
	}
	b.add(e)
}

func report(t testing.TB, run *trace.Trace) check.Report {
	t.Helper()
	r, err := check.Run(run)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func fired(r check.Report) string {
	var ids []string
	for _, v := range r.Violations {
		ids = append(ids, v.Invariant)
	}
	return strings.Join(ids, " ")
}
