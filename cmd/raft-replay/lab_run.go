package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/sim/lab"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/verify"
)

// labRun is one test with one seed, judged.
type labRun struct {
	*lab.Result
	of   *labResults
	test string
	seed uint64
	// file has its output. kept says that it will still be there when the command ends.
	file string
	kept bool
	// groups has a verdict for each Raft group, and worst is the one to tell.
	groups      []*verified
	worst       *verified
	unreadable  error
	events      int
	fingerprint trace.Fingerprint
}

// traceFolder is where the output of runs goes.
type traceFolder struct {
	path  string
	given bool // by the user
}

func (t *traceFolder) open(path string) (err error) {
	if t.path, t.given = path, path != ""; t.given {
		return writeError(path, os.MkdirAll(path, 0o750))
	}
	t.path, err = os.MkdirTemp("", "raft-replay-traces-")
	return err
}

func (t *traceFolder) close() {
	if !t.given {
		_ = os.Remove(t.path) // unless something is kept in it
	}
}

var notInFileName = regexp.MustCompile(`[^\pL\pN_]+`)

// create makes a file for a run. It replaces none, since an earlier one may be of other code.
func (t *traceFolder) create(dir, test string, seed uint64) (*os.File, error) {
	name := fmt.Sprintf("%s-%d", test, seed)
	if folder := strings.Trim(notInFileName.ReplaceAllString(dir, "-"), "-"); folder != "" && t.given {
		name = folder[max(len(folder)-100, 0):] + "-" + name
	}
	for suffix, i := "", 2; ; suffix, i = fmt.Sprint(".", i), i+1 {
		file, err := os.OpenFile(filepath.Join(t.path, strings.ToValidUTF8(name, "")+suffix+".log"), os.O_RDWR|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o666)
		if !errors.Is(err, os.ErrExist) {
			return file, err
		}
	}
}

func (l *labResults) runOne(ctx context.Context, test string, seed uint64) (*labRun, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	o := l.options
	file, err := o.traces.create(l.dir, test, seed)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := &labRun{of: l, test: test, seed: seed, file: file.Name()}
	if r.Result, err = l.lab.Run(ctx, test, seed, file); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(r.file))
	}
	r.judge(file)
	r.kept = o.traces.given && (r.wentWrong() || o.first == o.last)
	return r, nil
}

func (r *labRun) judge(output io.Reader) {
	name := r.file
	if r.of.options.asJSON {
		name = "" // most files are not kept, and the key "trace" names those that are
	}
	j := &verify.Judge{
		Keep: func(*verify.Run) trace.Sink { return &r.fingerprint },
		Done: func(run *verify.Run) error {
			run.Checker, r.events = nil, r.events+run.Events
			r.groups = append(r.groups, &verified{Run: run, judged: &judged{
				Report: run.Report, header: run.Header, state: run.State, label: name, opener: r.opener(run),
			}})
			return nil
		},
	}
	info, err := load.Read(name, output, j, load.Options{})
	// A test that makes no Raft prints no events, and there is nothing wrong with that.
	if err = j.Finish(info, err); len(j.Names) > 0 {
		r.unreadable = err
	}
	if len(r.groups) == 0 {
		nothing := check.New(trace.Header{})
		r.worst = &verified{Run: &verify.Run{Report: nothing.Report()}, judged: judge(nothing, nil)}
		return
	}
	gravity := map[check.Verdict]int{check.Violated: 3, check.Unknown: 2, check.OK: 1}
	r.worst = slices.MaxFunc(r.groups, func(a, b *verified) int {
		return cmp.Or(cmp.Compare(gravity[a.Verdict], gravity[b.Verdict]), cmp.Compare(len(a.Summary.Remarks), len(b.Summary.Remarks)))
	})
}

func (r *labRun) opener(run *verify.Run) func(event int) string {
	return func(event int) string {
		if !r.kept {
			return r.command() + " -o traces"
		}
		args := []string{"serve", r.file}
		if run.OneOfSeveral {
			args = append(args, "--run", strconv.Itoa(run.Number))
		}
		return commandLine(append(args, "--at", strconv.Itoa(event))...)
	}
}

// command makes the very same run again.
func (r *labRun) command() string {
	o := r.of.options
	args := append([]string{"lab", r.of.dir, "--run", "^" + r.test + "$", "--seeds", strconv.FormatUint(r.seed, 10)}, mapArgs(o.corrections)...)
	if o.timeLimit != lab.DefaultLimits.Virtual {
		args = append(args, "--time-limit", o.timeLimit.String())
	}
	if o.cpuLimit != lab.DefaultLimits.CPU {
		args = append(args, "--cpu-limit", o.cpuLimit.String())
	}
	return commandLine(args...)
}

func (r *labRun) failed() bool { return !r.Passed && r.Limit() == nil }

func (r *labRun) violation() *check.Violation { return render.Gravest(r.worst.Violations) }

func (r *labRun) wentWrong() bool { return !r.Passed || r.violation() != nil || r.unreadable != nil }

func (r *labRun) status() status {
	switch {
	case r.failed() || r.violation() != nil:
		return violated
	case r.wentWrong():
		return undecided
	}
	return r.worst.status()
}

// testerLines are what the tester said of the failure.
func (r *labRun) testerLines() []verify.TestLine {
	for _, group := range r.groups {
		if test := group.Test(); test != nil && len(test.Lines) > 0 {
			return test.Lines
		}
	}
	return nil
}

var (
	// complaint finds, among the tester's lines, the one that says what is wrong.
	complaint = regexp.MustCompile(`^(?:\s*\w+\.go:\d+: |Fatal: |\d{4}/\d\d/\d\d [\d:.]+ )(.+)|^((?:panic|fatal error): .+)`)
	// particulars differ between failures of one kind.
	particulars = regexp.MustCompile(`\(.*\)|\[.*\]|\{.*\}|0x[0-9a-f]+|\d[\d.hm]*[mµn]?s\b|-?\d+`)
)

// cause sums up what went wrong, in words that are the same for all runs with that cause.
func (r *labRun) cause() string {
	deadlock, v := r.Finding(wire.Deadlock), r.violation()
	switch {
	case deadlock != nil && !r.Passed:
		return "deadlock" + inCode(deadlock.Source)
	case v != nil:
		return v.Invariant + " is violated" + inCode(v.Source)
	case r.Limit() != nil:
		return r.Limit().Text
	case r.Passed:
		return "the trace cannot be checked"
	}
	return trace.Clean(trace.Clip(particulars.ReplaceAllString(complaintIn(r.testerLines()), "…"), 100))
}

// complaintIn returns the first of the tester's lines that is fatal, or else the last that complains.
func complaintIn(lines []verify.TestLine) string {
	said, before := "", ""
	for _, line := range lines {
		found := complaint.FindStringSubmatch(line.Text)
		switch {
		case found != nil && (found[2] != "" || strings.HasPrefix(line.Text, "Fatal")):
			return found[1] + found[2]
		case found != nil:
			said = found[1]
		case line.Text == "exit status 1": // after log.Fatal, whose prefix a lab may have changed
			said = cmp.Or(said, before)
		}
		before = line.Text
	}
	return cmp.Or(said, "the test fails")
}

// labRunJSON is what lab says of a run. With several Raft groups, the keys of verify are those of the worst.
type labRunJSON struct {
	verifiedJSON
	Lab         string         `json:"lab"`
	Builds      bool           `json:"builds"`
	Seed        uint64         `json:"seed"`
	Simulated   float64        `json:"simulated"`
	Fingerprint string         `json:"fingerprint"`
	Cause       string         `json:"cause,omitempty"`
	Findings    []wire.Finding `json:"findings,omitempty"`
	Groups      []verifiedJSON `json:"groups,omitempty"`
	Again       string         `json:"again"`
	Error       string         `json:"error,omitempty"`
}

// labErrorJSON stands for all runs of a lab that could not be tested.
type labErrorJSON struct {
	Lab    string `json:"lab"`
	Builds bool   `json:"builds"`
	Error  string `json:"error"`
}

func (r *labRun) json() labRunJSON {
	one := func(group *verified) verifiedJSON {
		out := group.json()
		if out.Test, out.TestLines, out.Result = r.test, r.testerLines(), trace.Passed; r.failed() {
			out.Result = trace.Failed
		} else if !r.Passed {
			out.Result = verify.Unfinished
		}
		return out
	}
	out := labRunJSON{
		verifiedJSON: one(r.worst), Lab: r.of.dir, Builds: true, Seed: r.seed, Simulated: float64(r.Simulated.Microseconds()) / 1000,
		Fingerprint: fmt.Sprintf("%016x%08x", r.Schedule, r.fingerprint.Sum()), Findings: r.Findings, Again: r.command(),
	}
	if out.Trace = ""; r.kept {
		out.Trace = r.file
	}
	if r.wentWrong() {
		out.Cause = r.cause()
	}
	if len(r.groups) > 1 {
		out.Groups = mapped(r.groups, one)
	}
	if r.unreadable != nil {
		out.Error = r.unreadable.Error()
	}
	return out
}
