package trace_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

func BenchmarkEvents(b *testing.B) {
	busy, err := script.Parse("busy", "set write-rate 200\nset read-rate 50\nset loss 1%\nset snapshot-threshold 100\nwait 5s")
	must(b, err)
	run, _, err := busy.Record()
	must(b, err)
	events, file := tracetest.Events(run), encode(b, run)
	for name, work := range map[string]func() error{
		"store":  func() error { tracetest.Of(run.Header, events...); return nil }, //nolint:unparam // it is one of a table
		"replay": func() error { return run.Replay(new(tracetest.Counter)) },
		"encode": func() error { return run.Write(io.Discard) },
		"decode": func() error { return trace.Read(bytes.NewReader(file), new(tracetest.Counter)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(b, work())
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(events)), "ns/event")
		})
	}
}
