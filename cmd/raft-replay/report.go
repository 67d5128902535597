package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/verify"
)

// judged is a run that has been checked, as verify, run and fuzz report it.
type judged struct {
	check.Report
	header trace.Header
	state  *trace.State
	label  string // of the input, if the run was read from one
	// opener gives the command that opens the playground after an event.
	opener func(event int) string
}

func judge(c *check.Checker, opener func(event int) string) *judged {
	return &judged{Report: c.Report(), header: c.Header(), state: c.State(), opener: opener}
}

func (j *judged) status() status {
	return map[check.Verdict]status{check.Violated: violated, check.Unknown: undecided}[j.Verdict]
}

func (j *judged) name(id trace.NodeID) string { return render.Name(j.state.Name(id)) }

// place names an event, and its line if it has one.
func (j *judged) place(event int, file string, line int) string {
	return strings.TrimSuffix(fmt.Sprint("event ", event, ", ", j.line(file, line)), ", ")
}

// line names a line of text, or gives "" for 0. It names the file too, unless that is the input itself.
func (j *judged) line(file string, line int) string {
	switch {
	case line == 0:
		return ""
	case file == "" || file == j.label:
		return fmt.Sprint("line ", line)
	}
	return fmt.Sprint(trace.Clean(file), ":", line)
}

// inCode gives a place in the traced program as an aside, if the trace has it.
func inCode(source string) string {
	if source == "" {
		return ""
	}
	return " [" + trace.Clean(trace.Clip(source, 100)) + "]"
}

// duration rounds a span of time for reading.
func duration(t trace.Time) string {
	if t < 10*trace.Second {
		return t.String()
	}
	return strconv.FormatFloat(float64(t)/float64(trace.Second), 'f', 1, 64) + "s"
}

// when gives a time as an aside, if the trace has times.
func when(t trace.Time) string {
	if t == 0 {
		return ""
	}
	return " (" + t.String() + ")"
}

func (j *judged) printHeading(w io.Writer, label string) {
	text := render.Count(j.Events, "event")
	if n := len(j.Summary.Nodes); n > 0 {
		text = render.Count(n, "node") + ", " + text
	}
	if j.Summary.Duration > 0 {
		text += ", " + duration(j.Summary.Duration)
	}
	fmt.Fprintf(w, "%s: %s\n", bold(trace.Clean(label)), text)
	printBroken(w, j.header)
}

func printBroken(w io.Writer, h trace.Header) {
	if broken := render.Broken(h); broken != "" {
		fmt.Fprintln(w, doubt(broken))
	}
	if provenance, found := h.Provenance(); found {
		fmt.Fprintln(w, doubt(provenance.String()))
	}
}

// violation returns that of a check, or nil.
func (j *judged) violation(id string) *check.Violation {
	if i := check.IndexOf(j.Violations, id); i >= 0 {
		return &j.Violations[i]
	}
	return nil
}

// printChecks gives a line to each check.
func (j *judged) printChecks(w io.Writer) {
	fmt.Fprintln(w)
	checks := check.All()
	for _, finding := range check.Findings {
		if j.violation(finding.ID) != nil {
			checks = append(checks, finding)
		}
	}
	for _, c := range checks {
		outcome, detail := good("ok         "), c.Title
		if v := j.violation(c.ID); v != nil {
			outcome, detail = bad("VIOLATED   "), j.place(v.Event, v.File, v.Line)+": "+v.Message.String()
		} else if d, found := j.Doubts[c.ID]; found {
			outcome, detail = doubt("not checked"), "in doubt at "+j.place(d.Events[0], d.File, d.Line)+": see below"
		} else if slices.Contains(j.Unchecked, c.ID) {
			outcome, detail = "not checked", j.Why[c.ID].String()
		} else if slices.Contains(j.Unknown, c.ID) {
			outcome, detail = doubt("UNKNOWN    "), j.Why[c.ID].String()
		}
		fmt.Fprintf(w, "  %s  %-20s  %s\n", outcome, c.ID, trace.Clean(detail))
	}
}

// printViolations explains the gravest violation, or each.
func (j *judged) printViolations(w io.Writer, each bool) {
	gravest := render.Gravest(j.Violations)
	for i := range j.Violations {
		if v := &j.Violations[i]; each || v == gravest {
			j.printViolation(w, v)
		}
	}
}

func (j *judged) printViolation(w io.Writer, v *check.Violation) {
	where := j.place(v.Event, v.File, v.Line) + when(v.Time)
	if len(v.Nodes) > 0 {
		where += ", on " + strings.Join(mapped(v.Nodes, j.name), " and ")
	}
	fmt.Fprintf(w, "\n%s at %s:\n  %s%s\n", bad(v.Invariant+" is violated"), where, trace.Clean(v.Message.String()), inCode(v.Source))
	if slices.ContainsFunc(v.Logs, func(l check.NodeLog) bool { return l.Log.LastIndex() > 0 }) {
		fmt.Fprint(w, "\nThe logs, with the term of each entry:\n", indent(render.Logs(j.state, v.Logs, v.Index), "  "))
	}
	if len(v.Stderr) > 0 {
		fmt.Fprint(w, "\nThe end of its standard error:\n", indent(strings.Join(v.Stderr, "\n")+"\n", "  "))
	}
	var story [][]string
	cause := ""
	for _, step := range v.Story {
		// The step that names the likely cause also says where that is.
		if text := trace.Clean(step.Text.String()); strings.HasPrefix(step.Text.ID, "story.cause") {
			cause = text + ".\n"
		} else {
			story = append(story, []string{j.place(step.Events[0], step.File, step.Line), text + inCode(step.Source)})
		}
	}
	if len(v.Story) > 0 {
		fmt.Fprint(w, "\nHow it happened:\n", indent(render.Table(story)+cause, "  "))
	}
	fmt.Fprintln(w, "  To see that moment:", trace.Clean(j.opener(v.Event)))
}

func (j *judged) doubtHeading(d verify.Doubt) string {
	return fmt.Sprintf("In doubt at %s%s, so not checked: %s", j.place(d.Events[0], d.File, d.Line), inCode(d.Source), strings.Join(d.Checks, ", "))
}

// printDoubts gives both readings of each point that keeps a check from passing.
// One of them is a bug, so they stand last, where they are seen.
func (j *judged) printDoubts(w io.Writer) {
	for _, d := range verify.Doubts(j.Report) {
		fmt.Fprintf(w, "\n%s\n  %s\n", doubt(j.doubtHeading(d)), trace.Clean(d.Text.String()))
		fmt.Fprintln(w, "  To see that moment:", trace.Clean(j.opener(d.Events[0])))
	}
}

// printSummary tells what the run did, since a run can be safe and yet stuck.
func (j *judged) printSummary(w io.Writer) {
	s := &j.Summary
	var text strings.Builder
	if len(s.Nodes) > 0 {
		rows := [][]string{{"node", "role", "term", "committed", "applied", "rejections", "restarts"}}
		for _, id := range render.Order(j.state) {
			n := s.Nodes[id-1]
			role, applied := n.Role.String(), fmt.Sprint(n.Applied)
			if n.Down {
				role = "down"
			}
			if n.Applied == 0 && !j.header.Facts.Has(trace.FactApplies) {
				applied = "-" // such a trace need not show applies
			}
			rows = append(rows, []string{
				render.Name(n.Name), role, fmt.Sprint(n.Term), fmt.Sprint(n.Commit, " of ", n.Last),
				applied, fmt.Sprint(n.Rejections), fmt.Sprint(n.Restarts),
			})
		}
		text.WriteString(render.Table(rows))
		fmt.Fprintf(&text, "%s, %s.", render.Count(s.Elections, "election"), render.Count(s.Leaders, "leader"))
		if s.Leader != 0 {
			fmt.Fprintf(&text, " %s is leader at the end.", j.name(s.Leader))
		}
		fmt.Fprintf(&text, "\nLongest time without a commit: %s.\n", j.stall())
	}
	if s.Calls > 0 {
		fmt.Fprintf(&text, "%s, %d answered.\n", render.Count(s.Calls, "client call"), s.Returns)
	}
	if text.Len() > 0 || len(s.Remarks) > 0 {
		fmt.Fprint(w, "\nWhat the run did:\n", indent(text.String(), "  "))
	}
	j.printRemarks(w)
}

func (j *judged) stall() string {
	s := j.Summary.Stall
	text := fmt.Sprintf("events %d to %d", s.From, s.To)
	if files := j.header.Files; s.FromLine < s.ToLine && len(files) == 1 {
		of := ""
		if files[0] != j.label {
			of = " of " + trace.Clean(files[0])
		}
		text += fmt.Sprintf(" (lines %d to %d%s)", s.FromLine, s.ToLine, of)
	}
	if s.End > s.Start {
		text = duration(s.End-s.Start) + ", " + text
	}
	return text
}

func (j *judged) printRemarks(w io.Writer) {
	for _, remark := range j.Summary.Remarks {
		fmt.Fprintln(w, " ", doubt("Note:"), trace.Clean(remark.String()))
	}
}

// verdict is the last line of a report.
func (j *judged) verdict() string {
	var ids []string
	for _, v := range j.Violations {
		ids = append(ids, v.Invariant)
	}
	switch j.Verdict {
	case check.Violated:
		return bad("violated") + ": " + strings.Join(ids, ", ")
	case check.Unchecked:
		return doubt("not checked") + ": no check could be made"
	case check.Unknown:
		return doubt("unknown") + ": " + strings.Join(j.Unknown, ", ") + " reached its step limit; " + j.counts()
	default:
		return good("ok") + ": " + j.counts()
	}
}

func (j *judged) counts() string {
	held := len(check.All()) - len(j.Unchecked) - len(j.Unknown)
	text := render.Count(held, "check") + " passed"
	if len(j.Unchecked) > 0 {
		text += fmt.Sprintf(", %d not checked", len(j.Unchecked))
	}
	if doubts := verify.Doubts(j.Report); len(doubts) > 0 {
		const listed = 4
		places := slices.Compact(mapped(doubts, func(d verify.Doubt) string {
			return cmp.Or(j.line(d.File, d.Line), j.place(d.Events[0], "", 0))
		}))
		if len(places) > listed {
			places = append(places[:listed], "…")
		}
		text += doubt(fmt.Sprintf(", %d of them in doubt (see %s)", len(j.Doubts), strings.Join(places, ", ")))
	}
	return text
}
