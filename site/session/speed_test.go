package session

import (
	"fmt"
	"testing"
)

const benchView = `"view": {"columns": 8, "width": 900, "tickSpacing": 110, "span": 600000}`

// BenchmarkFrame is Go's share of the page's benchmark of that name.
func BenchmarkFrame(b *testing.B) {
	s := playing(b, "set nodes 9\nset write-rate 100\nwait 3s").session
	sent := 0
	for b.Loop() {
		answer, _ := s.Call("frame", []byte(`{"advance": 667, `+benchView+`}`), nil)
		sent += len(answer)
	}
	b.ReportMetric(float64(sent/b.N), "JSON-B/op")
}

// BenchmarkSeek is Go's share of the page's benchmark of that name.
func BenchmarkSeek(b *testing.B) {
	s := playing(b, "set write-rate 50\nwait 30s").session
	sent := 0
	for i := 0; b.Loop(); i++ {
		s.Call("seek", fmt.Appendf(nil, `{"event": %d}`, i*2654435761%s.run().events.Len()), nil)
		answer, _ := s.Call("frame", []byte(`{`+benchView+`}`), nil)
		sent += len(answer)
	}
	b.ReportMetric(float64(sent/b.N), "JSON-B/op")
}

// BenchmarkOpen is Go's share of the page's benchmark of that name.
func BenchmarkOpen(b *testing.B) {
	file := playing(b, "set write-rate 50\nwait 100s").must("export.msgpack", fields{}, nil, nil)
	for b.Loop() {
		newDriver(b).must("open", fields{"name": "run.msgpack"}, file, nil)
	}
}
