package probe

// This file makes the lab's Raft a program for the simulator, by docs/program.md.
// Each node has a clock of its own, and only its goroutines run in its steps. The
// process serves one run, so disks and the bodies of messages stay in it.

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
	"github.com/raft-playground/raft-playground/trace/emit"
)

// input is a line from the simulator.
type input struct {
	In     string
	Node   int
	T      int64
	Seed   uint64
	Voters []int
	Data   string
	Index  int
	Msg    struct{ Body int }
}

// replica is what outlasts the lives of a node.
type replica struct {
	clock virtual.Clock
	// origin is what the clock shows at the simulator's time 0.
	origin time.Duration
}

// message is a request or a reply that has been sent.
type message struct {
	call    *rpcCall
	value   any
	isReply bool
}

type rpcCall struct {
	from   *node
	method string
	reply  chan any
}

var (
	replicas []replica
	messages []message
)

func serveSimulator() {
	carrier = callThroughSimulator
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		var in input
		err := json.Unmarshal(lines.Bytes(), &in)
		if err == nil && in.In == "hello" {
			greet()
		} else if err == nil {
			takeStep(&in)
		}
		if err = errors.Join(err, output.Flush()); err != nil {
			refuse(err)
		}
	}
}

func printLine(fields map[string]any) {
	text, _ := json.Marshal(fields)         // of numbers, strings and what emit has encoded
	_, _ = output.Write(append(text, '\n')) // Flush reports a failure
}

func greet() {
	can := []string{}
	if orders.Snapshots && orders.Mapping["snapshot-index"] != "" && orders.Mapping["snapshot-term"] != "" {
		can = append(can, "snapshot")
	}
	printLine(map[string]any{"ev": "hello", "can": can, "once": true, "fixed": map[string]string{
		"timeout":   fmt.Sprintf("%dms..%dms", orders.MinTimeout.Milliseconds(), orders.MaxTimeout.Milliseconds()),
		"heartbeat": fmt.Sprintf("%dms", orders.Heartbeat.Milliseconds()),
		"no-op":     map[bool]string{true: "on", false: "off"}[orders.NoOp],
	}})
	printLine(map[string]any{"ev": "done"})
}

// takeStep gives a node an input, and lets it run until it has nothing to do at this moment.
func takeStep(in *input) {
	me, now := in.Node-1, time.Duration(in.T)*time.Millisecond
	if driven == nil {
		virtual.Reseed(in.Seed)
		style, driven, replicas = drawStyle(), newGroup("", len(in.Voters)), make([]replica, len(in.Voters))
	}
	r := &replicas[me]
	workBeforeStep = work
	if in.In == "boot" {
		r.clock = virtual.NewClock() // without the timers of its last life
		r.origin = virtual.Now() - now
	}
	virtual.SwapClock(r.clock)
	defer virtual.SwapClock(r.clock)
	// Timers that the simulator's time has passed fire late, as after a pause.
	virtual.Spend(max(r.origin+now-virtual.Now(), 0))

	switch n := driven.nodes[me]; in.In {
	case "boot":
		bootReplica(me, in.Seed)
	case "recv":
		messages[in.Msg.Body].deliver(n)
	case "propose":
		n.process.start(func() { invoke(n.raft, "Start", in.Data) })
	case "snapshot":
		index := driven.serviceIndex(in.Index)
		snapshotIndexes[in.Data] = index
		n.process.start(func() { invoke(n.raft, "Snapshot", index, []byte(in.Data)) })
	}
	runUntilIdle()
	driven.nodes[me].show()
	wake := virtual.Now() - r.origin + min(virtual.UntilWork(), time.Hour)
	fmt.Fprintf(output, `{"ev":"done","wake":%d}`+"\n", (wake+time.Millisecond-1)/time.Millisecond)
}

// runUntilIdle returns when no goroutine is ready, since none may run on another node's clock.
// It also waits for timers that are about to fire, but not for long: busy loops always have some.
func runUntilIdle() {
	const moment = 50 * time.Microsecond
	end := virtual.Now() + time.Millisecond
	for idle := virtual.UntilWork(); idle == 0 || idle < moment && virtual.Now() < end; idle = virtual.UntilWork() {
		time.Sleep(moment)
	}
}

// snapshotIndexes has the service's index of each snapshot that the simulator has made, by its data.
var snapshotIndexes = map[string]int{}

func bootReplica(me int, seed uint64) {
	var d disk
	if old := driven.nodes[me]; old != nil {
		d, old.trace = old.disk(), nil
		_ = old.process.Kill() // it was running
	}
	// A lab may seed its timeouts from the clock, so no two nodes may read the same.
	shift := time.Duration(seed % uint64(time.Second))
	virtual.Spend(shift)
	replicas[me].origin += shift
	n := startNode(me, d, func(*node, applied) {})
	if len(d.snapshot) > 0 { // which the service reads by itself
		index := snapshotIndexes[string(d.snapshot)]
		n.waiting = slices.Insert(n.waiting, 0, applied{snapshot: true, index: index, data: d.snapshot, source: unknownSource})
	}
}

// muted drops what is written while it is set.
type muted struct{ on bool }

func (m *muted) Write(b []byte) (int, error) {
	if m.on {
		return io.Discard.Write(b)
	}
	return output.Write(b)
}

// replicaTrace prints a node's state as the protocol has it, where the simulator knows the node and the time.
func replicaTrace(n *node) *emit.Node[entry] {
	out := &muted{on: true}
	options := emit.Options{LeaveOut: []string{"node", "instance", "t"}, NoSource: unknownSource, WholeCommands: true}
	trace := emit.Boot(options.Start(out, 0), n.me+1, entry.parts)
	out.on = false
	return trace
}

// numbered returns a state with nodes numbered as the trace has them. The simulator counts from 1.
func (g *group) numbered(s emit.State[entry]) emit.State[entry] {
	if g == driven {
		if s.Next, s.Match = nil, nil; s.Vote >= 0 {
			s.Vote++
		}
	}
	return s
}

// handOver prints that a node's service has taken a snapshot. The simulator also needs its data.
func (g *group) handOver(trace *emit.Node[entry], index int, a applied) {
	if g != driven {
		trace.ApplySnapshot(index)
		return
	}
	line := map[string]any{"ev": "apply", "snapshot": true, "index": index, "data": string(a.data)}
	if a.source != unknownSource {
		line["source"] = a.source
	}
	printLine(line)
}

func send(to int, kind string, m message) {
	line := emit.Fields(m.value)
	line["ev"], line["to"], line["type"], line["body"] = "send", to+1, kind, len(messages)
	messages = append(messages, m)
	printLine(line)
}

// callThroughSimulator waits for the reply. Like the course's network, it gives up
// soon or late. So a reply may still arrive after its caller has lost an election and won the next.
func callThroughSimulator(from *node, to int, method string, args, reply any) bool {
	if to == from.me {
		transfer(from.serve(method, args), reply)
		return true
	}
	c := &rpcCall{from, method, make(chan any, 1)}
	send(to, method, message{call: c, value: clone(args)})
	patience := time.NewTimer(orders.MaxTimeout * oneOf[time.Duration](1, 3, 12, 12) / 2)
	defer patience.Stop()
	select {
	case answer := <-c.reply:
		transfer(answer, reply)
		return true
	case <-patience.C:
		return false
	}
}

func (m message) deliver(to *node) {
	if !m.isReply {
		to.process.start(func() {
			reply := to.serve(m.call.method, m.value)
			send(m.call.from.me, m.call.method+"Reply", message{m.call, clone(reply), true})
		})
	} else if m.call.from == to && len(m.call.reply) == 0 {
		m.call.reply <- m.value
	}
}
