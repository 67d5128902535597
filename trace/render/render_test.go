package render_test

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

type event = trace.Event

// run boots nodes of these names, and goes on with the events.
func run(names string, events ...event) *trace.Trace {
	t := new(trace.Trace)
	for i, name := range strings.Fields(names) {
		tracetest.Append(t, event{Kind: trace.Boot, Node: trace.NodeID(i + 1), Text: name})
	}
	tracetest.Append(t, events...)
	return t
}

func leads(node trace.NodeID, term uint64) []event {
	return []event{{Kind: trace.Term, Node: node, Term: term}, {Kind: trace.Become, Node: node, Role: trace.Leader}}
}

// holds gives a node a log with these terms.
func holds(node trace.NodeID, terms ...uint64) (events []event) {
	for i, term := range terms {
		events = append(events, event{Kind: trace.Append, Node: node, Index: uint64(i + 1), Term: term})
	}
	return events
}

func final(tb testing.TB, t *trace.Trace) (*trace.State, render.View) {
	tb.Helper()
	state, err := t.StateAt(t.Len())
	report, checkErr := check.Run(t)
	if err := errors.Join(err, checkErr); err != nil {
		tb.Fatal(err)
	}
	return state, render.View{Violations: report.Violations}
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestDescribe(t *testing.T) {
	cut := func(pairs ...trace.NodeID) event {
		f := new(trace.Faults)
		for pair := range slices.Chunk(pairs, 2) {
			f.Cut = append(f.Cut, trace.Route{From: pair[0], To: pair[1]})
		}
		return event{Kind: trace.Fault, Faults: f}
	}
	reply := &trace.Message{From: 2, To: 1, Type: trace.AppendEntriesReply, Term: 3, OK: true, Index: 4}
	for want, e := range map[string]event{
		"S1 votes for n7":                                              {Kind: trace.Vote, Node: 1, Peer: 3},
		"S1 finds no vote on its disk":                                 {Kind: trace.Vote, Node: 1, Restored: true},
		"S2 appends entry 4, of term 3":                                {Kind: trace.Append, Node: 2, Index: 4, Term: 3},
		"S2 appends entry 4, of term 3 (no-op)":                        {Kind: trace.Append, Node: 2, Index: 4, Term: 3, Payload: &trace.Payload{}},
		"S2 skips entry 4, a duplicate request (x+=1)":                 {Kind: trace.Apply, Node: 2, Index: 4, Skipped: true, Payload: &trace.Payload{Op: &trace.Op{Kind: trace.OpAppend, Key: "x", Value: "1"}}},
		"S2 installs a snapshot up to 9":                               {Kind: trace.Snapshot, Node: 2, Index: 9, Installed: true},
		`Client C1 calls put x "1"`:                                    {Kind: trace.Call, Op: &trace.Op{Client: "C1", Kind: trace.OpPut, Key: "x", Value: "1"}},
		"S1 has nextIndex 5 and matchIndex 4 for S2":                   {Kind: trace.Progress, Node: 1, Peer: 2, Next: 5, Index: 4},
		"Active faults: none":                                          cut(),
		"Active faults: partition S1 | S2 n7":                          cut(1, 2, 1, 3, 2, 1, 3, 1),
		"Active faults: partition S1 | S2 | n7":                        cut(1, 2, 1, 3, 2, 1, 3, 1, 2, 3, 3, 2),
		"Active faults: cut S1↔S2":                                     cut(1, 2, 2, 1),
		"Active faults: cut S1↔S2 S1→n7":                               cut(1, 2, 1, 3, 2, 1),
		"Active faults: cut S1→S2 S1→n7":                               cut(1, 2, 1, 3),
		"Active faults: cut S2→S1 n7→S1":                               cut(2, 1, 3, 1),
		"S1 receives RequestVoteReply from S2":                         {Kind: trace.Deliver, Msg: &trace.Message{From: 2, To: 1, Type: trace.RequestVoteReply}},
		"The cluster has voters S2, jointly with S1, learners n7":      {Kind: trace.Cluster, Config: &trace.Config{Voters: 2, Outgoing: 1, Learners: 4}},
		"S2 sends AppendEntriesReply to S1 (term 3, accepted up to 4)": {Kind: trace.Send, Msg: reply},
		"AppendEntriesReply from S2 to S1 is lost: the link is cut":    {Kind: trace.Drop, Msg: reply, Text: "cut"},
	} {
		recorded := run("S1 S2 7", e)
		recorded.Facts = trace.FactMessages
		equal(t, render.NewDescriber(recorded).Line(4), want)
	}
}

func TestThePageAndTheListingShareASentence(t *testing.T) {
	get := &trace.Op{Client: "C1", Key: "x"}
	decides := func(reason string, operands ...string) event {
		e := event{Kind: trace.Decision, Node: 1, Text: reason}
		for pair := range slices.Chunk(operands, 2) {
			e.Fields = append(e.Fields, trace.Field{Name: pair[0], Value: pair[1]})
		}
		return e
	}
	for _, c := range []struct {
		event             event
		sentence, details string
	}{
		{event{Kind: trace.Return, Op: &trace.Op{Client: "C1", Value: "7."}}, `Client C1 reads x = "7."`, ""},
		{event{Kind: trace.Action, Text: "put x 1 at S1"}, "A client asks to set x to 1", " (action: put x 1 at S1)"},
		{decides("told-to-stand", "leader", "S2"), "S1 is told to start an election", " (reason told-to-stand, leader S2)"},
		{decides("told-to-stand", "by", "S2"), "S1 decides: told-to-stand", " (by S2)"},
		{decides("why.told-to-stand", "leader", "S2"), "S1 decides: why.told-to-stand", " (leader S2)"},
		{decides("change-direct", "differing", "2", "voters", "S1"), "S1 changes 2 voters in one step", " (reason change-direct, differing 2, voters S1)"},
	} {
		whole := run("S1", event{Kind: trace.Call, Op: get}, c.event)
		equal(t, render.Tell(render.Cast(whole), &trace.Header{}, &c.event, get).Sentence.String(), c.sentence+".")
		equal(t, render.NewDescriber(whole).Line(3), c.sentence+c.details)
	}
}

func TestListing(t *testing.T) {
	twoLeaders := run("10 2", slices.Concat(leads(1, 1), []event{{Kind: trace.Timer, Node: 2}, {Kind: trace.Note, Text: "here"}}, leads(2, 1))...)
	_, view := final(t, twoLeaders)
	view.From = 4
	var out strings.Builder
	if err := render.Listing(&out, twoLeaders, view); err != nil {
		t.Fatal(err)
	}
	equal(t, out.String(), `
event  n2                  n10
    4  │                   becomes leader
    6  ── here (note)
    7  enters term 1       │
    8  becomes leader      │
       ^^ election-safety is violated: `+view.Violations[0].Message.String()+"\n")
}

func TestLongLogsAreFolded(t *testing.T) {
	ones := slices.Repeat([]uint64{1}, 5000)
	state, _ := final(t, run("a b", slices.Concat(
		holds(1, slices.Concat(ones, slices.Repeat([]uint64{2}, 5000))...),
		holds(2, slices.Concat(ones, slices.Repeat([]uint64{3}, 2001))...))...))
	logs := []check.NodeLog{{Name: "a", Log: state.Nodes[0].Log}, {Name: "b", Log: state.Nodes[1].Log}}
	equal(t, render.Logs(state, logs, 7000), `
index  1..4999  5000  5001  5002..6997  6998  6999  7000  7001  7002  7003..9999  10000
a      1..1     1     2     2..2        2     2     2     2     2     2..2        2
b      1..1     1     3     3..3        3     3     3     3     -     -           -
                                                    ^
`)
}

func TestClusterShowsWhatTheTraceDoesNot(t *testing.T) {
	state, _ := final(t, run("a b", slices.Concat(leads(1, 2), holds(1, 1), []event{{Kind: trace.Snapshot, Node: 2, Index: 3, Term: 2}, {Kind: trace.Crash, Node: 2}})...))
	equal(t, render.Cluster(state), `
node  role    term  vote  last  synced  commit  applied  snapshot
a     leader  2     -     1     1       0       0        0
b     down    0     -     3     3       3       3        3

index  1  2  3
a      1  -  -
b      ?  ?  2

Faults: none
`)
}

func TestDiff(t *testing.T) {
	send := func(id uint64, from, to trace.NodeID) event {
		return event{Kind: trace.Send, Node: from, Msg: &trace.Message{ID: id, From: from, To: to, Type: "Ping", Bytes: id}}
	}
	entry := func(data string) event {
		return event{Kind: trace.Append, Node: 1, Index: 1, Term: 1, Payload: &trace.Payload{Data: strings.Repeat("-", 99) + data + strings.Repeat("-", 99)}}
	}
	timed := func(at trace.Time) *trace.Trace {
		t := run("a", event{Kind: trace.Crash, Node: 1, Time: at})
		t.Facts = trace.FactTiming
		return t
	}
	crash := event{Kind: trace.Crash, Node: 1}
	for name, c := range map[string]struct {
		a, b *trace.Trace
		want *render.Difference
	}{
		"numbering":         {run("a b", send(1, 1, 2)), run("b a", send(9, 2, 1)), nil},
		"display":           {run("a", event{Kind: trace.Decision, Node: 1}, crash), run("a", crash, event{Kind: trace.Timer, Node: 1}), nil},
		"an unknown entry":  {run("a", entry("x")), run("a", holds(1, 1)...), nil},
		"one has no times":  {timed(5), run("a", crash), nil},
		"both have times":   {timed(5), timed(6), &render.Difference{A: 2, B: 2}},
		"within long data":  {run("a", entry("x")), run("a", entry("y")), &render.Difference{A: 2, B: 2}},
		"another receiver":  {run("a b c", crash, send(1, 1, 2)), run("a b c", crash, send(1, 1, 3)), &render.Difference{A: 5, B: 5, SharedA: 4, SharedB: 4}},
		"one ends too soon": {run("a", crash), run("a", event{Kind: trace.Note}, crash, crash), &render.Difference{B: 4, SharedA: 2, SharedB: 3}},
	} {
		if got := render.Diff(c.a, c.b); (got == nil) != (c.want == nil) || got != nil && *got != *c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

// drawing is an SVG, parsed: how often each element and class occurs, and its text.
type drawing struct {
	counts map[string]int
	text   string
	size   int
}

func draw(tb testing.TB, t *trace.Trace) drawing {
	tb.Helper()
	_, view := final(tb, t)
	var out strings.Builder
	if err := render.SVG(&out, t, view); err != nil {
		tb.Fatal(err)
	}
	d := drawing{counts: map[string]int{}, size: out.Len()}
	for parser := xml.NewDecoder(strings.NewReader(out.String())); ; {
		token, err := parser.Token()
		if errors.Is(err, io.EOF) {
			return d
		} else if err != nil {
			tb.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			d.text += string(token)
		case xml.StartElement:
			name := token.Name.Local
			if len(token.Attr) > 0 && token.Attr[0].Name.Local == "class" {
				name += "." + token.Attr[0].Value
			}
			d.counts[name]++
		}
	}
}

func (d drawing) has(t *testing.T, counts map[string]int, texts ...string) {
	t.Helper()
	for name, want := range counts {
		if d.counts[name] != want {
			t.Errorf("there are %d of %s, want %d", d.counts[name], name, want)
		}
	}
	for _, text := range texts {
		if !strings.Contains(d.text, text) {
			t.Errorf("the drawing does not say %q", text)
		}
	}
}

func TestSVGWithoutTimes(t *testing.T) {
	arrives, lost := &trace.Message{ID: 1, From: 1, To: 2, Entries: 1}, &trace.Message{ID: 2, From: 1, To: 2, Type: trace.RequestVote}
	broken := run("a b", slices.Concat(leads(1, 1), []event{
		{Kind: trace.Send, Msg: arrives}, {Kind: trace.Deliver, Msg: arrives},
		{Kind: trace.Fault, Faults: &trace.Faults{Cut: []trace.Route{{From: 1, To: 2}, {From: 2, To: 1}}}},
		{Kind: trace.Send, Msg: lost}, {Kind: trace.Drop, Msg: lost},
	}, leads(2, 1))...)
	broken.Broken = []string{"persist-vote"}
	draw(t, broken).has(t, map[string]int{"line.entries arrives": 1, "line.vote lost": 1, "line.breach": 1, "circle.breach": 2},
		"event 5", "partition a | b", "Event 11: election-safety is violated", "persist-vote switched off")
}

func TestSVGOfAHistory(t *testing.T) {
	op := func(kind trace.Kind, client string, does trace.OpKind, value string) event {
		return event{Kind: kind, Op: &trace.Op{Client: client, Kind: does, Key: "x", Value: value}}
	}
	history := run("", op(trace.Call, "a", trace.OpPut, "1"), op(trace.Return, "a", 0, ""), op(trace.Call, "b", trace.OpGet, ""), op(trace.Return, "b", 0, "1"))
	draw(t, history).has(t, map[string]int{"rect.write": 1, "rect.read": 1, "rect.stale": 0}, `get x → "1", events 3 to 4`)
	history.Event(4).Op.Value = ""
	draw(t, history).has(t, map[string]int{"rect.write": 1, "rect.stale": 1}, `put x "1", events 1 to 2`, "linearizability is violated")
}

// busy is a run in which a node changes all the time, and which ends in a violation.
func busy(events int) *trace.Trace {
	all := tracetest.Events(run("a b"))
	var term uint64
	for len(all) < events {
		term++
		m := &trace.Message{ID: term, From: 1, To: 2}
		all = append(append(all, leads(1, term)...),
			event{Kind: trace.Append, Node: 1, Index: term, Term: term}, event{Kind: trace.Send, Msg: m}, event{Kind: trace.Deliver, Msg: m},
			event{Kind: trace.Fault, Faults: &trace.Faults{Loss: term % 2}}, event{Kind: trace.Become, Node: 1})
	}
	all = append(all, leads(2, term)...)
	for i := range all {
		all[i].Time = trace.Time(i) * trace.Millisecond
	}
	return tracetest.Of(trace.Header{}, all...)
}

func TestSVGOfALongRunIsSmallAndEnlargesTheViolation(t *testing.T) {
	d := draw(t, busy(100_000))
	d.has(t, map[string]int{"line.breach": 2}, "with only election messages", "50000ms")
	if d.size > 500_000 || d.counts["line.other arrives"] == 0 {
		t.Errorf("it has %d bytes and %d messages", d.size, d.counts["line.other arrives"])
	}
}

func TestTextFromATraceStaysText(t *testing.T) {
	const evil = "</text><script>\"&\x1b[2J\u009b\u202e\x00\xff\ufffe"
	fields, op := []trace.Field{{Name: evil, Value: evil}}, &trace.Op{Client: evil, Kind: trace.OpPut, Key: evil, Value: evil}
	m := &trace.Message{ID: 1, From: 1, Client: evil, Type: evil, Fields: fields}
	hostile := run(evil+" b", slices.Concat([]event{
		{Kind: trace.Note, Text: evil + "\n"}, {Kind: trace.Action, Text: evil}, {Kind: trace.Decision, Node: 1, Text: evil, Fields: fields},
		{Kind: trace.Send, Msg: m}, {Kind: trace.Drop, Msg: m, Text: evil},
		{Kind: trace.Append, Node: 1, Index: 1, Term: 1, Payload: &trace.Payload{Op: op}}, {Kind: trace.Apply, Node: 1, Index: 1},
		{Kind: trace.Append, Node: 2, Index: 1, Term: 1, Payload: &trace.Payload{Data: evil}},
		{Kind: trace.Call, Op: &trace.Op{Client: evil, Key: evil}}, {Kind: trace.Return, Op: op},
	}, leads(1, 1), leads(2, 1))...)
	hostile.Name, hostile.Broken = evil, []string{evil}

	d := draw(t, hostile)
	d.has(t, map[string]int{"script": 0, "rect.stale": 1}, `</text><script>"&\x1b[2J`)
	state, view := final(t, hostile)
	view.Detail = render.Full
	var out strings.Builder
	if err := render.Listing(&out, hostile, view); err != nil {
		t.Fatal(err)
	}
	all := d.text + out.String() + render.Cluster(state) + render.Broken(hostile.Header)
	if i := strings.IndexFunc(all, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }); i >= 0 {
		t.Errorf("a control character gets through: %q", all[max(i-40, 0):i+1])
	}
}

func BenchmarkRender(b *testing.B) {
	for size, events := range map[string]int{"100k": 100_000, "1M": 1_000_000} {
		t := busy(events)
		for name, work := range map[string]func() error{
			"svg":     func() error { return render.SVG(io.Discard, t, render.View{}) },
			"listing": func() error { return render.Listing(io.Discard, t, render.View{}) },
			"diff":    func() error { render.Diff(t, t); return nil }, //nolint:unparam // it is one of a table
		} {
			b.Run(name+"/"+size, func(b *testing.B) {
				for b.Loop() {
					if err := work(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
