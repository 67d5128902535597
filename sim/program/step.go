package program

// This file acts on a node's answer.

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// step is what a node does once its answer is complete.
type step struct {
	writes   []write
	messages []message
}

type message struct {
	shown *trace.Message
	line  []byte
}

func (n *replica) ask(input []byte) { n.askFor(input, nil) }

// askFor gives the node an input, and acts on the answer if demand, which may be nil, accepts that.
func (n *replica) askFor(input []byte, demand func(*answer) error) {
	input = append(input, '}')
	if n.input = input; n.failed {
		return
	}
	a, f := n.process.ask(n.input, n.program.limits.Answer)
	n.transcript.add(n.input, a.text)
	n.host.Spend((len(n.input) + len(a.text)) / sim.BytesPerStep)
	if f == nil {
		if err := n.follow(a, demand); err != nil {
			f = n.process.blame("%v", err)
		}
	}
	if f != nil {
		n.fail(n, f)
	}
	n.failed = n.failed || n.host.Err() != nil
}

// showsAllState is the demand on the answer to a boot.
func showsAllState(a *answer) error {
	i := slices.IndexFunc(a.lines, func(l line) bool { return l.kind == "state" })
	for _, field := range []string{"term", "role", "vote", "commit", "log"} {
		if i < 0 || a.lines[i].object.Get(field) == nil {
			return fmt.Errorf(`its answer to "boot" must have a "state" with term, role, vote, commit and log, but %q is missing`, field)
		}
	}
	return nil
}

func (n *replica) follow(a *answer, demand func(*answer) error) error {
	if demand != nil {
		if err := demand(a); err != nil {
			return err
		}
	}
	n.objects = n.objects[:0]
	for i := range a.lines {
		n.objects = append(n.objects, a.lines[i].object)
	}
	n.states.Step(n.host.ID(), n.objects)

	var s step
	for i := range a.lines {
		if err := n.read(&a.lines[i], &s); err != nil {
			return fmt.Errorf("it printed %s: %w", a.lines[i].quoted(), err)
		}
	}
	if err := n.clock.set(n.host, a.done.object); err != nil {
		return fmt.Errorf("it printed %s: %w", a.done.quoted(), err)
	}
	if err := n.write(s.writes); err != nil {
		return err
	}
	if n.host.Busy()+len(s.messages) > maxMoving {
		return fmt.Errorf("it floods the network: more than the limit of %d messages are in flight", maxMoving)
	}
	for _, m := range s.messages {
		n.sent++
		n.host.Send(m.shown.To, m.shown, m.line)
	}
	return nil
}

func (n *replica) read(l *line, s *step) error {
	switch l.kind {
	case "send":
		shown, err := n.readMessage(l)
		s.messages = append(s.messages, message{shown, bytes.Clone(l.text)})
		return err
	case "write":
		w, err := readWrite(l)
		s.writes = append(s.writes, w)
		return err
	case "read":
		return n.finishRead(l)
	case "hello":
		return errors.New("that line is allowed only in the answer to the first input")
	}
	err := n.states.Read(l.object)
	if l.kind == "membership" && err == nil {
		n.members = *n.states.Members(n.host.ID())
	}
	return err
}

// Limits on messages, and on what a trace shows of one.
const (
	maxMoving     = 50_000
	maxTypes      = 64
	maxFieldBytes = 200
)

func (n *replica) readMessage(l *line) (*trace.Message, error) {
	// Only the receiver needs the body, and it gets the line as it was printed.
	l.object.Del("body")
	if to := l.object.Get("to").GetInt(); to < 1 || to > len(n.replicas) || to == int(n.host.ID()) {
		return nil, fmt.Errorf(`"to" must be the number of another node, from 1 to %d`, len(n.replicas))
	}
	m, err := n.states.Message(l.object)
	if err != nil {
		return nil, err
	}
	if n.types[m.Type] == "" {
		if err := n.checkType(m.Type); err != nil {
			return nil, err
		}
		n.types[m.Type] = m.Type
	}
	for i := range m.Fields {
		m.Fields[i].Value = trace.Clip(m.Fields[i].Value, maxFieldBytes)
	}
	m.Bytes = uint64(len(l.text))
	return m, nil
}

// checkType accepts a new type of message that a script can name.
func (r *run) checkType(name string) error {
	switch {
	case len(r.types) == maxTypes:
		return fmt.Errorf("that is one more than the limit of %d types of message", maxTypes)
	case name == "" || len(name) > maxTypes || trace.Clean(name) != name:
		return fmt.Errorf(`"type" must be a name of at most %d bytes`, maxTypes)
	case strings.EqualFold(name, trace.ClientRequest) || strings.EqualFold(name, trace.ClientReply):
		return errors.New("that type is for the simulator's clients")
	}
	return nil
}

func (n *replica) finishRead(l *line) error {
	id := l.object.Get("id").GetUint64()
	r, open := n.reads[id]
	switch ok := l.object.Get("ok"); {
	case !open:
		return errors.New(`no read with that "id" is pending at this node`)
	case ok == nil || ok.GetBool():
		n.host.Reply(sim.Reply{Client: r.Client, Seq: r.Seq, OK: true, Value: n.machine.values[r.Key]})
	default:
		n.redirect(r)
	}
	delete(n.reads, id)
	return nil
}

// report adds an event of this node to the trace, and does what it says.
func (n *replica) report(e *trace.Event) error {
	var p *proposal
	if e.Payload != nil {
		if p = n.proposals[e.Payload.Data]; p != nil {
			e.Payload = &p.payload
		} else if e.Payload.Config != nil && e.Kind == trace.Append {
			n.members = *e.Payload.Config
		}
	}
	switch e.Kind {
	case trace.Snapshot:
		if n.snapshot, e.Digest = max(n.snapshot, e.Index), n.digests[e.Index]; e.Config != nil && e.Installed {
			n.members = *e.Config
		}
	case trace.Append:
		n.wroteIn = max(n.wroteIn, e.Term)
	case trace.Apply:
		return n.apply(e, p)
	default:
	}
	n.host.Report(e)
	return nil
}

const snapshotPrefix = "snapshot-"

// apply gives the state machine a snapshot, a request, or else nothing.
func (n *replica) apply(e *trace.Event, p *proposal) error {
	var answer string
	switch {
	case e.Installed:
		state, err := n.snapshotIn(e)
		if err != nil {
			return err
		}
		n.host.Spend(state.size())
		n.machine, n.snapshot, e.Payload = state.clone(), max(n.snapshot, e.Index), nil
	case p != nil:
		answer = n.machine.apply(p.request)
		n.host.Spend(len(n.machine.values[p.request.Key]) / sim.BytesPerStep)
	}
	n.machine.index, n.applied, e.Digest = e.Index, true, n.machine.digest
	n.host.Report(e)
	if p != nil && !e.Installed && n.proposed[p.request.Client] == p.request.Seq {
		delete(n.proposed, p.request.Client)
		n.host.Reply(sim.Reply{Client: p.request.Client, Seq: p.request.Seq, OK: true, Value: answer})
	}
	return nil
}

func (r *run) snapshotIn(e *trace.Event) (*machine, error) {
	var data string
	if e.Payload != nil {
		data = e.Payload.Data
	}
	i, err := strconv.Atoi(strings.TrimPrefix(data, snapshotPrefix))
	switch {
	case err != nil || i < 1 || i > len(r.snapshots) || !strings.HasPrefix(data, snapshotPrefix):
		return nil, errors.New(`its "data" is not that of any "snapshot" input`)
	case r.snapshots[i-1].index != e.Index:
		return nil, fmt.Errorf("that data is the state at index %d, not at %d", r.snapshots[i-1].index, e.Index)
	}
	return r.snapshots[i-1], nil
}
