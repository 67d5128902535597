package load_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/gotest"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

const clusterLine = `{"ev":"cluster","voters":[0,1,2]}` + "\n"

// term is an event that shows in an outline by its number.
func term(n int) string { return fmt.Sprintf(`{"ev":"state","node":0,"term":%d}`, n) + "\n" }

// outline gives the terms, the loader's doubts and the result of each run.
func outline(runs tracetest.Runs) string {
	var all []string
	for _, run := range runs {
		var words []string
		for _, e := range run.All() {
			switch e.Kind {
			case trace.Term:
				words = append(words, fmt.Sprint(e.Term))
			case trace.Result:
				words = append(words, e.Fields[0].Value+":"+e.Text)
			case trace.Unsure:
				if reason := strings.TrimPrefix(e.Doubt.Reason, "doubt."); slices.Contains([]string{"torn", "event-like", "other-format", "parallel", "cut-short"}, reason) {
					words = append(words, reason+"?")
				}
			default:
			}
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, " | ")
}

// quotes returns the tester's lines in all the results.
func quotes(runs tracetest.Runs) (lines []trace.Field) {
	for _, run := range runs {
		if last := run.Event(run.Len()); last.Kind == trace.Result {
			lines = append(lines, last.Fields[1:]...)
		}
	}
	return lines
}

func TestRealGoTest(t *testing.T) {
	dir := t.TempDir()
	must(0, txtar.Write(must(txtar.ParseFile("testdata/lab.txtar")), dir))
	const named = "1 2 TestLongLine:passed | 1 3 TestFatal:failed | TestQuietFailure:failed | 1 4 5 TestSub:failed | 1 TestExit:failed | "
	const rest = "1 TestPanic:panicked | 1 torn? TestTorn:panicked | 1 TestHang:timed-out | lab/f:failed"
	for flag, want := range map[string]string{
		"-v": named + rest, "-json": named + rest,
		"-v=false": strings.NewReplacer(" TestLongLine:passed", "", "TestExit", "lab/b", "TestTorn", "lab/d").Replace(named + rest),
	} {
		cmd := exec.Command("go", "test", flag, "-vet=off", "-timeout=2s", "./...")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=")
		out, _ := cmd.CombinedOutput()
		runs, _, err := read(string(out), load.Options{})
		// With -json the packages come in any order.
		sorted := func(s string) []string { return slices.Sorted(strings.SplitSeq(s, " | ")) }
		if got := outline(runs); err != nil || !slices.Equal(sorted(got), sorted(want)) {
			t.Fatalf("%s: error %v\ngot  %s\nwant %s\n%s", flag, err, got, want, out)
		}
		lines, quoted := strings.Split(string(out), "\n"), quotes(runs)
		for _, says := range []string{
			"second line", "no agreement", "without events", "in a subtest", "apply out of order", "index out of range", "c_test.go:11",
			"unlock of unlocked mutex", "d_test.go:13", "timed out", "e_test.go:13", "undefined: missing",
		} {
			i := slices.IndexFunc(quoted, func(f trace.Field) bool { return strings.Contains(f.Value, says) })
			if i < 0 || !strings.Contains(lines[must(strconv.Atoi(quoted[i].Name))-1], says) {
				t.Errorf("%s: %q is not quoted with its line: %v", flag, says, quoted)
			}
		}
		if strings.Contains(fmt.Sprint(quoted), "testing.go") {
			t.Errorf("%s: frames of the standard library are quoted: %v", flag, quoted)
		}
	}
}

const raceReport = `==================
WARNING: DATA RACE
Read at 0x00c000094608 by goroutine 9:
  lab/raft.(*Raft).ticker()
      /lab/raft/raft.go:21 +0x2e

Previous write at 0x00c000094608 by goroutine 8:
  runtime.mapassign()
      /go/src/runtime/map.go:7 +0x0
  lab/raft.(*Raft).Start()
      /lab/raft/raft.go:50 +0x204

Goroutine 9 (running) created at:
  lab/raft.Make()
      /lab/raft/raft.go:90 +0x1e4
==================
`

// spelled turns "RUN A; 1; PASS A" into output of go test, in which a number is that term.
func spelled(short string) string {
	var out strings.Builder
	for item := range strings.SplitSeq(short, "; ") {
		verb, name, _ := strings.Cut(item, " ")
		n, err := strconv.Atoi(item)
		switch {
		case err == nil:
			out.WriteString(term(n))
		case item == "cluster":
			out.WriteString(clusterLine)
		case verb == "RUN" || verb == "PAUSE" || verb == "CONT" || verb == "NAME":
			fmt.Fprintf(&out, "=== %-5s Test%s\n", verb, name)
		case (verb == "PASS" || verb == "FAIL" || verb == "SKIP") && name != "":
			fmt.Fprintf(&out, "--- %s: Test%s (0.01s)\n", verb, name)
		default:
			out.WriteString(item + "\n")
		}
	}
	return out.String()
}

func TestResults(t *testing.T) {
	const paused = "RUN A; PAUSE A; RUN B; PAUSE B; "
	for _, c := range []struct{ name, input, want, err string }{
		{name: "-count", input: "RUN A; 1; PASS A; RUN A; 2; FAIL A; RUN A; 3; PASS A; FAIL", want: "1 TestA:passed | 2 TestA:failed | 3 TestA:passed"},
		{name: "goroutines outlive their test", input: "RUN A; 1; PASS A; 2; RUN B; 3; FAIL B; 4; FAIL", want: "1 2 TestA:passed | 3 4 TestB:failed"},
		{name: "and so without -v", input: "cluster; 1; FAIL A; 2; cluster; 3; FAIL; exit status 1; FAIL\tlab\t1s", want: "1 2 TestA:failed | 3"},
		{name: "without -v or clusters", input: "1; FAIL A; 2; FAIL B", want: "1 TestA:failed | 2 TestB:failed"},
		{name: "a pass without -v", input: "cluster; 1; cluster; 2; PASS; ok  \tlab\t1.0s", want: "1 | 2 :passed"},
		{name: "log.Fatal after a failure", input: "cluster; 1; FAIL A; cluster; 2; bad; exit status 1", want: "1 TestA:failed | 2 :failed"},
		{name: "two clusters in a test", input: "RUN A; cluster; 1; cluster; 2; FAIL A", want: "1 | 2 TestA:failed"},
		{name: "skipped", input: "RUN A; 1; SKIP A; PASS", want: "1 TestA:skipped"},
		{name: "cut off", input: "RUN A; 1; PASS A; RUN B; 2", want: "1 TestA:passed | 2"},
		{name: "killed", input: "RUN A; 1; signal: killed; FAIL\tlab\t9s", want: "1 TestA:failed"},
		{name: "a failure after the tests", input: "RUN A; 1; PASS A; PASS; leaked; exit status 1; FAIL\tlab\t1s", want: "1 TestA:passed | lab:failed"},
		{name: "a panic between tests", input: "RUN A; 1; PASS A; panic: late", want: "1 TestA:passed | :panicked"},
		{name: "a panic without a test", input: "1; panic: oops", want: "1 :panicked"},
		{name: "talk of failure", input: "RUN A; 1; panic: of a child; FAIL; exit status 2; S1 --- FAIL: vote; 2; PASS A; PASS", want: "1 2 TestA:passed"},
		{name: "a logged panic", input: "1; 12:00 recovered from panic: x; 2", want: "1 2"},
		{name: "a race", input: "RUN A; 1; " + raceReport + "; 2; FAIL A; RUN B; 3; FAIL B", want: "1 2 TestA:raced | 3 TestB:failed"},
		{name: "a race in a program", input: "1; " + raceReport, want: "1 :raced"},
		{name: "no events at all", input: "RUN A; PASS A; RUN B; FAIL B; FAIL; FAIL\tlab\t1s; FAIL", want: "TestB:failed"},
		{name: "no events and no failure", input: "RUN A; PASS A; PASS", err: "no test failed"},
		{name: "colour, and a CI's times", input: "2026-01-02T03:04:05.6Z === RUN   TestA; 1; \x1b[31m--- FAIL: TestA (1s)\x1b[0m", want: "1 TestA:failed"},
		{name: "a result after an event", input: "RUN A; " + strings.TrimSpace(term(1)) + "--- FAIL: TestA (1s)", want: "1 TestA:failed"},

		{name: "parallel, one at a time", input: paused + "CONT A; 1; CONT B; PASS A; 2; FAIL B", want: "1 TestA:passed | 2 TestB:failed"},
		{name: "parallel", input: paused + "CONT A; CONT B; 1; 2; FAIL B; PASS A; RUN C; 3; PASS C", want: "parallel? 1 2 | TestB:failed | 3 TestC:passed"},
		{name: "a cluster that runs while its test waits", input: "RUN A; 1; PAUSE A; RUN B; 2; PASS B; CONT A; PASS A", want: "1 parallel? 2 TestA:passed"},
		{name: "parallel subtests on one cluster", input: "RUN A; cluster; RUN A/x; PAUSE A/x; RUN A/y; PAUSE A/y; CONT A/x; CONT A/y; 1; PASS A", want: "1 TestA:passed"},

		{name: "a torn end", input: `RUN A; 1; FAIL A; RUN B; 2; {"ev":"sta`, want: "1 TestA:failed | 2 cut-short?", err: "in:6:"},
		{name: "a torn start", input: `RUN A; 1; PASS A; RUN B; {"ev":"sta`, want: "1 TestA:passed | ", err: "in:5:"},
		{name: "torn by log.Fatal", input: `RUN A; 1; {"ev":"sta12:00 bad; exit status 1`, want: "1 cut-short? TestA:failed", err: "in:3:"},
		{name: "torn by a timeout", input: `RUN A; 1; {"commit":0,"epanic: test timed out after 1s`, want: "1 torn? TestA:timed-out"},
		{name: "failures after an error", input: `RUN A; 1; {"ev":"stat"}; 2; PASS A; RUN B; 3; FAIL B`, want: "1 cut-short? TestA:passed | cut-short? TestB:failed", err: "in:3:"},
	} {
		runs, _, err := read(spelled(c.input), load.Options{})
		if got := outline(runs); got != c.want || (err == nil) != (c.err == "") || !strings.Contains(fmt.Sprint(err), c.err) {
			t.Errorf("%s: got %q and error %v, want %q and %s", c.name, got, err, c.want, cmp.Or(c.err, "none"))
		}
	}
}

func TestParallelTestsWithGroupsGetTheirOwnResults(t *testing.T) {
	input := spelled("RUN A; PAUSE A; RUN B; PAUSE B; CONT A; CONT B") + inGroup("TestA", term(1)) + inGroup("TestB", term(2)) + spelled("FAIL B; PASS A")
	if runs, _, err := read(input, load.Options{}); err != nil || outline(runs) != "1 TestA:passed | 2 TestB:failed" {
		t.Errorf("got %s and error %v", outline(runs), err)
	}
}

func TestEveryGroupEndsWithTheResult(t *testing.T) {
	input := spelled("RUN A") + inGroup("x", term(1)) + inGroup("y", term(2)) + inGroup("x", term(3)) + spelled("FAIL A; RUN B")
	runs, info, err := read(input, load.Options{})
	if err != nil || outline(runs) != "1 3 TestA:failed | 2 TestA:failed" || passedOver(info, "input.unfinished").Name != "TestB" {
		t.Errorf("got %s, %+v and error %v", outline(runs), info, err)
	}
}

func TestParallelSubtestsWithClustersAreDoubted(t *testing.T) {
	runs, _, err := read(spelled("RUN A; RUN A/x; PAUSE A/x; RUN A/y; PAUSE A/y; CONT A/x; CONT A/y; cluster; 1; cluster; 2; PASS A"), load.Options{})
	for run := range strings.SplitSeq(outline(runs), "|") {
		if err != nil || !strings.Contains(run, "parallel?") {
			t.Errorf("got %s and error %v", outline(runs), err)
		}
	}
}

func TestTheTestersLinesAreChosen(t *testing.T) {
	var hang strings.Builder
	for i := range 500 {
		fmt.Fprintf(&hang, "goroutine %d [select]:\nlab/rpc.wait(0x1)\n\t/lab/rpc.go:%d +0x1\n\n", i, i%50)
	}
	hang.WriteString("goroutine 501 [chan send, 2 minutes]:\nlab/raft.(*Raft).apply(0x1)\n\t/lab/raft.go:7 +0x1")
	noise := strings.Repeat("    raft_test.go:1: noise; debug; ", 100)
	for input, want := range map[string][]string{
		"panic: test timed out after 2m0s; " + hang.String():                       {"timed out", "chan send", "(*Raft).apply(...)", "raft.go:7"},
		raceReport + "; FAIL A":                                                    {"DATA RACE", "raft.go:21", "Previous write", "raft.go:50"},
		"Fatal: one(5) failed;         /lab/raft_test.go:9; a; b; c; d; FAIL A":    {"Fatal: one(5) failed", "raft_test.go:9"},
		"apply error: \xff" + strings.Repeat("x", 9999) + " got 20; exit status 1": {"apply error: \uFFFD", "got 20"},
	} {
		runs, _, err := read(spelled("RUN A; 1; "+noise+input), load.Options{})
		lines := quotes(runs)
		for _, says := range want {
			if got := fmt.Sprint(lines); err != nil || len(lines) > gotest.MaxLines || len(got) > 3000 || !strings.Contains(got, says) {
				t.Errorf("want %q: %s, error %v", says, got, err)
			}
		}
	}
}

func TestRecordsOfPackagesAreUntangled(t *testing.T) {
	record := func(pkg, output string) string {
		return fmt.Sprintf(`{"Action":"output","Package":%q,"Test":"Test%s","Output":%q}`+"\n", pkg, pkg, output)
	}
	input := record("A", spelled("RUN A")) + record("B", spelled("RUN B")) + record("A", term(1)[:9]) + record("B", term(2)) + record("A", term(1)[9:]) +
		`{"Action":"fail","Package":"B","Test":"TestB"}` + "\n" + record("A", spelled("PASS A"))
	runs, info, err := read(input, load.Options{})
	if got := outline(runs); err != nil || got != "1 TestA:passed | 2 TestB:failed" || runs[0].Event(1).Line != 3 || runs[1].Event(1).Line != 4 || info.Skipped != 0 {
		t.Errorf("got %s, %+v and error %v", got, info, err)
	}
	if runs, _, err = read(input+`{"Action":"outp`, load.Options{}); !strings.Contains(fmt.Sprint(err), "in:8: the last line is cut") || !strings.Contains(outline(runs), "TestB:failed") {
		t.Errorf("got %s and error %v", outline(runs), err)
	}
}
