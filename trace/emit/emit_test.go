package emit_test

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/raft-playground/raft-playground/trace"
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

var noise = regexp.MustCompile(`,"t":[\d.]+|"node":0,|,"node":0|"ev":|"|[{}]`)

// expect compares the lines since the last call, without times and punctuation.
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
	p.expect(t, "state,role:follower,term:2,vote:-1", "truncate,from:1", "append,data:d,index:1,term:2", "state,commit:1", "apply,data:d,index:1")

	// An apply was on its way when a snapshot came.
	n.State(state{Term: 2, Role: "follower", Vote: -1, First: 9, SnapshotIndex: 9, SnapshotTerm: 2, Log: []entry{{2, nil}}})
	n.Apply(2, "late")
	p.expect(t, "snapshot,index:9,term:2", "state,commit:9")
}

func TestTheDeadAreSilent(t *testing.T) {
	p := start()
	first := boot(p.Run, 0)
	first.State(following(1, 0))
	p.out.Reset()

	first.Crash()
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
	off.Crash()
}

func TestACommandReadsTheSameOnEveryNode(t *testing.T) {
	type op struct {
		Key    string
		Shards []int
		Limit  *int
		ID     int64
		local  int
	}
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
		{data(0), "0"},
		{data(make(chan int)), "null"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
	if a, b := data(long+"a"), data(long+"b"); a == b || len(a) > 100 {
		t.Errorf("long commands are %s and %s", a, b)
	}
}

func TestWrongIndexesAreRefused(t *testing.T) {
	for want, s := range map[string]state{
		"it is no dummy":             {Log: []entry{{1, "a"}}},
		"but its SnapshotIndex is 0": {First: 7},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s, want %q", got, want)
				}
			}()
			boot(start().Run, 0).State(s)
		}()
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
