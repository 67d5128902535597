package emit_test

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// The guide's commands are run with the rest of the docs. Its Go is held against
// the lab here, line by line.
func TestTheGuideQuotesTheLab(t *testing.T) {
	text := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	lab := strings.Join(strings.Fields(text("lab/raft.go")+text("lab/replication.go")+text("lab/tester_test.go")), " ")
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(text("../../docs/your-raft.md"), -1)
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

func TestACorrectLabRaisesNoAlarm(t *testing.T) {
	out, err := exec.Command("go", "test", "-v", "-count=5", "./lab").CombinedOutput()
	var runs tracetest.Runs
	if err == nil {
		_, err = load.Read("lab", bytes.NewReader(out), &runs, load.Options{})
	}
	if err != nil || len(runs) != 15 {
		t.Fatalf("%d runs: %v\n%.2000s", len(runs), err, out)
	}
	for _, run := range runs {
		report, err := check.Run(run)
		if err != nil || report.Verdict != check.OK || report.Summary.Committed < 4 {
			t.Errorf("%s: %v, %+v", run.Name, err, report)
		}
	}
}
