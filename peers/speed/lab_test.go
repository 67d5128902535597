package speed

// This file prints a made-up run of a course lab, in the ways that labs do.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace/emit"
)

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

// linesOf yields what write prints, without the line breaks.
func linesOf(write func(io.Writer, int), entries int) iter.Seq[[]byte] {
	var text bytes.Buffer
	write(&text, entries)
	return bytes.SplitSeq(bytes.TrimSpace(text.Bytes()), []byte("\n"))
}

// writeTests prints what go test -v does for tests of 1,000 entries each, with a
// line of the program's own log after every fifth event. The last test fails.
func writeTests(w io.Writer, entries int) {
	const each = 1000
	for test := range entries / each {
		fmt.Fprintf(w, "=== RUN   TestAgree%d\n", test)
		n := 0
		for line := range linesOf(writeChanges, each) {
			if fmt.Fprintf(w, "%s\n", line); n%5 == 0 {
				fmt.Fprintf(w, "2026/01/02 15:04:05 S%d -> S%d AppendEntries args={Term:%d PrevLogIndex:%d Entries:[]}\n", n%3, n%4, test, n)
			}
			n++
		}
		if test < entries/each-1 {
			fmt.Fprintf(w, "--- PASS: TestAgree%d (1.25s)\n", test)
		} else {
			fmt.Fprintf(w, "    raft_test.go:41: no agreement\n--- FAIL: TestAgree%d (1.25s)\n", test)
		}
	}
	fmt.Fprint(w, "FAIL\nexit status 1\nFAIL\tlab/raft\t12.5s\n")
}

// writeGoTestJSON prints the same as go test -json does.
func writeGoTestJSON(w io.Writer, entries int) {
	var test string
	for line := range linesOf(writeTests, entries) {
		if name, starts := strings.CutPrefix(string(line), "=== RUN   "); starts {
			test = name
		}
		fmt.Fprintf(w, `{"Time":"2026-01-02T15:04:05.123456789Z","Action":"output","Package":"lab/raft","Test":%q,"Output":%q}`+"\n", test, string(line)+"\n")
	}
	fmt.Fprintln(w, `{"Time":"2026-01-02T15:04:05.123456789Z","Action":"fail","Package":"lab/raft","Elapsed":12.5}`)
}

// writeNode prints one node's lines, with times that put all the nodes' in order.
func writeNode(w io.Writer, entries, id int) {
	t, own := 0, fmt.Appendf(nil, `"node":%d,`, id)
	for line := range linesOf(writeDumps, entries) {
		if t++; t == 1 || bytes.Contains(line, own) {
			fmt.Fprintf(w, `%s,"t":%d}`+"\n", line[:len(line)-1], t)
		}
	}
}

// writeDoubtful has keys that the format does not know on every line. One of them
// may be the data of an entry, which raises a doubt.
func writeDoubtful(w io.Writer, entries int) {
	for line := range linesOf(writeChanges, entries) {
		line = bytes.Replace(line, []byte(`"data":`), []byte(`"payload":`), 1)
		fmt.Fprintf(w, `%s,"level":"debug","goroutine":17}`+"\n", line[:len(line)-1])
	}
}

// writeLostEntries ends a long run with a leader that lacks what was committed.
func writeLostEntries(w io.Writer, entries int) {
	writeChanges(w, entries)
	fmt.Fprintln(w, `{"ev":"truncate","node":0,"from":2}`)
	fmt.Fprintf(w, `{"ev":"state","node":0,"term":%d,"role":"leader","vote":0}`+"\n", entries)
}
