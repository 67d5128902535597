package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/sim/experiment"
	"github.com/raft-playground/raft-playground/trace/render"
)

func init() { register(newExperimentCommand) }

type experimentOptions struct {
	svg, script string
	seeds, jobs int
	asJSON      bool
	assumptions map[string]string
}

func experimentIDs() []string {
	return mapped(experiment.All(), func(e *experiment.Experiment) string { return e.ID })
}

func newExperimentCommand() *cobra.Command {
	var o experimentOptions
	cmd := &cobra.Command{
		Use:     "experiment [NAME]",
		GroupID: runGroup,
		Short:   "Compare ways of running Raft over many trials",
		Long: `Run many seeded trials and print a table. Without NAME, list the experiments.

The result is the same for any --jobs, and the same as in the page. Ctrl-C prints
the result of the finished seeds, and gives exit status 130.`,
		Example: `  raft-replay experiment election-timeout --svg downtime.svg
  raft-replay experiment election-timeout --set delay=4ms..9ms
  raft-replay experiment reads --seeds 100 --json
  raft-replay experiment pre-vote --script 300,off,7 > trial.raft   # one trial, for "run"`,
		Args:      arguments(0, 1),
		ValidArgs: experimentIDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return o.list(cmd)
			}
			return o.run(cmd.Context(), cmd.OutOrStdout(), args[0])
		},
	}
	f := cmd.Flags()
	f.IntVar(&o.seeds, "seeds", 0, "try the seeds 1 to `N` (default: depends on the experiment)")
	f.IntVar(&o.jobs, "jobs", 0, "run `N` trials at a time (default: one for each core)")
	f.StringToStringVar(&o.assumptions, "set", nil, "change an assumption, as `NAME=VALUE`: delay, disk or nodes (repeatable)")
	f.StringVar(&o.svg, "svg", "", "plot the result in `FILE`")
	f.BoolVar(&o.asJSON, "json", false, "print the result, with every trial, as one JSON object")
	f.StringVar(&o.script, "script", "", "only print the trial `LEVEL,SERIES,SEED` as a script")
	for _, other := range []string{"seeds", "svg", "json"} {
		cmd.MarkFlagsMutuallyExclusive("script", other)
	}
	return cmd
}

func (o *experimentOptions) list(cmd *cobra.Command) error {
	if cmd.Flags().NFlag() > 0 {
		return usageError(cmd, errors.New("NAME is missing: one of "+strings.Join(experimentIDs(), ", ")))
	}
	_, err := io.WriteString(cmd.OutOrStdout(), render.Table(mapped(experiment.All(), func(e *experiment.Experiment) []string {
		return []string{e.ID, e.Title.String()}
	})))
	return err
}

func (o *experimentOptions) run(ctx context.Context, w io.Writer, name string) error {
	e := experiment.Find(name)
	if e == nil {
		return unknownID("experiment", name, experimentIDs(), "experiment")
	}
	e, err := e.Assuming(o.assumptions)
	switch {
	case err != nil:
		return err
	case o.script != "":
		return printTrial(w, e, o.script)
	case o.jobs < 0:
		return fmt.Errorf("--jobs is %d, expected at least 1", o.jobs)
	case o.svg == "-":
		return errors.New("--svg needs a file, because the result goes to standard output")
	}
	r, err := e.Begin(o.seeds)
	if err := errors.Join(err, checkOutput(o.svg, aPicture)); err != nil {
		return err
	}
	if err := o.conduct(ctx, r); err != nil {
		return err
	}
	if o.asJSON {
		err = printJSON(w, experimentJSON(r))
	} else {
		printExperiment(w, r)
	}
	if err == nil && o.svg != "" {
		err = writeFile(o.svg, r.WriteSVG)
	}
	if err == nil && !r.Complete() {
		return interrupted
	}
	return err
}

// conduct runs the trials. After Ctrl-C it fails only if there is nothing to show.
func (o *experimentOptions) conduct(ctx context.Context, r *experiment.Result) (err error) {
	ctx, stop := untilInterrupt(ctx)
	defer stop()
	bar := newProgress("seeds", int64(r.Total))
	for err == nil && !r.Complete() {
		err = r.Advance(ctx, cmp.Or(o.jobs, runtime.GOMAXPROCS(0)))
		_ = bar.Set(r.Done)
	}
	_ = bar.Finish()
	switch {
	case ctx.Err() == nil:
		return err
	case r.Done == 0:
		return interrupted
	}
	return nil
}

func printTrial(w io.Writer, e *experiment.Experiment, which string) error {
	p, err := e.ParsePoint(which)
	if err != nil {
		return err
	}
	_, script, err := e.Script(p)
	if err != nil {
		return err
	}
	return printScript(w, script.Text)
}
