package jsonl_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/jsonl"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

type checkers []*check.Checker

func (c *checkers) Begin(h trace.Header) error { *c = append(*c, check.New(h)); return nil }
func (c *checkers) Add(e *trace.Event) error   { return (*c)[len(*c)-1].Add(e) }

func verify(input string) (reports []check.Report, err error) {
	var runs checkers
	_, err = load.Read("lab.jsonl", strings.NewReader(input), &runs, load.Options{})
	for _, c := range runs {
		reports = append(reports, c.Report())
	}
	return reports, err
}

func verifyOne(t testing.TB, input string) check.Report {
	t.Helper()
	reports, err := verify(input)
	if err != nil || len(reports) != 1 {
		t.Fatalf("%d runs, error %v", len(reports), err)
	}
	return reports[0]
}

// outcome gives each run as its violations with their lines, or as "ok" if it has none.
func outcome(reports ...check.Report) string {
	var runs []string
	for _, r := range reports {
		words := []string{"ok"}
		if r.Verdict == check.Violated || r.Verdict == check.Unknown {
			words[0] = string(r.Verdict)
		}
		for _, v := range r.Violations {
			words = append(words, fmt.Sprint(v.Invariant, "@", v.Line))
		}
		runs = append(runs, strings.TrimPrefix(strings.Join(words, " "), "violated "))
	}
	return strings.Join(runs, " | ")
}

var (
	bareKey   = regexp.MustCompile(`(\w+):`)
	shortLine = regexp.MustCompile(`(?m)^(\w+) (\w+|-) ?(.*)$`)
)

// lines spells out "state 0 term:1; ..." as JSON Lines. A node of "-" is left out.
func lines(short string) string {
	short = bareKey.ReplaceAllString(strings.NewReplacer("; ", "\n", "'", `"`).Replace(short), `"$1":`)
	short = shortLine.ReplaceAllString(short, `{"ev":"$1","node":"$2",$3}`)
	return strings.NewReplacer(`"node":"-",`, "", ",}", "}").Replace(short) + "\n"
}

const led = "state 0 term:1,role:'leader',commit:2,log:[1,1]; state 1 term:1,commit:2,log:[1,1]; "

var readings = []struct{ name, input, want string }{
	{"a dump that loses a committed entry", led + "state 2 term:2,role:'leader',log:[1]", "leader-completeness@3"},
	{"a dummy entry", led + "state 2 term:2,role:'leader',log:[0,1,1]; state 1 first:0,log:[{term:0},1,1]", "ok"},
	{"a placeholder that stands for a snapshot", "state 0 term:1,first:0,commit:2,log:[0,{term:1,data:5},{term:1,data:6}]; state 0 first:2,log:[{term:1,data:0}]", "ok"},
	{"deposed and truncated in one line", led + "state 0 log:[1,1,1]; state 0 term:2,role:'follower',log:[1,1,2]", "ok"},
	{"truncated, then elected, in one line", led + "state 1 log:[1,1,1]; state 1 term:3,role:'leader',commit:3,log:[1,1,2,3]", "ok"},
	{"a falling commit index is a restart", led + "state 1 commit:0; state 0 role:'follower',commit:0", "ok"},
	{"but not in a leader", led + "state 0 commit:1", "apply-order@3"},
	{"nor where restarts are printed", led + "restart 2; state 1 commit:0", "apply-order@4"},
	{"a falling applied index is a restart", led + "apply 1 index:2; apply 1 index:1; apply 0 index:2; apply 0 index:1; state 0 role:'follower'", "ok"},
	{"but not in a leader either", led + "apply 0 index:2; apply 0 index:1; state 0 role:'leader'", "apply-order@4"},
	{"an apply before its state", led + "apply 1 index:3,data:7; state 1 commit:3,log:[1,1,{term:1,data:7}]", "ok"},
	{"an apply that no state covers", led + "apply 1 index:3; state 1 commit:2", "apply-order@4"},
	{"a skipped apply", led + "state 0 commit:3,log:[1,1,1]; apply 0 index:1; apply 1 index:2; apply 0 index:3", "apply-order@6"},
	{"an applier behind a snapshot", "restart 1; " + led + "snapshot 1 index:9,term:1; apply 1 index:1; state 1 commit:2", "ok"},
	{"a snapshot over stale entries", "state 1 term:1,log:[1,1,1]; state 0 term:2,role:'leader',commit:2,log:[1,2]; state 1 term:2,commit:2,first:3,log:[]; state 1 log:[2]", "ok"},
	{"a snapshot keeps a tail only after its own entry", "state 1 term:2,log:[1,1,1]; snapshot 1 index:2,term:2; append 1 index:3,term:2", "ok"},
	{"a snapshot before the term that it came with", "state 0 term:3,role:'leader',commit:2,log:[1,3]; state 1 term:1,role:'leader',log:[1,1,1]; snapshot 1 index:2,term:3; state 1 term:3,role:'follower'", "ok"},
	{"an append replaces a different entry", led + "append 1 index:2,term:2", "commit-kept@3 state-machine-safety@3"},
	{"data is compared by value", "append 0 index:1,term:1,data:{a:1.0,b:['x']}; append 1 index:1,term:1,command:{b:['\\u0078'],a:1}; append 2 index:1,term:1,data:null", "ok"},
	{"large numbers are exact", "append 0 index:1,term:1,data:9007199254740992; append 1 index:1,term:1,data:9007199254740993", "log-matching@2"},
	{"a vote that is left out is unchanged", "cluster - voters:[0,1,2]; state 1 term:1,vote:0; state 1 term:2; state 0 term:2,vote:0,role:'leader'; state 1 term:3; state 2 term:3", "ok"},
	{"a killed instance", "state 0 instance:1,term:1,commit:1,log:[1]; state 0 instance:2,commit:0; state 0 instance:1,log:[]", "ok"},
	{"a killed instance of the last test", "state 0 instance:7,term:5; === RUN b; state 0 instance:7,term:6,role:'leader'; state 0 instance:8,term:0; state 1 term:6,role:'leader'", "ok | ok"},
	{"instances numbered anew", "state 0 instance:1,term:5; === RUN b; state 0 instance:1,term:1,role:'leader'; state 1 term:1,role:'leader'", "ok | election-safety@4"},
	{"several runs", "=== RUN a; cluster - voters:[0,1]; " + led + "=== RUN empty; === RUN b; " + led + "cluster - voters:[0,1]; " + led + "state 1 role:'leader'", "ok | ok | election-safety@12"},
	{"one node forgets everything", led + "state 1 term:0,commit:0,log:[]; state 0 term:1", "term-monotonic@3"},
	{"a snapshot of the second entry of one index and term", "append 0 index:1,term:1,data:1; append 1 index:1,term:1,data:2; state 1 commit:1; snapshot 2 index:1,term:1", "log-matching@2"},
	{"a snapshot over entries that an earlier life had committed", led + "state 1 commit:0; state 2 term:2,commit:2,log:[1,2,2]; state 1 term:2,commit:2,first:3,log:[]; state 1 log:[2]", "state-machine-safety@4"},
	{"a log from index 1 again", "state 0 term:2,commit:2,log:[1,1,2]; state 0 first:3,log:[2]; state 0 log:[1,1,2],commit:3; state 1 commit:3,log:[1,1,2]", "ok"},
	{"a log from index 1 after a restart", "state 0 term:2,commit:2,log:[1,1]; state 0 first:3,log:[]; state 0 commit:0,log:[1,1]; state 0 log:[1,1,2]; state 1 log:[1,1,2]", "ok"},
	{"a log from the last first", "state 0 term:1,role:'leader',commit:2,log:[1,1,1]; state 0 first:3,log:[1]; state 0 log:[1,1],commit:4", "ok"},
	{"a candidate's vote is its own", "state 1 term:1,vote:0; state 1 term:2,role:'candidate'; state 1 vote:1", "ok"},
	{"a grant under any name", "send 0 id:1,to:1,type:'RV'; state 1 term:1,vote:0; send 1 id:2,to:0,type:'RVR'; restart 1; state 1 vote:-1; state 1 vote:2", "single-vote@6"},
	{"a vote that was never sent", "send 0 id:1,to:1,type:'RV'; state 1 term:1,vote:0; restart 1; state 1 vote:-1; state 1 vote:2", "ok"},
	{"voters first seen in a later term", "cluster - voters:[0,1,2]; state 0 term:1,role:'leader',vote:0; state 1 term:2; state 2 term:2", "vote-quorum@4"},
	{"an old term's entry, committed on winning", led + "state 1 term:2,role:'candidate',log:[1,1,1]; state 1 role:'leader',commit:3", "commit-quorum@4"},
	{"a first instance after a restart", led + "state 1 instance:2,commit:0; state 1 instance:2,commit:2; state 1 instance:2,commit:1", "apply-order@5"},
	{"another node's instance or crash announces nothing", led + "state 2 instance:1; state 2 instance:2; crash 0; state 1 commit:0", "ok"},
	{"a receipt that the network prints", "send 0 id:1,to:1,type:'x'; recv - id:1", "ok"},
	{"a stale read", "call - client:1,op:'put',key:1,value:2; return - client:1; call - client:1,op:'GET',key:1; return - client:1,value:''", "linearizability@4"},
	{"messages out of order", "recv 1 id:1; send 0 id:1,to:1,type:'x'; recv 1 id:1; recv 1 id:1; drop - id:1; fault - groups:[[0],[1]]; note - text:'hi'", "ok"},
}

func TestReadings(t *testing.T) {
	for _, c := range readings {
		reports, err := verify(lines(c.input))
		if got := outcome(reports...); err != nil || got != c.want {
			t.Errorf("%s: got %q and error %v, want %q", c.name, got, err, c.want)
		}
	}
}

func TestAsPeopleWriteIt(t *testing.T) {
	clean := string(runLab(2, styles[2], "any-log", 2000))
	want := outcome(verifyOne(t, clean))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	each := func(pattern, with string) string { return regexp.MustCompile(pattern).ReplaceAllString(clean, with) }
	for name, input := range map[string]string{
		"CRLF": each(`\n`, "\r\n"), "a byte-order mark": "\ufeff" + clean, "UTF-16": utf16, "no final newline": strings.TrimSpace(clean),
		"upper case": strings.ToUpper(clean), "quoted numbers": each(`:(-?\d+)`, `:"$1"`), "command": each(`"data"`, `"command"`),
		"spaces": each(`([{:,])`, "$1 "), "a prefix": each(`(?m)^\{`, `12:00:01 {raft} {"level":1} x.go:7: {`), "colour": each(`(?m)^.+$`, "\x1b[32m$0\x1b[0m"),
		"whole numbers with a point": each(`("(node|vote|term|commit)":-?\d+)`, "$1.0"),
	} {
		if got := outcome(verifyOne(t, input)); got != want || want == "ok" {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	var crowd strings.Builder
	for i := range trace.MaxNodes + 1 {
		fmt.Fprintf(&crowd, "state %d; ", i)
	}
	nested := func(depth int) string {
		return "apply 0 index:1,data:" + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1)
	}
	long := func(size int) string { return `{"ev":"note","text":"` + strings.Repeat("x", size-23) + "\"}\r\n" }
	verifyOne(t, lines(nested(load.MaxNesting))+long(load.MaxLine))
	for input, want := range map[string]string{
		lines("state 0 term:'3a'"):                                       `lab.jsonl:1: "term" is "3a", expected a whole number`,
		lines("state 0 commit:-2"):                                       `"commit" is -2`,
		lines("state 0 term:1e30"):                                       "up to the limit",
		lines("state 0 role:'boss'"):                                     `"role" is "boss"`,
		lines("stat 0"):                                                  `"ev" is "stat"`,
		lines("state - term:1"):                                          `"node" is missing`,
		lines("state 0 log:[1,0]"):                                       "index 2 has term 0",
		lines("state 0 log:[{index:1,term:1},{index:3,term:1}]"):         "lab.jsonl:1: the \"log\" of node 0 has index 3 where index 2 belongs",
		lines("state 0 first:4,log:[{index:4,term:1},{index:4,term:1}]"): "index 4 where index 5 belongs",
		lines("state 0 term:0,log:[]; state 1 term:0,log:[]"):            "show a node change",
		lines("append 0 index:999999999,term:1"):                         "past the end of the log",
		lines(led + "apply 0 index:999999999"):                           "far past the end of the log",
		lines(led) + "{'node': 0, 'ev': 'state'}":                        "lab.jsonl:4: the line looks like an event but is not JSON",
		lines(led) + "{Ev:state Node:0}":                                 "is not JSON",
		lines(led) + "{\n  \"ev\": \"state\",\n}":                        "lab.jsonl:5: the event is spread over several lines",
		lines("return - client:1"):                                       "no pending call",
		lines("call - client:1,op:'incr',key:1"):                         "expected get, put, append, cas or delete",
		lines("cluster - voters:[]"):                                     `"voters" is empty`,
		lines(crowd.String()):                                            "lab.jsonl:65: node \"64\" is one more than the limit",
		lines(nested(load.MaxNesting + 1)):                               "nest deeper",
		long(load.MaxLine + 1):                                           "lab.jsonl:1: the line is longer",
		lines(led) + `{"ev":"state","log":[{"a":1}`:                      "lab.jsonl:4: the line looks like an event",
		lines(led) + `{"t":12,"e`:                                        "looks like an event",
		`{"ev":"state","no{"ev":"state","node":1}`:                       "looks like an event",
		`{"ev":"state","node":1}{"ev":"state","node`:                     "looks like an event",
		"PASS\n{\"level\":1}\n":                                          "no events in 2 lines",
		`{"ev":"cluster","voters":[1]}`:                                  "nothing to check",
	} {
		if _, err := verify(input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", input, err, want)
		}
	}
}

func TestErrorKeepsTheViolationBeforeIt(t *testing.T) {
	reports, err := verify(lines(led+"state 1 role:'leader'") + `{"ev":`)
	if got := outcome(reports...); err == nil || got != "election-safety@3" {
		t.Errorf("got %s and error %v", got, err)
	}
}

func TestUnannouncedNewTestIsAmbiguous(t *testing.T) {
	const afresh = "state 0 term:0,role:'follower',commit:0,log:[]; state 1 term:0,commit:0,log:[]"
	for name, input := range map[string]string{
		"the same nodes":  led + afresh,
		"after snapshots": led + "state 0 first:3,log:[]; state 1 first:3,log:[]; " + afresh,
		"fewer nodes":     led + "state 2 term:1; state 3 term:1; state 4 term:1; " + afresh + "; state 2 term:0; state 2 term:1,role:'leader'",
	} {
		reports, err := verify(lines(input))
		if err == nil || !strings.Contains(err.Error(), "a new test") || !strings.Contains(err.Error(), "restarted") || outcome(reports...) != "ok" {
			t.Errorf("%s: got %s and error %v", name, outcome(reports...), err)
		}
	}
}

func TestStoryQuotesValuesWithSpaces(t *testing.T) {
	r := verifyOne(t, lines("call - client:1,op:'append',key:1,value:'a b'; return - client:1; call - client:1,op:'get',key:1; return - client:1,value:''"))
	if got := r.Violations[0].Story[0].Text.String(); !strings.Contains(got, `started "1"+="a b", which`) {
		t.Error(got)
	}
}

func TestMissingEntryIsOneThatWasDue(t *testing.T) {
	r := verifyOne(t, lines("state 0 term:3,role:'leader'; state 0 commit:1,log:[3]; state 1 term:2,commit:2,log:[2,2]"))
	if got := r.Violations[0].Message.String(); !strings.Contains(got, "does not have entry 2:2, which was committed in term 2") {
		t.Error(got)
	}
}

// reread passes a run through a trace file, then through JSON Lines.
func reread(t *testing.T, run *trace.Trace) (packed, again *trace.Trace) {
	var (
		file, text bytes.Buffer
		runs       tracetest.Runs
	)
	w := jsonl.NewWriter(&text)
	err := errors.Join(run.Write(&file), trace.Read(&file, &runs))
	if err == nil {
		err = errors.Join(runs[0].Replay(w), w.Close())
	}
	if err == nil {
		_, err = load.Read("", &text, &runs, load.Options{})
	}
	if err != nil || len(runs) != 2 {
		t.Fatalf("%s: %d runs, error %v", run.Name, len(runs), err)
	}
	return runs[0], runs[1]
}

func sameButForLine(a, b trace.Event) bool {
	a.Line = b.Line
	return reflect.DeepEqual(a, b)
}

func TestWritingLosesNothing(t *testing.T) {
	var runs tracetest.Runs
	for _, s := range styles {
		if _, err := load.Read("", bytes.NewReader(runLab(1, s, "any-log", 500)), &runs, load.Options{}); err != nil {
			t.Fatal(err)
		}
	}
	for _, id := range script.IDs("") {
		s, err := script.Builtin(id)
		if err == nil && s.Contrast != nil {
			s, err = s.Contrasted()
		}
		if err == nil {
			_, err = s.Play(&runs)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, run := range runs {
		want, got := reread(t, run)
		if got.Files, want.Files = nil, nil; !reflect.DeepEqual(got.Header, want.Header) || got.Len() != want.Len() {
			t.Fatalf("%s: the header or the number of events changed", run.Name)
		}
		for i, e := range tracetest.Events(got) {
			if w := want.Event(i + 1); !sameButForLine(e, w) {
				t.Fatalf("%s, event %d:\ngot  %+v\nwant %+v", run.Name, i+1, e, want.Event(i+1))
			}
		}
	}
}

// FuzzRead demands that whatever the reader lets through can be checked.
func FuzzRead(f *testing.F) {
	for _, c := range readings {
		f.Add(lines(c.input))
	}
	f.Add(lines("run - facts:['order','syncs','messages','digests','membership','timing'],timeout:1; boot 0; cluster - voters:[0]; state 0 role:'leader',term:1; " +
		"append 0 index:1,term:1,data:'',config:{voters:[0,1]}; sync 0 index:1; send 0 id:1,from:0,to:1,ok:true,type:'AppendEntriesReply'; hold - id:1,t:99; snapshot 0 index:1,term:1; progress 0 peer:1"))
	f.Fuzz(func(t *testing.T, input string) {
		_, err := verify(input)
		if err != nil && !strings.HasPrefix(err.Error(), "lab.jsonl:") {
			t.Errorf("the error names no file: %v", err)
		}
		if err != nil && foldError.MatchString(err.Error()) && !strings.Contains(strings.ToLower(input), "run") {
			t.Errorf("the reader made an event that makes no sense: %v", err)
		}
	})
}

var foldError = regexp.MustCompile(`^lab.jsonl:\d+: event \d+ \(`)
