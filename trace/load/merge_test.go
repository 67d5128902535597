package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// merge reads files that are named a, b and so on.
func merge(files ...string) (runs tracetest.Runs, info load.Info, err error) {
	var inputs []load.Input
	for i, content := range files {
		inputs = append(inputs, load.Input{Name: string(rune('a' + i)), Reader: strings.NewReader(content)})
	}
	info, err = load.Merge(inputs, &runs, load.Options{})
	return runs, info, err
}

func timed(ms, node, term int) string {
	return fmt.Sprintf(`{"t":%d,"ev":"state","node":%d,"term":%d}`+"\n", ms, node, term)
}

func inGroup(group, lines string) string {
	return strings.ReplaceAll(lines, "}\n", `,"group":"`+group+"\"}\n")
}

func TestMergeKeepsEachLinesPlace(t *testing.T) {
	runs, info, err := merge(clusterLine+timed(2, 0, 1)+timed(9, 0, 3), zipped("hello\n"+clusterLine+timed(3, 1, 2)))
	var got []string
	for _, e := range tracetest.Events(runs[0]) {
		if e.Term != 0 {
			got = append(got, fmt.Sprint(runs[0].Files[e.File], e.Line))
		}
	}
	if err != nil || len(runs) != 1 || fmt.Sprint(got) != "[a2 b3 a3]" || info.Lines != 6 || passedOver(info, "input.other").Places[0] != (load.Place{File: "b", Line: 1}) {
		t.Errorf("got %v, %+v and error %v", got, info, err)
	}
}

func TestMerge(t *testing.T) {
	a, b := timed(1, 0, 1), timed(2, 1, 2)
	for _, c := range []struct{ name, a, b, want, err string }{
		{name: "a clock that steps back", a: timed(5, 0, 2) + timed(3, 0, 3), b: timed(4, 1, 1) + timed(6, 1, 4), want: "1 2 3 4"},
		{name: "voters in any order", a: clusterLine + a, b: `{"ev":"cluster","voters":["2",1,0]}` + "\n" + b, want: "1 2"},
		{name: "groups", a: inGroup("x", clusterLine+a) + inGroup("y", clusterLine+timed(3, 0, 3)), b: inGroup("y", clusterLine) + inGroup("x", clusterLine+b), want: "1 2 | 3"},
		{name: "a panic in one file", a: a + "panic: oops\n", b: b, want: "1 2 :panicked"},
		{name: "a failure goes before a pass", a: spelled("RUN A") + a + spelled("PASS A"), b: spelled("RUN A") + b + spelled("FAIL A"), want: "1 2 TestA:failed"},
		{name: "the tester's own file", a: spelled("RUN A; FAIL A; RUN B; FAIL B"), b: b, want: "2 TestA:failed | TestB:failed"},
		{name: "no time", a: a, b: term(1), err: "b:1: the event has no time"},
		{name: "a cluster again", a: a, b: clusterLine + b + clusterLine, err: "b:3: a second run"},
		{name: "a late cluster", a: inGroup("x", a), b: b + inGroup("x", clusterLine), err: "b:2: this \"cluster\" line comes after an event of that cluster, at a:1"},
		{name: "other voters", a: clusterLine + a, b: `{"ev":"cluster","voters":[3]}` + "\n" + b, err: "b:1: the voters differ from those at a:1"},
		{name: "two tests", a: a, b: spelled("RUN A") + b + spelled("PASS A; RUN B") + b, err: "b:5: this event belongs to a second test"},
		{name: "no events", a: a, b: "hello", err: "b: no events in 1 lines"},
		{name: "a torn end", a: a + `{"`, b: b, err: "a:2: the last line is cut short"},
	} {
		runs, _, err := merge(c.a, c.b)
		if got := outline(runs); c.err == "" && (err != nil || got != c.want) || !strings.Contains(fmt.Sprint(err), c.err) {
			t.Errorf("%s: got %q and error %v, want %q", c.name, got, err, c.want+c.err)
		}
	}
}

func TestMergeOfTheMostFiles(t *testing.T) {
	var files, want []string
	for i := range load.MaxFiles {
		n := load.MaxFiles - i
		files, want = append(files, clusterLine+timed(n, 0, n)), append(want, fmt.Sprint(i+1))
	}
	if runs, _, err := merge(files...); err != nil || outline(runs) != strings.Join(want, " ") {
		t.Errorf("got %s and error %v", outline(runs), err)
	}
}
