package session

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

var allChecks = append(check.All(), check.Findings...)

// checkStates gives a letter for each check after n events: h holds, v is
// violated, l holds until later in the run, u is unchecked, d is unchecked
// because of a doubt, ? ran out of budget, n has nothing to report, r waits
// for the rest of the file.
func (r *Run) checkStates(n int) string {
	states := make([]byte, len(allChecks))
	for i, info := range allChecks {
		_, doubted := r.report.Doubts[info.ID]
		switch v := r.violation(info.ID); {
		case v != nil && v.Event <= n:
			states[i] = 'v'
		case v != nil:
			states[i] = 'l'
		case slices.Contains(check.Findings, info):
			states[i] = 'n'
		case r.unread:
			states[i] = 'r'
		case doubted:
			states[i] = 'd'
		case slices.Contains(r.report.Unchecked, info.ID):
			states[i] = 'u'
		case slices.Contains(r.report.Unknown, info.ID):
			states[i] = '?'
		default:
			states[i] = 'h'
		}
	}
	return string(states)
}

func (r *Run) violation(id string) *check.Violation {
	all := r.checker.Violations()
	if i := check.IndexOf(all, id); i >= 0 {
		return &all[i]
	}
	return nil
}

func (r *Run) whyCheck(m *moment, id string) *Why {
	w := &Why{Title: checkTitle(id), Lines: []words.Phrase{words.Say("check.about." + id)}}
	v := r.violation(id)
	if d, doubted := r.report.Doubts[id]; v == nil && doubted {
		w.StepsTitle, w.Steps = words.Say("why.check.doubt"), []Step{r.citing(d)}
		return w
	}
	if why, unproved := r.report.Why[id]; v == nil && unproved {
		w.Lines = append(w.Lines, words.Say("why.check.unproved"), why)
		return w
	}
	if v == nil {
		if id != check.Assertion.ID && id != check.Program.ID {
			w.Lines = append(w.Lines, words.Say("why.check.holds"))
		}
		return w
	}
	if r.tellViolation(m, w, v); v.Event > m.Events {
		w.Alarm, w.Lines = false, append([]words.Phrase{words.Say("why.check.later", v.Event)}, w.Lines...)
	}
	return w
}

// Harm is a violation of safety that follows a warning.
type Harm struct {
	Check string       `json:"check"`
	Title words.Phrase `json:"title"`
	Event int          `json:"event"`
	Time  trace.Time   `json:"time"`
}

// harmAfter returns the run's first violation of safety, unless that came before a warning.
func (r *Run) harmAfter(warning *check.Violation) *Harm {
	var first *Harm
	for _, v := range r.checker.Violations() {
		if v.Class == check.Safety && (first == nil || v.Event < first.Event) {
			first = &Harm{v.Invariant, checkTitle(v.Invariant), v.Event, r.timeOf(v.Event)}
		}
	}
	if first == nil || first.Event < warning.Event {
		return nil
	}
	return first
}

func (r *Run) tellViolation(m *moment, w *Why, v *check.Violation) {
	w.Alarm, w.Event, w.Index, w.StepsTitle = true, v.Event, v.Index, words.Say("why.check.story")
	w.Lines, w.Stderr = []words.Phrase{v.Message}, v.Stderr
	if v.Class == check.Warning {
		w.Warning, w.Harm = true, r.harmAfter(v)
	}
	for _, id := range v.Nodes {
		w.Nodes = append(w.Nodes, int(id))
	}
	for _, step := range v.Story {
		w.Steps = append(w.Steps, r.citing(step))
	}
	for _, op := range v.Ops[max(len(v.Ops)-check.MaxStory, 0):] {
		label := op.String()
		if op.Failed {
			label += " ✗"
		} else if op.Kind == trace.OpGet && op.Return != 0 {
			label += " → " + strconv.Quote(op.Value)
		}
		w.Ops = append(w.Ops, Op{trace.Clip(op.Client, shortText), trace.Clip(label, 2*shortText), op.Call, op.Return})
	}
	// The grid has the logs as they are now, and the breach may lie in one as it was.
	table := Table{Title: words.Say("why.check.entries", v.Index)}
	for _, l := range v.Logs {
		if int(l.Node) <= len(m.Nodes) {
			if now, then := m.Node(l.Node).Log.At(v.Index), l.Log.At(v.Index); (now == nil) == (then == nil) && now.Matches(then) {
				continue
			}
		}
		entry := "–"
		if e := l.Log.At(v.Index); e != nil {
			entry = fmt.Sprint(e.Index, ":", e.Term, " ", trace.Clip(payloadLabel(r.head.State, e.Payload), 2*shortText))
		}
		table.add(fmt.Sprint(l.Name, " (#", l.Event, ")"), entry)
	}
	if v.Index != 0 && len(table.Rows) > 0 {
		w.Tables = []Table{table}
	}
}
