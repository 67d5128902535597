//go:build unix

package main

// This file is the worker: a process that runs the fuzzer on one mutant, so that
// whatever the mutant does ends with it.

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync/atomic"
	"time"

	"github.com/raft-playground/raft-playground/sim/fuzz"
	"github.com/raft-playground/raft-playground/sim/fuzz/cpu"
	"github.com/raft-playground/raft-playground/sim/fuzz/mutants/active"
)

// A mutant that passes one of these limits is caught.
const (
	longestSeed = 2 * time.Second // of CPU
	mostMemory  = 1 << 30
)

// workerArgument makes the command a worker.
const workerArgument = "worker"

// seedRun is what the unmutated core did with a seed.
type seedRun struct {
	Seed        uint64
	Took        time.Duration
	Fingerprint uint64
	// Matters says that the job's mutant was reached. If not, its run is the very same.
	Matters bool
}

// job is what a worker is asked to do. Mutant 0 is the unmutated core.
type job struct {
	Mutant    int
	Budget    time.Duration
	FirstSeed uint64
	Baseline  []seedRun
}

// outcome is a worker's answer.
type outcome struct {
	CaughtBy string // a check, or the way in which the run went wrong; "" if none
	Changed  bool   // some seed's events differ from the unmutated core's
	Seed     uint64 // the one that caught it, or else the first that differs
	Took     time.Duration

	// Of the unmutated core: each seed's run, and the mutants that it reached.
	Runs    []seedRun
	Reached []active.Set
}

// ask runs a job in a new process.
func ask(worker string, j job) (o outcome, err error) {
	var in, stderr bytes.Buffer
	if err := gob.NewEncoder(&in).Encode(j); err != nil {
		return o, err
	}
	cmd := exec.Command(worker, workerArgument)
	cmd.Stdin, cmd.Stderr = &in, &stderr
	out, err := cmd.Output()
	switch {
	case err == nil:
		return o, gob.NewDecoder(bytes.NewReader(out)).Decode(&o)
	case j.Mutant != 0 && strings.Contains(stderr.String(), "\ngoroutine "): // a panic, or a fatal error of Go's
		return outcome{CaughtBy: "crash", Changed: true, Took: cmd.ProcessState.UserTime()}, nil
	}
	return o, fmt.Errorf("the worker for mutant %d failed: %w\n%.2000s", j.Mutant, err, &stderr)
}

// work does the job on standard input.
func work() error {
	runtime.GOMAXPROCS(1)
	debug.SetMaxStack(mostMemory / 16)
	var j job
	if err := gob.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return err
	}
	active.Mutant = j.Mutant
	var w searcher
	done := make(chan outcome)
	go func() { done <- w.search(j) }()
	for watch := time.Tick(50 * time.Millisecond); ; {
		select {
		case o := <-done:
			return gob.NewEncoder(os.Stdout).Encode(o)
		case <-watch:
			if limit := w.limitPassed(); limit != "" {
				return gob.NewEncoder(os.Stdout).Encode(outcome{CaughtBy: limit, Changed: true, Seed: w.seed.Load(), Took: cpu.Used()})
			}
		}
	}
}

// searcher tries seeds, and lets another goroutine see how the present one is going.
type searcher struct {
	seed  atomic.Uint64
	began atomic.Int64
}

func (w *searcher) limitPassed() string {
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	switch metrics.Read(memory); {
	case memory[0].Value.Uint64() > mostMemory:
		return "memory"
	case cpu.Used()-time.Duration(w.began.Load()) > longestSeed:
		return "hang"
	}
	return ""
}

func (w *searcher) try(seed uint64) (run seedRun, caughtBy string) {
	began := cpu.Used()
	w.seed.Store(seed)
	w.began.Store(int64(began))
	trial, err := fuzz.Try(seed, fuzz.Options{Fingerprint: true})
	switch {
	case err != nil:
		caughtBy = "simulator-error"
	case trial.Failure != nil:
		caughtBy = trial.Failure.Invariant
	}
	return seedRun{Seed: seed, Took: cpu.Used() - began, Fingerprint: trial.Fingerprint}, caughtBy
}

func (w *searcher) search(j job) (o outcome) {
	for seed := j.FirstSeed; j.Mutant == 0 && o.Took < j.Budget && o.CaughtBy == ""; seed++ {
		active.Reached = active.Set{}
		run, caughtBy := w.try(seed)
		o.Runs, o.Reached = append(o.Runs, run), append(o.Reached, active.Reached)
		o.CaughtBy, o.Seed, o.Took = caughtBy, seed, o.Took+run.Took
	}
	for _, unmutated := range j.Baseline {
		// A seed that never reaches the mutant is not run again, but its time is charged.
		run, caughtBy := unmutated, ""
		if unmutated.Matters {
			run, caughtBy = w.try(unmutated.Seed)
		}
		differs := run.Fingerprint != unmutated.Fingerprint
		if o.Took += run.Took; o.Took > j.Budget {
			caughtBy = "" // too late
		}
		if caughtBy != "" || differs && !o.Changed {
			o.CaughtBy, o.Changed, o.Seed = caughtBy, true, run.Seed
		}
		if caughtBy != "" || o.Took > j.Budget {
			break
		}
	}
	return o
}
