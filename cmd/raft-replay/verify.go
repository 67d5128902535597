package main

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/verify"
)

func init() { register(newVerifyCommand) }

type verifyOptions struct {
	input
	all, asJSON, rerun bool
}

func newVerifyCommand() *cobra.Command {
	var o verifyOptions
	cmd := &cobra.Command{
		Use:     "verify TRACE...",
		GroupID: traceGroup,
		Short:   "Check a trace against every invariant, and explain a violation",
		Long: `Check a trace against every invariant. The report has a line for each check,
the steps that led to the most serious violation, and a summary of the run.
If the trace shows too little for a check, or is ambiguous, that check is
"not checked". It never counts as passed. With the output of go test, failed
tests are reported first.

A TRACE is a file (msgpack, JSON Lines, an etcd trace or a Jepsen history,
gzipped or not), - for standard input, or a share link. Each run in a file has
its own verdict.

Exit status:
  0  all checks hold
  1  a check is violated, or a test failed
  2  a trace cannot be read, or no check was possible
  3  no check is violated, but one reached its step limit`,
		Example: `  raft-replay verify trace.msgpack
  go test -v | raft-replay verify -
  raft-replay verify --merge node-*.jsonl
  raft-replay verify --skip election-safety variant.jsonl
  raft-replay verify --json runs/*.jsonl | jq .verdict`,
		Args: arguments(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error { return o.verify(cmd.OutOrStdout(), args) },
	}
	o.flags(cmd)
	o.skipFlag(cmd)
	cmd.Flags().BoolVar(&o.all, "all", false, "explain every violation, and print a full report for every run of a file")
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "print one JSON object for each run")
	cmd.Flags().BoolVar(&o.rerun, "rerun", false, "run the trace's recipe again, and say whether that gives the same run")
	return cmd
}

// verifier reports on each run of each trace.
type verifier struct {
	*verifyOptions
	recipes rerunner
	w       io.Writer
	args    []string // of the trace being read
	tally   tally
	status  status
	spaced  bool // the last report took many lines
}

func (o *verifyOptions) verify(w io.Writer, args []string) error {
	if err := o.checkSkip(); err != nil {
		return err
	}
	// The collector counts this as live, so it runs less often while the heap is small.
	// It is never touched, and takes no memory itself.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	size := 1
	if o.merge {
		size = len(args)
	}
	// While the traces may yet prove to be parts of one run, all that is said of them waits.
	var (
		v        = &verifier{verifyOptions: o, w: w}
		held     bytes.Buffer
		problems []error
		parts    []verify.Actors
	)
	holding := len(args) > size
	release := func() {
		_, _ = held.WriteTo(w) // main reports a failed write
		for _, err := range problems {
			complain(err)
		}
		v.w, problems, holding = w, nil, false
	}
	if holding {
		v.w = &held
	}
	for v.args = range slices.Chunk(args, size) {
		actors, mergeable, err := v.verifyTrace()
		if stdout.err != nil {
			return stdout.err
		} else if err != nil {
			v.status, problems = badInput, append(problems, err)
		}
		if parts = append(parts, actors); !holding || !mergeable || actors.Whole() {
			release()
		}
	}
	if each := verify.PartsOfOneRun(parts); holding && each != "" {
		held.Reset()
		release()
		return fmt.Errorf("the files show one %s each, and the checks have to compare the %[1]ss. To check them as one run:\n  %s\n"+
			`For that, every line needs "t". If they are separate runs, verify them one at a time`,
			each, commandLine(slices.Concat([]string{"verify", "--merge"}, args, o.skipArgs())...))
	}
	if release(); v.tally.runs > 0 && (v.tally.runs > 1 || len(args) > size) && !o.asJSON {
		v.tally.print(w)
	}
	return v.status
}

const startWithStates = `Each check needs something that is missing from the trace. Start by printing each node's term, role and log, as in
  {"ev":"state","node":0,"term":1,"role":"leader","vote":0,"commit":0,"log":[]}`

// verifyTrace reports on the runs of v.args, and tells whether --merge could take that trace.
func (v *verifier) verifyTrace() (_ verify.Actors, mergeable bool, _ error) {
	answered, advice := false, startWithStates
	j := &verify.Judge{
		AwaitPass: v.asJSON, // a report in words does not mention a pass
		Keep: func(r *verify.Run) trace.Sink {
			if !v.rerun || r.Header.Recipe == "" {
				return nil
			}
			return new(trace.Fingerprint)
		},
		Done: func(r *verify.Run) error {
			answered = answered || r.Verdict != check.Unchecked || r.Test().Failed()
			if len(r.Doubts) > 0 || len(v.skip) > 0 {
				advice = "The report says how to remove each doubt, and what each other check needs"
			}
			return v.report(r)
		},
	}
	info, err := v.stream(v.args, j, false)
	if err != nil {
		v.tally.unread++
	} else if !answered {
		err = fmt.Errorf("%s: no check could be made, so nothing was verified.\n%s", labelOfAll(v.args), advice)
	}
	return j.Actors, slices.Contains([]load.Format{"", load.FormatJSONL, load.FormatEtcd}, info.Format), err
}

func (v *verifier) report(run *verify.Run) error {
	r := verified{Run: run, judged: &judged{Report: run.Report, header: run.Header, state: run.State, opener: v.opener(run)}}
	r.judged.label = labelOfAll(v.args)
	if fingerprint, kept := run.Kept.(*trace.Fingerprint); kept && !run.CutShort {
		r.recipe, r.remark = v.recipes.rerun(run.Header.Recipe, fingerprint.Sum(), run.Events)
	} else if v.rerun && run.Header.Recipe == "" {
		r.recipe, r.remark = "none", "It has no recipe to run again."
	}
	v.tally.add(run)
	if v.status = v.status.worse(r.status()); run.Test().Failed() {
		v.status = v.status.worse(violated)
	}
	if v.asJSON {
		return printJSON(v.w, r.json())
	}
	// The story of a failure is told once, with the run in which the test ended.
	brief := run.OneOfSeveral && !v.all && v.run == 0 && (run.Verdict == check.OK || run.Verdict == check.Unchecked) &&
		(!run.Test().Failed() || run.SharesResult)
	if v.tally.runs > 1 && (!brief || v.spaced) {
		fmt.Fprintln(v.w)
	}
	if v.spaced = !brief; brief {
		return r.printBrief(v.w)
	}
	return r.printFull(v.w, v.all)
}

func (v *verifier) opener(run *verify.Run) func(int) string {
	args, advice := append([]string{"serve"}, v.args...), ""
	if i := slices.Index(args, "-"); i >= 0 {
		args[i], advice = "FILE", "save the input as FILE, then "
	}
	if len(v.args) > 1 {
		args = append(args, "--merge")
	}
	if run.OneOfSeveral {
		args = append(args, "--run", strconv.Itoa(run.Number))
	}
	args = append(args, v.skipArgs()...)
	return func(event int) string { return advice + commandLine(args...) + " --at " + strconv.Itoa(event) }
}
