// Package emit prints what your own Raft does, as the JSON Lines that
// "raft-replay verify" checks. It is one file that needs only the standard
// library, to import or to copy, and it knows nothing of your types. It prints
// what it is given, right or wrong, and leaves all judgement to the reader.
//
// Call [Start] when a test makes its cluster, [Boot] when it makes a node, and
// [Node.State] before each unlock. Every method is safe on any goroutine, and
// does nothing on a nil receiver, so code that never calls Start prints nothing.
//
// Each line names the file and line that called this package. Functions whose
// name is "show" or ends in "unlock" count as wrappers, and their caller is named.
package emit

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"os"
	"path"
	"reflect"
	"runtime"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"
	"unsafe"
)

// Runs and clients.

// Run is the trace of one cluster.
type Run struct {
	*cluster
	source string // "" stands for the caller
}

type cluster struct {
	out    *output
	group  string
	ended  bool
	groups map[string]*cluster
	nodes  map[int]*instance // the latest of each node
	rpcs   map[rpcKey]*equalRPCs
	sent   int // the id of the latest message
}

// Start begins the trace of a cluster whose nodes are numbered from 0.
func Start(out io.Writer, nodes int) *Run { return Options{}.Start(out, nodes) }

// Options change what a run and its groups print.
type Options struct {
	// Ordered promises that each node shows its vote or its entries before it replies.
	Ordered bool
	// HandOvers promises that each service starts empty, and that ApplySnapshot is called
	// for every snapshot that it takes, also for one that it reads from the disk.
	HandOvers bool
	// LeaveOut has the keys that are not printed, such as "vote" if that is not known.
	LeaveOut []string
	// NoSource, given to At, leaves out the source.
	NoSource string
	// WholeCommands prints a command in full, however long.
	WholeCommands bool
}

// Start is the function of that name, with options.
func (o Options) Start(out io.Writer, nodes int) *Run {
	r := newRun(&output{Options: o, w: out, start: time.Now()}, "")
	r.At(o.NoSource).do(func() { r.printVoters(nodes) })
	return r
}

// Group begins the trace of one more Raft group on the same writer, with nodes
// and a verdict of its own. It ends an earlier group of that name.
func (r *Run) Group(name any, nodes int) (g *Run) {
	r.do(func() {
		g = newRun(r.out, path.Join(r.group, nameOf(name)))
		r.groups[g.group].end()
		r.groups[g.group] = g.cluster
		g.printVoters(nodes)
	})
	return g
}

func newRun(out *output, group string) *Run {
	return &Run{cluster: &cluster{out: out, group: group, groups: map[string]*cluster{}, nodes: map[int]*instance{}, rpcs: map[rpcKey]*equalRPCs{}}}
}

func (c *cluster) printVoters(nodes int) {
	voters := []int{}
	for id := 0; id < nodes; id++ {
		voters = append(voters, id)
	}
	fields := object{"voters": voters}
	if c.out.Ordered {
		fields["ordered"] = true
	}
	if c.out.HandOvers {
		fields["handOvers"] = true
	}
	if nodes > 0 { // a run without nodes of its own is there for its groups
		c.print("cluster", fields)
	}
}

// End silences the run and its groups, so that what is left of them cannot
// print into the next.
func (r *Run) End() { r.do(func() { r.end() }) }

func (c *cluster) end() {
	if c != nil {
		c.ended = true
		for _, g := range c.groups {
			g.end()
		}
	}
}

// At returns the same run, with source ("raft.go:123") in place of the caller.
func (r *Run) At(source string) *Run {
	if r == nil {
		return nil
	}
	return &Run{r.cluster, source}
}

// Crash is [Node.Crash] for a tester, which knows a node by its id.
func (r *Run) Crash(id int) { r.do(func() { r.nodes[id].crash() }) }

// Partition notes that nodes now reach only their own group.
func (r *Run) Partition(groups ...[]int) {
	r.do(func() { r.print("fault", object{"groups": plain(reflect.ValueOf(groups), nil)}) })
}

// Note puts a remark on the timeline.
func (r *Run) Note(text string) { r.event("note", object{"text": escape(text)}) }

// Call says that a client starts a "get", a "put", an "append" or a "delete".
// Call it once, before the first attempt.
func (r *Run) Call(client any, op, key, value string) {
	r.event("call", object{"client": nameOf(client), "op": op, "key": escape(key), "value": escape(value)})
}

// CallCAS says that a client starts to put value, provided that the key holds old.
func (r *Run) CallCAS(client any, key, old, value string) {
	r.event("call", object{"client": nameOf(client), "op": "cas", "key": escape(key), "old": escape(old), "value": escape(value)})
}

// Return says that the client's latest call has succeeded, a get with this value.
func (r *Run) Return(client any, value string) {
	r.event("return", object{"client": nameOf(client), "value": escape(value)})
}

// Fail says that the client's latest call has had no effect, and never will. A
// call that times out may still take effect, so it gets neither Fail nor Return.
func (r *Run) Fail(client any) { r.event("return", object{"client": nameOf(client), "ok": false}) }

// nameOf names a pointer by its address, since what it points to may change.
func nameOf(v any) string {
	if _, named := v.(fmt.Stringer); !named && reflect.ValueOf(v).Kind() == reflect.Pointer {
		return fmt.Sprintf("%p", v)
	}
	return escape(fmt.Sprint(v))
}

func (r *Run) event(kind string, fields object) { r.do(func() { r.print(kind, fields) }) }

// Nodes.

// State is a node's state, with a log of your own entry type E.
type State[E any] struct {
	Term   int
	Role   string // "follower", "candidate" or "leader", in any letter case
	Vote   int    // -1 for none
	Commit int

	// Log[0] has index First. Real entries count from 1, so leave First at 0 if
	// the log starts with a dummy. Entries up to SnapshotIndex are passed over.
	Log                         []E
	First                       int
	SnapshotIndex, SnapshotTerm int

	// Next and Match, by node, are optional, and count only in a leader.
	Next, Match []int

	// Sources are optional too.
	Sources Sources
}

// Sources name the lines that made each kind of change, in place of the caller.
type Sources struct{ Role, Log, Commit, Snapshot, Progress string }

// Node is the trace of one node, from one boot to its crash.
type Node[E any] struct {
	*instance
	run   Run
	read  func(E) (term int, command any)
	shown *State[E] // its Log is a copy of what instance.log was read from
}

// instance is the part of a Node that does not depend on the type of its entries.
type instance struct {
	cluster *cluster
	id      int
	number  int64
	down    bool
	stated  bool
	warned  map[string]bool
	log     printedLog
	replies []*exchange // wait for the state in which they were made
}

// printedLog is a log as the trace has it.
type printedLog struct {
	base, baseTerm int // of the entry before the first
	entries        []entry
}

type entry struct {
	Term int             `json:"term"`
	Data json.RawMessage `json:"data,omitempty"`
}

// instances counts the boots of all runs, so that no line fits two of them.
var instances atomic.Int64

// Boot begins the trace of a node, and silences any earlier one with that id.
// read gives the term and the command of a log entry. Call State before the node
// takes its first step, to show what it has recovered.
func Boot[E any](r *Run, id int, read func(E) (term int, command any)) (n *Node[E]) {
	r.do(func() {
		i := &instance{cluster: r.cluster, id: id, number: instances.Add(1), warned: map[string]bool{}}
		if earlier := r.nodes[id]; earlier != nil {
			earlier.down, i.log = true, earlier.log
			i.print("restart", object{})
		}
		r.nodes[id] = i
		n = &Node[E]{i, Run{cluster: r.cluster}, read, new(State[E])}
	})
	return n
}

// At returns the same node, with source ("raft.go:123") in place of the caller.
func (n *Node[E]) At(source string) *Node[E] {
	if n == nil {
		return nil
	}
	return &Node[E]{n.instance, Run{n.cluster, source}, n.read, n.shown}
}

// Crash says that the node is down, and silences it: what a killed instance
// goes on doing never happened.
func (n *Node[E]) Crash() { n.do(func() { n.crash() }) }

func (i *instance) crash() {
	if i != nil && !i.down {
		i.down = true
		i.print("crash", object{})
	}
}

// Note puts a remark of this node on the timeline.
func (n *Node[E]) Note(text string) { n.do(func() { n.print("note", object{"text": escape(text)}) }) }

// Apply says that the entry at index goes to the state machine.
func (n *Node[E]) Apply(index int, command any) {
	n.do(func() { n.print("apply", withData(object{"index": index}, n.encode(command))) })
}

// ApplySnapshot says that a snapshot through index goes to the state machine.
func (n *Node[E]) ApplySnapshot(index int) {
	n.do(func() { n.print("apply", object{"index": index, "snapshot": true}) })
}

// State prints what has changed since the last call. Call it before each unlock.
//
// A bug may overwrite any entry, so every call looks at the whole log. It does
// so as one comparison of memory, and reads and prints only entries that differ.
func (n *Node[E]) State(s State[E]) {
	n.do(func() {
		base := max(s.First-1, s.SnapshotIndex, 0)
		log := s.Log[min(base+1-s.First, len(s.Log)):]
		newSnapshot := s.SnapshotIndex > 0 && (s.SnapshotIndex != n.shown.SnapshotIndex || s.SnapshotTerm != n.shown.SnapshotTerm)
		// A leader steps down before it loses entries, and commits only what it has.
		n.printRole(s)
		switch {
		case !n.stated || base < n.log.base || base > max(n.log.base, s.SnapshotIndex):
			// No appends lead from the printed log to this one. If an older snapshot has
			// come, the entries that only the newer one held are gone with it.
			if n.stated && base+1 < n.shown.First {
				n.print("truncate", from(s.Sources.Log, object{"from": base + 1}))
			}
			if newSnapshot {
				n.printSnapshot(s, n.keeps(s, log))
			}
			n.printWhole(s, base, log)
		case newSnapshot && n.log.term(s.SnapshotIndex) != s.SnapshotTerm:
			kept := n.keeps(s, log)
			if !kept {
				n.truncate(base+1, s.Sources.Log)
			}
			n.printSnapshot(s, kept)
			n.printLog(s, base, log)
		default:
			// A node commits its own entries before it compacts them.
			if n.printLog(s, base, log); newSnapshot {
				n.printSnapshot(s, false)
			}
		}
		n.shown.First, n.shown.SnapshotIndex, n.shown.SnapshotTerm = s.First, s.SnapshotIndex, s.SnapshotTerm
		n.printProgress(s)
		n.printOddIndexes(s)
		n.printReplies()
	})
}

func (n *Node[E]) do(f func()) {
	if n != nil {
		n.run.do(func() {
			if !n.down {
				f()
			}
		})
	}
}

func (i *instance) print(kind string, fields object) {
	fields["node"], fields["instance"] = i.id, i.number
	i.cluster.print(kind, fields)
}

func (n *Node[E]) entry(e E) entry {
	term, command := n.read(e)
	return entry{term, n.encode(command)}
}

func (i *instance) encode(command any) json.RawMessage {
	if o := i.cluster.out; slices.Contains(o.LeaveOut, "data") {
		return nil
	} else if o.WholeCommands {
		return encode(command, math.MaxInt)
	}
	return encode(command, longestText)
}

// from names the source of a line, unless it is "".
func from(source string, fields object) object {
	if source != "" {
		fields["source"] = source
	}
	return fields
}

func (n *Node[E]) printRole(s State[E]) {
	if old := n.shown; n.stated && (s.Term != old.Term || !strings.EqualFold(s.Role, old.Role) || s.Vote != old.Vote) {
		n.print("state", from(s.Sources.Role, object{"term": s.Term, "role": strings.ToLower(s.Role), "vote": s.Vote}))
		old.Term, old.Role, old.Vote, old.Next, old.Match = s.Term, s.Role, s.Vote, nil, nil
	}
}

func (n *Node[E]) printWhole(s State[E], base int, log []E) {
	n.log.moveBase(base, s.SnapshotTerm)
	n.log.entries = make([]entry, len(log))
	for i, e := range log {
		n.log.entries[i] = n.entry(e)
	}
	n.print("state", from(s.Sources.Log, object{
		"term": s.Term, "role": strings.ToLower(s.Role), "vote": s.Vote, "commit": s.Commit, "first": base + 1, "log": n.log.entries,
	}))
	s.Log, s.Next, s.Match = slices.Clone(log), nil, nil
	*n.shown, n.stated = s, true
}

// keeps reports whether the entry after the snapshot has stayed, although the
// log did not hold the snapshot's last. A correct Raft never does that.
func (n *Node[E]) keeps(s State[E], log []E) bool {
	return n.log.term(s.SnapshotIndex) != s.SnapshotTerm && len(log) > 0 && n.log.holds(s.SnapshotIndex+1, n.entry(log[0]))
}

// printSnapshot does not say whose snapshot it is, since a State does not tell.
func (n *Node[E]) printSnapshot(s State[E], kept bool) {
	fields := object{"index": s.SnapshotIndex, "term": s.SnapshotTerm}
	if kept {
		fields["kept"] = true
	}
	n.print("snapshot", from(s.Sources.Snapshot, fields))
}

// printLog prints the changes to the entries after base, and to the commit index.
func (n *Node[E]) printLog(s State[E], base int, log []E) {
	old := n.shown
	old.Log = old.Log[min(base-n.log.base, len(old.Log)):]
	n.log.moveBase(base, s.SnapshotTerm)
	same := min(samePrefix(old.Log, log), len(n.log.entries))
	old.Log = append(old.Log[:same], log[same:]...)
	for i := same; i < len(log); i++ {
		// An equal copy that has taken an entry's place is no change.
		if index, e := base+1+i, n.entry(log[i]); !n.log.holds(index, e) {
			n.truncate(index, s.Sources.Log)
			n.log.entries = append(n.log.entries, e)
			n.print("append", from(s.Sources.Log, withData(object{"index": index, "term": e.Term}, e.Data)))
		}
	}
	n.truncate(base+1+len(log), s.Sources.Log)
	if s.Commit != old.Commit {
		old.Commit = s.Commit
		n.print("state", from(s.Sources.Commit, object{"commit": s.Commit}))
	}
}

// truncate removes the entries from an index on, if there are any.
func (i *instance) truncate(index int, source string) {
	if length := index - 1 - i.log.base; length < len(i.log.entries) {
		i.log.entries = i.log.entries[:length]
		i.print("truncate", from(source, object{"from": index}))
	}
}

func (n *Node[E]) printProgress(s State[E]) {
	if old := n.shown; strings.EqualFold(s.Role, "leader") && (!slices.Equal(s.Next, old.Next) || !slices.Equal(s.Match, old.Match)) {
		old.Next, old.Match = append([]int{}, s.Next...), append([]int{}, s.Match...)
		n.print("state", from(s.Sources.Progress, object{"next": old.Next, "match": old.Match}))
	}
}

// printOddIndexes remarks on indexes that no Raft has. The cause may be a bug in
// the Raft, or one in what it passes to State.
func (n *Node[E]) printOddIndexes(s State[E]) {
	if s.First > max(s.SnapshotIndex, 0)+1 {
		n.warn("the log starts at index %d, but SnapshotIndex is %d", s.First, s.SnapshotIndex)
	}
	// A dummy may be a nil pointer, which read cannot take.
	if at := -s.First; at >= 0 && at < len(s.Log) && !reflect.ValueOf(&s.Log[at]).Elem().IsZero() {
		term, command := n.read(s.Log[at])
		standsForSnapshot := s.SnapshotIndex == 0 && term == s.SnapshotTerm
		if term > 0 && !standsForSnapshot && n.warn("the entry at index 0 has term %d, so it is not a dummy entry: set First to its index, counted from 1", term) {
			n.print("append", withData(object{"index": 0, "term": term}, n.encode(command)))
		}
	}
}

// warn prints a note, unless this instance has printed one of the same form.
func (i *instance) warn(format string, args ...any) (printed bool) {
	if i.warned[format] {
		return false
	}
	i.warned[format] = true
	i.print("note", object{"text": fmt.Sprintf(format, args...)})
	return true
}

// term returns the term of the entry at index, or 0 if that is not known.
func (l *printedLog) term(index int) int {
	switch i := index - l.base - 1; {
	case i == -1:
		return l.baseTerm
	case i >= 0 && i < len(l.entries):
		return l.entries[i].Term
	}
	return 0
}

func (l *printedLog) holds(index int, e entry) bool {
	i := index - l.base - 1
	return i >= 0 && i < len(l.entries) && l.entries[i].Term == e.Term && bytes.Equal(l.entries[i].Data, e.Data)
}

// moveBase forgets the entries through base. The term that the log had there
// stays, whatever the snapshot claims.
func (l *printedLog) moveBase(base, snapshotTerm int) {
	if l.baseTerm = l.term(base); l.baseTerm == 0 {
		l.baseTerm = snapshotTerm
	}
	l.base, l.entries = base, l.entries[min(max(base-l.base, 0), len(l.entries)):]
}

// samePrefix counts the leading entries that are the same bit for bit. Unlike
// ==, that works for any type.
func samePrefix[E any](a, b []E) int {
	memory := func(s []E) []byte {
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(s[0])))
	}
	differ := func(length int) bool { return !bytes.Equal(memory(a[:length]), memory(b[:length])) }
	length := min(len(a), len(b))
	if !differ(length) {
		return length
	}
	return sort.Search(length, differ) - 1
}

// Messages.

// RPC is a call as its sender sees it.
type RPC struct {
	run  Run
	key  rpcKey
	from *instance
}

// Request is a call as its handler sees it.
type Request struct {
	run Run
	*exchange
}

// rpcKey is all that a handler knows of a call, since args carry no id.
type rpcKey struct {
	to         int
	kind, args string
}

// equalRPCs are the calls under way that have one key, such as heartbeats.
// Nothing tells them apart, so each event goes to one that it fits.
type equalRPCs struct {
	exchanges []*exchange // the oldest first
	failed    int         // calls that have failed, and whose lost message is not yet known
}

// exchange is a request and its reply.
type exchange struct {
	kind      string
	from, to  *instance // to is nil until the request arrives
	id        int       // of the message that was sent last
	reply     object    // nil until the handler has made it
	replyText string
	replied   bool // the reply is printed
	abandoned bool // the sender has given up
}

// Send says that a request leaves for a node. args is a struct or a pointer to
// one, and its type names the message: AppendEntriesArgs is an AppendEntries.
func (n *Node[E]) Send(to int, args any) (rpc *RPC) {
	n.do(func() {
		c, fields := n.cluster, fieldsOf(args)
		rpc = &RPC{n.run, rpcKey{to, kindOf(args), textOf(fields)}, n.instance}
		if c.rpcs[rpc.key] == nil {
			c.rpcs[rpc.key] = new(equalRPCs)
		}
		equal := c.rpcs[rpc.key]
		equal.exchanges = append(equal.exchanges, &exchange{kind: rpc.key.kind, from: n.instance, id: n.send(to, rpc.key.kind, fields)})
	})
	return rpc
}

// Receive says that a request has arrived. Call it in the handler, with the lock held.
func (n *Node[E]) Receive(args any) (request *Request) {
	n.do(func() {
		equal := n.cluster.rpcs[rpcKey{n.id, kindOf(args), textOf(fieldsOf(args))}]
		if equal == nil {
			return // a killed instance sent it
		}
		for i := len(equal.exchanges) - 1; i >= 0 && request == nil; i-- {
			if x := equal.exchanges[i]; x.to == nil {
				x.to, request = n.instance, &Request{n.run, x}
				n.print("recv", object{"id": x.id})
			}
		}
	})
	return request
}

// Reply says that the handler has made its reply. It is printed after the
// node's next State, so that the trace shows first what the handler changed.
func (r *Request) Reply(reply any) {
	if r != nil {
		r.run.do(func() {
			r.reply = fieldsOf(reply)
			r.replyText = textOf(r.reply)
			r.reply["source"] = r.run.out.caller()
			r.to.replies = append(r.to.replies, r.exchange)
		})
	}
}

// Done says that the call has returned: with this reply if ok, or else with none.
func (rpc *RPC) Done(ok bool, reply any) {
	if rpc == nil {
		return
	}
	rpc.run.do(func() {
		c := rpc.run.cluster
		equal := c.rpcs[rpc.key]
		if equal == nil {
			return
		}
		c.nodes[rpc.key.to].printReplies()
		if ok {
			equal.deliver(rpc.from, textOf(fieldsOf(reply)))
		} else {
			equal.failed++
		}
		if equal.dropLost(); len(equal.exchanges) == 0 {
			delete(c.rpcs, rpc.key)
		}
	})
}

func (i *instance) send(to int, kind string, fields object) (id int) {
	i.cluster.sent++
	fields["id"], fields["to"], fields["type"] = i.cluster.sent, to, kind
	i.print("send", fields)
	return i.cluster.sent
}

func (i *instance) printReplies() {
	if i == nil || i.down {
		return
	}
	for _, x := range i.replies {
		if x.id, x.replied = i.send(x.from.id, x.kind+"Reply", x.reply), true; x.abandoned {
			x.drop()
		}
	}
	i.replies = nil
}

// deliver ends an exchange that has this reply. If there is none, the handler
// is not traced, and the trace says nothing of what it did not see.
func (e *equalRPCs) deliver(to *instance, reply string) {
	i := max(0, slices.IndexFunc(e.exchanges, func(x *exchange) bool { return x.replied && x.replyText == reply }))
	switch x := e.exchanges[i]; {
	case !x.replied || x.replyText != reply:
	case to.down:
		x.drop()
	default:
		to.print("recv", object{"id": x.id})
	}
	e.exchanges = slices.Delete(e.exchanges, i, i+1)
}

// dropLost prints the messages that the failed calls have lost, as soon as no
// other call could turn out to own them.
func (e *equalRPCs) dropLost() {
	for e.failed > 0 && len(e.exchanges) > 0 {
		oldest := e.exchanges[0]
		differs := func(x *exchange) bool { return x.to != oldest.to || x.replyText != oldest.replyText }
		if e.failed < len(e.exchanges) && slices.ContainsFunc(e.exchanges, differs) {
			return
		}
		if oldest.abandoned = true; oldest.to == nil || oldest.replied {
			oldest.drop()
		}
		e.exchanges, e.failed = e.exchanges[1:], e.failed-1
	}
}

func (x *exchange) drop() { x.from.cluster.print("drop", object{"id": x.id}) }

func kindOf(args any) string {
	name := fmt.Sprintf("%T", args)
	name = name[strings.LastIndexAny(name, ".*")+1:]
	for _, suffix := range []string{"Args", "Request"} {
		if kind, found := strings.CutSuffix(name, suffix); found && kind != "" {
			return kind
		}
	}
	return name
}

// Fields returns those that a trace shows of a message.
func Fields(message any) map[string]any { return fieldsOf(message) }

// lineKeys are the keys that a send line needs for itself.
var lineKeys = []string{"ev", "t", "node", "instance", "group", "source", "id", "to", "type", "body"}

// fieldsOf gives the fields of a message. A slice, such as its entries, is given by its length.
func fieldsOf(message any) object {
	fields, v := object{}, reflect.ValueOf(message)
	for v.Kind() == reflect.Pointer {
		v = v.Elem()
	}
	if v.Kind() != reflect.Struct {
		return object{"value": encode(message, longestText)}
	}
	eachField(v, func(name string, field reflect.Value) {
		if slices.Contains(lineKeys, strings.ToLower(name)) {
			name = "Msg" + name
		}
		_, size := utf8.DecodeRuneInString(name)
		if name = strings.ToLower(name[:size]) + name[size:]; field.Kind() == reflect.Slice {
			fields[name] = field.Len()
		} else {
			fields[name] = encode(field.Interface(), longestText)
		}
	})
	return fields
}

// Values.

type object = map[string]any

const longestText = 100

// encode gives a command the same text on every node. One past the limit becomes its
// start and a hash. One that cannot be shown, such as a function, has no text.
func encode(command any, limit int) json.RawMessage {
	v := reflect.ValueOf(command)
	value := plain(v, nil)
	if value == nil && reflect.Indirect(v).IsValid() {
		return nil
	}
	text := textOf(value)
	if len(text) > limit {
		hash := fnv.New64a()
		hash.Write([]byte(text))
		text = textOf(fmt.Sprintf("%.40s… #%x", text, hash.Sum64()))
	}
	return json.RawMessage(text)
}

// withData leaves out data that cannot be shown, since null would mean a no-op.
func withData(fields object, data json.RawMessage) object {
	if data != nil {
		fields["data"] = data
	}
	return fields
}

func textOf(value any) string {
	text, _ := json.Marshal(value) // only this file's own values, which all encode
	return string(text)
}

// plain turns any value into one that JSON can hold. It keeps what an RPC
// through encoding/gob keeps, so a command is the same at both ends: a struct
// is its exported fields that are not empty. One that exports none cannot have
// come through gob, and is all its fields. outer are the values that contain v.
func plain(v reflect.Value, outer []reflect.Value) any {
	switch v.Kind() {
	case reflect.Invalid, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return nil
	case reflect.Interface:
		return plain(v.Elem(), outer)
	case reflect.Pointer, reflect.Map, reflect.Slice:
		if slices.ContainsFunc(outer, func(o reflect.Value) bool { return o.Type() == v.Type() && o.Pointer() == v.Pointer() }) {
			return "(itself)"
		}
		outer = append(outer, v)
	}
	switch v.Kind() {
	case reflect.Pointer:
		return plain(v.Elem(), outer)
	case reflect.Struct:
		return plainStruct(v, outer)
	case reflect.Map:
		members := object{}
		for m := v.MapRange(); m.Next(); {
			key := plain(m.Key(), outer)
			if _, isText := key.(string); !isText {
				key = textOf(key)
			}
			members[key.(string)] = plain(m.Value(), outer)
		}
		return members
	case reflect.Slice, reflect.Array:
		if text, ok := ownText(v); ok {
			return text
		}
		if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 {
			return escape(string(v.Bytes()))
		}
		items := make([]any, v.Len())
		for i := range items {
			items[i] = plain(v.Index(i), outer)
		}
		return items
	}
	return plainScalar(v)
}

func plainStruct(v reflect.Value, outer []reflect.Value) any {
	members, shown := object{}, false
	show := func(name string, field reflect.Value) {
		value := plain(field, outer)
		if shown = true; !isEmpty(value) || field.Kind() == reflect.Interface && value != nil {
			members[name] = value
		}
	}
	if eachField(v, show); shown {
		return members
	}
	if text, ok := ownText(v); ok {
		return text
	}
	if eachHiddenField(v, show); !shown && v.NumField() > 0 {
		return nil // it has content, but none to be seen
	}
	return members
}

// ownText is the text of a type that has one, such as a time or a UUID.
func ownText(v reflect.Value) (string, bool) {
	pointer := reflect.New(v.Type())
	m, ok := pointer.Interface().(encoding.TextMarshaler)
	if !ok {
		return "", false
	}
	pointer.Elem().Set(v)
	text, err := m.MarshalText()
	return escape(string(text)), err == nil
}

func plainScalar(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.String:
		return escape(v.String())
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		return v.Float()
	}
	return fmt.Sprint(v)
}

// eachField visits the fields that an RPC carries.
func eachField(v reflect.Value, visit func(name string, field reflect.Value)) {
	for i := 0; i < v.NumField(); i++ {
		if f := v.Type().Field(i); f.IsExported() && holdsData(f) {
			visit(f.Name, v.Field(i))
		}
	}
}

// eachHiddenField visits the fields of a struct that exports none. Those of a lock
// or a context change while the command stays the same.
func eachHiddenField(v reflect.Value, visit func(name string, field reflect.Value)) {
	if slices.Contains([]string{"sync", "sync/atomic", "context"}, v.Type().PkgPath()) {
		return
	}
	// Only by its address can an unexported field be used like any other value.
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	for i := 0; i < v.NumField(); i++ {
		if f := v.Type().Field(i); holdsData(f) {
			visit(f.Name, reflect.NewAt(f.Type, copied.Field(i).Addr().UnsafePointer()).Elem())
		}
	}
}

func holdsData(f reflect.StructField) bool {
	return f.Type.Kind() != reflect.Chan && f.Type.Kind() != reflect.Func
}

func isEmpty(value any) bool {
	v := reflect.ValueOf(value)
	return value == nil || v.IsZero() || (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0
}

// escape writes each byte that is not UTF-8 as \xNN. JSON would make them all alike.
func escape(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var text []byte
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == utf8.RuneError && size == 1 {
			text = fmt.Appendf(text, `\x%02x`, s[0])
		} else {
			text = append(text, s[:size]...)
		}
		s = s[size:]
	}
	return string(text)
}

// Output.

// output is the writer of a run and its groups. Its lock guards all their state.
type output struct {
	Options
	mu     sync.Mutex
	w      io.Writer // nil once a write has failed
	start  time.Time
	lines  []byte // for the next write
	source string // of those lines; "" until it is needed
}

// do runs f under the lock and writes what it printed in one piece. Nothing is
// buffered, since a failing test may end the process at any moment.
func (r *Run) do(f func()) {
	if r == nil {
		return
	}
	o := r.out
	o.mu.Lock()
	defer o.mu.Unlock()
	if r.ended || o.w == nil {
		return
	}
	o.lines, o.source = o.lines[:0], r.source
	if f(); len(o.lines) == 0 {
		return
	}
	// A trace that stops is true as far as it goes, and one with a hole is not.
	if _, err := o.w.Write(o.lines); err != nil {
		o.w = nil
		fmt.Fprintln(os.Stderr, "emit: the trace stops here, because a write failed:", err)
	}
}

func (c *cluster) print(kind string, fields object) {
	fields["t"] = float64(time.Since(c.out.start)) / float64(time.Millisecond)
	if c.group != "" {
		fields["group"] = c.group
	}
	if fields["source"] == nil {
		fields["source"] = c.out.caller()
	}
	if fields["source"] == c.out.NoSource {
		delete(fields, "source")
	}
	if kind != "send" { // whose keys are the message's
		for _, key := range c.out.LeaveOut {
			delete(fields, key)
		}
	}
	c.out.lines = append(c.out.lines, `{"ev":"`+kind+`",`+textOf(fields)[1:]+"\n"...)
}

// caller looks at the stack, which only a call that prints something pays for.
func (o *output) caller() string {
	if o.source != "" {
		return o.source
	}
	var stack [32]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(1, stack[:])])
	own, more := frames.Next()
	for more && o.source == "" {
		var f runtime.Frame
		if f, more = frames.Next(); f.File != own.File && !isWrapper(f.Function) {
			o.source = fmt.Sprintf("%s:%d", path.Base(f.File), f.Line)
		}
	}
	return o.source
}

// isWrapper also covers what runs a deferred call in a panic, or unlocks in a Wait.
func isWrapper(function string) bool {
	name := strings.ToLower(function)
	return strings.HasSuffix(name, ".show") || strings.HasSuffix(name, "unlock") || strings.HasPrefix(name, "runtime.") || strings.HasPrefix(name, "sync.")
}
