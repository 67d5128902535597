package probe

import (
	"cmp"
	"fmt"
	"os"
	"runtime/metrics"
	"slices"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
)

// watch checks the limits as virtual time passes.
func watch() {
	for {
		time.Sleep(250 * time.Millisecond)
		if checkLimits(); virtual.Now() > orders.Limits.Virtual {
			text := fmt.Sprintf("test timed out after %v of virtual time", orders.Limits.Virtual)
			fmt.Println("panic:", text) // as go test says it
			stop(wire.Finding{Kind: wire.TimeLimit, Text: text, Source: unknownSource, Goroutines: testerStacks()})
		}
	}
}

var work uint

// Work is called in each round of a loop, and checks the limits while virtual time stands still.
func Work() {
	if work++; work%(1<<16) == 0 {
		checkLimits()
	}
}

var memory = []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}

func checkLimits() {
	limits := orders.Limits
	metrics.Read(memory)
	if memory[0].Value.Uint64()-memory[1].Value.Uint64() > limits.Memory {
		stop(wire.Finding{Kind: wire.MemoryLimit, Source: caller(), Text: fmt.Sprintf("the run needs more than %d MiB of memory", limits.Memory>>20)})
	}
	if bytesWritten > limits.Output {
		stop(wire.Finding{Kind: wire.OutputLimit, Source: caller(), Text: fmt.Sprintf("the trace and the prints are over %d MiB", limits.Output>>20)})
	}
	if orders.Job == wire.Replica {
		checkStep()
	} else if cpuTime() > limits.CPU {
		stop(wire.Finding{Kind: wire.CPULimit, Source: caller(), Text: fmt.Sprintf("the run needs more than %v of CPU time", limits.CPU)})
	}
}

// workBeforeStep is the work that was done before the simulator's current step.
var workBeforeStep uint

// checkStep names the line of an endless loop, before the simulator gives up on the
// program. It counts rounds and not time, so that the failure repeats exactly.
func checkStep() {
	if work-workBeforeStep > 1<<21 {
		stop(wire.Finding{Kind: wire.CPULimit, Source: caller(), Text: "the code never waits: it is in a loop at"})
	}
}

func found(f wire.Finding) {
	note(string(f.Kind)+": "+f.Text, f.Source)
	if f.Source == unknownSource {
		f.Source = ""
	}
	report.Findings = append(report.Findings, f)
}

// foundOnce passes over a finding at a line that has one of that kind already.
func foundOnce(f wire.Finding) {
	if !slices.ContainsFunc(report.Findings, func(g wire.Finding) bool { return g.Kind == f.Kind && cmp.Or(g.Source, unknownSource) == f.Source }) {
		found(f)
	}
}

// stop ends the run at a limit.
func stop(f wire.Finding) {
	if found(f); orders.Job == wire.Replica {
		println(f.Text, f.Source)
	}
	os.Exit(1)
}
