// Package jsonl reads and writes traces as JSON Lines, the format that anybody's
// Raft can print (docs/jsonl.md). It turns states into the events that lead from
// one to the next, and judges none of them.
package jsonl

import (
	"bytes"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/intern"
	"github.com/raft-playground/raft-playground/trace/internal/text"
)

// Reader turns lines into runs.
type Reader struct {
	// Stale counts the lines of killed instances, which were skipped.
	Stale int

	sink   trace.Sink
	header trace.Header // of the next run, or of the present one
	begun  bool         // the sink knows of the present run
	run    *text.Run
	line   *text.Line
	f      fields
	buf    []byte
	shown  []trace.Field // of the message being read
	words  *intern.Table

	// exact says that the run was written by Writer: a line is one event, and
	// nothing is inferred.
	exact    bool
	underWay map[uint64]*trace.Message
	// announced says that the run has a restart line, so that none is inferred.
	announced bool
	voters    bool
	nodes     [trace.MaxNodes + 1]*node
	flights   text.Recent[flightKey, text.Flight]
	calls     map[string]*trace.Op
	reset     reset
	// retired has the last term of each instance of the earlier runs.
	retired map[instance]uint64
}

// NewReader returns a Reader that sends the runs of these files to sink.
func NewReader(sink trace.Sink, files []string) *Reader {
	r := &Reader{sink: sink, header: trace.Header{Source: "jsonl", Files: files}, words: new(intern.Table), retired: map[instance]uint64{}}
	r.start("")
	return r
}

// IsEvent reports whether an object is meant as a line of this format.
func IsEvent(o *fastjson.Object) bool { return member(o, "ev") != nil }

// Time returns the time of an event in milliseconds, if it has one.
func Time(o *fastjson.Object) (float64, bool) { return text.Number(member(o, "t")) }

// StartsRun reports whether an event is the first of a run.
func StartsRun(o *fastjson.Object) bool {
	return bytes.EqualFold(member(o, "ev").GetStringBytes(), []byte("cluster"))
}

func (r *Reader) start(name string) {
	for _, n := range r.nodes {
		if n != nil && n.instance != "" {
			for old := range n.killed {
				r.retired[instance{r.run.Name(n.id), old}] = n.term
			}
			r.retired[instance{r.run.Name(n.id), n.instance}] = n.term
		}
	}
	*r = Reader{
		Stale: r.Stale, sink: r.sink, line: r.line, f: r.f, words: r.words, retired: r.retired, calls: map[string]*trace.Op{},
		header: trace.Header{Name: name, Test: name, Source: "jsonl", Files: r.header.Files},
	}
	r.run = text.NewRun(r.add)
	r.run.Line = r.line
}

func (r *Reader) add(e *trace.Event) error {
	if !r.begun {
		r.begun = true
		if err := r.sink.Begin(r.header); err != nil {
			return err
		}
	}
	if r.reset.fallen != 0 {
		r.reset.held = append(r.reset.held, *e)
		return nil
	}
	return r.sink.Add(e)
}

// NextRun ends the present run at line l. The next one, if it has events, has this name.
func (r *Reader) NextRun(l *text.Line, name string) error {
	r.line, r.run.Line = l, l
	r.endReset()
	for _, n := range r.nodes {
		if n != nil {
			r.flushApplies(n)
		}
	}
	r.start(name)
	return l.Err()
}

// Read takes a line, and reports whether it was an event.
func (r *Reader) Read(l *text.Line) (bool, error) {
	f := &r.f
	if f.read(l.Object); f.ev == nil {
		return false, nil
	}
	r.line, r.run.Line = l, l
	name := r.keyword("ev", f.ev)
	k, known := kinds[string(name)]
	if !known {
		l.Expected("ev", f.ev, "state, append, truncate, apply, snapshot, crash, restart, send, recv, drop, cluster, fault, note, call or return")
		return true, l.Err()
	}
	if string(name) == "run" || string(name) == "cluster" && r.run.Events > r.run.Nodes() {
		// A second cluster within one test still belongs to that test.
		if err := r.NextRun(l, r.header.Name); err != nil {
			return true, err
		}
	}
	if ms, ok := text.Number(f.t); ok {
		r.run.SetTime(ms)
	} else if text.Given(f.t) {
		l.Expected("t", f.t, "a number of milliseconds")
	}

	switch {
	case r.exact && k.exact != 0:
		r.readExact(k.exact)
	case k.ofNode != nil && (k.ofRun == nil || text.Given(f.node)):
		if n := r.speaker(k.exact); n != nil {
			k.ofNode(r, n)
		}
	case k.ofRun != nil:
		k.ofRun(r)
	default:
		l.Failf(`%s lines belong to a run that starts with a "run" line`, f.ev)
	}
	return true, l.Err()
}

// kind says how to read one value of "ev".
type kind struct {
	ofNode func(*Reader, *node)
	ofRun  func(*Reader)
	exact  trace.Kind // what it is in an exact run; Term stands for any state
}

var kinds = map[string]kind{
	"state":    {ofNode: (*Reader).state, exact: trace.Term},
	"append":   {ofNode: (*Reader).append, exact: trace.Append},
	"truncate": {ofNode: (*Reader).truncate, exact: trace.Truncate},
	"apply":    {ofNode: (*Reader).apply, exact: trace.Apply},
	"snapshot": {ofNode: (*Reader).snapshot, exact: trace.Snapshot},
	"crash":    {ofNode: (*Reader).crash, exact: trace.Crash},
	"restart":  {ofNode: (*Reader).announceRestart, exact: trace.Restart},
	"send":     {ofNode: (*Reader).send, exact: trace.Send},
	"recv":     {ofNode: (*Reader).receive, ofRun: (*Reader).receiveAnywhere, exact: trace.Deliver},
	"drop":     {ofRun: (*Reader).drop, exact: trace.Drop},
	"cluster":  {ofRun: (*Reader).cluster},
	"fault":    {ofRun: (*Reader).fault, exact: trace.Fault},
	"note":     {ofRun: (*Reader).note, exact: trace.Note},
	"call":     {ofRun: (*Reader).call, exact: trace.Call},
	"return":   {ofRun: (*Reader).finish, exact: trace.Return},

	"run":        {ofRun: (*Reader).exactHeader},
	"boot":       {exact: trace.Boot},
	"membership": {exact: trace.Cluster},
	"sync":       {exact: trace.Sync},
	"duplicate":  {exact: trace.Duplicate},
	"hold":       {exact: trace.Hold},
	"release":    {exact: trace.Release},
	"action":     {exact: trace.Action},
	"timer":      {exact: trace.Timer},
	"progress":   {exact: trace.Progress},
	"decision":   {exact: trace.Decision},
}

func (r *Reader) cluster() {
	if name := member(r.line.Object, "name"); text.Given(name) && !r.begun {
		r.header.Name = r.text(name)
	}
	if len(r.line.List("voters", member(r.line.Object, "voters"))) == 0 && !r.exact {
		r.line.Failf(`"voters" is empty, expected the nodes of the cluster`)
	}
	r.voters = true
	r.run.Emit(trace.Event{Kind: trace.Cluster, Config: r.config(r.line.Object)})
}

func (r *Reader) fault() {
	var groups []trace.NodeSet
	for _, group := range r.line.List("groups", member(r.line.Object, "groups")) {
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

func (r *Reader) note() {
	e := trace.Event{Kind: trace.Note, Text: r.text(member(r.line.Object, "text"))}
	if text.Given(r.f.node) {
		e.Node = r.nodeID("node", r.f.node)
	}
	r.run.Emit(e)
}

func (r *Reader) call() {
	op := r.operation(&r.f)
	if op.Kind == trace.OpGet {
		op.Value = ""
	} else if r.f.value == nil {
		r.line.Expected("value", nil, "what is written")
	}
	r.calls[op.Client] = op
	r.run.Emit(trace.Event{Kind: trace.Call, Op: op})
}

func (r *Reader) finish() {
	client := r.word("client", r.f.client)
	op := r.calls[client]
	if op == nil {
		r.line.Failf("client %q returns, but has no call under way", text.Clip(client))
		return
	}
	if r.calls[client] = nil; op.Kind == trace.OpGet {
		op = &trace.Op{Client: client, Key: op.Key, Value: r.text(r.f.value)}
	}
	r.run.Emit(trace.Event{Kind: trace.Return, Op: op})
}

// Subtest starts a subtest.
func (r *Reader) Subtest(l *text.Line, test string) error { return nil }

// Doubt adds a doubt to the run.
func (r *Reader) Doubt(l *text.Line, e trace.Event) error {
	r.line, r.run.Line = l, l
	r.run.Emit(e)
	return l.Err()
}
