package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

func (d *driver) ask(s Selection) *Why {
	d.Helper()
	d.view.Selection = s
	d.play(0)
	return d.frame.Story.Selected
}

// gist is an answer's keys and chips.
func gist(w *Why) string {
	keys := []string{w.Title.ID}
	for _, line := range w.Lines {
		keys = append(keys, line.ID)
	}
	for _, c := range w.Chips {
		switch {
		case c.Yes:
			keys = append(keys, c.Name)
		case c.Note.Wording != nil:
			keys = append(keys, c.Name+":"+c.Note.ID)
		}
	}
	return strings.Join(keys, " ")
}

func TestWhyNot(t *testing.T) {
	const (
		cutOff       = "timeout S1\nwait 100ms\npartition S1 S2\nput x 7 at S1 once\nwait 60ms\n"
		justNow      = "timeout S1\nuntil S1 commit = 1\n"
		removing     = "set nodes 3\ntimeout S1\nuntil S1 commit = 1\ncut S1 S3\nremove S3\nuntil S1 commit = 2\n"
		oldTerm      = "set no-op off\nset timers manual\nset nodes 3\nstart S1 log 1\nstart S2 log 1\ntimeout S1\nsettle\n"
		oldTermAlone = "set no-op off\nset timers manual\nset nodes 3\nstart S1 log 1\ntimeout S1\nuntil S1 role = leader\n"
		behind       = "set timers manual\nset nodes 3\nstart S1 log 1\nstart S2 log 1\nstart S3 term 1\ntimeout S3\n"
	)
	entry := func(node int, index uint64) Selection { return Selection{Kind: "entry", Node: node, Index: index} }
	node := func(id int) Selection { return Selection{Kind: "node", Node: id} }
	for _, c := range []struct {
		script string
		about  Selection
		want   string
	}{
		{cutOff, entry(1, 2), "why.entry.open why.entry.copies why.majority S1 S2"},
		{cutOff, entry(2, 2), "why.entry.open why.entry.leader-first why.entry.copies why.majority S1 S2"},
		{cutOff, entry(3, 2), "why.entry.absent"},
		{cutOff, entry(1, 1), "why.entry.committed reason.committed reason.why.committed"},
		{cutOff, entry(2, 1), "why.entry.committed reason.commit-learned reason.why.commit-learned"},
		{cutOff + "crash S2", entry(2, 1), "why.entry.open why.entry.down"},
		{cutOff + "crash S1", entry(2, 2), "why.entry.open why.entry.no-leader"},
		{justNow, entry(2, 1), "why.entry.open why.entry.unheard"},
		{twoLeaders, entry(2, 3), "why.entry.open why.entry.doomed"},
		{oldTerm, entry(1, 1), "why.entry.open why.entry.copies why.majority reason.commit-withheld reason.why.commit-withheld S1 S2 S3"},
		{oldTermAlone, entry(1, 1), "why.entry.open why.entry.copies why.majority why.entry.old-term S1"},
		{"break commit-own-term\n" + oldTermAlone, entry(1, 1), "why.entry.open why.entry.copies why.majority why.entry.old-term S1"},
		{behind + "wait 1ms", node(3), "why.node.behind why.node.poll.open why.majority S1:chip.ahead S2:chip.ahead S3"},
		{behind + "settle", node(3), "why.node.cannot-win.standing why.node.poll why.majority reason.vote-refused-log reason.why.vote-refused-log S1:chip.ahead S2:chip.ahead S3"},
		{"break election-restriction\n" + behind + "wait 1ms", node(3), "why.node.behind why.node.poll.open why.majority S1:chip.ahead S2:chip.ahead S3"},
		{"break election-restriction\n" + behind + "cut * S3\nsettle", node(3), "why.node.cannot-win.standing why.node.poll why.majority S1:chip.cut S2:chip.cut S3"},
		{"set check-quorum on\nset nodes 3\ntimeout S1\nwait 100ms\ntimeout S3\nwait 20ms", node(3), "why.node.cannot-win.standing why.node.poll why.majority reason.vote-ignored reason.why.vote-ignored S1:chip.refused S2:chip.refused S3"},
		{cutOff, node(1), "why.node.stranded why.reach.voters why.majority S3:chip.cut S4:chip.cut S5:chip.cut"},
		{cutOff, node(3), "why.node.can-win why.node.poll why.majority why.node.has-leader S1:chip.ahead S2:chip.ahead S3 S4 S5"},
		{cutOff + "crash S4", node(3), "why.node.cannot-win why.node.poll why.majority S1:chip.ahead S2:chip.ahead S3 S4:chip.down S5"},
		{"set nodes 2\ntimeout S1\ntimeout S2", node(1), "why.node.cannot-win.standing why.node.poll why.majority S1 S2:chip.voted"},
		{removing, node(1), "why.node.leads why.won.votes why.majority why.won.log"},
		{"set nodes 3\ntimeout S1\nuntil S1 commit = 1\nremove S3\nwait 200ms", node(3), "why.node.removed why.node.removed.why"},
		{"set nodes 3\nset voters S1 S2\ntimeout S1\nwait 200ms", node(3), "why.node.no-voter why.node.no-voter.why"},
		{cutOff, node(7), "why.node.absent"},
		{removing, node(3), "why.node.behind why.node.poll.open why.majority why.node.unaware S1:chip.ahead S2:chip.ahead S3"},
		{removing + "wipe S3", node(3), "why.node.wiped why.node.wiped.why"},
		{"set learners S5\nwait 1ms", node(5), "why.node.no-voter why.node.no-voter.why"},
	} {
		if got := gist(playing(t, c.script).ask(c.about)); got != c.want {
			t.Errorf("%+v after\n%s\ngot  %s\nwant %s", c.about, c.script, got, c.want)
		}
	}
}

func TestAMessageThatLooksWrongIsExplained(t *testing.T) {
	const start = "set nodes 3\nset keep-entries 9\ntimeout S1\nuntil S1 commit = 1\nsettle\n"
	for script, want := range map[string]string{
		"put x 1 at S1\nuntil S1 last = 2\nwait 1ms": "",
		"remove S3\nwait 1ms":                        "why.message.to-removed",
		"crash S3\nput x 1 at S1\nuntil S1 commit = 2\nsnapshot S1\nuntil S1 snapshot = 2\nrestart S3\nuntil S1 decided backtracked-to-end = 1\nwait 1ms": "why.message.covered",
	} {
		d := playing(t, start+script)
		i := slices.IndexFunc(d.frame.Scene.Messages, func(m MessageView) bool { return m.To == 3 && m.Label != "" })
		if i < 0 {
			t.Fatalf("after %q, no entries are on their way to S3", script)
		}
		got := gist(d.ask(Selection{Kind: "message", Event: d.frame.Scene.Messages[i].Event}))
		if got != strings.TrimSpace("why.message why.type.AppendEntries "+want) {
			t.Errorf("after %q: %s", script, got)
		}
	}
}

func TestCausesReachBackToTheClient(t *testing.T) {
	d := playing(t, "timeout S1\nwait 100ms\nput x 1 at S1\nuntil S1 commit = 2")
	d.view.Chain = d.ask(Selection{Kind: "entry", Node: 1, Index: 2}).Event
	d.play(0)
	var keys []string
	for _, step := range d.frame.Story.Chain {
		keys = append(keys, step.Text.ID)
	}
	const want = "did.put event.call event.send.client event.send reason.append-accepted event.sync event.send reason.committed event.commit"
	if got := strings.Join(keys, " "); got != want || len(d.frame.Diagram.Chain) == 0 {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAMessageCanBeHandledByItsName(t *testing.T) {
	d := playing(t, "timeout S1\nwait 6ms")
	first := d.frame.Scene.Messages[0]
	d.ask(Selection{Kind: "message", Event: first.Event})
	name := strings.Join(d.frame.Offers.Actions[0].Words[1:], " ")
	d.act("hold " + name)
	d.play(50 * trace.Millisecond)
	if held := d.frame.Scene.Messages[0]; held.Event != first.Event || held.State != "held" || held.Along <= 0 || held.Along >= 1 || d.frame.Offers.Actions[0].Unable.ID != "unable.held" {
		t.Fatalf("after hold %s: %+v", name, held)
	}
	d.act("drop " + name)
	if why := d.frame.Story.Selected; d.buttons(d.view.Selection) != "(hold) (release) (drop) (duplicate) (deliver) |" || why.Steps[0].Text.ID != "event.drop" {
		t.Errorf("after the drop: %s", asJSON(why))
	}
}

func TestTheStoreShowsWhatWasAppliedEvenIfTheLogLostIt(t *testing.T) {
	d := newDriver(t)
	d.do("script", fields{"id": "figure-8", "contrast": true})
	d.do("seek", fields{"time": 1 << 50})
	for i, row := range d.frame.Scene.Logs.Rows {
		var applied []string
		for _, e := range d.session.run().Trace().All() {
			if int(e.Node) == i+1 && (e.Kind == trace.Crash || e.Kind == trace.Restart) {
				applied = nil
			} else if int(e.Node) == i+1 && e.Kind == trace.Apply && e.Payload.Op != nil {
				applied = []string{e.Payload.Op.String()}
			}
		}
		if want := strings.Join(applied, ""); row.State != want {
			t.Errorf("S%d shows %q, and applied %q", i+1, row.State, want)
		}
	}
}

func TestLongLogsFoldWithoutAGap(t *testing.T) {
	script := "set write-rate 4000\nset clients 300\n" + strings.Repeat("wait 700ms\nrestart leader\n", 6) + "wait 1s"
	d := playing(t, script)
	state := d.session.run().head.State
	last := state.Leader().Log.LastIndex()
	if last < 10_000 {
		t.Fatalf("the log has only %d entries", last)
	}
	for room := uint64(4); room <= 16; room++ {
		for _, focus := range []uint64{0, 1, 2, room, 2 * room, last / 2, last - room, last - 3, last, last + 50} {
			columns, next := logColumns(state, room, focus), uint64(1)
			for _, c := range columns {
				if c[0] != next || c[1] < c[0] {
					t.Fatalf("room %d, focus %d: %v", room, focus, columns)
				}
				next = c[1] + 1
			}
			single := min(cmp.Or(focus, last), last)
			if uint64(len(columns)) != room || next <= last || !slices.Contains(columns, [2]uint64{single, single}) {
				t.Errorf("room %d, focus %d of %d: %v", room, focus, last, columns)
			}
		}
	}
	if folds := d.frame.Scene.Logs.Rows[state.Leader().ID-1].Cells[:2]; folds[0].First == 0 || folds[1].First != 0 || folds[1].Count < 100 {
		t.Errorf("the latest term has no fold of its own: %+v", folds)
	}
}

func (w *Why) texts() []words.Phrase {
	all := append([]words.Phrase{w.Title, w.StepsTitle}, w.Lines...)
	for _, c := range w.Chips {
		all = append(all, c.Note)
	}
	for _, table := range w.Tables {
		all = append(all, table.Title)
	}
	for _, step := range w.Steps {
		all = append(all, step.Text)
	}
	for _, part := range w.Parts {
		all = append(all, part.texts()...)
	}
	return all
}

// Every built-in script, both ways: each event and each question has words with
// all their values, and the picture agrees with the plain fold of the trace.
func TestEveryScenarioIsDrawnAndWorded(t *testing.T) {
	worded := func(texts ...words.Phrase) {
		for _, text := range texts {
			if text.Wording == nil {
				continue
			}
			if words.Find(text.ID) == nil || text.ID == "event.decision" {
				t.Fatalf("there is no wording for %s", asJSON(text))
			}
		}
	}
	for _, id := range script.IDs("") {
		for _, contrast := range []bool{false, true} {
			d := newDriver(t)
			d.do("script", fields{"id": id, "contrast": contrast})
			r := d.session.run()
			for n := 1; n <= r.events.Len(); n++ {
				worded(r.whyEvent(n).texts()...)
			}
			for _, mark := range r.window(0, r.end()+1, 10_000).marks(nil) {
				worded(mark.Text)
			}
			whole := r.Trace()
			// Backwards, so that each seek starts from a checkpoint.
			for n := r.events.Len(); n > 0; n -= r.events.Len()/5 + 1 {
				m := r.after(n)
				want, _ := whole.StateAt(n)
				checkScene(t, fmt.Sprint(id, " after ", n), r.scene(m, &d.view), want)
				for _, s := range questions(m) {
					worded(r.explain(m, &View{Selection: s}).texts()...)
				}
			}
		}
	}
}

func questions(m *moment) (all []Selection) {
	for i := range m.Nodes {
		all = append(all, Selection{Kind: "node", Node: i + 1}, Selection{Kind: "link", Node: i + 1, Peer: 1})
		for _, index := range []uint64{1, m.Nodes[i].Commit + 1, m.Nodes[i].Log.LastIndex()} {
			all = append(all, Selection{Kind: "entry", Node: i + 1, Index: max(index, 1)})
		}
	}
	for _, f := range m.flights {
		all = append(all, Selection{Kind: "message", Event: int(f.sent)})
	}
	for _, c := range m.clients {
		all = append(all, Selection{Kind: "client", ID: c.name})
	}
	for _, info := range allChecks {
		all = append(all, Selection{Kind: "check", ID: info.ID})
	}
	return all
}

func checkScene(t *testing.T, where string, s *Scene, want *trace.State) {
	t.Helper()
	for i, n := range want.Nodes {
		var held, committed uint64
		for _, c := range s.Logs.Rows[i].Cells {
			held, committed = held+c.Count, committed+c.Committed
		}
		view, known := s.Nodes[i], min(n.Commit, n.Log.LastIndex())
		if n.Down {
			known = n.Snapshot
		}
		if view.Term != n.Term || (view.Role == "down") != n.Down || held != n.Log.LastIndex() || committed != known || view.Timer != [2]trace.Time{} && n.TimerEnd == 0 {
			t.Errorf("%s: %+v with %d entries, %d committed, stands for %+v", where, view, held, committed, n)
		}
	}
}

func TestForeignTraces(t *testing.T) {
	var many strings.Builder
	for i := 64; i > 0; i-- {
		fmt.Fprintf(&many, `{"ev":"state","node":%d,"term":1,"log":[1]}`+"\n", i)
	}
	for name, c := range map[string]struct{ text, lanes, verdict string }{
		"no times": {`{"ev":"state","node":"b","term":1,"role":"leader","log":[1]}
{"ev":"send","node":"b","id":1,"to":"a","type":"Hello"}
{"ev":"state","node":"a","term":1,"role":"leader"}`, "a b", "election-safety"},
		"only clients": {`{"ev":"call","client":"p","op":"put","key":"k","value":"1"}
{"ev":"return","client":"p"}
{"ev":"call","client":"q","op":"get","key":"k"}
{"ev":"return","client":"q","value":""}`, "p q", "linearizability"},
		"long names": {`{"ev":"state","node":"raft-b.example","term":1}
{"ev":"state","node":"raft-a.example","term":1}`, "…a …b", ""},
		"many nodes": {many.String(), "n1 n2 n3", ""},
	} {
		d := newDriver(t)
		var opened Opened
		d.must("open", fields{"name": name}, []byte(c.text), &opened)
		d.play(0)
		if lanes := strings.Join(d.frame.Diagram.Lanes, " "); !strings.HasPrefix(lanes, c.lanes) || cmp.Or(opened.Select, new(Selection)).ID != c.verdict || d.frame.Run.Drivable || d.frame.Run.Timed {
			t.Errorf("%s: lanes %s, %+v, %+v", name, lanes, opened, d.frame.Run)
		}
		for _, s := range questions(d.session.run().head) {
			if d.ask(s) == nil {
				t.Errorf("%s: no answer about %+v", name, s)
			}
		}
		d.refuses("error.no-recipe", "act", fields{"words": []string{"heal"}})
		d.do("seek", fields{"event": 0})
		for d.play(1); d.frame.Stop != stopEnd; {
			d.play(trace.Millisecond)
		}
		if d.frame.At != d.frame.Events {
			t.Errorf("%s: played to event %d of %d", name, d.frame.At, d.frame.Events)
		}
	}
}

func TestADiagramSentInStripsIsTheWholeDiagram(t *testing.T) {
	d := playing(t, "set nodes 9\nset write-rate 100\nset loss 5%\nwait 1s")
	var (
		shown = d.frame.Diagram.Traffic
		kept  int
		last  *Diagram
	)
	for i := range 300 {
		if line := map[int]string{40: "isolate leader", 120: "heal", 160: "stall S1 S2", 200: "heal"}[i]; line != "" {
			d.act(line)
		} else {
			d.play(3 * trace.Millisecond)
		}
		if !changes(&last, d.frame.Diagram) {
			continue
		}
		strips := slices.Clone(last.Traffic)
		for i, strip := range strips {
			if strip == nil {
				strips[i] = shown[i]
				kept++
			}
		}
		shown = strips
		r := d.session.run()
		if whole := r.window(last.From, last.Span, d.view.Width).diagram(0, nil, nil); asJSON(shown) != asJSON(whole.Traffic) {
			t.Fatalf("the strips differ at frame %d", i)
		}
	}
	if kept < 100 {
		t.Errorf("only %d strips were left out", kept)
	}
}
