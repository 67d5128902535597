package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/raft-playground/raft-playground/sim/lab"
)

func init() { register(newLabCommand) }

type labOptions struct {
	pattern, seeds, output string
	corrections            []string
	jobs                   int
	timeLimit, cpuLimit    time.Duration
	asJSON, asCSV          bool

	tests       *regexp.Regexp
	first, last uint64
	traces      traceFolder
}

func newLabCommand() *cobra.Command {
	var o labOptions
	cmd := &cobra.Command{
		Use:     "lab DIR...",
		GroupID: runGroup,
		Short:   "Run the tests of a course lab in virtual time, traced and checked",
		Long: `Run the tests of a lab of MIT's 6.5840 (6.824) in virtual time, once for each
seed, and check every run. DIR is the folder in which you would run go test. The
lab needs no change, and nothing is written into its folder. The same code, test
and seed always give the same run.

With several folders, the report has one row for each. Like go test, this
command runs their code with your permissions.

Exit status: 0 all tests pass and all checks hold; 1 a test fails or a check is
violated; 2 a lab does not build; 3 none of those, but a run reached a limit.`,
		Example: `  raft-replay lab src/raft1 --seeds 1..100
  raft-replay lab src/raft1 --run 3D --seeds 17
  raft-replay lab students/*/src/raft1 --csv > grades.csv`,
		Args: arguments(1, -1),
		RunE: func(cmd *cobra.Command, dirs []string) error { return o.run(cmd.Context(), cmd.OutOrStdout(), dirs) },
	}
	f := cmd.Flags()
	f.StringVar(&o.pattern, "run", "", "run only the tests whose names match `REGEXP`")
	f.StringVar(&o.seeds, "seeds", "1..10", "run each test with the seeds `A..B`, or only with A")
	f.IntVar(&o.jobs, "jobs", 0, "run `N` tests at a time (default: one for each core)")
	f.StringVarP(&o.output, "output", "o", "", "save the trace of every run that goes wrong in `DIR`; with a single seed, save every trace")
	f.DurationVar(&o.timeLimit, "time-limit", lab.DefaultLimits.Virtual, "fail a test after this much virtual `TIME`")
	f.DurationVar(&o.cpuLimit, "cpu-limit", lab.DefaultLimits.CPU, "stop a run after this much CPU `TIME`")
	f.BoolVar(&o.asJSON, "json", false, "print one JSON object for each lab, test and seed")
	f.BoolVar(&o.asCSV, "csv", false, "print one row of CSV for each lab")
	mapFlag(cmd, &o.corrections)
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}

func mapFlag(cmd *cobra.Command, corrections *[]string) {
	cmd.Flags().StringArrayVar(corrections, "map", nil, "say where a lab keeps a part of its state, as `PART=FIELD` (repeatable)")
}

func mapArgs(corrections []string) (args []string) {
	for _, correction := range corrections {
		args = append(args, "--map", correction)
	}
	return args
}

// buildLab takes corrections from the lab's own file, and then from the flags.
func buildLab(ctx context.Context, dir string, flags []string) (*lab.Lab, error) {
	corrections, file := map[string]string{}, filepath.Join(dir, lab.MappingFile)
	text, err := os.ReadFile(file)
	if err == nil {
		err = lab.ReadCorrections(corrections, file, string(text))
	} else if !errors.Is(err, fs.ErrPermission) {
		err = nil // most labs need none, and Build says what is wrong with the folder
	}
	for _, flag := range flags {
		err = errors.Join(err, lab.ReadCorrections(corrections, "--map", flag))
	}
	if err != nil {
		return nil, err
	}
	bar := newProgress("building "+dir+" (the first build takes a minute)", -1)
	_ = bar.RenderBlank()
	defer bar.Finish() //nolint:errcheck // it only draws
	built, err := lab.Build(ctx, dir, corrections)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return built, nil
}

func (o *labOptions) validate() (err error) {
	const mostSeeds = 1_000_000
	if o.tests, err = regexp.Compile(o.pattern); err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	if o.first, o.last, err = parseSeeds(o.seeds); err != nil {
		return err
	}
	switch {
	case o.last-o.first >= mostSeeds:
		return fmt.Errorf("--seeds is %q, expected at most %d seeds", o.seeds, mostSeeds)
	case o.timeLimit <= 0 || o.cpuLimit <= 0:
		return errors.New("a limit must be more than 0")
	}
	return checkJobs(&o.jobs)
}

func (o *labOptions) run(ctx context.Context, w io.Writer, dirs []string) error {
	if err := o.validate(); err != nil {
		return err
	}
	ctx, stop := untilInterrupt(ctx)
	defer stop()
	if err := o.traces.open(o.output); err != nil {
		return err
	}
	defer o.traces.close()

	var class []*labResults
	worst := allHold
	for _, dir := range dirs {
		results := o.testLab(ctx, w, dir, len(dirs) == 1)
		if class, worst = append(class, results), worst.worse(results.status()); ctx.Err() != nil {
			worst = interrupted
			break
		}
	}
	switch {
	case o.asCSV:
		_ = printClassCSV(w, class) // main reports a failed write
	case o.asJSON:
	case len(dirs) > 1:
		printClass(w, class)
	case class[0].err != nil && ctx.Err() == nil:
		return class[0].err
	case class[0].err == nil:
		class[0].print(w)
	}
	return worst
}

// testLab makes all runs of a lab. If it is to be told in full, the shortest run of each cause is kept.
func (o *labOptions) testLab(ctx context.Context, w io.Writer, dir string, inFull bool) *labResults {
	results := &labResults{options: o, dir: dir, inFull: inFull && !o.asJSON && !o.asCSV}
	if results.lab, results.err = buildLab(ctx, dir, o.corrections); results.err == nil {
		defer results.lab.Close()
		results.lab.Limits.Virtual, results.lab.Limits.CPU = o.timeLimit, o.cpuLimit
		results.err = o.runAll(ctx, w, results)
	}
	if results.err != nil && o.asJSON && ctx.Err() == nil {
		_ = printJSON(w, labErrorJSON{dir, results.lab != nil, results.err.Error()}) // main reports a failed write
	}
	return results
}

// runAll takes the results in order, so that the report is the same for any number of jobs.
func (o *labOptions) runAll(ctx context.Context, w io.Writer, results *labResults) error {
	tests := slices.DeleteFunc(slices.Clone(results.lab.Tests), func(name string) bool { return !o.tests.MatchString(name) })
	if len(tests) == 0 {
		return fmt.Errorf("%s: none of its %d tests matches --run %q", results.dir, len(results.lab.Tests), o.pattern)
	}
	bar := newProgress(results.dir, int64(len(tests))*int64(o.last-o.first+1))
	defer bar.Finish() //nolint:errcheck // it only draws
	started := time.Now()
	defer func() { results.took = time.Since(started) }()

	// A slow run holds back only the results after it, and not the work on them.
	const lookAhead = 256
	runs, running := errgroup.WithContext(ctx)
	runs.SetLimit(o.jobs)
	pending := make(chan chan *labRun, lookAhead+o.jobs)
	go func() {
		defer close(pending)
		for i := uint64(0); i <= o.last-o.first && running.Err() == nil; i++ {
			for _, test := range tests {
				done := make(chan *labRun, 1)
				pending <- done
				runs.Go(func() error {
					run, err := results.runOne(running, test, o.first+i)
					_ = bar.Add(1)
					done <- run
					return err
				})
			}
		}
	}()
	for done := range pending {
		if run := <-done; run != nil {
			if o.asJSON {
				_ = printJSON(w, run.json()) // main reports a failed write
			}
			results.add(run)
		}
	}
	if err := runs.Wait(); ctx.Err() == nil {
		return err
	}
	return nil // after Ctrl-C, the runs so far still count
}
