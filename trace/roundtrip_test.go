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

func (d draws) upTo(n int) int { return rapid.IntRange(0, n).Draw(d.T, "choice") }
func (d draws) text() string   { return rapid.StringN(0, 12, -1).Draw(d.T, "text") }
func (d draws) flag() bool     { return rapid.Bool().Draw(d.T, "flag") }
func (d draws) length() int    { return d.upTo(3) }

func (d draws) number(t reflect.Type) uint64 {
	least, most := limits(t)
	return rapid.Uint64Range(least, most).Draw(d.T, "number")
}

func (d draws) event(kind trace.Kind, n int, flights *[]*trace.Message) trace.Event {
	e := filledEvent(d, kind)
	e.Cause = d.upTo(n - 1)
	if d.flag() {
		e.File, e.Line = int32(d.upTo(2)), int32(1+d.upTo(1<<30))
	}
	if d.flag() {
		e.Source = d.text()
	}
	switch kind {
	case trace.Send, trace.Duplicate:
		e.Msg.ID = uint64(n)
		*flights = append(*flights, e.Msg)
	case trace.Deliver, trace.Drop, trace.Hold, trace.Release:
		if len(*flights) == 0 {
			return d.event(trace.Send, n, flights)
		}
		i := d.upTo(len(*flights) - 1)
		if e.Msg = (*flights)[i]; kind == trace.Deliver || kind == trace.Drop {
			*flights = slices.Delete(*flights, i, i+1)
		}
	default:
	}
	return e
}

// traces go through the kinds in turn, from any one on, so most have them all.
var traces = rapid.Custom(func(t *rapid.T) *trace.Trace {
	d := draws{t}
	run := &trace.Trace{Header: filledHeader(d)}
	for i := range run.Files {
		run.Files[i] = rapid.StringMatching(`[a-z.]{1,8}`).Draw(t, "file") // a file keeps no folders
	}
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
