package check_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/anishathalye/porcupine"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// workload describes a random history of a correct store.
type workload struct {
	ops, clients, keys int
	values             int // how many different ones are written; 0 makes each unique
	abandon, corrupt   int // one in this many calls is given up, or reads an old value; 0 for none
}

func (w workload) history(seed uint64) *trace.Trace {
	type pending struct {
		op   *trace.Op
		done bool
		read string
	}
	var (
		rng     = rand.New(rand.NewPCG(seed, 2))
		run     = &trace.Trace{}
		clients = make([]*pending, w.clients)
		late    []*pending
		store   = map[string][]string{}
	)
	chance := func(n int) bool { return n > 0 && rng.IntN(n) == 0 }
	execute := func(p *pending) {
		versions := store[p.op.Key]
		if versions == nil {
			versions = []string{""}
		}
		switch p.done, p.read = true, versions[len(versions)-1]; p.op.Kind {
		case trace.OpPut:
			store[p.op.Key] = append(versions, p.op.Value)
		case trace.OpAppend:
			store[p.op.Key] = append(versions, p.read+p.op.Value)
		default:
			if chance(w.corrupt) {
				p.read = versions[max(len(versions)-2-rng.IntN(3), 0)]
			}
		}
	}
	for calls := 0; calls < w.ops; {
		if len(late) > 0 && chance(300) {
			execute(late[0])
			late = late[1:]
		}
		i := rng.IntN(w.clients)
		switch p := clients[i]; {
		case p == nil:
			calls++
			value := calls
			if w.values > 0 {
				value = rng.IntN(w.values)
			}
			kind := [...]trace.OpKind{trace.OpGet, trace.OpGet, trace.OpGet, trace.OpPut, trace.OpAppend, trace.OpAppend, trace.OpAppend}[rng.IntN(7)]
			clients[i] = &pending{op: &trace.Op{Client: fmt.Sprint(i), Kind: kind, Key: fmt.Sprint(rng.IntN(w.keys)), Value: fmt.Sprintf("<%d>", value)}}
			tracetest.Append(run, trace.Event{Kind: trace.Call, Op: clients[i].op})
		case chance(w.abandon):
			if clients[i] = nil; !p.done {
				late = append(late, p)
			}
		case !p.done:
			execute(p)
		default:
			clients[i] = nil
			tracetest.Append(run, trace.Event{Kind: trace.Return, Op: &trace.Op{Client: p.op.Client, Value: p.read}})
		}
	}
	return run
}

// plainlyLinearizable asks Porcupine about whole keys, with the obvious model.
func plainlyLinearizable(events []trace.Event) bool {
	byKey, open := map[string][]*porcupine.Operation{}, map[string]*porcupine.Operation{}
	for i, e := range events {
		if e.Kind == trace.Call {
			open[e.Op.Client] = &porcupine.Operation{Input: e.Op, Call: int64(i), Return: math.MaxInt64}
			byKey[e.Op.Key] = append(byKey[e.Op.Key], open[e.Op.Client])
		} else {
			open[e.Op.Client].Output, open[e.Op.Client].Return = e.Op.Value, int64(i)
		}
	}
	model := porcupine.Model{
		Init: func() any { return "" },
		Step: func(state, input, output any) (bool, any) {
			switch op := input.(*trace.Op); op.Kind {
			case trace.OpPut:
				return true, op.Value
			case trace.OpAppend:
				return true, state.(string) + op.Value
			default:
				return output == state, state
			}
		},
	}
	for _, ops := range byKey {
		var history []porcupine.Operation
		for _, op := range ops {
			if op.Output != nil || op.Input.(*trace.Op).Kind != trace.OpGet {
				history = append(history, *op)
			}
		}
		if !porcupine.CheckOperations(model, history) {
			return false
		}
	}
	return true
}

func TestAgreesWithPlainPorcupine(t *testing.T) {
	for w, seeds := range map[workload]uint64{
		{ops: 12, clients: 3, keys: 1, values: 2, abandon: 8, corrupt: 3}:      2000,
		{ops: 30, clients: 4, keys: 2, abandon: 30, corrupt: 10}:               1000,
		{ops: 600, clients: 3, keys: 1, abandon: 500, corrupt: 200}:            40,
		{ops: 600, clients: 3, keys: 1, values: 2, abandon: 500, corrupt: 100}: 40,
	} {
		verdicts := map[check.Verdict]int{}
		for seed := range seeds {
			run := w.history(seed)
			r := report(t, run)
			verdicts[r.Verdict]++
			legal := run.Len()
			if r.Verdict == check.Violated {
				legal = r.Violations[0].Event - 1
				if plainlyLinearizable(tracetest.Events(run)[:legal+1]) {
					t.Fatalf("%+v, seed %d: a false alarm at event %d", w, seed, legal+1)
				}
			}
			if !plainlyLinearizable(tracetest.Events(run)[:legal]) {
				t.Fatalf("%+v, seed %d: a violation by event %d was missed", w, seed, legal)
			}
		}
		if verdicts[check.OK] == 0 || verdicts[check.Violated] == 0 || verdicts[check.Unknown] > 0 {
			t.Errorf("%+v: %v", w, verdicts)
		}
	}
}

func TestLongHistoriesAreDecided(t *testing.T) {
	for _, w := range []workload{
		{ops: 20000, clients: 5, keys: 1, abandon: 200},
		{ops: 5000, clients: 50, keys: 10, abandon: 50},
		{ops: 3000, clients: 20, keys: 1},
	} {
		run := w.history(1)
		if r := report(t, run); r.Verdict != check.OK {
			t.Errorf("%+v: %s", w, r.Verdict)
		}
		tracetest.Append(run, tracetest.Events(build(0, "", "c1 get 0; c1 ok never-written"))[5:]...)
		if r := report(t, run); r.Verdict != check.Violated || r.Violations[0].Event != run.Len() {
			t.Errorf("%+v with a false read: %s", w, r.Verdict)
		}
	}
}

func TestAskingOftenChangesNothing(t *testing.T) {
	for seed := range uint64(10) {
		run := workload{ops: 700, clients: 4, keys: 2, abandon: 100, corrupt: 200}.history(seed)
		c := check.New(run.Header)
		for i, e := range run.All() {
			if err := c.Add(e); err != nil {
				t.Fatal(err)
			}
			if i%13 == 0 {
				c.Report()
			}
		}
		same := func(a, b check.Violation) bool { return a.Event == b.Event && slices.Equal(a.Ops, b.Ops) }
		if !slices.EqualFunc(c.Report().Violations, report(t, run).Violations, same) {
			t.Errorf("seed %d: the reports differ", seed)
		}
	}
}

func TestViolationNamesTheFewOperations(t *testing.T) {
	noise := strings.Repeat("c3 put x 0; c3 ok; c3 get x; c3 ok 0; c3 put y 5; c3 ok;", 200)
	v := report(t, build(0, "", noise+"c1 put x 1; c1 ok; c1 put x 2; c2 get x; c2 ok 2; c4 get x; c4 ok 1")).Violations[0]
	var got []string
	for _, op := range v.Ops {
		got = append(got, fmt.Sprint(op.Client, " ", op.Kind, " ", op.Value, " ", op.Return != 0))
	}
	if want := []string{"c1 put 1 true", "c1 put 2 false", "c2 get 2 true", "c4 get 1 true"}; v.Key != "x" || !slices.Equal(got, want) {
		t.Errorf("key %s: %q", v.Key, got)
	}
}

func TestSearchOutOfBudgetIsUnknown(t *testing.T) {
	// Any 15 of the 30 equal appends could be those that were read, before one that nobody made.
	var script strings.Builder
	for i := range 30 {
		fmt.Fprintf(&script, "c%d append x a;", i)
	}
	r := report(t, build(0, "", script.String()+"cr get x; cr ok "+strings.Repeat("a", 15)+"b"))
	if r.Verdict != check.Unknown || !slices.Equal(r.Unknown, []string{"linearizability"}) {
		t.Errorf("%s, %v", r.Verdict, r.Unknown)
	}
}

func BenchmarkLinearizability(b *testing.B) {
	run := workload{ops: 2000, clients: 50, keys: 10}.history(1)
	b.Run("ours", func(b *testing.B) {
		for b.Loop() {
			if r := report(b, run); r.Verdict != check.OK {
				b.Fatal(r.Verdict)
			}
		}
	})
	b.Run("plain-porcupine", func(b *testing.B) {
		events := tracetest.Events(run)
		for b.Loop() {
			plainlyLinearizable(events)
		}
	})
}
