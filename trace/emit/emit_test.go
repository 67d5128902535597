package emit_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"math"
	"math/big"
	"net"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/emit"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

type entry struct {
	term    int
	command any
}

type state = emit.State[entry]

func boot(r *emit.Run, id int) *emit.Node[entry] {
	return emit.Boot(r, id, func(e entry) (int, any) { return e.term, e.command })
}

func following(term, commit int, log ...entry) state {
	return state{Term: term, Role: "follower", Vote: -1, Commit: commit, First: 1, Log: log}
}

// printer is a run, and what it has printed.
type printer struct {
	*emit.Run
	out bytes.Buffer
}

func start() *printer {
	p := new(printer)
	p.Run = emit.Start(&p.out, 3)
	return p
}

var noise = regexp.MustCompile(`,"t":[\d.e-]+|,"instance":\d+|,"source":"[^"]*"|,"node":0|"ev":|"|[{}]`)

// expect compares the lines since the last call, without times, instances, sources and punctuation.
func (p *printer) expect(t *testing.T, want ...string) {
	t.Helper()
	if got := strings.Fields(noise.ReplaceAllString(p.out.String(), "")); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	p.out.Reset()
}

func TestOnlyChangesArePrinted(t *testing.T) {
	p := start()
	n := boot(p.Run, 0)
	s := state{Term: 1, Role: "leader", Log: []entry{{}, {1, "a"}, {1, []int{7}}, {1, "c"}}}
	n.State(s)
	p.out.Reset()

	n.State(s)
	s.Log[2].command = []int{7} // an equal copy
	n.State(s)
	p.expect(t)

	s.Log[1].command = "overwritten"
	n.State(s)
	p.expect(t, "truncate,from:1", "append,data:overwritten,index:1,term:1", "append,data:[7],index:2,term:1", "append,data:c,index:3,term:1")

	// One message deposes, truncates, commits and applies.
	n.Apply(1, "d")
	n.State(following(2, 1, entry{2, "d"}))
	p.expect(t, "apply,data:d,index:1", "state,role:follower,term:2,vote:-1", "truncate,from:1", "append,data:d,index:1,term:2", "state,commit:1")

	// An apply was on its way when a snapshot came.
	n.State(state{Term: 2, Role: "follower", Vote: -1, First: 9, SnapshotIndex: 9, SnapshotTerm: 2, Log: []entry{{2, nil}}})
	n.Apply(2, "late")
	n.ApplySnapshot(9)
	n.Apply(10, "uncommitted")
	n.Crash()
	p.expect(t, "snapshot,index:9,term:2", "state,commit:0", "apply,data:late,index:2", "apply,index:9,snapshot:true", "apply,data:uncommitted,index:10", "crash")
}

func TestASnapshotTakesOnlyWhatIsGone(t *testing.T) {
	a, b, c := entry{1, "a"}, entry{1, "b"}, entry{2, "c"}
	for name, test := range map[string]struct {
		term int
		rest []entry
		want []string
	}{
		"its own":                 {1, []entry{b, c}, []string{"state,commit:1", "snapshot,index:1,term:1"}},
		"with a wrong term":       {3, []entry{b, c}, []string{"snapshot,index:1,kept:true,term:3", "state,commit:1"}},
		"and the last entry lost": {3, []entry{b}, []string{"snapshot,index:1,kept:true,term:3", "truncate,from:3", "state,commit:1"}},
		"in place of the log":     {3, nil, []string{"truncate,from:2", "snapshot,index:1,term:3", "state,commit:1"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := start()
			n := boot(p.Run, 0)
			n.State(following(3, 0, a, b, c))
			p.out.Reset()
			s := following(3, 1, test.rest...)
			s.First, s.SnapshotIndex, s.SnapshotTerm = 2, 1, test.term
			n.State(s)
			n.State(s)
			p.expect(t, test.want...)
		})
	}
}

func TestAnOlderSnapshotTakesOnlyWhatIsGone(t *testing.T) {
	whole := following(1, 2, entry{1, "a"}, entry{1, "b"})
	for compacted, want := range map[int][]string{
		0: {"snapshot,index:1,term:1", "state,commit:2,first:2,log:[term:1,data:b],role:follower,term:1,vote:-1"},
		2: {"truncate,from:2", "snapshot,index:1,term:1", "state,commit:2,first:2,log:[],role:follower,term:1,vote:-1"},
	} {
		p, s := start(), whole
		n := boot(p.Run, 0)
		s.First, s.Log, s.SnapshotIndex, s.SnapshotTerm = compacted+1, s.Log[compacted:], 2, 1
		n.State(s)
		p.out.Reset()
		s.First, s.SnapshotIndex = min(s.First, 2), 1
		n.State(s)
		p.expect(t, want...)
	}
}

func TestTheCaseOfARoleChangesNothing(t *testing.T) {
	p := start()
	n := boot(p.Run, 0)
	n.State(following(1, 0))
	p.out.Reset()
	for _, role := range []string{"LEADER", "Leader"} {
		n.State(state{Term: 1, Role: role, Next: []int{1, 1}, Match: []int{0, 0}})
	}
	p.expect(t, "state,role:leader,term:1,vote:0", "state,match:[0,0],next:[1,1]")
}

// values returns what the lines so far have under a key.
func (p *printer) values(key string) (all []string) {
	for _, match := range regexp.MustCompile(`"`+key+`":"?([^,"}]*)`).FindAllStringSubmatch(p.out.String(), -1) {
		all = append(all, match[1])
	}
	return all
}

func TestEachBootIsAnInstance(t *testing.T) {
	seen := map[string]bool{}
	for range 2 {
		p := start()
		boot(p.Run, 0).State(following(0, 0))
		boot(p.Run, 0).State(following(0, 0))
		for _, instance := range p.values("instance") {
			seen[instance] = true
		}
	}
	if len(seen) != 4 {
		t.Errorf("four boots are the instances %v", seen)
	}
}

type wrapped struct{ *emit.Node[entry] }

func (w wrapped) show(term int)   { w.State(following(term, 0)) }
func (w wrapped) unlock(term int) { w.show(term) }

func TestTheSourceIsTheCallerOfTheWrappers(t *testing.T) {
	here := func() string {
		_, _, line, _ := runtime.Caller(1)
		return fmt.Sprint("emit_test.go:", line)
	}
	p := start()
	n := wrapped{boot(p.Run, 0)}
	p.out.Reset()
	want := []string{
		func() string { n.show(1); return here() }(),
		func() string { n.unlock(2); return here() }(),
		func() string { defer n.unlock(3); return here() }(),
		func() (at string) { defer func() { at = recover().(string) }(); defer n.show(4); panic(here()) }(),
		func() string { n.At("raft.go:7").State(following(5, 0)); return "raft.go:7" }(),
		func() string { p.At("test.go:8").Note(""); return "test.go:8" }(),
		func() string { n.Apply(1, 1); return here() }(),
	}
	if got := p.values("source"); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestTimeHasNanoseconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start()
		time.Sleep(time.Second + time.Nanosecond)
		if p.Note(""); !slices.Equal(p.values("t"), []string{"0", "1000.000001"}) {
			t.Error(p.values("t"))
		}
	})
}

func TestClientCalls(t *testing.T) {
	p := start()
	p.out.Reset()
	p.CallCAS(1, "x", "a", "b\xff")
	p.Fail(1)
	p.Partition(nil, []int{1})
	p.expect(t, `call,client:1,key:x,old:a,op:cas,value:b\\xff`, "return,client:1,ok:false", "fault,groups:[[],[1]]")

	clerk := &struct{ requests int }{}
	p.Call(clerk, "put", "x", "1")
	clerk.requests++
	p.Return(clerk, "")
	if names := p.values("client"); names[0] != names[1] {
		t.Errorf("one client has the names %q", names)
	}
}

func TestEachGroupHasItsVerdict(t *testing.T) {
	p := start()
	var all sync.WaitGroup
	for name, terms := range map[string][]int{"sound": {1, 2}, "broken": {1, 1}} {
		all.Go(func() {
			group := p.Group(name, 2)
			for id, term := range terms {
				n := boot(group, id)
				n.State(following(0, 0))
				n.State(state{Term: term, Role: "leader", Vote: id})
			}
		})
	}
	all.Wait()
	runs, reports := judge(t, p.out.Bytes())
	twoLeaders := map[string]bool{}
	for i, run := range runs {
		twoLeaders[run.Group] = slices.ContainsFunc(reports[i].Violations, func(v check.Violation) bool { return v.Invariant == "election-safety" })
	}
	if !maps.Equal(twoLeaders, map[string]bool{"sound": false, "broken": true}) {
		t.Error(twoLeaders)
	}

	replaced, group := p.Group(7, 1), p.Group(7, 1)
	p.out.Reset()
	replaced.Note("late")
	group.Note("now")
	p.End()
	group.Note("late")
	p.expect(t, "note,group:7,text:now")
}

type fullDisk struct{ writes int }

func (d *fullDisk) Write([]byte) (int, error) {
	d.writes++
	return 0, io.ErrShortWrite
}

func TestAFailedWriteEndsTheTrace(t *testing.T) {
	var disk fullDisk
	if emit.Start(&disk, 3).Note("after the hole"); disk.writes != 1 {
		t.Errorf("%d writes", disk.writes)
	}
}

func TestTheDeadAreSilent(t *testing.T) {
	p := start()
	first := boot(p.Run, 0)
	first.State(following(1, 0))
	p.out.Reset()

	p.Crash(0)
	p.Crash(0)
	p.Crash(1)
	first.State(following(2, 0))
	second := boot(p.Run, 0)
	second.State(following(1, 0))
	first.Crash()
	boot(p.Run, 0)
	second.State(following(3, 0))
	p.End()
	p.Note("late")
	p.expect(t, "crash", "restart", "state,commit:0,first:1,log:[],role:follower,term:1,vote:-1", "restart")

	off := boot(nil, 0)
	off.State(following(1, 0))
	off.Apply(1, "a")
	off.At("raft.go:1").ApplySnapshot(1)
	off.Send(1, 0).Done(true, 0)
	off.Receive(0).Reply(0)
	off.Crash()
	(*emit.Run)(nil).At("raft.go:1").Group(1, 3).Crash(0)
}

func TestACommandReadsTheSameOnEveryNode(t *testing.T) {
	type op struct {
		Key    string
		Shards []int
		Limit  *int
		ID     int64
		Done   chan int
		Secret any `json:"-"`
		local  int
	}
	type hidden struct {
		key    string
		amount *big.Int
		tags   map[string]int
		mu     sync.Mutex
	}
	locked := &hidden{key: "y"}
	locked.mu.Lock()
	defer locked.mu.Unlock()
	cycle := &op{Key: "x"}
	cycle.Secret = cycle
	data := func(command any) string {
		p := start()
		n := boot(p.Run, 0)
		n.State(following(1, 1, entry{1, nil}))
		p.out.Reset()
		n.Apply(1, command)
		return strings.TrimSuffix(strings.TrimPrefix(noise.ReplaceAllString(p.out.String(), ""), "apply,data:"), ",index:1\n")
	}
	long := strings.Repeat("x", 5000)
	for _, c := range [][2]string{
		{data(&op{Key: "x", Shards: []int{}, Limit: new(0), local: 1}), "Key:x"},
		{data(op{Key: "x"}), "Key:x"},
		{data(op{ID: 1<<62 + 1}), "ID:4611686018427387905"},
		{data(op{Key: "x", Done: make(chan int), Secret: 0}), "Key:x,Secret:0"},
		{data(cycle), "Key:x,Secret:(itself)"},
		{data(map[[1]int]int{{1}: 0}), "[1]:0"},
		{data([]float64{0.5, math.Inf(1)}), "[0.5,+Inf]"},
		{data([]byte("a\xfe")), `a\\xfe`},
		{data(big.NewInt(12)), "12"},
		{data(net.IP{10, 0, 0, 1}), "10.0.0.1"},
		{data(0), "0"},
		{data(nil), "null"},
		{data(make(chan int)), "apply"},
		{data(struct{ done chan int }{}), "apply"},
		{data(&hidden{key: "x", amount: big.NewInt(12), tags: map[string]int{"a": 1}}), "amount:12,key:x,tags:a:1"},
		{data(op{Secret: locked}), "Secret:key:y"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
	if a, b := data(long+"a"), data(long+"b"); a == b || len(a) > 100 {
		t.Errorf("long commands are %s and %s", a, b)
	}
}

func TestOddIndexesArePrintedWithANote(t *testing.T) {
	for _, test := range []struct {
		state
		want string
	}{
		{state{Log: []entry{{1, "a"}}}, `(?s)"note".*it is not a dummy.*"append","data":"a","index":0`},
		{state{First: 7, Log: []entry{{1, "a"}}}, `(?s)"first":7.*"note".*but SnapshotIndex is 0`},
	} {
		p := start()
		n := boot(p.Run, 0)
		n.State(test.state)
		n.State(test.state)
		if !regexp.MustCompile(test.want).Match(p.out.Bytes()) || len(p.values("text")) != 1 {
			t.Errorf("want %s once in\n%s", test.want, &p.out)
		}
	}

	p := start()
	emit.Boot(p.Run, 0, func(e *entry) (int, any) { return e.term, e.command }).State(emit.State[*entry]{Role: "follower", Log: []*entry{nil, {1, "a"}}})
	p.expect(t, "cluster,voters:[0,1,2]", "state,commit:0,first:1,log:[term:1,data:a],role:follower,term:0,vote:0")
}

func TestLogsWithAnEntryAtIndexZeroDoNotPass(t *testing.T) {
	p := start()
	for id := range 3 {
		boot(p.Run, id).State(state{Term: 1, Role: "follower", Vote: -1, Commit: 1, Log: []entry{{1, id}, {1, "b"}}})
	}
	if _, reports := judge(t, p.out.Bytes()); reports[0].Doubts["log-matching"].Line == 0 {
		t.Errorf("the first entries differ, and there is no doubt: %+v", reports[0])
	}
}

type fataler interface{ Fatal(...any) }

func read(t fataler, lines []byte) *trace.Trace {
	var runs tracetest.Runs
	if _, err := load.Read("test", bytes.NewReader(lines), &runs, load.Options{}); err != nil {
		t.Fatal(err, "\n", string(lines))
	}
	return runs[0]
}

// Whatever is done to a log, right or wrong, the reader ends up with that log.
func TestTheReaderSeesTheTrueLog(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := start()
		n, s := boot(p.Run, 0), following(3, 0)
		small := rapid.IntRange(1, 3)
		for range rapid.IntRange(1, 30).Draw(t, "steps") {
			at := rapid.IntRange(0, len(s.Log)).Draw(t, "at")
			e := entry{small.Draw(t, "term"), small.Draw(t, "command")}
			switch step := rapid.IntRange(0, 8).Draw(t, "step"); {
			case step == 0:
				s.Log = s.Log[:at]
			case step == 1 && at < len(s.Log):
				s.Log[at] = e
			case step == 2 && at < len(s.Log):
				s.SnapshotIndex, s.SnapshotTerm, s.Log = s.First+at, s.Log[at].term, s.Log[at+1:]
			case step == 3: // any snapshot, even an older one, under any entries
				s.SnapshotIndex, s.SnapshotTerm, s.Log = rapid.IntRange(0, 12).Draw(t, "index"), e.term, s.Log[at:]
			case step == 4:
				n = boot(p.Run, 0)
				s.Log = s.Log[:at]
			case step == 5:
				n = boot(p.Run, 0)
				s.SnapshotIndex, s.SnapshotTerm = s.First+at, e.term
			default:
				s.Log = append(s.Log, e)
			}
			s.First = s.SnapshotIndex + 1
			n.State(s)
		}
		run := read(t, p.out.Bytes())
		seen := map[int]string{}
		for _, e := range run.All() {
			if e.Kind == trace.Append {
				seen[int(e.Index)] = fmt.Sprint(entry{int(e.Term), e.Payload.Data})
			}
		}
		end, err := run.StateAt(run.Len())
		if err != nil || int(end.Node(1).Log.LastIndex()) != s.SnapshotIndex+len(s.Log) {
			t.Fatalf("the reader's log is not as long as that of %+v: %v\n%s", s, err, &p.out)
		}
		for i, e := range s.Log {
			if seen[s.First+i] != fmt.Sprint(e) {
				t.Fatalf("the reader has %v, and the node %+v\n%s", seen, s, &p.out)
			}
		}
	})
}

func TestLinesAreWhole(t *testing.T) {
	p := start()
	var all sync.WaitGroup
	for id := range 3 {
		all.Go(func() {
			n, s := boot(p.Run, id), following(1, 0)
			for i := range 200 {
				s.Log = append(s.Log, entry{1, i})
				n.State(s)
				p.Call(id, "put", "x", "\"\n")
				p.Return(id, "")
			}
		})
	}
	all.Wait()
	run := read(t, p.out.Bytes())
	end, err := run.StateAt(run.Len())
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range end.Nodes {
		if n.Log.LastIndex() != 200 {
			t.Errorf("%s has %d entries", n.Name, n.Log.LastIndex())
		}
	}
}

// BenchmarkUnlock is a call that finds nothing changed, as most do.
func BenchmarkUnlock(b *testing.B) {
	for _, length := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			n, s := boot(emit.Start(io.Discard, 3), 0), following(1, 0, slices.Repeat([]entry{{1, "a"}}, length)...)
			n.State(s)
			for b.Loop() {
				n.State(s)
			}
		})
	}
}
