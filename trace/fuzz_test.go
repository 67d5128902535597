package trace_test

import (
	"bytes"
	"compress/flate"
	"io"
	"reflect"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// use does with a run what the commands do.
func use(t *testing.T, run *trace.Trace) {
	again, err := decode(encode(t, run))
	must(t, err)
	// A writer drops the folders of the text files, and the file of an event without a line.
	events := tracetest.Events(run)
	for i, e := range events {
		if e.Line == 0 && e.Source == "" {
			events[i].File = 0
		}
	}
	want := tracetest.Of(run.Header, events...)
	if want.Files = again.Files; !reflect.DeepEqual(again, want) {
		t.Fatal("written and read again, it is another run")
	}
	report, err := check.Run(run)
	if err != nil {
		return
	}
	state, err := run.StateAt(run.Len())
	must(t, err)
	render.Cluster(state)
	view := render.View{Violations: report.Violations, Detail: render.Full}
	must(t, render.Listing(io.Discard, run, view))
	must(t, render.SVG(io.Discard, run, view))
	for _, v := range report.Violations {
		render.Logs(state, v.Logs, v.Index)
	}
	if d := render.Diff(run, again); d != nil {
		t.Fatalf("it differs from itself at %+v", d)
	}
}

// FuzzFile also uses the events of a file whose checksum is wrong, since whoever
// means harm can make it right, and the fuzzer cannot.
func FuzzFile(f *testing.F) {
	f.Add(encode(f, record(f, "testdata/corpus/small.raft")))
	f.Add(encode(f, traces.Example(1)))
	f.Add(handMade(f, array{trace.Boot, 0, 0, 1, "a"}, array{trace.Snapshot, 0, 0, 1, 9, 2}, array{trace.Append, 0, 0, 1, 10, 2}, array{trace.Commit, 0, 0, 1, 10}))
	f.Fuzz(func(t *testing.T, file []byte) {
		var runs tracetest.Runs
		err := trace.Read(bytes.NewReader(file), &runs)
		if len(runs) == 1 && runs[0].Len() > 0 {
			use(t, runs[0])
		} else if err == nil {
			t.Fatal("no run and no error")
		}
	})
}

// FuzzLink takes its input both as a link and as what a well-formed link unpacks to.
func FuzzLink(f *testing.F) {
	f.Add(pack(f, array{1, "wait 1s", 7, 1000, 2}))
	f.Add(append(pack(f, array{1}), handMade(f, note("hello"))...))
	f.Add([]byte(linkOf(f, flate.BestSpeed, pack(f, array{1, "wait 1s"}))))
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, text := range []string{string(input), seal(bytes.Clone(input)), linkOf(t, flate.HuffmanOnly, input)} {
			link, err := trace.ParseLink(text)
			switch {
			case err != nil:
			case link.Trace != nil:
				if n := link.Trace.EventsBy(link.At); n < 0 || n > link.Trace.Len() {
					t.Fatalf("the moment is event %d", n)
				}
				use(t, link.Trace)
			case link.Recipe == "":
				t.Fatal("no run and no error")
			}
		}
	})
}
