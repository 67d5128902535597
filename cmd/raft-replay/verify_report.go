package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/verify"
)

// verified is the report on one run of a trace.
type verified struct {
	*verify.Run
	judged         *judged
	recipe, remark string
}

func (r *verified) status() status { return r.judged.status() }

func (r *verified) heading() string {
	label, title := r.judged.label, r.Title()
	if r.OneOfSeveral {
		label += ", run " + strconv.Itoa(r.Number)
	}
	if group := "group " + r.Header.Group; r.Header.Group != "" && !strings.Contains(title, group) {
		title = strings.TrimPrefix(title+", "+group, ", ")
	}
	if title != "" {
		label += " (" + title + ")"
	}
	return label
}

// printBrief gives a line to a run, and one to each thing about it that must not be missed.
func (r *verified) printBrief(w io.Writer) error {
	_, err := fmt.Fprintf(w, "%s: %s, %s\n", bold(trace.Clean(r.heading())), render.Count(r.Events, "event"), r.verdict())
	if r.remark != "" {
		fmt.Fprintln(w, " ", trace.Clean(r.remark))
	}
	printBroken(w, r.Header)
	for _, d := range verify.Doubts(r.Report) {
		fmt.Fprintf(w, "  %s\n    %s\n", doubt(r.judged.doubtHeading(d)), trace.Clean(d.Text.String()))
	}
	r.judged.printRemarks(w)
	r.printReading(w)
	return err
}

func (r *verified) printFull(w io.Writer, all bool) error {
	j := r.judged
	j.printHeading(w, r.heading())
	if r.CutShort {
		fmt.Fprintln(w, doubt("This report covers only the events before an error in the input."))
	}
	if r.remark != "" {
		fmt.Fprintln(w, trace.Clean(r.remark))
	}
	r.printTest(w)
	if !r.onlyResult() {
		j.printChecks(w)
		j.printViolations(w, all)
		j.printSummary(w)
		j.printDoubts(w)
	}
	r.printReading(w)
	_, err := fmt.Fprintf(w, "\n%s\n", r.verdict())
	return err
}

// onlyResult reports whether the run is just that of a test which printed no events.
func (r *verified) onlyResult() bool { return r.Events == 1 && r.Report.Test != nil }

func (r *verified) printTest(w io.Writer) {
	test := r.Test()
	if !test.Failed() {
		return
	}
	fmt.Fprintf(w, "\n%s\n", bad("FAIL: "+trace.Clean(test.Phrase().String())))
	rows := mapped(test.Lines, func(l verify.TestLine) []string {
		return []string{r.judged.line(r.TestFile, l.Line), trace.Clean(strings.ReplaceAll(l.Text, "\t", "    "))}
	})
	fmt.Fprint(w, indent(render.Table(rows), "  "))
}

// verdict puts the test's own result before that of the checks, unless it passed.
func (r *verified) verdict() string {
	test, checks := r.Test(), r.judged.verdict()
	if test == nil || test.Outcome == trace.Passed || r.CutShort {
		return checks
	}
	result := trace.Clean(test.Phrase().String())
	if test.Failed() {
		result = bad("FAIL") + ": " + result
	} else {
		result = doubt("no result") + ": " + result
	}
	switch {
	case r.onlyResult():
		return result + ", and printed no events to check"
	case r.Verdict == check.OK:
		return result + "; " + r.judged.counts()
	case r.Verdict == check.Unchecked:
		return result + "; no check could be made"
	}
	return result + "\n" + checks
}

// printReading names what was not read of the whole input, after its last run.
func (r *verified) printReading(w io.Writer) {
	if r.Info != nil && len(r.Info.Omissions) > 0 {
		fmt.Fprintln(w)
		printOmissions(w, r.Info)
	}
}

func printOmissions(w io.Writer, info *load.Info) {
	for _, o := range verify.PassedOver(info) {
		fmt.Fprintln(w, doubt("Ignored, "+trace.Clean(o.Lines())+":"), trace.Clean(o.Text.String()))
	}
}
