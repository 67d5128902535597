package tracetest

import (
	"runtime"
	"testing"
	"time"
)

// Scaling reports how many times as long some work takes at ten times the size.
// prepare is given the sizes 1 and 10, and returns the work, which returns its
// number of events.
//
// On one thread the time is CPU time, the collector's included. The sizes take
// turns that last alike, and since a busy host only adds time, the least counts.
func Scaling(b *testing.B, prepare func(size int) (work func() int)) {
	b.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const turns = 5
	var (
		sizes  = [2]int{1, 10}
		work   = [2]func() int{prepare(sizes[0]), prepare(sizes[1])}
		least  = [2]time.Duration{time.Hour, time.Hour}
		events [2]int
	)
	for b.Loop() {
		for turn := range 2 * turns {
			i := turn % 2
			repeats := sizes[1-i]
			runtime.GC()
			start := time.Now()
			for range repeats {
				events[i] = work[i]()
			}
			least[i] = min(least[i], time.Since(start)/time.Duration(repeats))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(least[1])/float64(events[1]), "ns/event")
	b.ReportMetric(float64(events[1])/float64(events[0]), "x-events")
	b.ReportMetric(float64(least[1])/float64(least[0]), "x-time")
}
