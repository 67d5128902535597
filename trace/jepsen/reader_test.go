package jepsen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

func read(input string) (tracetest.Runs, load.Info, error) {
	var runs tracetest.Runs
	info, err := load.Read("h", strings.NewReader(input), &runs, load.Options{})
	return runs, info, err
}

// outline lists the events of each run with their lines, and ends it with its verdict.
func outline(t *testing.T, input string) string {
	t.Helper()
	runs, info, err := read(input)
	if err != nil || info.Format != load.FormatJepsen {
		t.Fatalf("%s\nformat %q, error %v", input, info.Format, err)
	}
	var words []string
	for _, run := range runs {
		for _, e := range run.All() {
			word := e.Text
			switch e.Kind {
			case trace.Call:
				word = e.Op.Client + " " + e.Op.String()
			case trace.Return:
				word = e.Op.Client + map[bool]string{false: " ok ", true: " failed"}[e.Op.Failed] + e.Op.Value
			case trace.Fault:
				word = fmt.Sprint(e.Faults.Cut)
			case trace.Unsure:
				word = e.Doubt.Reason
			default:
			}
			words = append(words, strings.TrimSpace(fmt.Sprintf("%d:%s", e.Line, word)))
		}
		r, err := check.Run(run)
		if err != nil {
			t.Fatal(err)
		}
		words = append(words, string(r.Verdict))
	}
	return strings.Join(words, ", ")
}

// maps turns lines of process, type, function and the rest into EDN.
func maps(lines ...string) string {
	var edn strings.Builder
	for _, line := range lines {
		w := strings.SplitN(line, " ", 4)
		fmt.Fprintf(&edn, "{:process %s, :type :%s, :f :%s, :value %s}\n", w[0], w[1], w[2], w[3])
	}
	return edn.String()
}

var histories = []struct{ name, input, want string }{
	{
		"one register", maps("0 invoke read nil", "0 ok read nil", "0 invoke write 1", "0 ok write 1", "1 invoke cas [1 2]", "1 ok cas [1 2]", "0 invoke read 7", "0 ok read 2N"),
		"1:0 get register, 2:0 ok, 3:0 register=1, 4:0 ok, 5:1 register=2 if 1, 6:1 ok, 7:0 get register, 8:0 ok 2, ok",
	},
	{
		"tuples", maps("0 invoke cas [5 [nil 1]]", "0 ok cas [5 [nil 1]]", "0 invoke read [6 nil]", "0 ok read [6 1]"),
		"1:0 5=1 if, 2:0 ok, 3:0 get 6, 4:0 ok 1, violated",
	},
	{
		"keys", maps(`0 invoke append "a\"\u00e9", :key "k"`, `0 ok append nil`, `0 invoke get nil, :key "k"`, `0 ok get "a\"é", :key "k"`, `0 invoke delete nil, :key "k"`),
		`1:0 k+=a"é, 2:0 ok, 3:0 get k, 4:0 ok a"é, 5:0 delete k, ok`,
	},
	{
		"an :info may have happened", maps("0 invoke write 1", "0 info write :timed-out", "1 invoke read nil", "1 ok read 1"),
		"1:0 register=1, 3:1 get register, 4:1 ok 1, ok",
	},
	{
		"a :fail did not", maps("0 invoke write 1", "0 fail write 1, :error [:no {:a #{1}}]", "1 invoke read nil", "1 ok read 1"),
		"1:0 register=1, 2:0 failed, 3:1 get register, 4:1 ok 1, violated",
	},
	{
		"a pretty vector", "; a comment\n[{:type :invoke,\n  :f :write, ; and ] another\n  :value 1,\n  :process 0}\n #_{:process 1} {:type :ok, :f :write, :value 1, :process 0,\n  :error \"two\n} lines\"}]\n",
		"2:0 register=1, 6:0 ok, ok",
	},
	{
		"a list on one line", `(#jepsen.history.Op{:index 0, :time 5, :type :invoke, :process 0, :f :read, :value nil} #jepsen.history.Op {:index 1, :time 9, :type :ok, :process 0, :f :read, :value nil, :error #object[Foo 0x1f \] ##NaN]})`,
		"1:0 get register, 1:0 ok, ok",
	},
	{"brackets on their own lines", "[\n" + maps("0 invoke write 1") + "]\n", "2:0 register=1, ok"},
	{
		"equal times keep the order of lines", maps("0 invoke write 1, :time 5", "0 ok write 1, :time 5", "1 invoke read nil, :time 5", "1 ok read nil, :time 5"),
		"1:0 register=1, 2:0 ok, 3:1 get register, 4:1 ok, violated",
	},
	{
		"times order lines that are not in order", maps("1 invoke read nil, :time 3", "1 ok read nil, :time 4", "0 invoke write 1, :time 1", "0 ok write 1, :time 2"),
		"3:0 register=1, 4:0 ok, 1:1 get register, 2:1 ok, violated",
	},
	{
		"and then equal times overlap", maps("0 invoke write 1, :time 1", "0 ok write 1, :time 2", "1 invoke read nil, :time 2", "1 ok read nil, :time 4", "2 invoke read nil, :time 3"),
		"1:0 register=1, 2:0 ok, 3:1 get register, 5:2 get register, 4:1 ok, ok",
	},
	{
		"the nemesis", maps(`:nemesis info start [:isolated {"n1" #{"n2"}}]`, "0 invoke read nil", ":nemesis info stop :network-healed", `:nemesis info start "Cut off {:n2 [:n1]}"`, ":nemesis info kill nil"),
		`1:nemesis :start [:isolated {"n1" #{"n2"}}], 1:n2, 1:n1, 1:[{1 2}], 2:0 get register, 3:nemesis :stop :network-healed, 3:[], ` +
			`4:nemesis :start "Cut off {:n2 [:n1]}", 4:[{2 1}], 5:nemesis :kill, ok`,
	},
	{
		"an old log", "INFO  jepsen.core - Worker 0 starting\nINFO  jepsen.util - 0\t:invoke\t:cas\t[1 2]\nINFO  jepsen.util - 0   :fail   :cas    [1 2]\n",
		"2:0 register=2 if 1, 3:0 failed, ok",
	},
	{
		"the console", "INFO [2021-02-24 17:19:15,598] jepsen worker 0 - jepsen.util 0\t:invoke\t:write\t[3 1]\n" +
			"INFO [2021-02-24 17:19:15,599] jepsen worker 0 - jepsen.util 0\t:info\t:write\t[3 1]\tindeterminate: it's \"gone]\n",
		"1:0 3=1, ok",
	},
	{
		"jepsen.log with two tests", strings.Repeat("2024-02-26 11:42:48,806{GMT}\tINFO\t[jepsen test runner] jepsen.core: Running test:\n{:generator\n ({:type :info, :f :start})}\n"+
			"2024-02-26 11:42:48,914{GMT}\tINFO\t[jepsen worker 0] jepsen.print: 0\t:invoke\t:read\tnil\n {:process 0, :type :ok, :f :read, :value 3}\n", 2),
		"4:0 get register, ok, 9:0 get register, ok",
	},
	{"history.txt", ":nemesis\t:info\t:stop\tnil\n0\t:invoke\t:read\tnil\n0\t:ok\t:read\t3\n", "1:nemesis :stop, 2:0 get register, 3:0 ok 3, violated"},
	{"cut in a map", maps("0 invoke write 1") + "{:process 0, :ty", "1:0 register=1, 2:doubt.jepsen.cut-short, unchecked"},
	{"cut in the list", "[" + maps("0 invoke write 1"), "1:0 register=1, 1:doubt.jepsen.cut-short, unchecked"},
	{
		"a string for a number", maps("0 invoke write 1", "0 ok write 1", "0 invoke read nil", `0 ok read "1"`),
		"1:0 register=1, 2:0 ok, 3:0 get register, 4:0 ok 1, 4:doubt.jepsen.types, unchecked",
	},
	{
		"nil for an empty string", maps(`0 invoke write ""`, `0 ok write ""`, "0 invoke read nil", "0 ok read nil"),
		"1:0 register=, 2:0 ok, 3:0 get register, 4:0 ok, 4:doubt.jepsen.empty, unchecked",
	},
}

func TestHistories(t *testing.T) {
	for _, h := range histories {
		if got := outline(t, h.input); got != h.want {
			t.Errorf("%s:\n got %s\nwant %s", h.name, got, h.want)
		}
	}
}

var refusals = map[string]string{
	maps("0 invoke acquire nil"):                                 "h:1: :acquire shows that this is a history of a mutex",
	maps("0 invoke read nil", "0 ok read 0", "0 invoke add 1"):   "h:3: :add shows that this is a history of a set or a counter",
	maps("0 invoke txn [[:r 1 nil]]"):                            "of transactions",
	maps("0 invoke frob 1"):                                      ":f is :frob",
	maps("0 invoke read nil", "0 ok read {0 10, 1 20}"):          "of a bank",
	maps("0 invoke read nil", "0 ok read [1 2]"):                 "of a list",
	maps("0 invoke append [1 2]"):                                "of a list",
	maps("0 invoke write [1 2]", "1 invoke read nil"):            "h:2: this operation names no key, but the operation on line 1 has a [key value] tuple",
	maps("0 invoke write 1, :k 2"):                               ":k, which may be the name of its register",
	maps("0 invoke write [1 2]", `1 invoke write ["1" 2]`):       "some keys are strings",
	maps("0 invoke write [nil 2]"):                               "the key is nil",
	maps("0 invoke cas 1"):                                       "expected [old new]",
	maps("0 invoke delete 1"):                                    "may be its key",
	maps("0 ok read 1"):                                          "did not invoke",
	maps("0 invoke read nil", "0 invoke read nil"):               "while its operation of line 1 is still pending",
	maps("0 invoke write 1", "0 ok write 2"):                     "not what it invoked on line 1",
	maps("0 invoke write 1", "0 fail read nil"):                  "not what it invoked",
	maps("0 invoke read [1 nil]", "0 ok read [2 nil]"):           "not what it invoked",
	maps("0 begin read nil"):                                     ":type is :begin",
	maps("nil invoke read nil"):                                  ":process is nil",
	maps("0 invoke read nil, :index 1", "0 ok read 1, :index 0"): ":index is 0 after 1",
	maps("0 invoke read nil, :time 2", "0 ok read 1, :time 1"):   "the :time of process 0 decreases",
	maps("0 invoke read nil, :time 1.5"):                         "expected a whole number",
	maps("0 invoke read nil, :f :write"):                         "has :f twice",
	maps("0 invoke read nil, :f"):                                "a key without a value",
	maps("0 invoke read [nil"):                                   "with no opening bracket",
	maps("0 invoke read " + strings.Repeat("[", 1000)):           "nest deeper",
	maps("0 invoke read nil") + "done":                           "h:2: the history contains done",
	maps("0 invoke read nil") + `{"ev":"crash","node":1}`:        "a JSON event inside",
	"[" + maps("0 invoke read nil") + "] []":                     "more text after the end",
	maps(":nemesis info start nil"):                              "has no client operation",
	"{:process 0, :type :invoke, :f :write}":                     "has no :value",
	"0 :invoke :cas [1":                                          "may be cut short",
	"0 :invoke :read nil\nINFO  jepsen.util - 0 :ok":             "h:2: the line looks like an operation",

	maps("0 invoke read nil, :time 2", "1 invoke read nil, :time 1", "2 invoke read nil"): "line 3 has no :time",
}

func TestRefusalsGiveTheCauseAndNoEvent(t *testing.T) {
	for input, want := range refusals {
		if runs, _, err := read(input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, expected %q", trace.Clip(input, 200), err, want)
		} else if len(runs) > 0 && !strings.Contains(input, `"ev"`) {
			t.Errorf("%s\ngave a run", input)
		}
	}
}

func TestWhatIsPassedOverIsNamed(t *testing.T) {
	_, info, err := read("Analysis:\n" + maps("0 invoke read nil, :stale? true", "1 info read nil"))
	var got []string
	for _, o := range info.Omissions {
		got = append(got, fmt.Sprint(o.Places[0].Line, ": ", o.Phrase()))
	}
	want := "2: 1 operation with the unknown key :stale?; 3: 1 operation of type :info with no matching :invoke; 1: 1 line of other output"
	if err != nil || strings.Join(got, "; ") != want {
		t.Errorf("%q, %v", got, err)
	}
}

func TestTimes(t *testing.T) {
	for input, want := range map[string]trace.Time{
		maps("0 invoke read nil, :time 7000000000", "0 ok read nil, :time 7002500000"):                       2500,
		"INFO [2021-02-24 23:59:59,998] 0 :invoke :read nil\nINFO [2021-02-25 00:00:00,001] 0 :ok :read nil": 3000,
	} {
		runs, _, err := read(input)
		if err != nil {
			t.Fatal(err)
		}
		if events := tracetest.Events(runs[0]); events[1].Time-events[0].Time != want {
			t.Errorf("%s\nthe read took from %s to %s", input, events[0].Time, events[1].Time)
		}
	}
}

func TestHistoryInTheOutputOfATest(t *testing.T) {
	input := "=== RUN   TestKV\n" + maps("0 invoke write 1") + "--- FAIL: TestKV (0.01s)\nFAIL\n"
	runs, _, err := read(input)
	if err != nil || len(runs) != 1 {
		t.Fatal(len(runs), err)
	}
	if r, _ := check.Run(runs[0]); runs[0].Test != "TestKV" || r.Test == nil || r.Test.Outcome != trace.Failed {
		t.Errorf("test %q, %+v", runs[0].Test, r.Test)
	}
}

// FuzzRead demands that any text is refused, or gives events that the checker takes.
func FuzzRead(f *testing.F) {
	for _, h := range histories {
		f.Add(h.input)
	}
	for input := range refusals {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		runs, info, _ := read(input)
		for _, run := range runs {
			if _, err := check.Run(run); err != nil && info.Format == load.FormatJepsen {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var lines []string
	for i := range 20_000 {
		lines = append(lines, fmt.Sprintf("%d %s write [%d %d], :time %d, :index %[5]d", i/2%5, []string{"invoke", "ok"}[i%2], i/200, i/2%7, i))
	}
	input := maps(lines...)
	b.SetBytes(int64(len(input)))
	for b.Loop() {
		if _, err := load.Read("h", strings.NewReader(input), new(tracetest.Counter), load.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
