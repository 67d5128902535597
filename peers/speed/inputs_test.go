package speed

// This file makes the inputs of BenchmarkVerify.

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// millionEvents is how many entries make a recorded run of that length.
const millionEvents = 14_300

type inputKind struct {
	name  string
	size  int // in entries or calls
	write func(b *testing.B, path string, size int) input
}

func inputKinds(program string) []inputKind {
	recorded := func(ending string) func(*testing.B, string, int) input {
		return func(b *testing.B, path string, entries int) input {
			if record(b, program, path+ending, entries); ending == ".jsonl" {
				return jsonFiles(path + ending)
			}
			return input{files: []string{path + ending}}
		}
	}
	return []inputKind{
		{"file", millionEvents, recorded(".msgpack")},
		{"changes", 50_000, jsonLines(0, writeChanges)},
		{"dumps", 50_000, jsonLines(0, writeDumps)},
		{"recorded", 10_000, recorded(".jsonl")},
		{"etcd", 10_000, writeEtcd},
		{"history", 300_000, jsonLines(0, func(w io.Writer, calls int) { fewKeys(calls).writeJSON(w) })},
		{"history-timed", 300_000, jsonLines(0, func(w io.Writer, calls int) { fewKeys(calls).writeTimedJSON(w) })},
		{"history-edn", 300_000, jepsen(".edn", history.writeEDN)},
		{"history-log", 300_000, jepsen(".log", history.writeLog)},
		{"history-keys", 2_000_000, jsonLines(0, manyKeys)},
		{"history-story", 300_000, jsonLines(1, writeStaleRead)},
		{"go-test", 50_000, writeGoTest},
		{"go-test-json", 20_000, jsonLines(1, writeGoTestJSON)},
		{"merge", 50_000, writePerNode},
		{"doubts", 50_000, jsonLines(0, writeDoubtful)},
		{"story", 50_000, jsonLines(1, writeLostEntries)},
	}
}

func jsonFiles(paths ...string) input { return input{files: paths, asJSON: paths} }

func jsonLines(status int, write func(w io.Writer, size int)) func(*testing.B, string, int) input {
	return func(b *testing.B, path string, size int) input {
		in := jsonFiles(path + ".jsonl")
		toFile(b, in.files[0], func(w io.Writer) { write(w, size) })
		in.status = status
		return in
	}
}

// toFile leaves errors to the buffer, which keeps the first.
func toFile(b *testing.B, path string, write func(io.Writer)) {
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	w := bufio.NewWriter(file)
	write(w)
	if err := errors.Join(w.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
}

// record has the simulator make a run of five nodes, with some 70 events for each entry.
func record(b *testing.B, program, path string, entries int) {
	script := filepath.Join(b.TempDir(), "run.raft")
	toFile(b, script, func(w io.Writer) { fmt.Fprintf(w, "set write-rate 50\nwait %dms\n", 20*entries) })
	spendOn(b, 0, program, "run", script, "-o", path)
}

// writeEtcd takes a process of its own, since the tag that makes etcd's Raft
// trace would slow it down in BenchmarkCore.
func writeEtcd(b *testing.B, path string, entries int) input {
	path += ".ndjson"
	spendOn(b, 0, "go", "test", "-tags", "with_tla", "-count=1", "-run", "^TestEtcdTrace$", ".", "-trace-file", path, "-trace-entries", strconv.Itoa(entries))
	return jsonFiles(path)
}

// jepsen gives jq the same history, with the same times, as JSON Lines.
func jepsen(ending string, write func(history, io.Writer)) func(*testing.B, string, int) input {
	return func(b *testing.B, path string, calls int) input {
		toFile(b, path+ending, func(w io.Writer) { write(fewKeys(calls), w) })
		toFile(b, path+".jsonl", fewKeys(calls).writeTimedJSON)
		return input{files: []string{path + ending}, asJSON: []string{path + ".jsonl"}}
	}
}

// writeGoTest gives jq the events alone.
func writeGoTest(b *testing.B, path string, entries int) input {
	toFile(b, path+".log", func(w io.Writer) { writeTests(w, entries) })
	toFile(b, path+".jsonl", func(w io.Writer) {
		for line := range linesOf(writeTests, entries) {
			if bytes.HasPrefix(line, []byte("{")) {
				fmt.Fprintf(w, "%s\n", line)
			}
		}
	})
	return input{files: []string{path + ".log"}, asJSON: []string{path + ".jsonl"}, status: 1}
}

func writePerNode(b *testing.B, path string, entries int) input {
	var paths []string
	for id := range Nodes {
		paths = append(paths, fmt.Sprint(path, id, ".jsonl"))
		toFile(b, paths[id], func(w io.Writer) { writeNode(w, entries, id) })
	}
	return jsonFiles(paths...)
}
