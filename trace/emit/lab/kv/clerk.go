package kv

import (
	"time"

	"github.com/raft-playground/raft-playground/trace/emit/lab/labrpc"
)

// Clerk is a client of one group. It makes one call at a time, and retries for ever.
type Clerk struct {
	servers         []*labrpc.ClientEnd
	id, seq, leader int
}

// MakeClerk takes an id that no other clerk of the group has.
func MakeClerk(servers []*labrpc.ClientEnd, id int) *Clerk {
	return &Clerk{servers: servers, id: id}
}

// Get returns a key's value, or "" if it has none.
func (ck *Clerk) Get(key string) string { return ck.do("get", key, "") }

// Append adds to the end of a key's value.
func (ck *Clerk) Append(key, value string) { ck.do("append", key, value) }

func (ck *Clerk) do(kind, key, value string) string {
	ck.seq++
	for {
		var reply Reply
		if ck.servers[ck.leader].Call("Server.Do", &Op{ck.id, ck.seq, kind, key, value}, &reply) && reply.OK {
			return reply.Value
		}
		ck.leader = (ck.leader + 1) % len(ck.servers)
		time.Sleep(10 * time.Millisecond)
	}
}
