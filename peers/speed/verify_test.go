package speed

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/raft-playground/raft-playground/trace/emit"
)

const turns = 5

// BenchmarkVerify compares the CPU time of "raft-replay verify", with all its
// checks, with that of "jq empty", which only parses the same file.
func BenchmarkVerify(b *testing.B) {
	if _, err := exec.LookPath("jq"); err != nil {
		b.Skip("the comparison needs jq on PATH")
	}
	program := build(b)

	for _, format := range []struct {
		name    string
		entries int
		write   func(b *testing.B, path string, entries int)
	}{
		{"changes", 5_000, toFile(writeChanges)},
		{"dumps", 5_000, toFile(writeDumps)},
		{"recorded", 1_000, func(b *testing.B, path string, entries int) { record(b, program, path, entries) }},
		{"etcd", 1_000, writeEtcd},
		{"history", 30_000, toFile(writeHistory)},
	} {
		for _, entries := range []int{format.entries, 10 * format.entries} {
			b.Run(fmt.Sprintf("%s/%d", format.name, entries), func(b *testing.B) {
				path := filepath.Join(b.TempDir(), "trace.jsonl")
				format.write(b, path, entries)
				var ours, theirs time.Duration
				for b.Loop() {
					// A busy host only ever adds time, so each gets the least of its turns.
					ours, theirs = time.Hour, time.Hour
					for range turns {
						ours = min(ours, spendOn(b, program, "verify", path)) // which fails unless the verdict is ok
						theirs = min(theirs, spendOn(b, "jq", "empty", path))
					}
				}
				info, err := os.Stat(path)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(info.Size())/1e6, "MB")
				b.ReportMetric(ours.Seconds(), "cpu-s")
				b.ReportMetric(theirs.Seconds(), "jq-cpu-s")
				b.ReportMetric(ours.Seconds()/theirs.Seconds(), "of-jq")
			})
		}
	}
}

// BenchmarkMemory gives the peak memory of commands on a million events.
func BenchmarkMemory(b *testing.B) {
	// A child's own count of its peak starts from its parent's.
	if _, err := exec.Command("time", "-f", "%M", "true").Output(); err != nil {
		b.Skip("the measurement needs GNU time on PATH")
	}
	program, dir := build(b), b.TempDir()
	path, peak := filepath.Join(dir, "run.msgpack"), filepath.Join(dir, "peak")
	record(b, program, path, 14_300)
	for name, args := range map[string][]string{
		"verify":      {"verify", path},
		"convert":     {"convert", path, "-o", filepath.Join(dir, "run.jsonl")},
		"show":        {"show", path},
		"svg":         {"show", path, "--svg", filepath.Join(dir, "run.svg")},
		"diff-of-two": {"diff", path, path},
	} {
		b.Run(name, func(b *testing.B) {
			var kilobytes float64
			for b.Loop() {
				err := exec.Command("time", append([]string{"-f", "%M", "-o", peak, program}, args...)...).Run()
				text, readErr := os.ReadFile(peak)
				_, scanErr := fmt.Sscan(string(text), &kilobytes)
				if err := errors.Join(err, readErr, scanErr); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(kilobytes*1024/1e6, "MB")
		})
	}
}

func build(b *testing.B) (program string) {
	program = filepath.Join(b.TempDir(), "raft-replay")
	spendOn(b, "go", "build", "-C", "../..", "-o", program, "./cmd/raft-replay")
	return program
}

// record has the simulator make a run of five nodes, with some 70 events for each entry.
func record(b *testing.B, program, path string, entries int) {
	script := filepath.Join(b.TempDir(), "run.raft")
	toFile(func(w io.Writer, entries int) { fmt.Fprintf(w, "set write-rate 50\nwait %dms\n", 20*entries) })(b, script, entries)
	spendOn(b, program, "run", script, "-o", path)
}

// spendOn runs a program, and returns its CPU time.
func spendOn(b *testing.B, program string, args ...string) time.Duration {
	b.Helper()
	cmd := exec.Command(program, args...)
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// writeEtcd takes a process of its own, since the tag that makes etcd's Raft
// trace would slow it down in BenchmarkCore.
func writeEtcd(b *testing.B, path string, entries int) {
	spendOn(b, "go", "test", "-tags", "with_tla", "-count=1", "-run", "^TestEtcdTrace$", ".", "-trace-file", path, "-trace-entries", strconv.Itoa(entries))
}

// toFile leaves errors to the buffer, which keeps the first.
func toFile(write func(w io.Writer, entries int)) func(*testing.B, string, int) {
	return func(b *testing.B, path string, entries int) {
		file, err := os.Create(path)
		if err != nil {
			b.Fatal(err)
		}
		w := bufio.NewWriter(file)
		write(w, entries)
		if err := errors.Join(w.Flush(), file.Close()); err != nil {
			b.Fatal(err)
		}
	}
}

type labEntry struct {
	term    int
	command string
}

// lab plays a made-up run of five nodes, and shows each state on the way. There
// is an election every 100 entries, and a snapshot that keeps the logs under 40.
func lab(entries int, show func(id int, s *emit.State[labEntry]), apply func(id, index int, e labEntry)) {
	var nodes [Nodes]emit.State[labEntry]
	// each changes all nodes, the leader first.
	each := func(leader int, change func(id int, s *emit.State[labEntry])) {
		for i := range Nodes {
			id := (leader + i) % Nodes
			change(id, &nodes[id])
			nodes[id].First = nodes[id].SnapshotIndex + 1
			show(id, &nodes[id])
		}
	}
	for i := range entries {
		term := 1 + i/100
		leader, e := term%Nodes, labEntry{term, "put k" + strconv.Itoa(i%97) + " " + strconv.Itoa(i)}
		if i%100 == 0 {
			each(leader, func(_ int, s *emit.State[labEntry]) { s.Term, s.Vote, s.Role = term, leader, "follower" })
			nodes[leader].Role = "leader"
		}
		each(leader, func(_ int, s *emit.State[labEntry]) { s.Log = append(s.Log, e) })
		each(leader, func(_ int, s *emit.State[labEntry]) { s.Commit++ })
		for id := range nodes {
			apply(id, i+1, e)
		}
		if i%40 == 39 {
			each(leader, func(_ int, s *emit.State[labEntry]) { s.SnapshotIndex, s.SnapshotTerm, s.Log = s.Commit, term, nil })
		}
	}
}

// writeChanges prints the run through package emit.
func writeChanges(w io.Writer, entries int) {
	run := emit.Start(w, Nodes)
	var nodes [Nodes]*emit.Node[labEntry]
	for id := range nodes {
		nodes[id] = emit.Boot(run, id, func(e labEntry) (int, any) { return e.term, e.command })
	}
	lab(entries, func(id int, s *emit.State[labEntry]) { nodes[id].State(*s) }, func(id, index int, e labEntry) { nodes[id].Apply(index, e.command) })
}

// writeDumps prints each whole state, with the terms of its log, as the least
// instrumentation does.
func writeDumps(w io.Writer, entries int) {
	fmt.Fprintln(w, `{"ev":"cluster","voters":[0,1,2,3,4]}`)
	lab(entries, func(id int, s *emit.State[labEntry]) {
		terms := make([]int, len(s.Log))
		for i, e := range s.Log {
			terms[i] = e.term
		}
		log, _ := json.Marshal(terms)
		fmt.Fprintf(w, `{"ev":"state","node":%d,"term":%d,"role":%q,"vote":%d,"commit":%d,"first":%d,"log":%s}`+"\n", id, s.Term, s.Role, s.Vote, s.Commit, s.First, log)
	}, func(int, int, labEntry) {})
}

// writeHistory prints the calls of ten clients on five keys, and nothing else.
// Each takes effect at some moment while it is open.
func writeHistory(w io.Writer, calls int) {
	type client struct {
		op, key, value string
		done           bool
	}
	var (
		random  = rand.New(rand.NewPCG(1, 2))
		clients [10]client
		store   = map[string]string{}
	)
	for calls > 0 {
		id := random.IntN(len(clients))
		switch c := &clients[id]; {
		case c.op == "":
			calls--
			*c = client{op: []string{"get", "put", "append"}[random.IntN(3)], key: fmt.Sprint("k", random.IntN(5))}
			if c.op != "get" {
				c.value = fmt.Sprint("v", calls, " ")
			}
			fmt.Fprintf(w, `{"ev":"call","client":%d,"op":%q,"key":%q,"value":%q}`+"\n", id, c.op, c.key, c.value)
		case c.done:
			fmt.Fprintf(w, `{"ev":"return","client":%d,"value":%q}`+"\n", id, c.value)
			c.op = ""
		case c.op == "get":
			c.done, c.value = true, store[c.key]
		case c.op == "put":
			c.done, store[c.key], c.value = true, c.value, ""
		default:
			c.done, store[c.key], c.value = true, store[c.key]+c.value, ""
		}
	}
}
