package load_test

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

const timedCalls = `{"t":1,"ev":"call","client":1,"op":"put","key":"x","value":1}
{"t":3,"ev":"return","client":1}
{"t":3,"ev":"call","client":1,"op":"get","key":"x"}
{"t":2,"ev":"call","client":2,"op":"cas","key":"x","old":1,"value":2}
{"t":4,"ev":"return","client":1,"value":2}
`

// FuzzText reaches the output of go test, events inside a logger's text, exported
// pages, and the raw lines that the page shows. It demands that nothing panics,
// that an error names the input, and that each event's line can be shown.
func FuzzText(f *testing.F) {
	f.Add(spelled("RUN A; PAUSE A; RUN B; cluster; 1; CONT A; " + raceReport + "; FAIL B; panic: x; exit status 2; FAIL\tlab\t1s"))
	f.Add(`[{"msg":"{\"ev\":\"state\",\"node\":0}"},{"a":{"ev":"crash","node":0}}]`)
	f.Add(`{"Action":"output","Package":"a","Test":"TestA","Output":"--- FAIL: TestA\n"}` + "\n" + `{"Action":"fail","Package":"a"}`)
	f.Add(`<!doctype html><title>Raft Playground</title><script data-file="trace">` + base64.StdEncoding.EncodeToString([]byte(zipped(labLine))) + "</script>")
	f.Add("\ufeff" + timedCalls + etcdLine)
	f.Fuzz(func(t *testing.T, input string) {
		runs, info, err := read(input, load.Options{})
		if err != nil && !strings.HasPrefix(err.Error(), "in:") {
			t.Errorf("the error names no file: %v", err)
		}
		shown := map[int32]bool{0: true}
		_ = load.Excerpt(load.Input{Name: "in", Reader: strings.NewReader(input)}, load.Options{}, 1, func(number int, line []byte) bool {
			shown[int32(number)] = true
			load.HoldsEvent(line)
			return true
		})
		for _, e := range checkAll(runs) {
			if !shown[e.Line] && info.Format != load.FormatFile && info.Format != load.FormatLink {
				t.Errorf("the line of %+v cannot be shown", e)
			}
		}
	})
}

// checkAll runs the checks, and returns the events of all the runs.
func checkAll(runs tracetest.Runs) (events []trace.Event) {
	for _, run := range runs {
		_, _ = check.Run(run) // an exact run may make no sense
		events = append(events, tracetest.Events(run)...)
	}
	return events
}

// FuzzMerge demands that nothing panics, that an error names a file, and that time never falls.
func FuzzMerge(f *testing.F) {
	f.Add(clusterLine+timed(2, 0, 1)+timed(9, 0, 3), "hello\n"+clusterLine+timed(3, 1, 2))
	f.Add(inGroup("g", clusterLine+timed(1, 0, 1)), spelled("RUN A")+"\n"+inGroup("h", timed(1, 1, 1))+spelled("FAIL A"))
	f.Add(timedCalls, strings.ReplaceAll(timedCalls, `"client":`, `"client":1`))
	f.Add(`{"ts":1,`+etcdLine[1:], `{"ts":2,`+etcdLine[1:])
	namesFile := regexp.MustCompile(`^(a|b|a, b)\b`)
	f.Fuzz(func(t *testing.T, a, b string) {
		runs, _, err := merge(a, b)
		if err != nil && !namesFile.MatchString(err.Error()) {
			t.Errorf("the error names no file: %v", err)
		}
		checkAll(runs)
		for _, run := range runs {
			for n := 2; n <= run.Len(); n++ {
				if run.TimeOf(n) < run.TimeOf(n-1) {
					t.Errorf("time falls at event %d", n)
				}
			}
		}
	})
}
