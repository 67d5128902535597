package trace_test

import (
	"bytes"
	"flag"
	"os"
	"reflect"
	"slices"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, so -rapid.seed=0 still asks for a random one.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type failer interface {
	Helper()
	Fatal(...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func encode(t failer, run *trace.Trace) []byte {
	t.Helper()
	var file bytes.Buffer
	must(t, run.Write(&file))
	return file.Bytes()
}

func decode(file []byte) (*trace.Trace, error) {
	var runs tracetest.Runs
	if err := trace.Read(bytes.NewReader(file), &runs); err != nil {
		return nil, err
	}
	return runs[0], nil
}

// draws makes any value that the format can hold, whether or not it makes sense as Raft.
type draws struct{ *rapid.T }

func (d draws) number() uint64   { return rapid.Uint64Max(1<<53-1).Draw(d.T, "number") }
func (d draws) upTo(n int) int   { return rapid.IntRange(0, n).Draw(d.T, "choice") }
func (d draws) text() string     { return rapid.StringN(0, 12, -1).Draw(d.T, "text") }
func (d draws) flag() bool       { return rapid.Bool().Draw(d.T, "flag") }
func (d draws) digest() uint32   { return rapid.Uint32().Draw(d.T, "digest") }
func (d draws) time() trace.Time { return trace.Time(d.number()) }
func (d draws) node() trace.NodeID {
	return trace.NodeID(1 + d.upTo(trace.MaxNodes-1))
}
func (d draws) nodes() trace.NodeSet { return trace.NodeSet(rapid.Uint64().Draw(d.T, "nodes")) }
func (d draws) route() trace.Route   { return trace.Route{From: d.node(), To: d.node()} }
func (d draws) clock() trace.Clock   { return trace.Clock{Node: d.node(), Rate: d.number()} }
func (d draws) field() trace.Field   { return trace.Field{Name: d.text(), Value: d.text()} }
func (d draws) fileName() string     { return rapid.StringMatching(`[a-z.]{1,8}`).Draw(d.T, "file") }

func (d draws) config() *trace.Config {
	return &trace.Config{Voters: d.nodes(), Outgoing: d.nodes(), Learners: d.nodes(), ElectionQuorum: uint8(d.upTo(2)), CommitQuorum: uint8(d.upTo(2))}
}

func (d draws) op() *trace.Op {
	op := &trace.Op{Client: d.text(), Seq: d.number(), Kind: trace.OpKind(d.upTo(int(trace.OpDelete))), Once: d.flag(), Key: d.text(), Value: d.text()}
	if d.flag() {
		op.Failed, op.Ties, op.Old = d.flag(), d.digest(), d.text()
	}
	return op
}

func (d draws) payload() *trace.Payload {
	return &trace.Payload{Data: d.text(), Op: maybe(d, d.op), Config: maybe(d, d.config)}
}

func maybe[T any](d draws, draw func() *T) *T {
	if d.flag() {
		return draw()
	}
	return nil
}

func some[T any](d draws, draw func() T) (items []T) {
	for range d.upTo(3) {
		items = append(items, draw())
	}
	return items
}

func (d draws) event(kind trace.Kind, n int, flights *[]*trace.Message) trace.Event {
	e := trace.Event{Kind: kind, Node: d.node(), Cause: d.upTo(n - 1)}
	if d.flag() {
		e.File, e.Line = int32(d.upTo(2)), int32(1+d.upTo(1<<30))
	}
	if d.flag() {
		e.Source = d.text()
	}
	switch kind {
	case trace.Boot, trace.Action, trace.Note, trace.Failure:
		e.Text = d.text()
	case trace.Cluster:
		e.Config = d.config()
	case trace.Term:
		e.Term, e.Restored = d.number(), d.flag()
	case trace.Become:
		e.Role = trace.Role(d.upTo(3))
	case trace.Vote:
		e.Peer, e.Restored = d.node(), d.flag()
	case trace.Append:
		e.Index, e.Term, e.Payload, e.Restored = d.number(), d.number(), maybe(d, d.payload), d.flag()
	case trace.Truncate, trace.Commit:
		e.Index, e.Restored = d.number(), d.flag()
	case trace.Sync:
		e.Index, e.Term, e.Peer = d.number(), d.number(), d.node()
	case trace.Apply:
		e.Index, e.Payload, e.Skipped, e.Digest, e.Installed = d.number(), maybe(d, d.payload), d.flag(), d.digest(), d.flag()
	case trace.Snapshot:
		e.Index, e.Term, e.Config, e.Digest, e.Installed, e.Restored = d.number(), d.number(), maybe(d, d.config), d.digest(), d.flag(), d.flag()
	case trace.Send, trace.Duplicate:
		e.Msg = &trace.Message{
			ID: uint64(n), CopyOf: d.number(), From: d.node(), To: d.node(), Client: d.text(), OK: d.flag(), Forged: d.flag(), Type: d.text(),
			Term: d.number(), Index: d.number(), Entries: d.number(), Ordinal: d.number(), Bytes: d.number(), Due: d.time(), Fields: some(d, d.field),
		}
		*flights = append(*flights, e.Msg)
	case trace.Deliver, trace.Drop, trace.Hold, trace.Release:
		if len(*flights) == 0 {
			return d.event(trace.Send, n, flights)
		}
		i := d.upTo(len(*flights) - 1)
		if e.Msg = (*flights)[i]; kind == trace.Release {
			e.Deadline = d.time()
		} else if kind != trace.Hold {
			*flights = slices.Delete(*flights, i, i+1)
		}
		if kind == trace.Drop {
			e.Text = d.text()
		}
	case trace.Fault:
		e.Faults = &trace.Faults{
			Cut: some(d, d.route), Stalled: some(d, d.route), Paused: d.nodes(), Stuck: d.nodes(),
			Loss: d.number(), Manual: d.flag(), Slow: d.flag(), Clocks: some(d, d.clock),
		}
	case trace.Call, trace.Return:
		e.Op = d.op()
	case trace.Timer:
		e.Deadline = d.time()
	case trace.Progress:
		e.Peer, e.Next, e.Index = d.node(), d.number(), d.number()
	case trace.Unsure:
		e.Doubt = &trace.Doubt{Effect: trace.Effect(d.upTo(int(trace.MaybeRestart))), About: trace.Aspects(d.digest()), Reason: d.text(), Args: some(d, d.field)}
	case trace.Decision, trace.Result:
		e.Text, e.Fields = d.text(), some(d, d.field)
	default:
	}
	return e
}

// traces go through the kinds in turn, from any one on, so most have them all.
var traces = rapid.Custom(func(t *rapid.T) *trace.Trace {
	d := draws{t}
	run := &trace.Trace{Header: trace.Header{
		Name: d.text(), Source: d.text(), Facts: trace.Facts(d.number()), Recipe: d.text(),
		Broken: some(d, d.text), Timeout: d.time(), PreVote: d.flag(), CheckQuorum: d.flag(), AnyQuorum: d.flag(),
		Test: d.text(), Group: d.text(), Files: some(d, d.fileName), MinTimeout: d.time(), Heartbeat: d.time(),
	}}
	var (
		flights []*trace.Message
		now     trace.Time
	)
	first := d.upTo(int(trace.Kinds))
	for i := range 120 - d.upTo(119) {
		e := d.event(trace.Kind(1+(first+i)%int(trace.Kinds-1)), i+1, &flights)
		now += trace.Time(d.upTo(1 << 40))
		e.Time = now
		if tracetest.Append(run, e); !reflect.DeepEqual(run.Event(i+1), e) {
			t.Fatalf("%+v is kept in memory as %+v", e, run.Event(i+1))
		}
	}
	return run
})

func TestFileRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := traces.Draw(t, "run")
		file := encode(t, want)
		if !trace.IsFile(file[:16]) {
			t.Fatal("IsFile does not know it")
		}
		// A byte at a time, every value and the trailer straddle a refill.
		var got tracetest.Runs
		must(t, trace.Read(bytes.NewReader(file), &got))
		must(t, trace.Read(iotest.DataErrReader(iotest.OneByteReader(bytes.NewReader(file))), &got))
		if !reflect.DeepEqual(got, tracetest.Runs{want, want}) {
			t.Fatalf("read back as %+v and %+v", got[0], got[1])
		}
	})
}

func TestLinkRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		run, exact := traces.Draw(t, "run"), rapid.Bool().Draw(t, "exact")
		n := rapid.IntRange(0, run.Len()).Draw(t, "n")
		text, err := run.Link("https://example.org/raft/#old", run.PositionAfter(n), exact)
		must(t, err)
		link, err := trace.ParseLink(text)
		must(t, err)
		switch {
		case !trace.IsLink(text) || text[:30] != "https://example.org/raft/#run=":
			t.Fatalf("the link is %s", text)
		case link.Recipe != run.Recipe || link.Fingerprint != run.Fingerprint() || run.EventsBy(link.At) != n:
			t.Fatalf("read back as %+v", link)
		case !exact && run.Recipe != "" && len(text) > trace.ShortLink:
			t.Fatalf("the link has %d characters", len(text))
		case (exact || run.Recipe == "" || link.Trace != nil) && !reflect.DeepEqual(link.Trace, run):
			t.Fatalf("the events came back as %+v", link.Trace)
		}
	})
}
