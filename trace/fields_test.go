package trace_test

// This file fills events by reflection, so that a new field is tested without
// anybody thinking of it.

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/jsonl"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// everyKindUses and uses list the fields of Event that each kind has. One with "?" may be nil.
const everyKindUses = "Kind Node Time Cause File Line Source"

var uses = [trace.Kinds]string{
	trace.Boot:      "Text",
	trace.Cluster:   "Config",
	trace.Term:      "Term Restored",
	trace.Become:    "Role",
	trace.Vote:      "Peer Restored",
	trace.Append:    "Index Term Payload? Restored",
	trace.Truncate:  "Index Restored",
	trace.Sync:      "Index Term Peer",
	trace.Commit:    "Index Restored",
	trace.Apply:     "Index Payload? Skipped Digest Installed",
	trace.Snapshot:  "Index Term Config? Digest Installed Restored",
	trace.Send:      "Msg",
	trace.Deliver:   "Msg",
	trace.Drop:      "Msg Text",
	trace.Duplicate: "Msg",
	trace.Hold:      "Msg",
	trace.Release:   "Msg Deadline",
	trace.Fault:     "Faults",
	trace.Call:      "Op",
	trace.Return:    "Op",
	trace.Action:    "Text",
	trace.Note:      "Text",
	trace.Timer:     "Deadline",
	trace.Progress:  "Peer Next Index",
	trace.Decision:  "Text Fields",
	trace.Unsure:    "Doubt",
	trace.Result:    "Text Fields",
	trace.Failure:   "Text Fields",
}

// chooser picks the values that fill puts in.
type chooser interface {
	number(reflect.Type) uint64
	text() string
	flag() bool // also whether a pointer that may be nil is not
	length() int
}

// limits gives the numbers of a type that a trace file can hold.
func limits(t reflect.Type) (least, most uint64) {
	switch reflect.Zero(t).Interface().(type) {
	case trace.NodeID:
		return 1, trace.MaxNodes
	case trace.NodeSet:
		return 0, math.MaxUint64
	case trace.Role:
		return 0, uint64(trace.Leader)
	case trace.OpKind:
		return 0, uint64(trace.OpDelete)
	case trace.Effect:
		return 0, uint64(trace.MaybeRestart)
	}
	return 0, 1<<min(t.Bits(), 53) - 1
}

func fill(c chooser, v reflect.Value, mayBeNil bool) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(c.flag())
	case reflect.String:
		v.SetString(c.text())
	case reflect.Pointer:
		if !mayBeNil || c.flag() {
			v.Set(reflect.New(v.Type().Elem()))
			fill(c, v.Elem(), true)
		}
	case reflect.Slice:
		for range c.length() {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			fill(c, v.Index(v.Len()-1), false)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(c, field, true)
		}
	default:
		v.Set(reflect.ValueOf(c.number(v.Type())).Convert(v.Type()))
	}
}

// filledEvent fills in the node and the fields of a kind.
func filledEvent(c chooser, kind trace.Kind) trace.Event {
	e := trace.Event{Kind: kind}
	for name := range strings.FieldsSeq("Node " + uses[kind]) {
		name, mayBeNil := strings.CutSuffix(name, "?")
		fill(c, reflect.ValueOf(&e).Elem().FieldByName(name), mayBeNil)
	}
	return e
}

func filledHeader(c chooser) (h trace.Header) {
	fill(c, reflect.ValueOf(&h).Elem(), false)
	h.Inherited, h.Unexamined = nil, false // they follow from the recipe
	return h
}

// counter chooses no zero value, and where there is room, none twice.
type counter uint64

const countedNodes = 7

func (c *counter) text() string { *c++; return fmt.Sprint("text", *c) }
func (*counter) flag() bool     { return true }
func (*counter) length() int    { return 2 }

func (c *counter) number(t reflect.Type) uint64 {
	_, most := limits(t)
	switch reflect.Zero(t).Interface().(type) {
	case trace.NodeID:
		most = countedNodes
	case trace.NodeSet:
		most = uint64(trace.FirstNodes(countedNodes))
	}
	*c++
	return 1 + uint64(*c)%most
}

// differences names the fields in which two values differ.
func differences(path string, got, want reflect.Value) (paths []string) {
	switch {
	case reflect.DeepEqual(got.Interface(), want.Interface()):
	case got.Kind() == reflect.Pointer && !got.IsNil() && !want.IsNil():
		return differences(path, got.Elem(), want.Elem())
	case got.Kind() == reflect.Slice && got.Len() == want.Len() && got.Len() > 0:
		for i := range got.Len() {
			paths = append(paths, differences(fmt.Sprintf("%s[%d]", path, i), got.Index(i), want.Index(i))...)
		}
	case got.Kind() == reflect.Struct:
		for field, value := range got.Fields() {
			paths = append(paths, differences(path+"."+field.Name, value, want.FieldByIndex(field.Index))...)
		}
	default:
		return []string{fmt.Sprintf("%s is %v, and was %v", path, got, want)}
	}
	return paths
}

func same[T any](t *testing.T, where string, got, want T) {
	t.Helper()
	for _, difference := range differences(reflect.TypeFor[T]().Name(), reflect.ValueOf(got), reflect.ValueOf(want)) {
		t.Errorf("%s: %s", where, difference)
	}
}

func TestSomeKindUsesEachField(t *testing.T) {
	used := strings.Fields(strings.ReplaceAll(everyKindUses+" "+strings.Join(uses[:], " "), "?", ""))
	for field := range reflect.TypeFor[trace.Event]().Fields() {
		if !slices.Contains(used, field.Name) {
			t.Errorf("no kind in uses has Event.%s, so no format is tested on it", field.Name)
		}
	}
}

// Fields compete for the room in a stored event, hence the pairs.
func TestMemoryKeepsAnyTwoFieldsOfAnyKind(t *testing.T) {
	fields := reflect.VisibleFields(reflect.TypeFor[trace.Event]())
	for kind := trace.Boot; kind < trace.Kinds && !t.Failed(); kind++ {
		var run trace.Trace
		for i, a := range fields {
			for _, b := range fields[:i+1] {
				c, e := new(counter), trace.Event{Kind: kind}
				fill(c, reflect.ValueOf(&e).Elem().FieldByIndex(a.Index), false)
				fill(c, reflect.ValueOf(&e).Elem().FieldByIndex(b.Index), false)
				tracetest.Append(&run, e)
				same(t, fmt.Sprintf("in memory, with %s and %s", a.Name, b.Name), run.Event(run.Len()), e)
			}
		}
	}
}

// everyField returns a run that makes sense, and has every kind with every field.
func everyField() (trace.Header, []trace.Event) {
	c := new(counter)
	h := filledHeader(c)
	h.Facts = trace.AllFacts | trace.FactQuorumsFirst | trace.FactHandOvers
	kinds := slices.Repeat([]trace.Kind{trace.Boot}, countedNodes)
	for kind := trace.Boot + 1; kind < trace.Kinds; kind++ {
		if uses[kind] == "Msg" && kind != trace.Send && kind != trace.Duplicate || kind == trace.Drop {
			kinds = append(kinds, trace.Send) // for it to be about
		}
		kinds = append(kinds, kind)
	}
	var (
		events []trace.Event
		sent   *trace.Message
	)
	for i, kind := range kinds {
		e := filledEvent(c, kind)
		e.Time, e.Cause, e.File, e.Line, e.Source = trace.Time(1001*(i+1)), i, 1, int32(10+i), c.text()
		switch {
		case kind == trace.Boot:
			e.Node = trace.NodeID(i + 1)
		case kind == trace.Append:
			e.Index = 1
		case kind == trace.Send || kind == trace.Duplicate:
			sent = e.Msg
		case e.Msg != nil:
			e.Msg = sent
		}
		events = append(events, e)
	}
	return h, events
}

func TestATraceFileKeepsEveryField(t *testing.T) {
	h, events := everyField()
	got, err := decode(encode(t, tracetest.Of(h, events...)))
	must(t, err)
	same(t, "in a trace file", got.Header, h)
	for i, e := range events {
		same(t, "in a trace file, "+e.Kind.String(), got.Event(i+1), e)
	}
}

func TestJSONLinesKeepEveryField(t *testing.T) {
	h, events := everyField()
	var (
		text bytes.Buffer
		runs tracetest.Runs
	)
	w := jsonl.NewWriter(&text)
	must(t, tracetest.Of(h, events...).Replay(w))
	must(t, w.Close())
	_, err := load.Read("run.jsonl", &text, &runs, load.Options{})
	must(t, err)
	if len(runs) != 1 || runs[0].Len() != len(events) {
		t.Fatalf("%d events came back as %d runs, the first with %d", len(events), len(runs), runs[0].Len())
	}
	// What is read from text is placed in that text.
	h.Files = runs[0].Files
	same(t, "in JSON Lines", runs[0].Header, h)
	for i, e := range events {
		e.File, e.Line = 0, int32(i+2)
		same(t, "in JSON Lines, "+e.Kind.String(), runs[0].Event(i+1), e)
	}
}
