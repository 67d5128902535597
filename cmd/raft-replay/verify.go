package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/render"
)

func init() { register(newVerifyCommand) }

type verifyOptions struct {
	input
	all, asJSON bool
}

func newVerifyCommand() *cobra.Command {
	var o verifyOptions
	cmd := &cobra.Command{
		Use:     "verify TRACE...",
		GroupID: traceGroup,
		Short:   "Check a trace against every invariant, and explain a violation",
		Long: `Check a trace against every invariant. The report has a line for each check,
the story of the gravest violation, and what the run did. A check for which the
trace shows too little is "not checked", and never counts as passed.

A TRACE is a file (msgpack, JSON Lines or an etcd trace, gzipped or not), - for
standard input, or a share link. Each run in a file has its own verdict.

Exit status: 0 all checks hold; 1 one is violated; 2 a trace cannot be read;
3 none is violated, but one ran out of budget.`,
		Example: `  raft-replay verify trace.msgpack
  go test -v | raft-replay verify -
  raft-replay verify --merge node-*.jsonl
  raft-replay verify --json runs/*.jsonl | jq .verdict`,
		Args: arguments(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error { return o.verify(cmd.OutOrStdout(), args) },
	}
	o.flags(cmd)
	cmd.Flags().BoolVar(&o.all, "all", false, "explain every violation, and report in full on every run of a file")
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "print one JSON object for each run")
	return cmd
}

func (o *verifyOptions) verify(w io.Writer, args []string) error {
	size := 1
	if o.merge {
		size = len(args)
	}
	v := &verifier{verifyOptions: o, w: w, verdicts: map[check.Verdict]int{}}
	for v.args = range slices.Chunk(args, size) {
		v.number = max(o.run-1, 0)
		info, err := o.stream(v.args, v, false)
		// The run in which reading failed has no verdict, unless it is known to be violated.
		if v.checker != nil && (err == nil || info.Sound) {
			v.finish(&info, err != nil)
		}
		if v.checker = nil; err != nil {
			complain(err)
			v.status, v.unread = badInput, v.unread+1
		}
	}
	if v.runs > 0 && (v.runs > 1 || len(args) > size) && !o.asJSON {
		fmt.Fprintf(w, "\n%s: %d ok, %d violated, %d unknown", bold(render.Count(v.runs, "run")), v.verdicts[check.OK], v.verdicts[check.Violated], v.verdicts[check.Unknown])
		if v.unread > 0 {
			fmt.Fprintf(w, "; %s could not be read", render.Count(v.unread, "trace"))
		}
		fmt.Fprintln(w)
	}
	if v.failure != nil {
		return v.failure
	}
	return v.status
}

// verifier is a Sink that checks each run as it streams past, and reports on it when it ends.
type verifier struct {
	*verifyOptions
	rerunner
	w    io.Writer
	args []string // of the trace being read

	number      int // of the run within that trace
	header      trace.Header
	checker     *check.Checker
	fingerprint trace.Fingerprint

	verdicts     map[check.Verdict]int
	runs, unread int
	status       status
	failure      error // to write the report
	spaced       bool  // the last report took many lines
}

func (v *verifier) Begin(h trace.Header) error {
	if v.checker != nil {
		v.finish(nil, false)
	}
	v.number++
	v.header, v.checker, v.fingerprint = h, check.New(h), trace.Fingerprint{}
	return v.failure
}

func (v *verifier) Add(e *trace.Event) error {
	if v.header.Recipe != "" {
		_ = v.fingerprint.Add(e)
	}
	return v.checker.Add(e)
}

// verified is the report on one run of a trace.
type verified struct {
	*judged
	oneOfSeveral   bool
	cutShort       bool // reading failed before its end
	recipe, remark string
	skipped, stale int
}

// finish reports on the present run. info is nil if another follows it.
func (v *verifier) finish(info *load.Info, cutShort bool) {
	r := verified{oneOfSeveral: info == nil || v.number > 1 || v.run != 0, cutShort: cutShort}
	r.judged = judge(v.checker, v.opener(r.oneOfSeveral))
	if cutShort && r.Verdict != check.Violated {
		return
	}
	if v.header.Recipe != "" && !cutShort {
		r.recipe, r.remark = v.rerun(v.header.Recipe, v.fingerprint.Sum(), r.Events)
	}
	if info != nil {
		r.skipped, r.stale = info.Skipped, info.Stale
	}
	v.runs++
	v.verdicts[r.Verdict]++
	v.status = v.status.worse(r.status())
	if !v.asJSON {
		v.print(r)
		return
	}
	v.failure = printJSON(v.w, struct {
		reportJSON
		Trace    string `json:"trace"`
		Run      int    `json:"run"`
		Recipe   string `json:"recipe,omitempty"`
		Skipped  int    `json:"skipped,omitempty"`
		Stale    int    `json:"stale,omitempty"`
		CutShort bool   `json:"incomplete,omitempty"`
	}{r.json(), labelOfAll(v.args), v.number, r.recipe, r.skipped, r.stale, r.cutShort})
}

func (v *verifier) opener(oneOfSeveral bool) func(int) string {
	args, advice := append([]string{"serve"}, v.args...), ""
	if i := slices.Index(args, "-"); i >= 0 {
		args[i], advice = "FILE", "save the input as FILE, then "
	}
	if len(v.args) > 1 {
		args = append(args, "--merge")
	}
	if oneOfSeveral {
		args = append(args, "--run", strconv.Itoa(v.number))
	}
	return func(event int) string { return advice + commandLine(args...) + " --at " + strconv.Itoa(event) }
}

func (v *verifier) print(r verified) {
	w, label := v.w, labelOfAll(v.args)
	if r.oneOfSeveral {
		label += ", run " + strconv.Itoa(v.number)
	}
	if r.header.Name != "" {
		label += " (" + r.header.Name + ")"
	}
	full := !r.oneOfSeveral || r.Verdict != check.OK || v.all || v.run != 0
	if v.runs > 1 && (full || v.spaced) {
		fmt.Fprintln(w)
	}
	if v.spaced = full; !full {
		fmt.Fprintf(w, "%s: %s, %s\n", bold(trace.Clean(label)), render.Count(r.Events, "event"), r.verdict())
		printBroken(w, r.header)
		r.printRemarks(w)
		r.printReading(w)
		return
	}
	r.printHeading(w, label)
	r.printReading(w)
	if r.remark != "" {
		fmt.Fprintln(w, trace.Clean(r.remark))
	}
	r.printChecks(w)
	r.printViolations(w, v.all)
	r.printSummary(w)
	_, v.failure = fmt.Fprintf(w, "\n%s\n", r.verdict())
}

func (r *verified) printReading(w io.Writer) {
	if r.skipped > 0 {
		fmt.Fprintf(w, "Skipped in this file: %s of other output.\n", render.Count(r.skipped, "line"))
	}
	if r.stale > 0 {
		fmt.Fprintf(w, "Skipped in this file: %s from killed instances.\n", render.Count(r.stale, "line"))
	}
	if r.cutShort {
		fmt.Fprintln(w, doubt("This report covers only the events before an error in the input."))
	}
}
