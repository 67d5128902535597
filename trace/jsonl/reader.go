package jsonl

import (
	"bytes"
	"iter"
	"sync"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// reader reads the runs of one group.
type reader struct {
	*Reader
	group string
	out   trace.Sink
	line  *text.Line
	kind  *kind         // of that line
	shown []trace.Field // of the message being read
	// commonRead is how many of the common lines it is done with.
	commonRead int
	ownCluster bool // it prints its own cluster lines
	runState
}

// runState is what a reader knows of the present run.
type runState struct {
	header trace.Header
	begun  bool // the sink knows of it
	run    *text.Run

	// exact says that the run was written by Writer: a line is one event, and
	// nothing is inferred.
	exact bool
	// live says that a simulator tells of the run itself: see Live.
	live     bool
	underWay map[uint64]*trace.Message

	cluster
	nodes   [trace.MaxNodes + 1]*node
	printed trace.Aspects // by any node
	// Some state has had a "log", one with entries, and one that starts with a stub.
	dumps, dumpsEntries, dumpsStubs bool
	// mislabelled has the true last term of each snapshot that a node gave another.
	mislabelled map[label]uint64
	isNull      map[label]bool      // the data of each entry, as it was first printed
	compared    [16]nullness        // with that lately, by index
	applies     map[uint64]sighting // by index, what applies have shown and the logs have not
	flights     text.Recent[flightKey, text.Flight]
	clients     clients
	reset       reset

	// announced says that the run has a restart line, so that there are no others.
	announced bool
	// announcedApart says that such a line is in another file than its node's states.
	announcedApart bool
	// What looking ahead has shown: that instances are numbered anew in each run,
	// that there is a node 0, that a first entry of term 0 is a real one, that
	// indexes may count from 0, and that an unknown key may tell groups apart.
	reusesInstances, hasNodeZero, hasTermZero, countsFromZero, hidesGroups answer

	doubted   map[doubtKey]bool
	groupKeys strands
	// distinct says of an unknown key and a field whether one line has both.
	distinct map[keyAndField]bool
}

// answer is that to a question which is asked once in a run.
type answer struct{ asked, yes bool }

func (a *answer) to(question func() bool) bool {
	if !a.asked {
		*a = answer{true, question()}
	}
	return a.yes
}

// kind says how to read one value of "ev".
type kind struct {
	name   string
	ofNode func(*reader, *node)
	ofRun  func(*reader)
	exact  trace.Kind // what it is in an exact run; Term stands for any state
	reads  keySet
}

var (
	memberKeys = setOf(keyVoters, keyOutgoing, keyLearners, keyElectionQuorum, keyCommitQuorum)
	// everyKey is for a line whose other members are shown as they are.
	everyKey = ^keySet(0)

	// kinds is filled on first use, so that a program which reads no text does not link the reader.
	kinds     [len("membership") + 1][]*kind // by the length of their names
	kindsOnce sync.Once
)

// kindNamed returns the kind of line that has a name, or nil.
func kindNamed(name []byte) *kind {
	kindsOnce.Do(defineKinds)
	for _, k := range kinds[min(len(name), len(kinds)-1)] {
		if k.name[0] == name[0] && k.name == string(name) {
			return k
		}
	}
	return nil
}

func defineKinds() {
	for _, k := range []*kind{
		{"state", (*reader).state, nil, trace.Term, setOf(keyTerm, keyRole, keyVote, keyCommit, keyLog, keyFirst, keyNext, keyMatch)},
		{"append", (*reader).append, nil, trace.Append, setOf(keyIndex, keyTerm, keyData, keyConfig)},
		{"truncate", (*reader).truncate, nil, trace.Truncate, setOf(keyFrom)},
		{"apply", (*reader).apply, nil, trace.Apply, setOf(keyIndex, keyTerm, keyData, keyDigest, keySnapshot)},
		{"snapshot", (*reader).snapshot, nil, trace.Snapshot, setOf(keyIndex, keyTerm, keyDigest, keyConfig, keyInstalled, keyKept)},
		{"sync", (*reader).sync, nil, trace.Sync, setOf(keyTerm, keyVote, keyIndex)},
		{"crash", (*reader).crash, nil, trace.Crash, 0},
		{"restart", (*reader).announceRestart, nil, trace.Restart, 0},
		{"wipe", (*reader).wipe, nil, trace.Wipe, 0},
		{"send", (*reader).send, nil, trace.Send, everyKey},
		{"recv", (*reader).receive, (*reader).receiveAnywhere, trace.Deliver, setOf(keyID)},
		{"drop", nil, (*reader).drop, trace.Drop, setOf(keyID)},
		{"cluster", nil, (*reader).startCluster, 0, memberKeys | setOf(keyName, keyOrdered, keyHandOvers)},
		{"membership", (*reader).membershipOfNode, (*reader).membership, trace.Cluster, memberKeys},
		{"fault", nil, (*reader).fault, trace.Fault, setOf(keyGroups)},
		{"note", nil, (*reader).note, trace.Note, setOf(keyText)},
		{"call", nil, (*reader).call, trace.Call, setOf(keyClient, keyOp, keyKey, keyValue, keyOld)},
		{"return", nil, (*reader).finish, trace.Return, setOf(keyClient, keyOp, keyKey, keyValue, keyOK, keyFailed, keyError)},

		{"run", nil, (*reader).exactHeader, 0, everyKey},
		{name: "boot", exact: trace.Boot},
		{name: "duplicate", exact: trace.Duplicate},
		{name: "hold", exact: trace.Hold},
		{name: "release", exact: trace.Release},
		{name: "action", exact: trace.Action},
		{name: "timer", exact: trace.Timer},
		{name: "progress", exact: trace.Progress},
		{name: "decision", exact: trace.Decision},
		{name: "doubt", exact: trace.Unsure},
		{name: "result", exact: trace.Result},
		{name: "failure", exact: trace.Failure},
	} {
		k.reads |= commonKeys
		kinds[len(k.name)] = append(kinds[len(k.name)], k)
	}
}

// kindOf returns the kind of a line, or nil.
func kindOf(f *fields) *kind {
	name := f[keyEv].GetStringBytes()
	if k := kindNamed(name); k != nil {
		return k
	}
	var buf [16]byte
	return kindNamed(plain(buf[:0], name))
}

func (r *reader) at(l *text.Line) { r.line, r.run.Line = l, l }

func (r *reader) read(l *text.Line, k *kind) {
	r.at(l)
	if r.kind = k; k.name == "cluster" && !r.meetCluster() {
		return
	}
	if !r.begun && !r.exact && k.name != "run" {
		r.open(k.name == "cluster")
	}
	if r.run.Source = ""; k.name != "run" {
		r.run.Source = r.text(r.f[keySource])
	}
	if ms, ok := text.Number(r.f[keyT]); !ok && text.Given(r.f[keyT]) {
		l.Expected("t", r.f[keyT], words.Say("expected.milliseconds"))
	} else if ok && (r.exact || k.exact != trace.Call && k.exact != trace.Return) {
		r.run.SetTime(ms)
	}
	if r.given&^k.reads != 0 && !r.exact {
		r.passOver(k)
	}

	switch {
	case r.exact && k.exact != 0:
		r.readExact(k.exact)
	case k.ofNode != nil && (k.ofRun == nil || text.Given(r.f[keyNode])):
		if n := r.speaker(k.exact); n != nil {
			k.ofNode(r, n)
		}
	case k.ofRun != nil:
		k.ofRun(r)
	default:
		l.Refuse(words.Say("jsonl.not-exact", r.f[keyEv]))
	}
	r.run.Source = ""
}

// open gives a run its name and the doubts from before it, ahead of its first event.
func (r *reader) open(cluster bool) {
	if name := r.f[keyName]; cluster && text.Given(name) {
		r.header.Name = r.text(name)
	}
	// A line for all groups may list more voters than this one has.
	if cluster && r.flag("ordered", r.f[keyOrdered]) && len(r.files) == 1 && r.text(r.f[keyGroup]) == r.group {
		r.header.Facts |= trace.FactQuorumsFirst
	}
	if cluster && r.flag("handOvers", r.f[keyHandOvers]) {
		r.header.Facts |= trace.FactHandOvers
	}
	for _, doubt := range r.early {
		r.run.Emit(doubt)
	}
}

func (r *reader) start(l *text.Line) {
	r.runState = runState{header: trace.Header{Name: r.name, Test: r.test, Group: r.group, Source: "jsonl", Files: r.files}}
	r.mislabelled, r.isNull, r.applies = map[label]uint64{}, map[label]bool{}, map[uint64]sighting{}
	r.doubted, r.groupKeys, r.distinct = map[doubtKey]bool{}, strands{}, map[keyAndField]bool{}
	r.clients.latest = map[string]*latestCall{}
	r.run = text.NewRun(r.add)
	r.at(l)
}

// end gives the sink all that is left of the run.
func (r *reader) end() {
	r.endReset()
	for n := range r.speakers() {
		r.flushApplies(n)
		r.doubtComeback(n)
	}
	if !r.exact {
		r.doubtTheUnseen()
	}
	r.flushCalls()
	r.retireInstances()
}

func (r *reader) begin() error {
	if r.begun {
		return nil
	}
	r.begun = true
	return r.out.Begin(r.header)
}

func (r *reader) add(e *trace.Event) error {
	if err := r.begin(); err != nil {
		return err
	}
	if r.reset.fallen != 0 {
		r.reset.held = append(r.reset.held, *e)
		return nil
	}
	return r.pass(e)
}

// doubtKey tells doubts apart that say something new.
type doubtKey struct {
	why   *words.Wording
	about trace.Aspects
}

// doubt raises a doubt about the run at the present line, unless it has the same already.
func (r *reader) doubt(effect trace.Effect, about trace.Aspects, why *words.Wording, values ...any) {
	if r.doubted[doubtKey{why, about}] {
		return
	}
	r.doubted[doubtKey{why, about}] = true
	r.run.Emit(trace.NewDoubt(effect, about, why.With(values...)))
}

// doubtAt is for a doubt that shows only later than its line.
func (r *reader) doubtAt(p place, about trace.Aspects, why words.Phrase) {
	e := trace.NewDoubt(trace.Incomplete, about, why)
	e.File, e.Line = p.file, p.line
	r.run.Emit(e)
}

// event is a line of a known kind.
type event struct {
	*kind
	f      *fields
	object *fastjson.Object
}

// eventsAfter yields the events that follow a line, of any group.
func eventsAfter(line *text.Line) iter.Seq[event] {
	return func(yield func(event) bool) {
		if line.Ahead == nil {
			return
		}
		var f fields
		for l := range line.Ahead {
			f.read(l.Object)
			if k := kindOf(&f); k != nil && !yield(event{k, &f, l.Object}) {
				return
			}
		}
	}
}

// coming yields the coming lines of this group, until one starts a cluster.
func (r *reader) coming(yield func(event) bool) {
	for e := range eventsAfter(r.line) {
		if r.text(e.f[keyGroup]) != r.group {
			continue
		}
		// In a merge, each file may start with the cluster.
		if e.name == "cluster" && len(r.files) == 1 || e.name == "run" || !yield(e) {
			return
		}
	}
}

// fromHere yields the present line, and then the coming ones.
func (r *reader) fromHere(yield func(event) bool) {
	if yield(event{kindOf(&r.f), &r.f, r.line.Object}) {
		r.coming(yield)
	}
}

// ahead is coming for the members that the format knows.
func (r *reader) ahead() iter.Seq2[*kind, *fields] {
	return func(yield func(*kind, *fields) bool) {
		r.coming(func(e event) bool { return yield(e.kind, e.f) })
	}
}

// aheadOf is ahead for the lines of one node.
func (r *reader) aheadOf(n *node) iter.Seq2[*kind, *fields] {
	return func(yield func(*kind, *fields) bool) {
		for k, f := range r.ahead() {
			if k.ofNode != nil && r.nodeOf(f) == n && !yield(k, f) {
				return
			}
		}
	}
}

// nameOf returns the name of a line's node, which is valid until r.buf is used again.
func (r *reader) nameOf(f *fields) []byte {
	if !text.Given(f[keyNode]) {
		return nil
	}
	return bytes.TrimSuffix(r.canonical(f[keyNode]), []byte(".0"))
}

// nodeOf returns the node of a line if it has printed before, or else nil.
func (r *reader) nodeOf(f *fields) *node { return r.nodes[r.run.Find(r.nameOf(f))] }

// speakers yields the nodes that have printed.
func (r *reader) speakers() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for _, n := range r.nodes[:r.run.Nodes()+1] {
			if n != nil && !yield(n) {
				return
			}
		}
	}
}

func (r *reader) fault() {
	var groups []trace.NodeSet
	for _, group := range r.line.List("groups", r.f[keyGroups]) {
		groups = append(groups, r.nodeSet("groups", group))
	}
	faults := &trace.Faults{}
	everyone := trace.FirstNodes(r.run.Nodes())
	for from := range everyone.All() {
		reached := trace.SetOf(from)
		for _, group := range groups {
			if group.Has(from) {
				reached |= group
			}
		}
		for to := range (everyone &^ reached).All() {
			faults.Cut = append(faults.Cut, trace.Route{From: from, To: to})
		}
	}
	r.run.Emit(trace.Event{Kind: trace.Fault, Faults: faults})
}

func (r *reader) note() {
	e := trace.Event{Kind: trace.Note, Text: r.text(r.f[keyText])}
	if text.Given(r.f[keyNode]) {
		e.Node = r.nodeID("node", r.f[keyNode])
	}
	r.run.Emit(e)
}
