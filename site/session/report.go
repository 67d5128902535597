package session

// This file tells of a run as a whole, as "raft-replay verify" does: the result
// of its test, its doubts, and what was passed over in its file.

import (
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/verify"
	"github.com/raft-playground/raft-playground/trace/words"
)

// standings are the words for how a run did, the worst first.
var standings = []string{"failed", "violated", "unknown", "unfinished", "doubt", "ok", "unchecked"}

func standing(test *verify.Test, report check.Report) string {
	switch {
	case test.Failed():
		return "failed"
	case report.Verdict != check.OK:
		return string(report.Verdict)
	case test != nil && test.Outcome == verify.Unfinished:
		return "unfinished"
	case len(report.Doubts) > 0:
		return "doubt"
	}
	return "ok"
}

// Headline is what the checks alone would not tell of a run.
type Headline struct {
	Text     words.Phrase `json:"text"`
	Standing string       `json:"standing"` // one of standings, or "script" if that has problems

	slight bool // it is told only on request
}

func (r *Run) test() *verify.Test {
	if r.cutShort {
		return nil // its result may lie after the error
	}
	return verify.TestOf(r.header, r.report)
}

// starting reports whether a program's live run is too young to have shown anything.
func (r *Run) starting() bool {
	return r.program() != nil && r.cluster != nil && r.end() <= r.header.Timeout && r.head.Leader() == nil
}

// headline gives the gravest thing of that kind, or nil if there is none.
func (r *Run) headline() *Headline {
	test := r.test()
	h := &Headline{Standing: standing(test, r.report)}
	switch {
	case len(r.problems) > 0:
		h.Text, h.Standing = words.Say("report.problems", len(r.problems)), "script"
	case r.starting(), r.unread:
		return nil
	case test.Failed():
		h.Text = test.Phrase()
	case r.report.Verdict == check.Unchecked:
		h.Text = words.Say("report.unchecked")
	case test != nil && test.Outcome == verify.Unfinished:
		h.Text = words.Say("report.unfinished", trace.Clip(test.Name, longText))
	case len(r.report.Doubts) > 0:
		h.Text = words.Say("report.doubts", len(r.report.Doubts))
	case verify.OnlyOtherOutput(r.passedOver):
		h.Text, h.slight = words.Say("report.other-output"), true
	case len(r.passedOver) > 0:
		h.Text = words.Say("report.passed-over")
	default:
		return nil
	}
	return h
}

func (r *Run) whyRun(m *moment) *Why {
	h := r.headline()
	if h == nil {
		return nil
	}
	w, test := &Why{Title: h.Text}, r.test()
	switch {
	case len(r.problems) > 0:
		w.Alarm, w.Lines = true, []words.Phrase{words.Say("report.problems.about")}
		for _, problem := range r.problems {
			w.Items = append(w.Items, [2]words.Phrase{problem.Text, words.Say("step.line", problem.Line)})
		}
	case test.Failed():
		w.Alarm, w.Lines = true, []words.Phrase{words.Say("report.tester")}
		for _, l := range test.Lines {
			w.Quote = append(w.Quote, verify.TestLine{Line: l.Line, Text: trace.Clean(trace.Clip(strings.ReplaceAll(l.Text, "\t", "  "), longText))})
		}
		if len(w.Quote) == 0 {
			w.Lines = []words.Phrase{words.Say("report.tester.silent")}
		}
	case r.report.Verdict == check.Unchecked:
		w.Lines = []words.Phrase{words.Say("report.unchecked.advice")}
	case test != nil && test.Outcome == verify.Unfinished:
		w.Lines = []words.Phrase{words.Say("report.unfinished.advice")}
	}
	if v := render.Gravest(r.report.Violations); v != nil {
		w.Parts = append(w.Parts, r.whyCheck(m, v.Invariant))
	} else if test.Failed() && r.report.Verdict == check.Unchecked {
		w.Parts = append(w.Parts, &Why{Title: words.Say("report.unchecked"), Lines: []words.Phrase{words.Say("report.unchecked.advice")}})
	} else if test.Failed() {
		w.Parts = append(w.Parts, &Why{Title: words.Say("report.no-violation"), Lines: []words.Phrase{words.Say("report.no-violation.about")}})
	}
	for _, d := range verify.Doubts(r.report) {
		w.Parts = append(w.Parts, &Why{Title: words.Say("report.doubt", strings.Join(d.Checks, ", ")), Steps: []Step{r.citing(d.Step)}})
	}
	if remarks := r.remarks(); len(remarks) > 0 {
		w.Parts = append(w.Parts, &Why{Title: words.Say("report.remarks"), Lines: remarks})
	}
	if len(r.passedOver) > 0 {
		part := &Why{Title: words.Say("report.omissions")}
		for _, o := range r.passedOver {
			part.Items = append(part.Items, [2]words.Phrase{o.Text, words.Say("report.lines", trace.Clip(o.Numbers(), longText), len(o.Places))})
		}
		w.Parts = append(w.Parts, part)
	}
	return w
}

// remarks point out the bugs of an earlier release, and what looks wrong in
// somebody else's trace, short of a violation.
func (r *Run) remarks() (all []words.Phrase) {
	if provenance, found := r.header.Provenance(); found {
		all = append(all, provenance)
	}
	if r.unrepeatable != nil {
		all = append(all, *r.unrepeatable)
	}
	for _, remark := range r.report.Summary.Remarks {
		if !r.simulated() && !r.starting() {
			all = append(all, remark)
		}
	}
	return all
}

// citing turns a step of the checker into one of the page.
func (r *Run) citing(s check.Step) Step {
	return Step{Event: s.Events[0], Text: s.Text, Line: r.lineOf(s.File, s.Line), Source: trace.Clip(s.Source, 2*shortText)}
}

// step tells of an event, with its place in the file and in the traced program.
func (r *Run) step(n int, text words.Phrase) Step {
	s, e := check.Step{Text: text, Events: []int{n}}, r.event(n)
	if s.Line, s.Source = int(e.Line), e.Source; int(e.File) < len(r.header.Files) {
		s.File = r.header.Files[e.File]
	}
	return r.citing(s)
}

// lineOf names a line of text, with its file if there are several. For 0 it says nothing.
func (r *Run) lineOf(file string, line int) words.Phrase {
	switch {
	case line == 0:
		return words.Phrase{}
	case len(r.header.Files) > 1:
		return words.Say("step.file", trace.Clip(file, longText), line)
	}
	return words.Say("step.line", line)
}
