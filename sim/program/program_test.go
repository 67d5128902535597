package program_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/fuzz"
	"github.com/raft-playground/raft-playground/sim/program"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

const example = "python3 example/raft.py"

func start(tb testing.TB, command string, limits program.Limits) *program.Program {
	tb.Helper()
	p, err := program.Start(tb.Context(), command, limits)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(p.Close)
	return p
}

func fake(hello, code string) string { return "python3 testdata/fake.py " + sim.Quote(hello, code) }

func play(tb testing.TB, raft sim.Raft, text string) (*trace.Trace, *script.Player) {
	tb.Helper()
	s, err := script.ParseFor(raft, "script", text)
	if err != nil {
		tb.Fatal(err)
	}
	run, player, err := s.Record()
	if player.Close(); err != nil {
		tb.Fatal(err)
	}
	return run, player
}

func TestAScriptDrivesAProgram(t *testing.T) {
	const text = `set nodes 3
set timers manual
timeout S2
settle
expect leader = S2
put x 1
append x 2 at S2 by C2
settle
expect C2 answer = ok
crash S2
restart S2
expect S2 term = 1
expect S2 commit = 0
wait 10s
expect leaders = 0
set timers auto
get x by C3
wait 7s
expect C3 answer != waiting
expect S2 commit >= 3
expect sent S2 * RequestVote >= 2`
	p := start(t, example, program.DefaultLimits)
	run, player := play(t, p, text)
	report := player.Checker.Report()
	if len(player.Failures)+len(player.Idle)+len(report.Violations)+len(report.Doubts) > 0 {
		t.Errorf("failed: %v, idle: %v, violated: %v, in doubt: %v", player.Failures, player.Idle, report.Violations, report.Doubts)
	}
	for _, id := range []string{"election-safety", "leader-completeness", "linearizability", "progress"} {
		if slices.Contains(report.Unchecked, id) {
			t.Errorf("%s is not checked: %v", id, report.Why[id])
		}
	}
	if run.Recipe != "" {
		t.Errorf("the trace has a recipe, which would be played on our own Raft:\n%s", run.Recipe)
	}
	again, other := play(t, p, text)
	if d := program.Compare(player.Cluster.Replicas(), other.Cluster.Replicas()); d != nil || again.Fingerprint() != run.Fingerprint() {
		t.Errorf("the run does not repeat: %v", d)
	}
}

func TestTheSearchFindsTheExamplesBugAndNoOther(t *testing.T) {
	options := fuzz.Options{Raft: start(t, example, program.DefaultLimits), Keep: true}
	if result, err := fuzz.Search(t.Context(), options, 1, 30, 1, nil); err != nil || result.Failure != nil {
		t.Fatalf("%v, %+v", err, result.Failure)
	}
	options.Raft = start(t, example+" --bug", program.DefaultLimits)
	result, err := fuzz.Search(t.Context(), options, 1, 1000, 1, nil)
	if err != nil || result.Failure == nil {
		t.Fatalf("found nothing: %v", err)
	}
	shrunk := fuzz.Shrink(t.Context(), result.Failure)
	_, player := play(t, options.Raft, shrunk.Script().Plain())
	if got := player.Checker.Violations(); shrunk.Actions() > 25 || len(got) == 0 {
		t.Errorf("%d actions give %v", shrunk.Actions(), got)
	}
}

func TestAProgramThatFailsIsAFinding(t *testing.T) {
	limits := program.Limits{Start: time.Minute, Answer: time.Minute, Bytes: 1 << 16, Lines: 100}
	say := func(line string) string { return "print('''" + line + "''')" }
	for code, want := range map[string]string{
		`recv:[print('{"ev":"send","to":%d,"type":"A"}' % (given["node"]%2+1)) for _ in range(99)]`: "it floods the network",
		"1/0":                                "it ended with exit status 1",
		"os.abort()":                         "it ended with signal: abort",
		"os._exit(0)":                        "it ended with exit status 0",
		"os.close(1); time.sleep(99)":        "it closed its standard output",
		"time.sleep(99)":                     `no "done" within the limit`,
		"while True: print('x'*999, end='')": "limit of 65536 bytes",
		`while True: print('{"ev":"note","text":"again"}')`:                              "limit of 100 lines",
		`print(json.dumps({"ev":"write","key":str(given["t"]),"value":"x"*9999}))`:       "its disk contains more than",
		`os.write(1, b'{"ev":"done"}\nmore\n')`:                                          "`more` after \"done\"",
		`print(json.dumps({"ev":"send","to":given["node"]%2+1,"type":str(given["t"])}))`: "64 types of message",
		say("hello\x1b[31m"):  "which is not a JSON object",
		say("[1]"):            "which is not a JSON object",
		say(`{"ev":"crash"}`): `whose "ev" is none of`,
		say(`{"ev":"hello"}`): "only in the answer to the first input",
		say(`{"ev":"done","wake":"soon"}`) + "; sys.stdout.flush(); time.sleep(99)":        `"wake" must be a time`,
		say(`{"ev":"state","term":"x"}`):                                                   `"term" is "x"`,
		say(`{"ev":"state","vote":7}`):                                                     "the nodes are 1 to 2",
		say(`{"ev":"append","index":5,"term":1}`):                                          "past the end of the log",
		say(`{"ev":"send","to":3,"type":"A"}`):                                             "another node, from 1 to 2",
		say(`{"ev":"send","to":1}`) + " if given['node'] == 2 else 0":                      `"type" is missing`,
		say(`{"ev":"send","to":1,"type":"ClientReply"}`) + " if given['node'] == 2 else 0": "the simulator's clients",
		say(`{"ev":"write","key":"k"}`):                                                    `a write must have "key" and "value"`,
		say(`{"ev":"read","id":1}`):                                                        "no read with that",
		say(`{"ev":"apply","snapshot":true,"index":1,"data":"mine"}`):                      `not that of any "snapshot" input`,
		`hello:STATE = '{"ev":"state","term":0}'`:                                          `"role" is missing`,
	} {
		t.Run(want, func(t *testing.T) {
			limits := limits
			if code == "time.sleep(99)" {
				limits.Answer = time.Second
			}
			p := start(t, fake("", code), limits)
			_, player := play(t, p, "set nodes 2\nwait 1s\nrestart S1\nexpect S1 role = down")
			got := player.Checker.Violations()
			if len(got) != 1 || got[0].Invariant != check.Program.ID || !strings.Contains(got[0].Message.String(), want) || strings.Contains(got[0].Message.String(), "\x1b") {
				t.Fatalf("%s gives %v", code, got)
			}
			if stderr := strings.Join(got[0].Stderr, "\n"); code == "1/0" && !strings.HasSuffix(stderr, "ZeroDivisionError: division by zero") || len(player.Failures) > 0 {
				t.Errorf("standard error: %q; failed: %v", stderr, player.Failures)
			}
		})
	}
}

func TestOnlyTheEndOfStandardErrorIsKept(t *testing.T) {
	p := start(t, fake("", "[print('line', i, file=sys.stderr) for i in range(50000)]; os._exit(3)"), program.DefaultLimits)
	_, player := play(t, p, "wait 1s")
	if got := player.Checker.Violations()[0].Stderr; len(got) != 40 || got[39] != "line 49999" {
		t.Error(got)
	}
}

func TestABadGreetingIsAnError(t *testing.T) {
	for command, want := range map[string]string{
		"":                                       "is not a command",
		"'open":                                  "is not a command",
		"python3 raft.py 2>log":                  "write sh -c",
		"X=1 python3 raft.py":                    "write sh -c",
		"./no-such-program":                      "does not start",
		"python3 no-such.py":                     "No such file",
		fake(`{"ev":"note"}`, ""):                `expected "hello" or "done"`,
		fake(`{"ev":"hello","can":["fly"]}`, ""): `has "fly", expected some of snapshot,`,
		fake(`{"ev":"hello","can":"read"}`, ""):  "expected an array",
		fake(`{"ev":"hello","fixed":{"seed":"1"}}`, ""):          "expected some of timeout,",
		fake(`{"ev":"hello","fixed":{"timeout":300}}`, ""):       "expected a string as in a script",
		fake(`{"ev":"hello","fixed":{"heartbeat":"900ms"}}`, ""): "must be shorter",
	} {
		if _, err := program.Start(t.Context(), command, program.DefaultLimits); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", command, err, want)
		}
	}
}

func TestWhatAProgramCannotDoIsRefusedByName(t *testing.T) {
	p := start(t, fake(`{"ev":"hello","can":["read","pre-vote"],"fixed":{"timeout":"300ms..600ms"}}`, ""), program.DefaultLimits)
	for line, want := range map[string]string{
		"transfer S2":                       `"transfer S2": that needs the ability "transfer"`,
		"at 1s remove S2":                   `"members"`,
		"set learners S2":                   `"set learners S2": that needs the ability "members"`,
		"snapshot S1":                       `"snapshot"`,
		"wait 1s\nset snapshot-threshold 2": `"snapshot"`,
		"disk S1 stuck":                     `"sync"`,
		"start S1 log 1":                    `"start"`,
		"forge S1 S2 TimeoutNow 1":          `"forge S1 S2 TimeoutNow 1": only our own Raft can`,
		"break commit-own-term":             `"break commit-own-term"`,
		"set reads lease":                   `"set reads lease": only our own`,
		"set pre-vote own-term":             `"set pre-vote own-term"`,
		"set check-quorum on":               `"check-quorum"`,
		"set timeout 1s..2s":                "it always has timeout 300ms..600ms",
		"expect S1 decided committed = 1":   `"decided"`,
	} {
		_, err := script.ParseFor(p, "script", line)
		if _, unable := errors.AsType[*sim.UnableError](err); !unable || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", line, err, want)
		}
	}
	if _, err := script.ParseFor(p, "script", "set pre-vote on\nset timeout 300ms..600ms\ndrop S1 S2 MsgApp"); err != nil {
		t.Error(err)
	}
	if _, err := script.Parse("script", "drop S1 S2 MsgApp"); err == nil || !strings.Contains(err.Error(), "is not a known type of message") {
		t.Errorf("our own Raft: %v", err)
	}
}

func TestACrashLosesWhatIsNotSynced(t *testing.T) {
	const code = `boot:print(json.dumps({"ev":"note","text":"disk " + json.dumps(given["disk"])})) if "disk" in given else print(json.dumps({"ev":"write","key":"k","value":given["t"]}))`
	for hello, want := range map[string]string{"": `disk {"k": 20}`, `{"ev":"hello","can":["sync"]}`: `disk {"k": 10}`} {
		run, _ := play(t, start(t, fake(hello, code), program.DefaultLimits), "set nodes 1\nset disk 5ms\nwait 21ms\nrestart S1")
		var last string
		for _, e := range run.Range(1, run.Len()) {
			if e.Kind == trace.Note {
				last = e.Text
			}
		}
		if last != want {
			t.Errorf("with %q: %s, want %s", hello, last, want)
		}
	}
}

func TestRunsThatPartAreToldApartByLine(t *testing.T) {
	p := start(t, fake("", `print(json.dumps({"ev":"note","text":os.urandom(8).hex() if given["t"] == 20 else ""}))`), program.DefaultLimits)
	_, first := play(t, p, "set nodes 1\nwait 1s")
	_, second := play(t, p, "set nodes 1\nwait 1s")
	d := program.Compare(first.Cluster.Replicas(), second.Cluster.Replicas())
	if d == nil || d.Line != 5 || !strings.Contains(d.Input, `"t":20`) || d.First == d.Second || !strings.Contains(d.First, "note") {
		t.Errorf("%+v", d)
	}
}

func TestEndingTheContextStopsARunWithoutAFinding(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	p, err := program.Start(ctx, fake("", "time.sleep(99)"), program.Limits{Start: time.Minute, Answer: time.Hour, Bytes: 999, Lines: 9})
	if err != nil {
		t.Fatal(err)
	}
	cluster, err := sim.New(sim.Defaults(p), sim.Options{}, new(trace.Trace))
	if err != nil {
		t.Fatal(err)
	}
	cancel()
	if err := cluster.RunUntil(trace.Second); !errors.Is(err, program.ErrClosed) {
		t.Error(err)
	}
}

// BenchmarkExample reports how many times faster than real time the example runs, with all checks.
func BenchmarkExample(b *testing.B) {
	p := start(b, example, program.DefaultLimits)
	for b.Loop() {
		play(b, p, "set write-rate 1\nwait 60s")
	}
	b.ReportMetric(60*float64(b.N)/b.Elapsed().Seconds(), "×real")
}
