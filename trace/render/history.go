package render

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// firstOperations returns the first few operations that are called within a range of events.
func firstOperations(t *trace.Trace, from, to int) (ops []check.Operation) {
	const most = 30
	open := map[string]int{} // each client's latest operation in ops
	for n, e := range t.Range(from, to) {
		if e.Kind != trace.Call && e.Kind != trace.Return {
			continue
		}
		i, waiting := open[e.Op.Client]
		delete(open, e.Op.Client)
		switch {
		case e.Kind == trace.Call && len(ops) < most:
			open[e.Op.Client], ops = len(ops), append(ops, check.Operation{Op: *e.Op, Call: n})
		case e.Kind == trace.Return && waiting:
			if ops[i].Return, ops[i].Failed = n, e.Op.Failed; ops[i].Kind == trace.OpGet {
				ops[i].Value = e.Op.Value
			}
		}
	}
	return ops
}

// operations draws each operation as a bar from its call to its return, and in
// red the one that returns at event culprit. Only their order matters to
// linearizability, so the calls and returns are evenly spaced.
func (s *sheet) operations(w wording, heading words.Phrase, ops []check.Operation, culprit int) {
	const (
		most      = 60
		rowHeight = 40
	)
	s.y += lineHeight / 2
	if len(ops) > most {
		heading = words.Say("draw.last-only", heading, most, len(ops))
		ops = ops[len(ops)-most:]
	}
	s.paragraph("head", margin, heading.String())

	var ends []int
	for _, op := range ops {
		ends = append(ends, op.Call)
		if op.Return != 0 {
			ends = append(ends, op.Return)
		}
	}
	slices.Sort(ends)
	x := func(event int) int {
		if event == 0 {
			return plotRight
		}
		return plotLeft + slices.Index(ends, event)*(plotRight-plotLeft)/len(ends)
	}

	for _, op := range ops {
		class, call := "write", w.call(&op.Op)
		if op.Failed {
			class, call = "read", words.Say("draw.op.failed", call) // like a read, it changes nothing
		} else if op.Kind == trace.OpGet {
			class, call = "read", words.Say("plain", call.String()+either(op.Return == 0, "", ` → "`+w.value(op.Value)+`"`))
		}
		if culprit != 0 && op.Return == culprit {
			class = "stale"
		}
		label := either(op.Return == 0, words.Say("draw.op.open", call, op.Call), words.Say("draw.op.ended", call, op.Call, op.Return)).String()
		left, right := x(op.Call), x(op.Return)
		s.text("head end", plotLeft-14, s.y+20, words.Say("part.client", trace.Clip(op.Client, 6)).String())
		s.rect(class, left, s.y+10, right-left, 12, "")
		if left+width(label)*charWidth > plotRight {
			s.text("end", plotRight, s.y+5, label)
		} else {
			s.text("", left, s.y+5, label)
		}
		s.y += rowHeight
	}
	s.y += lineHeight
}
