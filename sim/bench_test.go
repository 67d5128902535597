package sim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// BenchmarkRun times the simulator with all checks, for each feature at one
// size and at ten times that. The time for each event should not grow.
func BenchmarkRun(b *testing.B) {
	load := func(setup string) func(int) string {
		return func(size int) string { return fmt.Sprintf("%s\nwait %ds", setup, 10*size) }
	}
	repeat := func(setup, steps string) func(int) string {
		return func(size int) string {
			return setup + "\ntimeout S1\nwait 100ms\n" + strings.Repeat(steps+"\n", 40*size)
		}
	}
	const reads = "set write-rate 10\nset read-rate 100\nset reads "
	for _, feature := range []struct {
		name   string
		script func(size int) string
	}{
		{"writes", load("set write-rate 100")},
		{"reads-log", load(reads + "log")},
		{"reads-index", load(reads + "index")},
		{"reads-lease", load(reads + "lease")},
		{"snapshots", repeat("set write-rate 50\nset snapshot-threshold 5", "crash S5\nwait 300ms\nrestart S5\nwait 300ms")},
		{"reconfiguration", repeat("set pre-vote on", "voters S1 S2 S3\nwait 200ms\nvoters S1 S4 S5\nwait 200ms")},
		{"terms", repeat("set write-rate 20", "isolate leader\nwait 500ms\nheal\nwait 200ms")},
		{"terms-on-a-long-log", func(size int) string {
			return repeat(fmt.Sprintf("set nodes 3\nset write-rate 20\nstart S1 log 1x%[1]d\nstart S2 log 1x%[1]d\nstart S3 log 1x%[1]d", 10_000*size),
				"isolate leader\nwait 500ms\nheal\nwait 200ms")(size)
		}},
		{"keys", func(size int) string { return load(fmt.Sprint("set write-rate 100\nset keys ", 300*size))(size) }},
		{"clients", func(size int) string {
			return fmt.Sprintf("set keys 10000\nset clients %d\nset write-rate %d\nwait 5s", 100*size, 1000*size)
		}},
	} {
		b.Run(feature.name, func(b *testing.B) {
			tracetest.Scaling(b, func(size int) func() int {
				s, err := script.Parse(feature.name, feature.script(size))
				if err != nil {
					b.Fatal(err)
				}
				return func() int {
					p, err := s.Play(nil)
					if err != nil || len(p.Checker.Report().Violations) > 0 {
						b.Fatal(err, p.Checker.Violations())
					}
					return p.Cluster.Events()
				}
			})
		})
	}
}
