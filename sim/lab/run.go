package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
	"github.com/raft-playground/raft-playground/sim/program"
)

// Result is how a run ended.
type Result struct {
	wire.Report
	Passed bool
}

// Run runs one test with one seed. It writes what go test -v would print, with
// the trace in it, to output. A test that fails is no error.
func (l *Lab) Run(ctx context.Context, test string, seed uint64, output io.Writer) (*Result, error) {
	report, ending, err := l.execute(ctx, wire.Test, test, seed, output)
	if err != nil {
		return nil, err
	}
	if report.Error != "" {
		return nil, errors.New(report.Error)
	}
	result := &Result{*report, ending.Success()}
	if !result.Passed && result.Limit() == nil {
		_, err = fmt.Fprintf(output, "%v\nFAIL\t%s\t%.3fs\n", ending, filepath.Base(l.workDir), report.Simulated.Seconds())
	}
	return result, err
}

// Finding returns the first of one of the kinds, or nil.
func (r *Result) Finding(kinds ...wire.Kind) *wire.Finding {
	if i := slices.IndexFunc(r.Findings, func(f wire.Finding) bool { return slices.Contains(kinds, f.Kind) }); i >= 0 {
		return &r.Findings[i]
	}
	return nil
}

// Limit returns the limit of ours that has ended the run before the test had a result, or nil.
// The limit on virtual time is not one of them: by then the tester has failed the test too.
func (r *Result) Limit() *wire.Finding {
	return r.Finding(wire.CPULimit, wire.MemoryLimit, wire.OutputLimit)
}

// command returns how to start the lab's program for a job.
func (l *Lab) command(job wire.Job, test string, seed uint64) (c program.Command, top string, err error) {
	if top, c.Dir, err = l.newWorkDir(); err != nil {
		return c, "", err
	}
	orders := wire.Orders{Job: job, Calibration: l.Calibration, Limits: l.Limits, Grouped: l.grouped, Conditional: l.conditional}
	if job != wire.Replica {
		orders.ReportFile = filepath.Join(top, "report.json")
	}
	if job == wire.Calibrate {
		orders.Limits.Virtual, orders.Limits.CPU = 5*time.Minute, 10*time.Second
	}
	text, err := json.Marshal(orders)
	c.Words = []string{l.binary, fmt.Sprint("-test.v=", job != wire.Replica), "-test.timeout=0", "-test.run=^" + test + "$"}
	// A call of rand.Seed does nothing, since with the virtual clock it would give each node the same timeouts.
	c.Env = append(os.Environ(), wire.Variable+"="+string(text), fmt.Sprint("RAFT_REPLAY_SEED=", seed), "TMPDIR="+top, "PWD="+c.Dir,
		"GOMAXPROCS=1", "GOGC=400", fmt.Sprint("GOMEMLIMIT=", l.Limits.Memory/4*3), "GODEBUG=randautoseed=1,randseednop=1", "GOTRACEBACK=single")
	return c, top, err
}

// realTimeLimit is far above the CPU limit, for a busy machine. It is for code that the
// probe cannot stop, since it calls neither the probe nor a function of the lab.
func (l *Lab) realTimeLimit() time.Duration { return time.Minute + 10*l.Limits.CPU }

func (l *Lab) execute(ctx context.Context, job wire.Job, test string, seed uint64, output io.Writer) (*wire.Report, *os.ProcessState, error) {
	c, top, err := l.command(job, test, seed)
	defer os.RemoveAll(top) //nolint:errcheck // Close tries again
	if err != nil {
		return nil, nil, err
	}
	limited, cancel := context.WithTimeout(ctx, l.realTimeLimit())
	defer cancel()
	cmd := exec.CommandContext(limited, c.Words[0], c.Words[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Dir, c.Env, output, output, time.Second
	err = cmd.Run()
	if _, failed := errors.AsType[*exec.ExitError](err); ctx.Err() != nil || err != nil && !failed {
		return nil, nil, errors.Join(ctx.Err(), err)
	}
	report := new(wire.Report)
	if limited.Err() != nil {
		text := fmt.Sprintf("the run has not ended after %v of real time", l.realTimeLimit())
		report.Findings = []wire.Finding{{Kind: wire.CPULimit, Text: text}}
	} else if text, missing := os.ReadFile(filepath.Join(top, "report.json")); missing == nil { // a fatal error of the runtime leaves none
		return report, cmd.ProcessState, json.Unmarshal(text, report)
	}
	return report, cmd.ProcessState, nil
}

// Program starts the lab's Raft as a program for the simulator.
func (l *Lab) Program(ctx context.Context) (*program.Program, error) {
	if l.Mapping == nil {
		return nil, errors.New("it has no Raft: no function Make(peers, me, persister, applyCh) was found")
	}
	for _, part := range []string{"term", "role", "leader", "log", "entry-term", "command", "first", "commit", "applies"} {
		if l.Mapping[part] == "" {
			return nil, fmt.Errorf("the simulator needs to know the Raft's %s, but cannot find it: %s. Name the field with --map %[1]s=FIELD", part, l.Unknown[part])
		}
	}
	if l.MaxTimeout == 0 {
		return nil, errors.New("the simulator needs to know the Raft's timeouts, but the calibration run saw no second election or no heartbeats")
	}
	c, _, err := l.command(wire.Replica, driverTest, 0)
	if err != nil {
		return nil, err
	}
	c.Name, c.Calls, c.Sizes = "the lab", true, []uint64{3, 3, 5} // many a lab cannot elect a leader of one, and no tester asks it to
	return c.Start(ctx, program.DefaultLimits)
}
