package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/fuzz"
)

func init() { register(newFuzzCommand) }

type fuzzOptions struct {
	subject
	seeds, output, base string
	broken              []string
	nodes, jobs         int
	harm, asJSON        bool
}

func newFuzzCommand() *cobra.Command {
	var o fuzzOptions
	cmd := &cobra.Command{
		Use:     "fuzz",
		GroupID: runGroup,
		Short:   "Search random fault schedules for a violation, and shrink it",
		Long: `Run one random schedule of faults for each seed, and stop at the first run that
violates a check. Shrink that run until no action can be removed. Then explain it,
and print it as a script and as a link. The result is the same for any --jobs.

The search does not know which rule --break has switched off.
Ctrl-C stops it, prints the result so far, and gives exit status 130.`,
		Example: `  raft-replay fuzz --seeds 1..10000
  raft-replay fuzz --break persist-vote --harm -o failure.raft
  raft-replay fuzz --seeds 5000.. --nodes 3   # until a failure or Ctrl-C
  raft-replay fuzz --program "python3 myraft.py"`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return o.with(cmd, func(ctx context.Context) error { return o.run(ctx, cmd.OutOrStdout()) })
		},
	}
	f := cmd.Flags()
	f.StringVar(&o.seeds, "seeds", "", "try the seeds `A..B`, from A on (A..), or only A (default 1..1000; with --break, 1..1000000)")
	f.IntVar(&o.nodes, "nodes", 0, "use clusters of `N` nodes (default: a random size from 1 to 9 for each seed; for a lab, 3 or 5)")
	f.IntVar(&o.jobs, "jobs", 0, "run `N` seeds at a time (default: one for each core)")
	f.BoolVar(&o.harm, "harm", false, "ignore runs that violate only a warning check")
	f.StringVarP(&o.output, "output", "o", "", "write the failure to `FILE`: a script, or a trace if it ends in .msgpack or .jsonl")
	f.BoolVar(&o.asJSON, "json", false, "print the result as one JSON object")
	breakFlag(cmd, &o.broken)
	o.addFlags(cmd, "break")
	baseFlag(cmd, &o.base)
	return cmd
}

func (o *fuzzOptions) seedRange() (first, last uint64, err error) {
	switch {
	case o.seeds == "" && len(o.broken) > 0:
		return 1, 1_000_000, nil
	case o.seeds == "":
		return 1, 1000, nil
	}
	return parseSeeds(o.seeds)
}

func (o *fuzzOptions) validate() error {
	switch {
	case o.nodes < 0 || o.nodes > sim.MaxNodes:
		return fmt.Errorf("--nodes is %d, expected 1 to %d", o.nodes, sim.MaxNodes)
	case o.output == "-":
		return errors.New("-o needs a file: the script is printed anyway")
	}
	kind := aScript
	if isTraceFile(o.output) {
		kind = aTrace
	}
	return errors.Join(checkJobs(&o.jobs), checkBase(o.base), checkOutput(o.output, kind))
}

func (o *fuzzOptions) run(ctx context.Context, w io.Writer) error {
	first, last, err := o.seedRange()
	rules, rulesErr := parseRules(o.broken)
	if err := errors.Join(err, rulesErr, o.validate()); err != nil {
		return err
	}
	ctx, stop := untilInterrupt(ctx)
	defer stop()

	total := int64(-1) // for a bar without an end
	if last-first < math.MaxInt32 {
		total = int64(last-first) + 1
	}
	bar := newProgress("seeds", total)
	result, err := fuzz.Search(ctx, fuzz.Options{Raft: o.raft(), Keep: o.program != nil, Nodes: o.nodes, Broken: rules, Harm: o.harm}, first, last, o.jobs,
		func(done uint64) { _ = bar.Set64(int64(done)) })
	_ = bar.Finish()
	if err != nil && ctx.Err() == nil {
		return err
	}

	s := search{Result: result, first: first, stopped: err != nil, broken: rules, foreign: o.program != nil}
	if result.Failure != nil {
		if s.found, err = o.examine(ctx, result.Failure); err != nil {
			return err
		}
	} else if !s.stopped {
		if err := o.warnIfRandom(); err != nil {
			return err
		}
	}
	if !o.asJSON {
		s.print(w, o.output)
	} else if err := printJSON(w, s.json()); err != nil {
		return err
	}
	switch {
	case s.found != nil:
		return violated
	case s.stopped:
		return interrupted
	}
	return nil
}
