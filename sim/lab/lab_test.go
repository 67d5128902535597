package lab

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/raft-playground/raft-playground/sim/fuzz"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

const ourLab = "../../trace/emit/lab"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func built(t *testing.T, dir string) *Lab {
	t.Helper()
	l, err := Build(t.Context(), dir, nil)
	must(t, err)
	t.Cleanup(func() { must(t, l.Close()) })
	return l
}

// outcome is a run, with a report for each group.
type outcome struct {
	*Result
	output  string
	reports []check.Report
}

func run(t *testing.T, l *Lab, test string, seed uint64) outcome {
	t.Helper()
	var output bytes.Buffer
	result, err := l.Run(t.Context(), test, seed, &output)
	must(t, err)
	o := outcome{Result: result, output: output.String()}
	var runs tracetest.Runs
	_, err = load.Read(test, &output, &runs, load.Options{})
	must(t, err)
	for _, r := range runs {
		report, err := check.Run(r)
		must(t, err)
		o.reports = append(o.reports, report)
	}
	return o
}

func (o outcome) expectSound(t *testing.T, checks ...string) {
	t.Helper()
	if !o.Passed || len(o.Findings) > 0 {
		t.Fatalf("findings %v, and the output ends:\n%s", o.Findings, o.output[max(len(o.output)-1500, 0):])
	}
	for _, report := range o.reports {
		for _, v := range report.Violations {
			t.Errorf("line %d: %s", v.Line, v.Message)
		}
		for _, id := range checks {
			if slices.Contains(report.Unchecked, id) {
				t.Errorf("%s is not checked: %s", id, report.Why[id])
			}
		}
	}
}

var stateChecks = []string{"election-safety", "log-matching", "leader-completeness", "single-vote", "vote-quorum", "commit-quorum", "apply-order"}

// copyLab copies our lab as a student would have it, with replacements in its text, and returns the folder of its Raft.
func copyLab(t *testing.T, goMod string, replacements ...string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "my lab", "src")
	const ours = "github.com/raft-playground/raft-playground/trace/emit"
	replacer := strings.NewReplacer(append(replacements, ours+"/lab/labrpc", "6.5840/labrpc", ours, "6.5840/emit")...)
	for to, pattern := range map[string]string{"raft": "/*.go", "labrpc": "/labrpc/*.go", "emit": "/../emit.go"} {
		files, err := filepath.Glob(ourLab + pattern)
		must(t, errors.Join(err, os.MkdirAll(filepath.Join(root, to), 0o750)))
		for _, file := range files {
			text, err := os.ReadFile(file)
			if goMod == "" {
				text = append([]byte("//go:build go1.24\n\n"), text...)
			}
			must(t, errors.Join(err, os.WriteFile(filepath.Join(root, to, filepath.Base(file)), []byte(replacer.Replace(string(text))), 0o600)))
		}
	}
	if goMod != "" {
		must(t, os.WriteFile(filepath.Join(root, "go.mod"), []byte(goMod), 0o600))
	}
	return filepath.Join(root, "raft")
}

const goMod = "module 6.5840\n\ngo 1.24\n"

func listing(t *testing.T, dir string) (files []string) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		info, infoErr := entry.Info()
		files = append(files, name+" "+info.ModTime().String())
		return errors.Join(err, infoErr)
	}))
	return files
}

// A run follows from the code and the seed: not from the load, the line ends, or what the code prints.
func TestASeedRepeats(t *testing.T) {
	dir := copyLab(t, goMod)
	before := listing(t, filepath.Dir(dir))
	plain := built(t, dir)
	dir2 := copyLab(t, goMod, "\n", "\r\n", "func (rf *Raft) unlock() {", "func (rf *Raft) unlock() {\ndebugf(rf.me, rf.role)")
	must(t, os.WriteFile(filepath.Join(dir2, "util.go"), []byte(`package lab
import ("log"; "time")
func debugf(me int, role string) { log.Print("hello ", map[int]string{me: role, 9: time.Now().String()}) }`), 0o600))
	talkative := built(t, dir2)

	schedules := map[uint64]bool{}
	for seed := range uint64(6) {
		first := run(t, plain, "TestUnreliable", seed)
		first.expectSound(t, stateChecks...)
		schedules[first.Schedule] = true
		var again sync.WaitGroup
		for range 3 {
			again.Go(func() {
				var output strings.Builder
				if _, err := plain.Run(t.Context(), "TestUnreliable", seed, &output); err != nil || output.String() != first.output {
					t.Errorf("seed %d gives another output (%v)", seed, err)
				}
			})
		}
		again.Wait()
		printing := run(t, talkative, "TestUnreliable", seed)
		if printing.Schedule != first.Schedule {
			t.Errorf("with a print, seed %d gives another run", seed)
		}
		if !regexp.MustCompile(`"ev":"note".*"node":1,"source":"raft.go:\d+".*hello map\[1:`).MatchString(printing.output) {
			t.Error("the print is no note of its node")
		}
	}
	if len(schedules) != 6 {
		t.Errorf("6 seeds give %d runs", len(schedules))
	}
	if !slices.Equal(before, listing(t, filepath.Dir(dir))) {
		t.Error("the lab's folder has changed")
	}
}

// The lab has no go.mod, and names that say little.
func TestFindsTheStateByWhatItDoes(t *testing.T) {
	l := built(t, copyLab(t, "", "currentTerm", "epoch", "snapshotIndex", "base", "nextIndex", "cursor", "rf.role", "rf.mode", "\trole ", "\tmode ", " role: ", " mode: ", "votedFor", "choice"))
	want := map[string]string{
		"lock": "mu", "term": "epoch", "role": "mode", "leader": "leader", "candidate": "candidate", "log": "log", "entry-term": "Term",
		"command": "Command", "first": "base", "commit": "commitIndex", "snapshot-index": "base", "snapshot-term": "log[0].Term",
		"next": "cursor[]", "match": "matchIndex[]", "applies": "entries",
	}
	if !maps.Equal(l.Mapping, want) || len(l.Unknown) != 1 {
		t.Errorf("found %v, and not %v", l.Mapping, l.Unknown)
	}
	if l.MinTimeout < 150*time.Millisecond || l.MaxTimeout > 350*time.Millisecond || l.Heartbeat != 30*time.Millisecond {
		t.Errorf("timeouts %v..%v, heartbeat %v", l.MinTimeout, l.MaxTimeout, l.Heartbeat)
	}
	// Only its name tells a vote from the id of the leader, so it is not guessed.
	o := run(t, l, "TestSnapshot", 1)
	if o.expectSound(t, "log-matching", "commit-kept"); !slices.Contains(o.reports[0].Unchecked, "single-vote") {
		t.Error("single-vote is checked")
	}
	l.Mapping["vote"] = "choice"
	run(t, l, "TestSnapshot", 1).expectSound(t, stateChecks...)
}

func TestProcessesAndGroups(t *testing.T) {
	many, kv := built(t, ourLab+"/many"), built(t, ourLab+"/kv")
	for seed := range uint64(8) {
		o := run(t, many, "TestCrash", seed)
		if o.expectSound(t, stateChecks...); !strings.Contains(o.output, `"ev":"restart"`) || o.output != run(t, many, "TestCrash", seed).output {
			t.Errorf("seed %d shows no restart, or does not repeat", seed)
		}
		o = run(t, kv, "TestTwoGroups", seed)
		if o.expectSound(t, stateChecks...); len(o.reports) != 2 {
			t.Errorf("%d verdicts for two groups", len(o.reports))
		}
	}
}

// lineHas reports whether a line of our lab, such as "raft.go:12", holds some text.
func lineHas(t *testing.T, source, text string) bool {
	t.Helper()
	name, number, _ := strings.Cut(source, ":")
	file, err := os.ReadFile(filepath.Join(ourLab, name))
	must(t, err)
	line, _ := strconv.Atoi(number)
	return strings.Contains(strings.Split(string(file), "\n")[line-1], text)
}

func TestBugs(t *testing.T) {
	l := built(t, ourLab)
	l.Limits.Virtual = 20 * time.Second

	for _, c := range []struct{ bug, test, violates, at string }{
		{"longer-log-wins", "TestRejoin", "leader-completeness", "leader"},
		{"snapshot-term", "TestSnapshot", "snapshot-prefix", "rf.log"},
		{"old-term-commit", "TestPersist", "commit-quorum", "rf.commitIndex ="},
	} {
		t.Setenv("LAB_BUG", c.bug)
		violations := run(t, l, c.test, 1).reports[0].Violations
		if i := slices.IndexFunc(violations, func(v check.Violation) bool { return v.Invariant == c.violates }); i < 0 || !lineHas(t, violations[i].Source, c.at) {
			t.Errorf("%s gives %v", c.bug, violations)
		}
	}

	for _, c := range []struct {
		bug, test string
		passes    bool
		kind      wire.Kind
		at        string
	}{
		{"send-under-lock", "TestSnapshot", false, wire.Deadlock, "applyCh <-"},
		{"busy-loop", "TestElection", true, wire.BusyLoop, "for "},
	} {
		t.Setenv("LAB_BUG", c.bug)
		o := run(t, l, c.test, 1)
		if f := o.Finding(c.kind); f == nil || !lineHas(t, f.Source, c.at) || o.Passed != c.passes || (o.Finding(wire.TimeLimit) == nil) != c.passes {
			t.Errorf("%s: passed %v, with %v", c.bug, o.Passed, o.Findings)
		}
	}

	t.Setenv("LAB_BUG", "endless-loop")
	l.Limits.CPU = 300 * time.Millisecond
	if f := run(t, l, "TestRejoin", 1).Limit(); f == nil || !lineHas(t, f.Source, "for ") {
		t.Errorf("an endless loop gives %v", f)
	}
	l.Limits.CPU = DefaultLimits.CPU

	t.Setenv("LAB_BUG", "apply-unordered")
	failures := 0
	for seed := range uint64(20) {
		if o := run(t, l, "TestSnapshot", seed); !o.Passed {
			if failures++; o.reports[0].Verdict != check.Violated {
				t.Errorf("with seed %d only the tester notices the race", seed)
			}
		}
	}
	if failures == 0 || failures == 20 {
		t.Errorf("a race shows with %d of 20 seeds", failures)
	}

	t.Setenv("LAB_BUG", "")
	for kind, limit := range map[wire.Kind]func(*wire.Limits){
		wire.CPULimit:    func(l *wire.Limits) { l.CPU = time.Nanosecond },
		wire.MemoryLimit: func(l *wire.Limits) { l.Memory = 1 << 20 },
		wire.OutputLimit: func(l *wire.Limits) { l.Output = 1 },
	} {
		l.Limits = DefaultLimits
		limit(&l.Limits)
		if result, err := l.Run(t.Context(), "TestUnreliable", 1, io.Discard); err != nil || result.Passed || result.Limit().Kind != kind {
			t.Errorf("at the %s: %v, %v", kind, result, err)
		}
	}
}

func TestAsAProgram(t *testing.T) {
	l := built(t, ourLab)
	for bug, want := range map[string]string{"": "", "old-term-commit": "commit-quorum", "forget-vote": "single-vote", "stale-reply": "commit-quorum", "apply-unordered": "apply-order", "panic": "program", "endless-loop": "program"} {
		t.Setenv("LAB_BUG", bug)
		p, err := l.Program(t.Context())
		must(t, err)
		seeds := uint64(500)
		if bug == "" {
			seeds = 20
		}
		result, err := fuzz.Search(t.Context(), fuzz.Options{Raft: p, Keep: true}, 1, seeds, 2, nil)
		p.Close()
		must(t, err)
		if f := result.Failure; f == nil && want != "" || f != nil && f.Invariant != want {
			t.Errorf("the bug %q gives %+v", bug, f)
		} else if bug == "endless-loop" {
			report, err := check.Run(f.Trace)
			if must(t, err); !strings.Contains(fmt.Sprint(report.Violations[0].Stderr), "in a loop at replication.go:") {
				t.Errorf("the loop's line is not named: %v", report.Violations[0].Stderr)
			}
		}
	}
}

func TestReadCorrections(t *testing.T) {
	got := map[string]string{}
	must(t, ReadCorrections(got, "file", "\ufeff# mine\r\n\r\n  Vote=choice # why\r\nfirst = base + 1"))
	if !maps.Equal(got, map[string]string{"vote": "choice", "first": "base + 1"}) {
		t.Error(got)
	}
	for _, bad := range []string{"\nballot = x", "\nvote", "\nvote ="} {
		if err := ReadCorrections(got, "file", bad); err == nil || !strings.HasPrefix(err.Error(), "file:2: ") {
			t.Errorf("%q gives %v", bad, err)
		}
	}
}

func TestAGoThatHasChangedIsRefused(t *testing.T) {
	goTool, err := findToolchain(t.Context(), ".")
	must(t, err)
	o := overlay{filepath.Join(goTool.GOROOT, "src/runtime/select.go"): []byte("package runtime")}
	if err := goTool.adapt(o); err == nil || !strings.Contains(err.Error(), goTool.GOVERSION+", cannot be adapted") {
		t.Error(err)
	}
}

// The tester's check of linearizability can take for ever, so it has a timeout.
func TestTheTimeoutOfALongSearchFires(t *testing.T) {
	dir := copyLab(t, goMod)
	must(t, os.WriteFile(filepath.Join(dir, "model_test.go"), []byte(`package lab
import ("testing"; "time")
var porcupineModel = struct{ Step func() }{Step: func() {}}
func TestSearch(t *testing.T) {
	go func() { for range 1 << 62 { porcupineModel.Step() } }()
	<-time.After(time.Second)
}`), 0o600))
	if result, err := built(t, dir).Run(t.Context(), "TestSearch", 1, io.Discard); err != nil || !result.Passed {
		t.Error(result, err)
	}
}

func FuzzReadCorrections(f *testing.F) {
	f.Add("\ufeff# mine\r\nVote=choice # why\nfirst = base + 1")
	f.Fuzz(func(t *testing.T, text string) {
		got := map[string]string{}
		if ReadCorrections(got, "file", text) != nil {
			return
		}
		for part, route := range got {
			if !slices.Contains(wire.Parts, part) || route == "" || strings.ContainsAny(route, "#\n") {
				t.Errorf("%q = %q", part, route)
			}
		}
	})
}
