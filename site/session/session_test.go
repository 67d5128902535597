package session

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/tracetest"
	"github.com/raft-playground/raft-playground/trace/words"
)

// driver uses a session as the page does: through Call, keeping the latest frame.
type driver struct {
	testing.TB
	session *Session
	view    View
	frame   Frame
}

type fields = map[string]any

func newDriver(t testing.TB) *driver {
	return &driver{TB: t, session: NewSession(func([]byte) {}), view: View{Columns: 8, Width: 900, TickSpacing: 110, Span: 600 * trace.Millisecond}}
}

// playing returns a driver at the end of a script.
func playing(t testing.TB, script string) *driver {
	t.Helper()
	d := newDriver(t)
	d.do("script", fields{"text": script})
	d.do("seek", fields{"time": 1 << 50})
	return d
}

// try sends a command, and decodes its result into result unless that is nil.
func (d *driver) try(name string, args any, input []byte, result any) (file []byte, failed *failure) {
	d.Helper()
	text, _ := json.Marshal(args)
	answer, file := d.session.Call(name, text, bytes.NewReader(input))
	r := reply{Result: result}
	if file == nil {
		if err := json.Unmarshal(answer, &r); err != nil {
			d.Fatal(err)
		}
	}
	if r.Error == nil {
		checkTags(d, name, reflect.Indirect(reflect.ValueOf(result)), "")
	}
	return file, r.Error
}

func (d *driver) must(name string, args any, input []byte, result any) []byte {
	d.Helper()
	file, failed := d.try(name, args, input, result)
	if failed != nil {
		d.Fatalf("%s %v: %s", name, args, failed.Message)
	}
	return file
}

func (d *driver) do(name string, args any) {
	d.Helper()
	d.must(name, args, nil, nil)
	d.play(0)
}

func (d *driver) act(line string) {
	d.Helper()
	d.do("act", fields{"words": strings.Fields(line)})
}

func (d *driver) play(by trace.Time) {
	d.Helper()
	var f Frame
	d.must("frame", fields{"advance": by, "view": d.view}, nil, &f)
	old := d.frame
	f.Run, f.Scene, f.Story, f.Diagram = cmp.Or(f.Run, old.Run), cmp.Or(f.Scene, old.Scene), cmp.Or(f.Story, old.Story), cmp.Or(f.Diagram, old.Diagram)
	f.Other, f.Offers = cmp.Or(f.Other, old.Other), cmp.Or(f.Offers, old.Offers)
	if f.Diagram.Marks == nil {
		f.Diagram.Marks = old.Diagram.Marks
	}
	d.frame = f
}

func (d *driver) refuses(key, name string, args any) {
	d.Helper()
	if _, failed := d.try(name, args, nil, nil); failed == nil || failed.Text.Wording == nil || failed.Text.ID != key {
		d.Errorf("%s %v gave %+v, want %s", name, args, failed, key)
	}
}

func (d *driver) script() (text string) {
	d.must("export.script", nil, nil, &text)
	return text
}

func (d *driver) roles() (roles string) {
	for _, n := range d.frame.Scene.Nodes {
		roles += n.Role[:1]
	}
	return roles
}

func asJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

const twoLeaders = `timeout S1
wait 100ms
put x 1 at S1
wait 100ms
partition S1 S2
put x 7 at S1 by C1 once
until leaders = 2
put x 3 at leader by C2
wait 150ms
`

func TestTheFirstElectionIsQuickAndClean(t *testing.T) {
	d := newDriver(t)
	d.do("new", nil)
	if d.roles() != "fffff" {
		t.Fatalf("it opens with roles %s", d.roles())
	}
	d.play(80 * trace.Millisecond)
	if d.roles() != "lffff" || d.frame.Scene.Nodes[0].Term != 1 || d.frame.Story.Latest.Title.ID != "reason.election-won" {
		t.Errorf("80 ms later: %s", asJSON(d.frame.Scene.Nodes))
	}
}

func TestActingInThePastKeepsTheOldFuture(t *testing.T) {
	d := playing(t, twoLeaders)
	before, end := d.script(), d.frame.End
	d.do("seek", fields{"time": 150 * trace.Millisecond})
	d.refuses("unable", "act", fields{"words": []string{"heal"}})
	d.act("crash S3")
	if got := d.script(); len(d.frame.Run.Branches) != 2 || strings.Contains(got, "partition") || !strings.Contains(got, "at 100ms put x 1") || !strings.Contains(got, "at 150ms crash S3") {
		t.Fatalf("the branch is:\n%s", got)
	}
	d.act("crash S4")
	d.do("compare", fields{"index": 0})
	if p := d.frame.Story.Parting; len(d.frame.Run.Branches) != 2 || p == nil || p.Time != 150*trace.Millisecond || d.frame.Other.Nodes[2].Role == "down" {
		t.Errorf("the runs diverge at %s", asJSON(p))
	}
	d.do("compare", fields{"index": -1})
	d.do("branch", fields{"index": 0})
	if d.script() != before || d.frame.End != end {
		t.Errorf("the first branch has become:\n%s", d.script())
	}
}

func TestSteppingGoesBackTheWayItCame(t *testing.T) {
	for _, note := range []bool{false, true} {
		d := playing(t, twoLeaders)
		d.do("seek", fields{"event": 0})
		var stops []int
		for range 12 {
			d.do("step", fields{"note": note})
			stops = append(stops, d.frame.At)
		}
		for _, want := range slices.Backward(stops) {
			if d.frame.At != want {
				t.Fatalf("with note %v: at %d, on the way back along %v", note, d.frame.At, stops)
			}
			d.do("step", fields{"note": note, "back": true})
		}
		if len(slices.Compact(stops)) != 12 {
			t.Errorf("with note %v, a step stayed put: %v", note, stops)
		}
	}
}

func TestAStepLetsALiveRunGoOn(t *testing.T) {
	d := newDriver(t)
	d.do("new", nil)
	for _, want := range []string{"reason.election-started", "reason.election-won", "reason.committed"} {
		if d.do("step", fields{"note": true}); d.frame.Story.Latest.Title.ID != want {
			t.Fatalf("stepped to %s, want %s", d.frame.Story.Latest.Title.ID, want)
		}
	}
	d.refuses("error.nothing-next", "step", fields{"note": true})
}

func TestAViolationStopsTheRunAtItsEvent(t *testing.T) {
	// The second is found only by the search of the history.
	for _, rule := range []string{"commit-own-term", "confirm-leadership"} {
		d := newDriver(t)
		var played Played
		d.must("script", fields{"id": rule, "contrast": true}, nil, &played)
		recorded := d.session.run()
		d.play(trace.Second * 100)
		if d.frame.Stop != stopViolation || d.frame.At != played.Violation || !strings.Contains(d.frame.Scene.Checks, "v") {
			t.Errorf("%s: stopped for %q at %d, want event %d", rule, d.frame.Stop, d.frame.At, played.Violation)
		}

		live := newDriver(t)
		r, err := simulate("", recorded.settings, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		live.session.show(r, words.Say("branch.main"))
		for _, h := range recorded.cluster.History() {
			if live.play(h.At - live.frame.Now); live.frame.Stop == "" {
				live.act(h.String())
			}
			if live.frame.Stop != "" {
				break
			}
		}
		if live.frame.Stop == "" {
			live.play(trace.Second)
		}
		if live.frame.Stop != stopViolation || live.frame.At != played.Violation {
			t.Errorf("%s by hand: stopped for %q at %d, want event %d", rule, live.frame.Stop, live.frame.At, played.Violation)
		}
	}
}

func TestAnActionThatViolatesACheckAtOnceStopsThere(t *testing.T) {
	d := playing(t, "break count-vote-once\npartition S1 S2\ntimeout S1\nwait 20ms\nduplicate S2 S1\ndeliver S2 S1 RequestVoteReply first")
	if d.act("deliver S2 S1"); d.frame.Stop != stopViolation || d.frame.Check != "vote-quorum" || d.frame.At == d.frame.Events {
		t.Errorf("stopped for %q %q, at event %d of %d", d.frame.Stop, d.frame.Check, d.frame.At, d.frame.Events)
	}
}

func TestSettings(t *testing.T) {
	d := playing(t, twoLeaders)
	d.do("configure", fields{"changes": [][]string{{"loss", "20%"}, {"nodes", "5"}}})
	if len(d.frame.Run.Branches) != 1 || !strings.Contains(d.script(), "set loss 20%") {
		t.Errorf("after a live setting:\n%s", d.script())
	}
	d.refuses("error.setting", "configure", fields{"changes": [][]string{{"nodes", "10"}}})
	d.do("configure", fields{"changes": [][]string{{"nodes", "3"}}})
	if d.frame.Now != 0 || d.roles() != "fff" || len(d.frame.Run.Branches) != 2 || !strings.Contains(d.script(), "set loss 20%") {
		t.Errorf("after a fixed setting:\n%s", d.script())
	}
}

func TestChaosIsRecordedAndHarmless(t *testing.T) {
	d := newDriver(t)
	d.do("new", nil)
	d.do("chaos", fields{"on": true})
	for range 100 {
		if d.play(50 * trace.Millisecond); d.frame.Stop != "" {
			t.Fatalf("stopped for %s %s", d.frame.Stop, d.frame.Check)
		}
	}
	again := playing(t, d.script())
	if len(d.session.run().actions) < 5 || again.session.run().events.Fingerprint() != d.session.run().events.Fingerprint() {
		t.Errorf("this does not give the same run:\n%s", d.script())
	}
}

func TestALiveRunStopsAtTheLimit(t *testing.T) {
	d := playing(t, "set nodes 9\nset heartbeat 1ms\nwait 1ms")
	d.play(100 * trace.Second)
	if d.frame.Stop != stopLimit || d.frame.Events < MaxLiveEvents || d.frame.Events > MaxLiveEvents+100 {
		t.Errorf("stopped for %q after %d events", d.frame.Stop, d.frame.Events)
	}
	d.refuses("stop.limit", "act", fields{"words": []string{"crash", "S1"}})
}

func TestEveryWayOutLeadsBackIn(t *testing.T) {
	d := playing(t, twoLeaders)
	d.do("seek", fields{"time": 333_333})
	want := asJSON(d.frame.Scene)
	same := func(way string, e *driver) {
		t.Helper()
		if e.play(0); e.frame.Now != d.frame.Now || asJSON(e.frame.Scene) != want {
			t.Errorf("%s shows, at %s:\n%s\nwant:\n%s", way, e.frame.Now, asJSON(e.frame.Scene), want)
		}
		e.act("crash S5")
	}
	for _, exact := range []bool{false, true} {
		var link string
		d.must("export.link", fields{"base": "http://localhost/", "exact": exact}, nil, &link)
		e := newDriver(t)
		e.do("link", fields{"link": link})
		same("a link", e)
	}

	file := d.must("export.msgpack", nil, nil, nil)
	var runs tracetest.Runs
	if err := trace.Read(bytes.NewReader(file), &runs); err != nil {
		t.Fatal(err)
	}
	if report, err := check.Run(runs[0]); err != nil || report.Verdict != check.OK || report.Events != d.frame.Events {
		t.Errorf("the file gives %+v, %v", report, err)
	}
	for name, content := range map[string][]byte{"a.msgpack": file, "a.raft": []byte(d.script())} {
		e := newDriver(t)
		e.must("open", fields{"name": name}, content, nil)
		e.do("seek", fields{"time": d.frame.Now})
		same(name, e)
	}

	e := newDriver(t)
	e.do("restore", d.session.save())
	same("a restored session", e)
}

func TestBadInputLeavesTheRunAlone(t *testing.T) {
	d := playing(t, twoLeaders)
	file, want := d.must("export.msgpack", nil, nil, nil), d.script()
	for _, bad := range [][]byte{nil, file[:len(file)/2], append(slices.Clone(file), 0), {0xdd, 0xff, 0xff, 0xff, 0xff}} {
		if _, failed := d.try("open", fields{"name": "bad"}, bad, nil); failed == nil {
			t.Errorf("%d bad bytes opened", len(bad))
		}
	}
	if _, failed := d.try("script", fields{"text": "wait 1ms\n\nexplode S1"}, nil, nil); failed == nil || failed.Line != 3 {
		t.Errorf("a bad script gave %+v", failed)
	}
	for name, args := range map[string]any{"link": fields{"link": "#run=AAAA"}, "branch": fields{"index": 7}, "restore": fields{"branches": []any{nil}}, "nonsense": nil, "seek": "soon"} {
		if _, failed := d.try(name, args, nil, nil); failed == nil {
			t.Errorf("%s %v succeeded", name, args)
		}
	}
	if d.script() != want {
		t.Errorf("the run has become:\n%s", d.script())
	}
}

func TestTheSearchFindsAndShrinks(t *testing.T) {
	d := newDriver(t)
	var found Found
	d.must("search", fields{"rule": "election-restriction"}, nil, &found)
	var played Played
	if d.must("script", fields{"text": found.Script}, nil, &played); played.Violation == 0 || found.Actions > found.Before {
		t.Errorf("found %+v", found)
	}
	d.refuses("error.no-rule", "search", fields{"rule": "gravity"})
}

func TestALinkAsksForBoundedWork(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs up to the limit")
	}
	const endless = "set nodes 9\nset heartbeat 1ms\nwait 3600s\n"
	d, boot := newDriver(t), trace.Event{Kind: trace.Boot, Node: 1, Text: "S1"}
	for exact, events := range map[bool]int{false: 100_000, true: 1} {
		run := tracetest.Of(trace.Header{Recipe: endless}, boot)
		for i := range uint64(events) {
			tracetest.Append(run, trace.Event{Kind: trace.Term, Node: 1, Term: i * i})
		}
		link, err := run.Link("", trace.Position{}, exact)
		if err != nil {
			t.Fatal(err)
		}
		if exact {
			// Its events are shown, and its recipe is played no further than they go.
			d.do("link", fields{"link": link})
			d.refuses("error.other-run", "act", fields{"words": []string{"crash", "S1"}})
		} else if _, failed := d.try("link", fields{"link": link}, nil, nil); failed == nil || !strings.Contains(failed.Message, "limit of 600000 events") {
			t.Errorf("got %+v", failed)
		}
	}
}

func TestALiveRunThatStopsForItsWorkCanBeRestored(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs up to the limit")
	}
	d := playing(t, "set timers manual\nset write-rate 100000\nset clients 1\nwait 1ms")
	if d.play(trace.Second * 1000); d.frame.Stop != stopLimit || d.frame.Events >= MaxLiveEvents {
		t.Fatalf("stopped for %q after %d events", d.frame.Stop, d.frame.Events)
	}
	newDriver(t).do("restore", d.session.save())
}

func TestTwoBranchesPartWhereAComparisonOfAllTheirEventsSays(t *testing.T) {
	d := playing(t, "set write-rate 20\nwait 400ms\nsay \"so far\"\ncrash S2\nwait 300ms\nrestart S2\nwait 300ms")
	for _, at := range []trace.Time{900, 700, 400, 0} {
		d.do("seek", fields{"time": at * trace.Millisecond})
		d.act("isolate S3")
		d.play(50 * trace.Millisecond)
		d.do("compare", fields{"index": 0})
		want := render.Diff(d.session.run().Trace(), d.session.compared.run.Trace())
		if p := d.frame.Story.Parting; p == nil || p.A.Event != want.A || p.B.Event != want.B {
			t.Errorf("branched at %d ms, they part at %s, want %+v", at, asJSON(p), want)
		}
	}
}
