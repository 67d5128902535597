package core

import (
	"strconv"
	"time"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// Reason is what a Decision event can give as its reason.
type Reason struct {
	ID      string
	Section string // of the paper or the thesis
	Rule    string // the id of the rule at work, if there is one
	// Operands names the values that the decision rests on.
	Operands []string
}

// The decisions that a replica makes outside the Raft node.
var (
	snapshotBegun   = &raft.Reason{ID: "snapshot-begun", Section: "§7", Operands: []raft.Operand{{Name: "index"}, {Name: "entries"}}}
	requestRepeated = &raft.Reason{ID: "request-repeated", Section: "§8", Rule: raft.DedupClientRequest, Operands: []raft.Operand{{Name: "index"}, {Name: "seq"}}}
)

// Reasons returns every reason.
func Reasons() (all []Reason) {
	for _, r := range append(raft.Reasons(), snapshotBegun, requestRepeated) {
		operands := sim.NamesOf(r.Operands, func(o raft.Operand) string { return o.Name })
		if r.Nodes != "" {
			operands = append(operands, r.Nodes)
		}
		all = append(all, Reason{r.ID, r.Section, r.Rule.String(), operands})
	}
	return all
}

func (r *replica) decide(reason *raft.Reason, values ...uint64) {
	(*observer)(r).Decide(&raft.Decision{Reason: reason, Values: values})
}

func operands(d *raft.Decision) []trace.Field {
	fields := make([]trace.Field, len(d.Values), len(d.Values)+1)
	for i, operand := range d.Reason.Operands {
		fields[i] = trace.Field{Name: operand.Name, Value: operandText(operand.Unit, d.Values[i])}
	}
	if d.Reason.Nodes != "" {
		fields = append(fields, trace.Field{Name: d.Reason.Nodes, Value: sim.NodeNames(traceSet(d.Nodes), ", ")})
	}
	return fields
}

func operandText(unit raft.Unit, value uint64) string {
	switch unit {
	case raft.NodeID:
		return sim.NodeName(trace.NodeID(value))
	case raft.Duration:
		return trace.Time(time.Duration(value) / time.Microsecond).String()
	default:
		return strconv.FormatUint(value, 10)
	}
}
