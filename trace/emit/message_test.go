package emit_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/emit"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

type PingArgs struct {
	Term    int
	Entries []entry
	ID      string
}

type PingReply struct{ Count int }

func pair() (p *printer, sender, receiver *emit.Node[entry]) {
	p = start()
	sender, receiver = boot(p.Run, 0), boot(p.Run, 1)
	sender.State(following(1, 0))
	receiver.State(following(1, 0))
	return p, sender, receiver
}

func TestAReplyFollowsTheStateOfItsHandler(t *testing.T) {
	p, sender, receiver := pair()
	p.out.Reset()
	args := PingArgs{2, make([]entry, 3), "x"}
	rpc := sender.Send(1, &args)
	receiver.Receive(args).Reply(&PingReply{})
	receiver.State(following(2, 0))
	rpc.Done(true, &PingReply{})
	p.expect(t, "send,entries:3,id:1,msgID:x,term:2,to:1,type:Ping", "recv,id:1,node:1",
		"state,node:1,role:follower,term:2,vote:-1", "send,count:0,id:2,node:1,to:0,type:PingReply", "recv,id:2")
}

func TestLostMessages(t *testing.T) {
	p, sender, receiver := pair()
	p.out.Reset()
	const ping = "send,entries:0,id:%d,msgID:,term:0,to:1,type:Ping"

	sender.Send(1, PingArgs{}).Done(false, nil)
	p.expect(t, fmt.Sprintf(ping, 1), "drop,id:1")

	// The sender gives up while the handler runs.
	rpc, request := sender.Send(1, PingArgs{}), receiver.Receive(PingArgs{})
	rpc.Done(false, nil)
	request.Reply(PingReply{})
	receiver.State(following(1, 0))
	p.expect(t, fmt.Sprintf(ping, 2), "recv,id:2,node:1", "send,count:0,id:3,node:1,to:0,type:PingReply", "drop,id:3")

	// Nothing is said of a handler that is not traced.
	sender.Send(1, PingArgs{}).Done(true, PingReply{})
	p.expect(t, fmt.Sprintf(ping, 4))

	rpc = sender.Send(1, PingArgs{})
	receiver.Receive(PingArgs{}).Reply(PingReply{})
	sender.Crash()
	rpc.Done(true, PingReply{})
	p.expect(t, fmt.Sprintf(ping, 5), "recv,id:5,node:1", "crash", "send,count:0,id:6,node:1,to:0,type:PingReply", "drop,id:6")
}

// However equal calls overlap, the trace has the messages that arrived and those that were lost.
func TestEqualCallsHaveTheirTrueFates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		type call struct {
			rpc   *emit.RPC
			reply *PingReply
		}
		p, sender, receiver := pair()
		var open []*call
		want := map[string]int{}
		for unsent := 8; unsent > 0 || len(open) > 0; {
			i := rapid.IntRange(0, len(open)-1+min(unsent, 1)).Draw(t, "call")
			if i == len(open) {
				open, unsent = append(open, &call{rpc: sender.Send(1, PingArgs{})}), unsent-1
				continue
			}
			c, arrives := open[i], rapid.Bool().Draw(t, "arrives")
			if c.reply == nil {
				want[fmt.Sprint("Ping", arrives)]++
			} else {
				want[fmt.Sprint(c.reply.Count, arrives)]++
			}
			if c.reply == nil && arrives {
				c.reply = &PingReply{rapid.IntRange(0, 1).Draw(t, "reply")}
				receiver.Receive(PingArgs{}).Reply(c.reply)
			} else {
				c.rpc.Done(arrives, c.reply)
				open = slices.Delete(open, i, i+1)
			}
		}
		got := map[string]int{}
		for _, e := range tracetest.Events(read(t, p.out.Bytes())) {
			if e.Kind != trace.Deliver && e.Kind != trace.Drop {
				continue
			}
			if arrives := e.Kind == trace.Deliver; e.Msg.Type == "Ping" {
				got[fmt.Sprint("Ping", arrives)]++
			} else {
				got[e.Msg.Fields[0].Value+" "+fmt.Sprint(arrives)]++
			}
		}
		if !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v\n%s", got, want, &p.out)
		}
	})
}
