package render

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Logs sets logs one above the other, with each entry's term under its index,
// and marks the entries at the index mark unless that is 0. In long logs, what
// lies far from the mark, the ends and the first conflict is folded into ranges.
func Logs(s *trace.State, logs []check.NodeLog, mark uint64) string {
	spans := logColumns(logs, mark)
	w := wording{state: s, limit: 24}
	heading, pointer := []string{"index"}, []string{""}
	for _, span := range spans {
		marked := span.from == mark
		heading = append(heading, either(span.from == span.to, decimal(span.from), decimal(span.from)+".."+decimal(span.to)))
		pointer = append(pointer, either(marked, "^", ""))
	}
	rows := [][]string{heading}
	for _, l := range logs {
		row := []string{Name(l.Name)}
		for _, span := range spans {
			cell := span.terms(l.Log)
			if e := l.Log.At(span.from); e != nil && e.Payload != nil && span.from == span.to && (span.from == mark || mark == 0 && len(spans) <= 6) {
				cell += w.holding(e.Payload)
			}
			row = append(row, cell)
		}
		if slices.ContainsFunc(logs, func(m check.NodeLog) bool { return m.Event != l.Event }) {
			row = append(row, words.Say("draw.after-event", l.Event).String())
		}
		rows = append(rows, row)
	}
	if mark != 0 {
		rows = append(rows, pointer)
	}
	return Table(rows)
}

// indexes is a column of Logs.
type indexes struct{ from, to uint64 }

// terms gives "-" where the log has ended, and "?" for a term that the trace does not show.
func (span indexes) terms(l trace.Log) string {
	term := func(index uint64) string {
		if e := l.At(index); e != nil && e.Term != 0 {
			return decimal(e.Term)
		}
		return either(index > l.LastIndex(), "-", "?")
	}
	if span.from == span.to || span.from > l.LastIndex() {
		return term(span.from)
	}
	return term(span.from) + ".." + term(span.to)
}

func logColumns(logs []check.NodeLog, mark uint64) (spans []indexes) {
	const (
		unfolded = 16 // the longest log that is shown whole
		around   = 2  // how many entries are shown on each side of the mark
	)
	end, parting := mark, uint64(0)
	var shown []uint64
	for _, l := range logs {
		end, shown = max(end, l.Log.LastIndex()), append(shown, l.Log.LastIndex())
		if conflict := l.Log.Conflict(logs[0].Log); conflict != 0 && (parting == 0 || conflict < parting) {
			parting = conflict
		}
	}
	from, to := uint64(1), end
	if end > unfolded {
		focus := mark
		if mark == 0 {
			focus = end
		}
		from, to = max(focus, around)-around, min(focus+around, end)
	}
	for index := from; index <= to; index++ {
		shown = append(shown, index)
	}
	shown = append(shown, max(parting, 1)-1, parting)
	slices.Sort(shown)

	next := uint64(1)
	for _, index := range shown {
		if index > next {
			spans = append(spans, indexes{next, index - 1})
		}
		if index >= next {
			spans, next = append(spans, indexes{index, index}), index+1
		}
	}
	return spans
}
