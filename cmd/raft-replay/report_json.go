package main

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/verify"
	"github.com/raft-playground/raft-playground/trace/words"
)

// This file is the shape of --json, which scripts depend on: add to it, and
// rename nothing. docs/cli.md describes it.

type reportJSON struct {
	Verdict    check.Verdict   `json:"verdict"`
	Events     int             `json:"events"`
	Violations []violationJSON `json:"violations"`
	Unchecked  []string        `json:"unchecked"`
	Unknown    []string        `json:"unknown,omitempty"`
	Name       string          `json:"name,omitempty"`
	Broken     []string        `json:"broken,omitempty"`
	Summary    summaryJSON     `json:"summary"`
	// Reasons has an entry for each check in Unchecked and Unknown.
	Reasons map[string]reasonJSON `json:"reasons"`
}

type reasonJSON struct {
	Text       string `json:"text"`
	*placeJSON        // of a doubt
}

// verifiedJSON is what verify says of a run.
type verifiedJSON struct {
	reportJSON
	Trace      string            `json:"trace"`
	Run        int               `json:"run"`
	Group      string            `json:"group,omitempty"`
	Test       string            `json:"test,omitempty"`
	Result     string            `json:"result,omitempty"`
	Outcome    string            `json:"outcome,omitempty"`
	TestLines  []verify.TestLine `json:"testLines,omitempty"`
	Recipe     string            `json:"recipe,omitempty"`
	Skipped    int               `json:"skipped,omitempty"`
	Stale      int               `json:"stale,omitempty"`
	PassedOver []omissionJSON    `json:"passedOver,omitempty"`
	CutShort   bool              `json:"incomplete,omitempty"`
}

type omissionJSON struct {
	Text   string         `json:"text"`
	Name   string         `json:"name,omitempty"`
	Count  int            `json:"count"`
	Places []verify.Place `json:"places"`
}

type violationJSON struct {
	Invariant string `json:"invariant"`
	placeJSON
	Message    string          `json:"message"`
	Class      string          `json:"class"`
	Nodes      []string        `json:"nodes,omitempty"`
	Index      uint64          `json:"index,omitempty"`
	Key        string          `json:"key,omitempty"`
	Operations []operationJSON `json:"operations,omitempty"`
	Stderr     []string        `json:"stderr,omitempty"`
	Story      []stepJSON      `json:"story"`
	Command    string          `json:"command"`
}

type placeJSON struct {
	Event  int     `json:"event"`
	Line   int     `json:"line,omitempty"`
	File   string  `json:"file,omitempty"`
	Time   float64 `json:"t,omitempty"`
	Source string  `json:"source,omitempty"`
}

type stepJSON struct {
	Text string `json:"text"`
	placeJSON
	Events []int `json:"events"`
}

type operationJSON struct {
	Client string  `json:"client"`
	Op     string  `json:"op"`
	Value  string  `json:"value"`
	Old    *string `json:"old,omitempty"` // what a cas expects, which may be ""
	Failed bool    `json:"failed,omitempty"`
	Call   int     `json:"call"`
	Return int     `json:"return,omitempty"`
}

type summaryJSON struct {
	Duration  float64    `json:"duration"`
	Leader    string     `json:"leader,omitempty"`
	Nodes     []nodeJSON `json:"nodes"`
	Committed uint64     `json:"committed"`
	Elections int        `json:"elections"`
	Leaders   int        `json:"leaders"`
	Stall     stallJSON  `json:"stall"`
	Calls     int        `json:"calls"`
	Returns   int        `json:"returns"`
	Remarks   []string   `json:"remarks"`
}

type nodeJSON struct {
	Name       string `json:"name"`
	Role       string `json:"role"`
	Down       bool   `json:"down,omitempty"`
	Term       uint64 `json:"term"`
	Commit     uint64 `json:"commit"`
	Applied    uint64 `json:"applied"`
	Last       uint64 `json:"last"`
	Rejections int    `json:"rejections"`
	Restarts   int    `json:"restarts"`
}

type stallJSON struct {
	From     int     `json:"from"`
	To       int     `json:"to"`
	Duration float64 `json:"duration"`
}

func inMilliseconds(t trace.Time) float64 { return float64(t) / float64(trace.Millisecond) }

// mapped never returns nil, so that an empty list is [] and not null.
func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func (j *judged) json() reportJSON {
	s := &j.Summary
	r := reportJSON{
		Verdict: j.Verdict, Events: j.Events, Violations: mapped(j.Violations, j.violationJSON),
		Unchecked: append([]string{}, j.Unchecked...), Unknown: j.Unknown, Name: j.header.Name, Broken: j.header.Broken,
		Summary: summaryJSON{
			Duration: inMilliseconds(s.Duration), Committed: s.Committed, Elections: s.Elections, Leaders: s.Leaders,
			Stall: stallJSON{s.Stall.From, s.Stall.To, inMilliseconds(s.Stall.End - s.Stall.Start)},
			Calls: s.Calls, Returns: s.Returns, Remarks: mapped(s.Remarks, words.Phrase.String),
			Nodes: mapped(s.Nodes, func(n check.NodeSummary) nodeJSON {
				return nodeJSON{n.Name, n.Role.String(), n.Down, n.Term, n.Commit, n.Applied, n.Last, n.Rejections, n.Restarts}
			}),
		},
	}
	if s.Leader != 0 {
		r.Summary.Leader = j.state.Name(s.Leader)
	}
	r.Reasons = map[string]reasonJSON{}
	for id, why := range j.Why {
		r.Reasons[id] = reasonJSON{Text: why.String()}
	}
	for id, d := range j.Doubts {
		r.Reasons[id] = reasonJSON{d.Text.String(), new(placeOf(d))}
	}
	return r
}

func placeOf(s check.Step) placeJSON {
	return placeJSON{s.Events[0], s.Line, s.File, inMilliseconds(s.Time), s.Source}
}

func (r *verified) json() verifiedJSON {
	out := verifiedJSON{reportJSON: r.judged.json(), Trace: r.judged.label, Run: r.Number, Group: r.Header.Group, Recipe: r.recipe, CutShort: r.CutShort}
	if test := r.Test(); test != nil {
		out.Test, out.Outcome, out.TestLines = test.Name, test.Outcome, test.Lines
		if test.Failed() {
			out.Result = trace.Failed
		} else if test.Outcome == trace.Passed {
			out.Result = trace.Passed
		}
	}
	if r.Info != nil {
		out.Skipped, out.Stale = r.Info.Skipped, r.Info.Stale
		out.PassedOver = mapped(verify.PassedOver(r.Info), func(o verify.Omission) omissionJSON {
			return omissionJSON{o.Text.String(), o.Name, o.Count, o.Places}
		})
	}
	return out
}

func (j *judged) violationJSON(v check.Violation) violationJSON {
	return violationJSON{
		Invariant: v.Invariant, placeJSON: placeJSON{v.Event, v.Line, v.File, inMilliseconds(v.Time), v.Source},
		Message: v.Message.String(), Class: v.Class.String(), Nodes: mapped(v.Nodes, j.state.Name),
		Index: v.Index, Key: v.Key, Stderr: v.Stderr, Command: j.opener(v.Event),
		Operations: mapped(v.Ops, func(o check.Operation) operationJSON {
			op := operationJSON{Client: o.Client, Op: o.Kind.String(), Value: o.Value, Failed: o.Failed, Call: o.Call, Return: o.Return}
			if o.Kind == trace.OpCas {
				op.Old = &o.Old
			}
			return op
		}),
		Story: mapped(v.Story, func(s check.Step) stepJSON {
			return stepJSON{s.Text.String(), placeOf(s), s.Events}
		}),
	}
}
