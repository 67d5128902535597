package program

// This file gives a node its inputs.

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// replica is one node of a program. The state machine is on our side, so that the
// program needs none, and a wrong answer to a client is the fault of its Raft.
type replica struct {
	*run
	host    *sim.Host
	start   sim.Start
	members trace.Config // the latest that it has shown
	disk    disk
	clock   clock
	life
}

// life is what a crash loses.
type life struct {
	machine  *machine
	snapshot uint64 // the highest index of one that it has shown or was given
	applied  bool   // since the last flush
	sent     int
	wroteIn  uint64            // the highest term of an entry that it has appended
	leader   trace.NodeID      // the last from which it heard
	led      uint64            // the term of that leader
	proposed map[uint64]uint64 // by client, the request that awaits its entry here
	reads    map[uint64]*sim.Request
	lastRead uint64
}

// begin starts an input, to which ask adds the closing brace.
func (n *replica) begin(kind string) []byte {
	b := append(append(append(n.input[:0], `{"in":"`...), kind...), '"')
	return number(number(b, "node", uint64(n.host.ID())), "t", n.clock.read(n.host))
}

func key(b []byte, name string) []byte { return append(append(append(b, `,"`...), name...), `":`...) }

func number(b []byte, name string, n uint64) []byte { return strconv.AppendUint(key(b, name), n, 10) }

func value(b []byte, name string, v any) []byte {
	text, _ := json.Marshal(v) // of numbers, strings and what the program has printed
	return append(key(b, name), text...)
}

func nodes(b []byte, name string, set trace.NodeSet) []byte {
	ids := []int{}
	for id := range set.All() {
		ids = append(ids, int(id))
	}
	return value(b, name, ids)
}

func milliseconds(t trace.Time) uint64 {
	return uint64((t + trace.Millisecond - 1) / trace.Millisecond)
}

func (n *replica) Boot() {
	s := n.host.Settings()
	n.life = life{machine: newMachine(), proposed: map[uint64]uint64{}, reads: map[uint64]*sim.Request{}}
	n.disk.stored = 0
	n.states.Boot(n.host.ID())

	b := number(n.begin("boot"), "seed", uint64(n.host.DrawSeed()))
	b = nodes(nodes(b, "voters", s.Initial().Voters), "learners", s.Learners)
	b = value(b, "timeout", []uint64{milliseconds(s.Timeout.Min), milliseconds(s.Timeout.Max)})
	b = number(b, "heartbeat", milliseconds(s.Heartbeat))
	b = value(b, "settings", n.tunedSettings(s))
	if n.start.Given() {
		b = value(b, "start", map[string]any{"term": n.start.Term, "log": append([]uint64{}, n.start.Log...)})
	}
	n.clock.ticked()
	n.askFor(n.disk.appendTo(key(b, "disk")), showsAllState)
}

// tunedSettings returns those that the program has declared, as JSON has them.
func (n *replica) tunedSettings(s *sim.Settings) map[string]any {
	tuned := map[string]any{}
	for _, ability := range tunable {
		if name := string(ability); n.program.profile.Can(ability) {
			text := s.Value(name)
			if count, err := strconv.ParseUint(text, 10, 64); err == nil {
				tuned[name] = count
			} else if tuned[name] = text; text == "on" || text == "off" {
				tuned[name] = text == "on"
			}
		}
	}
	return tuned
}

func (n *replica) Receive(from trace.NodeID, body any) {
	if sender := n.replicas[from-1]; sender.host.Role() == trace.Leader && sender.host.Term() >= n.host.Term() {
		n.leader, n.led = from, sender.host.Term()
	}
	n.ask(append(key(number(n.begin("recv"), "from", uint64(from)), "msg"), body.([]byte)...))
}

func (n *replica) Serve(r *sim.Request) {
	switch {
	case n.host.Role() != trace.Leader:
		n.redirect(r)
	case r.Kind == trace.OpGet && n.host.Settings().Reads != sim.ReadsLog:
		n.lastRead++
		n.reads[n.lastRead] = r
		n.ask(number(n.begin("read"), "id", n.lastRead))
	default:
		op := r.Op()
		data := op.Client + "#" + strconv.FormatUint(r.Seq, 10) + " " + op.String()
		if n.proposals[data] == nil {
			n.proposals[data] = &proposal{r, trace.Payload{Op: op}}
		}
		n.proposed[r.Client] = max(n.proposed[r.Client], r.Seq)
		n.ask(value(n.begin("propose"), "data", data))
	}
}

// redirect names the leader of the node's term, if it has heard from one.
func (n *replica) redirect(r *sim.Request) {
	reply := sim.Reply{Client: r.Client, Seq: r.Seq}
	if n.led == n.host.Term() {
		reply.Leader = n.leader
	}
	n.host.Reply(reply)
}

func (n *replica) Tick() {
	b := n.begin("tick")
	n.clock.ticked()
	n.ask(b)
}

func (n *replica) Deadline() (tick, election time.Duration) { return n.clock.deadlines(n.host) }

func (n *replica) Obey(o *sim.Order) bool {
	switch o.Kind {
	case sim.Transfer:
		if o.Target == n.host.ID() || !n.members.Voters.Has(o.Target) {
			return false
		}
		n.ask(number(n.begin("transfer"), "to", uint64(o.Target)))
	case sim.Reconfigure:
		n.ask(nodes(nodes(n.begin("members"), "voters", o.Members.Voters), "learners", o.Members.Learners))
	default:
		n.fireTimer()
	}
	return true
}

// fireTimer puts the node's clock forward until it acts, which any Raft must
// bear. A follower then stands for election, and a leader sends heartbeats.
func (n *replica) fireTimer() {
	sent, term := n.sent, n.host.Term()
	limit := n.clock.read(n.host) + 2*milliseconds(n.host.Settings().Timeout.Max)
	for n.sent == sent && n.host.Term() == term && !n.failed && n.clock.skipToWake(limit) {
		n.Tick()
	}
}

func (n *replica) Snapshot(entries uint64) (finish func()) {
	if n.machine.index < n.snapshot+entries {
		return nil
	}
	n.host.Spend(n.machine.size())
	state := n.machine.clone()
	return func() {
		if state.index > n.snapshot { // unless a later one has arrived meanwhile
			n.snapshots, n.snapshot, n.digests[state.index] = append(n.snapshots, state), state.index, state.digest
			n.ask(value(number(n.begin("snapshot"), "index", state.index), "data", snapshotPrefix+strconv.Itoa(len(n.snapshots))))
		}
	}
}

func (n *replica) Store(writes []any) {
	for _, batch := range writes {
		n.store(batch.([]write))
	}
}

func (n *replica) Synced() { n.ask(number(n.begin("synced"), "writes", n.disk.stored)) }

func (n *replica) Flush() (applied bool) {
	if h := n.host; h.Settings().LendNoOp && h.Role() == trace.Leader && n.wroteIn < h.Term() {
		n.wroteIn = h.Term()
		n.ask(value(n.begin("propose"), "data", "no-op"))
	}
	applied, n.applied = n.applied, false
	return applied
}

func (n *replica) Status() sim.Status {
	return sim.Status{Applied: n.machine.index, Members: n.members, AppliedMembers: n.members}
}
