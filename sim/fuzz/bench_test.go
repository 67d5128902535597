package fuzz

import (
	"runtime"
	"testing"
)

// BenchmarkFiveNodes runs seeds with their faults, clients and all checks on one
// core, which the collector shares.
func BenchmarkFiveNodes(b *testing.B) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var total Stats
	for b.Loop() {
		trial, err := Try(total.Seeds, Options{Nodes: 5})
		if err != nil || trial.Failure != nil {
			b.Fatal(err, trial.Failure)
		}
		total.Add(trial.Stats)
	}
	simulated := float64(total.Simulated) / 1e6
	b.ReportMetric(simulated/b.Elapsed().Seconds(), "x-real-time")
	b.ReportMetric(float64(total.Messages)/simulated, "messages/simulated-s")
	b.ReportMetric(float64(total.Events)/b.Elapsed().Seconds(), "events/s")
}
