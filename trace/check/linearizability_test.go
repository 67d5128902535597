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

// The mixes of operations.
const (
	appending  = iota // get, put and append
	registers         // get and put
	comparing         // get, put and cas, as in Jepsen
	everything        // also append and delete
)

var mixes = [][]trace.OpKind{
	appending:  {trace.OpGet, trace.OpGet, trace.OpGet, trace.OpPut, trace.OpAppend, trace.OpAppend, trace.OpAppend},
	registers:  {trace.OpGet, trace.OpPut},
	comparing:  {trace.OpGet, trace.OpPut, trace.OpCas},
	everything: {trace.OpGet, trace.OpGet, trace.OpGet, trace.OpPut, trace.OpAppend, trace.OpCas, trace.OpCas, trace.OpDelete},
}

// workload describes a random history of a store, which is correct unless it corrupts or lies.
type workload struct {
	ops, clients, keys, mix int
	values                  int // how many different ones are written; 0 makes each unique
	// One in this many calls times out, fails, reads an old value, or takes effect
	// and is reported as failed; 0 for none.
	abandon, refuse, corrupt, lie int
	tick                          int // the clock moves at one in this many events; 0 for all
}

type pending struct {
	op           *trace.Op
	done, failed bool
	abandoned    bool
	read         string
}

func (w workload) history(seed uint64) *trace.Trace {
	var (
		rng     = rand.New(rand.NewPCG(seed, 2))
		run     = &trace.Trace{}
		clients = make([]*pending, w.clients)
		late    []*pending
		store   = map[string][]string{}
		ties    uint32
	)
	chance := func(n int) bool { return n > 0 && rng.IntN(n) == 0 }
	versions := func(key string) []string {
		if store[key] == nil {
			store[key] = []string{""}
		}
		return store[key]
	}
	execute := func(p *pending) {
		all := versions(p.op.Key)
		if p.done, p.read = true, all[len(all)-1]; (p.op.Kind == trace.OpGet || p.op.Kind == trace.OpCas) && chance(w.corrupt) {
			p.read = all[max(len(all)-2-rng.IntN(3), 0)]
		}
		switch p.failed = chance(w.refuse) || p.op.Kind == trace.OpCas && p.read != p.op.Old; {
		case p.failed || p.op.Kind == trace.OpGet:
		case p.op.Kind == trace.OpAppend:
			store[p.op.Key] = append(all, p.read+p.op.Value)
		default:
			store[p.op.Key] = append(all, p.op.Value)
		}
	}
	value := func(unique int) string {
		if w.values > 0 {
			unique = rng.IntN(w.values)
		}
		return fmt.Sprintf("<%d>", unique)
	}
	for calls := 0; calls < w.ops; {
		if len(late) > 0 && chance(300) {
			execute(late[0])
			late = late[1:]
		}
		if w.tick == 0 || chance(w.tick) {
			ties = 0
		}
		i := rng.IntN(w.clients)
		switch p := clients[i]; {
		case p == nil:
			calls++
			op := &trace.Op{Client: fmt.Sprint(i), Kind: mixes[w.mix][rng.IntN(len(mixes[w.mix]))], Key: fmt.Sprint(rng.IntN(w.keys)), Ties: ties}
			if op.Kind != trace.OpDelete {
				op.Value = value(calls)
			}
			if all := versions(op.Key); op.Kind == trace.OpCas {
				op.Old = all[max(len(all)-1-rng.IntN(3), 0)]
			}
			clients[i] = &pending{op: op, abandoned: chance(w.abandon)}
			tracetest.Append(run, trace.Event{Kind: trace.Call, Op: op})
		case p.abandoned && chance(2):
			if clients[i] = nil; !p.done && chance(2) {
				late = append(late, p)
			}
		case !p.done:
			execute(p)
		case !p.abandoned:
			clients[i], ties = nil, ties+1
			tracetest.Append(run, trace.Event{Kind: trace.Return, Op: &trace.Op{Client: p.op.Client, Value: p.read, Failed: p.failed || chance(w.lie)}})
		}
	}
	return run
}

// plainOp is an operation as the definition has it. Its times are places among the events.
type plainOp struct {
	*trace.Op
	result      *trace.Op
	client      int
	start, ret  int
	predecessor *plainOp // its client's last on the key that succeeded
}

// plainlyLinearizable asks Porcupine about whole keys as far as the first count
// events show them, with the obvious model.
func plainlyLinearizable(events []trace.Event, count int) bool {
	var (
		byKey   = map[string][]*plainOp{}
		open    = map[string]*plainOp{}
		last    = map[[2]string]*plainOp{}
		returns []int
	)
	for i, e := range events {
		if e.Kind == trace.Call {
			o := &plainOp{Op: e.Op, client: int(number(e.Op.Client)), start: i, ret: math.MaxInt32, predecessor: last[[2]string{e.Op.Client, e.Op.Key}]}
			if e.Op.Ties > 0 {
				o.start = returns[len(returns)-int(e.Op.Ties)]
			}
			open[o.Client], byKey[o.Key] = o, append(byKey[o.Key], o)
			continue
		}
		o := open[e.Op.Client]
		if returns = append(returns, i); i < count {
			o.result, o.ret = e.Op, i
		}
		if !e.Op.Failed {
			last[[2]string{o.Client, o.Key}] = o
		}
	}
	type state struct {
		value string
		last  [8]*plainOp // of each client, where ties matter
	}
	tied := slices.ContainsFunc(events, func(e trace.Event) bool { return e.Op.Ties > 0 })
	model := porcupine.Model{
		Init: func() any { return state{} },
		Step: func(before, input, _ any) (bool, any) {
			s, o := before.(state), input.(*plainOp)
			if p := o.predecessor; tied && p != nil && p.result != nil && (s.last[o.client] == nil || s.last[o.client].ret < p.ret) {
				return false, s
			}
			if tied && o.result != nil {
				s.last[o.client] = o
			}
			switch {
			case o.Kind == trace.OpGet:
				return o.result.Value == s.value, s
			case o.Kind == trace.OpCas && s.value != o.Old:
				return o.result == nil, s
			case o.Kind == trace.OpAppend:
				s.value += o.Value
			default:
				s.value = o.Value
			}
			return true, s
		},
	}
	for _, ops := range byKey {
		var history []porcupine.Operation
		for _, o := range ops {
			if o.start < count && (o.result == nil && o.Kind != trace.OpGet || o.result != nil && !o.result.Failed) {
				history = append(history, porcupine.Operation{Input: o, Call: int64(o.start), Return: int64(o.ret)})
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
		{ops: 12, clients: 3, keys: 1, values: 2, abandon: 4, corrupt: 3}:                                              2000,
		{ops: 30, clients: 4, keys: 2, abandon: 15, corrupt: 10}:                                                       1000,
		{ops: 600, clients: 3, keys: 1, abandon: 250, corrupt: 200}:                                                    20,
		{ops: 600, clients: 3, keys: 1, values: 2, abandon: 250, corrupt: 100}:                                         20,
		{ops: 24, clients: 3, keys: 1, mix: comparing, values: 3, abandon: 3, corrupt: 2}:                              1500,
		{ops: 16, clients: 4, keys: 1, mix: everything, values: 2, abandon: 4, refuse: 8, corrupt: 4, lie: 10}:         1500,
		{ops: 16, clients: 3, keys: 2, mix: everything, values: 2, abandon: 6, refuse: 8, corrupt: 2, lie: 8, tick: 8}: 1500,
		{ops: 12, clients: 3, keys: 1, mix: registers, abandon: 8, corrupt: 2, tick: 20}:                               1000,
		{ops: 500, clients: 3, keys: 1, mix: comparing, values: 3, abandon: 100, corrupt: 30}:                          30,
		{ops: 500, clients: 3, keys: 1, mix: everything, abandon: 150, refuse: 20, corrupt: 300, lie: 300, tick: 5}:    30,
	} {
		verdicts := map[check.Verdict]int{}
		for seed := range seeds {
			run := w.history(seed)
			r, events := report(t, run), tracetest.Events(run)
			verdicts[r.Verdict]++
			legal := run.Len()
			if r.Verdict == check.Violated {
				legal = r.Violations[0].Event - 1
				if plainlyLinearizable(events, legal+1) {
					t.Fatalf("%+v, seed %d: a false alarm at event %d", w, seed, legal+1)
				}
			}
			if !plainlyLinearizable(events, legal) {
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
		{ops: 20000, clients: 5, keys: 1, abandon: 100},
		{ops: 5000, clients: 50, keys: 10, abandon: 25},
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
		run := workload{ops: 700, clients: 4, keys: 2, mix: everything, abandon: 50, refuse: 20, corrupt: 200, lie: 500, tick: int(seed)}.history(seed)
		c := check.New(run.Header)
		for i, e := range run.All() {
			if err := c.Add(e); err != nil {
				t.Fatal(err)
			}
			if i%3 == 0 {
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

func TestHistoriesWithTimeoutsAreDecided(t *testing.T) {
	for mix := range mixes {
		for _, w := range []workload{
			{keys: 1, abandon: 100},
			{keys: 1, abandon: 100, values: 5},
			{keys: 1, abandon: 20},
			{keys: 8, abandon: 20, values: 5},
		} {
			w.ops, w.clients, w.mix = 2000, 5, mix
			if r := report(t, w.history(1)); r.Verdict != check.OK {
				t.Errorf("%+v: %s", w, r.Verdict)
			}
			w.corrupt = 5
			if r := report(t, w.history(1)); r.Verdict != check.Violated {
				t.Errorf("%+v: %s", w, r.Verdict)
			}
		}
	}
}

// subsetSum is a history that exhausts a search: open appends of 1 to 30 letters,
// and a read of one letter more than they have together.
func subsetSum() string {
	var script strings.Builder
	for i := 1; i <= 30; i++ {
		fmt.Fprintf(&script, "c%d append x %s;", i, strings.Repeat("a", i))
	}
	return script.String() + "cr get x; cr ok " + strings.Repeat("a", 30*31/2+1) + ";"
}

func TestSearchOutOfBudgetIsUnknown(t *testing.T) {
	r := report(t, build(0, "", subsetSum()))
	if r.Verdict != check.Unknown || !slices.Equal(r.Unknown, []string{"linearizability"}) {
		t.Errorf("%s, %v", r.Verdict, r.Unknown)
	}
}

func TestViolationIsFoundAfterAnUndecidedWindow(t *testing.T) {
	stuck := subsetSum() + strings.Repeat("cr put x 1; cr ok; cr get x; cr ok 1;", 200)
	for _, ending := range []string{"cr get x; cr ok 1b", "cr put x 2; cr ok; cr get x; cr ok 1"} {
		run := build(0, "", stuck+ending)
		if r := report(t, run); r.Verdict != check.Violated || r.Violations[0].Event != run.Len() {
			t.Errorf("%s: %s", ending, r.Verdict)
		}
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
			plainlyLinearizable(events, len(events))
		}
	})
}
