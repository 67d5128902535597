package emit_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

func text(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The guide's commands are run with the rest of the docs. Its Go is held against
// the lab here, line by line.
func TestTheGuideQuotesTheLab(t *testing.T) {
	lab := strings.Join(strings.Fields(text(t, "lab/raft.go")+text(t, "lab/apply.go")+text(t, "lab/replication.go")+text(t, "lab/tester_test.go")), " ")
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(text(t, "../../docs/your-raft.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the guide has no Go")
	}
	for _, block := range blocks {
		for line := range strings.Lines(block[1]) {
			if code, _, _ := strings.Cut(line, "//"); !strings.Contains(lab, strings.Join(strings.Fields(code), " ")) {
				t.Errorf("the lab does not have %q", code)
			}
		}
	}
}

// judge checks each run in a program's output.
func judge(t *testing.T, out []byte) (runs tracetest.Runs, reports []check.Report) {
	t.Helper()
	if _, err := load.Read("lab", bytes.NewReader(out), &runs, load.Options{}); err != nil {
		t.Fatalf("%v\n%.2000s", err, out)
	}
	for _, run := range runs {
		report, err := check.Run(run)
		if err != nil {
			t.Fatal(err)
		}
		reports = append(reports, report)
	}
	return runs, reports
}

func output(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out[max(0, len(out)-2000):])
	}
	return out
}

// expectPassed wants every check that needs only states and applies.
func expectPassed(t *testing.T, name string, report check.Report) {
	t.Helper()
	for _, v := range report.Violations {
		t.Errorf("%s, line %d: %s", name, v.Line, v.Message)
	}
	for _, id := range []string{
		"election-safety", "leader-append-only", "log-matching", "leader-completeness", "state-machine-safety", "single-vote",
		"term-monotonic", "vote-quorum", "commit-quorum", "commit-kept", "apply-order",
	} {
		if slices.Contains(report.Unchecked, id) {
			t.Errorf("%s: %s is not checked: %s", name, id, report.Why[id])
		}
	}
}

func TestACorrectLabRaisesNoAlarm(t *testing.T) {
	runs, reports := judge(t, output(t, exec.Command("go", "test", "-v", "-count=1", "./lab")))
	if len(runs) != 6 {
		t.Fatalf("%d runs", len(runs))
	}
	for i, report := range reports {
		if expectPassed(t, runs[i].Name, report); report.Summary.Committed == 0 {
			t.Errorf("%s: %+v", runs[i].Name, report.Summary)
		}
	}
}

func TestAWrongSnapshotTermIsReportedAsJustThat(t *testing.T) {
	// The test may pass or fail.
	out, _ := exec.Command("go", "test", "-v", "./lab", "-run", "Snapshot", "-bug", "snapshot-term").CombinedOutput()
	runs, reports := judge(t, out)
	found := reports[0].Violations
	if len(found) != 1 || found[0].Invariant != "snapshot-prefix" || !strings.HasPrefix(found[0].Source, "raft.go:") {
		t.Errorf("got %+v", found)
	}
	if slices.ContainsFunc(tracetest.Events(runs[0]), func(e trace.Event) bool { return e.Kind == trace.Truncate }) {
		t.Error("no entry was dropped, but the trace says so")
	}
}

// testdata/basic.go uses each call that the first release had, beside a copy of
// emit.go, in the oldest Go that the guide allows.
func TestACopyWorksInGo121(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "emit"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"go.mod": "module lab\n\ngo 1.21\n", "emit/emit.go": text(t, "emit.go"), "basic.go": text(t, "testdata/basic.go")} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	goCommand := func(args ...string) []byte {
		cmd := exec.Command("go", args...)
		cmd.Dir = dir
		return output(t, cmd)
	}
	goCommand("vet", "-stdversion", "./...")
	_, reports := judge(t, goCommand("run", "."))
	if expectPassed(t, "basic.go", reports[0]); reports[0].Summary.Committed != 2 || slices.Contains(reports[0].Unchecked, "linearizability") {
		t.Errorf("%+v", reports[0])
	}
}
