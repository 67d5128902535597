//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

func TestRerunDoesNoMoreWorkThanTheFileHolds(t *testing.T) {
	// Played out, this would end at the limit on events, which makes it "invalid".
	if got, sentence := new(rerunner).rerun("set write-rate 10000\nwait 3600s\n", 0, 100); got != "different" {
		t.Error(sentence)
	}
}

func TestTheWorstStatusWins(t *testing.T) {
	order := []status{allHold, undecided, violated, badInput}
	for i, lesser := range order {
		for _, graver := range order[i:] {
			if lesser.worse(graver) != graver || graver.worse(lesser) != graver {
				t.Errorf("%v hides %v", lesser, graver)
			}
		}
	}
}

func TestCommandLineQuotesForAShell(t *testing.T) {
	if got, want := commandLine("serve", "运行/a-1.jsonl", "it's $(x).jsonl", ""), `raft-replay serve 运行/a-1.jsonl 'it'\''s $(x).jsonl' ''`; got != want {
		t.Errorf("got %s", got)
	}
}

// firstEvents is a Sink that passes on so many events, and no recipe.
type firstEvents struct {
	trace.Sink
	left int
}

var errEnough = errors.New("enough")

func (f *firstEvents) Begin(h trace.Header) error {
	h.Recipe = ""
	return f.Sink.Begin(h)
}

func (f *firstEvents) Add(e *trace.Event) error {
	if f.left--; f.left < 0 {
		return errEnough
	}
	return f.Sink.Add(e)
}

// BenchmarkVerify sets verify on a msgpack file without a recipe against decoding
// it and doing nothing. The run has five nodes, clients, loss and snapshots.
func BenchmarkVerify(b *testing.B) {
	script, err := script.Parse("busy", strings.Join([]string{
		"set write-rate 100", "set read-rate 50", "set keys 50", "set clients 20", "set loss 2%", "set snapshot-threshold 500", "wait 3600s",
	}, "\n"))
	must(b, err)
	for _, events := range []int{100_000, 1_000_000} {
		path := filepath.Join(b.TempDir(), "run.msgpack")
		must(b, writeTrace(path, func(sink trace.Sink) error {
			if _, err := script.Play(&firstEvents{sink, events}); !errors.Is(err, errEnough) {
				return fmt.Errorf("the run has too few events: %w", err)
			}
			return nil
		}))
		measure := func(name string, work func() error) {
			b.Run(fmt.Sprintf("%s/%d", name, events), func(b *testing.B) {
				before := cpuTime(b)
				for b.Loop() {
					must(b, work())
				}
				b.ReportMetric(float64(cpuTime(b)-before)/float64(b.N*events), "cpu-ns/event")
			})
		}
		measure("decode", func() error {
			f, err := os.Open(path)
			must(b, err)
			defer f.Close()
			return trace.Read(f, new(tracetest.Counter))
		})
		measure("verify", func() error {
			if err := new(verifyOptions).verify(io.Discard, []string{path}); !errors.Is(err, allHold) {
				return err
			}
			return nil
		})
	}
}

func cpuTime(b *testing.B) int64 {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return usage.Utime.Nano() + usage.Stime.Nano()
}
