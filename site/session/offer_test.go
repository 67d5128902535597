package session

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

// A run presses buttons at random, also those that are not offered, and the
// simulator must agree on whether each applies.
func TestOffersAgreeWithTheSimulator(t *testing.T) {
	setups := []string{"set nodes 3", "set nodes 5\nset loss 5%", "set nodes 4\nset write-rate 20\nset snapshot-threshold 10", "set nodes 2\nset pre-vote off"}
	seen := map[string]int{}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		r := playing(t, fmt.Sprintf("set seed %d\n%s\nwait 400ms", seed, setups[seed%4])).session.run()
		var c candidate
		for range 150 {
			r.runUntil(r.end() + trace.Time(random.Int64N(1<<random.IntN(20))))
			c = anyCandidate(r, random, c)
			action, err := sim.ParseAction(c.Words...)
			if err != nil {
				t.Fatal(err)
			}
			before := r.head.clone()
			applied, err := r.cluster.Do(action)
			if err != nil {
				t.Fatal(err)
			}
			seen[fmt.Sprint(c.ID, " ", applied)]++
			agrees := applied == c.applies || applied && changedNothing(r, before) || c.applies && foiledUnseen(r, before, c)
			if !agrees {
				t.Fatalf("%q: the offer says %t and the simulator %t, in\n%s", action, c.applies, applied, r.recipe())
			}
		}
	}
	const always, sometimes = "write read retry restart cut mend drop duplicate deliver",
		"crash-leader isolate-leader heal add crash isolate resume timeout heartbeat promote wipe pause transfer snapshot remove stick unstick hold release"
	for id := range strings.FieldsSeq(always + " " + sometimes) {
		if seen[id+" true"] == 0 || seen[id+" false"] == 0 && slices.Contains(strings.Fields(sometimes), id) {
			t.Errorf("%s applied %d times, and did not %d times", id, seen[id+" true"], seen[id+" false"])
		}
	}
}

// anyCandidate prefers those that repair, so that a run mostly has a leader, and
// the last one, which has often ceased to apply.
func anyCandidate(r *Run, random *rand.Rand, last candidate) candidate {
	m := r.head
	node := func() int { return 1 + random.IntN(len(m.Nodes)) }
	selections := []Selection{{}, {Kind: "link", Node: node(), Peer: node()}, {Kind: "client", ID: "C1"}}
	for range 6 {
		selections = append(selections, Selection{Kind: "node", Node: node()})
	}
	if len(m.flights) > 0 {
		selections = append(selections, Selection{Kind: "message", Event: int(m.flights[random.IntN(len(m.flights))].sent)})
	}
	_, all := r.candidates(m, selections[random.IntN(len(selections))])
	all = slices.DeleteFunc(all, func(c candidate) bool { return c.Ask })
	if i := slices.IndexFunc(all, func(c candidate) bool { return slices.Equal(c.Words, last.Words) }); i >= 0 && random.IntN(2) == 0 {
		return all[i]
	}
	repairs := func(c candidate) bool {
		return c.applies && (c.ID == "restart" && m.find(func(n *trace.Node) bool { return n.Name == c.Words[1] }).Down || slices.Contains([]string{"heal", "resume", "unstick", "wipe", "release"}, c.ID))
	}
	if i := slices.IndexFunc(all, repairs); i >= 0 && random.IntN(2) == 0 {
		return all[i]
	}
	return all[random.IntN(len(all))]
}

// changedNothing reports whether an action that applied left the cluster as it
// looked: the leader refused it, or it cut a link to a node that is yet to be added.
func changedNothing(r *Run, before *moment) bool {
	for _, e := range r.events.Range(before.Events+1, r.events.Len()) {
		if e.Kind != trace.Action && e.Kind != trace.Decision && e.Kind != trace.Fault {
			return false
		}
	}
	return reflect.DeepEqual(before.Faults, r.head.Faults)
}

// foiledUnseen reports whether an action failed for a reason that shows only
// later: the message was already bound to be lost, or a snapshot was being written.
func foiledUnseen(r *Run, before *moment, c candidate) bool {
	switch c.ID {
	case "hold":
		r.runUntil(r.end() + trace.Second)
		i := slices.IndexFunc(before.flights, func(f flight) bool { return slices.Equal(sim.NameMessage(f.msg), c.Words[1:]) })
		end := r.partner(int(before.flights[i].sent))
		return end != 0 && r.events.KindOf(end) == trace.Drop
	case "snapshot":
		for _, e := range r.events.Range(r.eventsBy(r.end()-r.settings.SnapshotTime-1)+1, before.Events) {
			if e.Kind == trace.Decision && e.Text == "snapshot-begun" && before.Name(e.Node) == c.Words[1] {
				return true
			}
		}
	}
	return false
}

// buttons gives the offers for a selection: "(id)" is disabled, and those in the menu follow "|".
func (d *driver) buttons(sel Selection) string {
	d.view.Selection = sel
	d.play(0)
	var shown, more []string
	for _, o := range d.frame.Offers.Actions {
		switch {
		case o.More && o.Unable.Wording != nil:
			more = append(more, "("+o.ID+")")
		case o.More:
			more = append(more, o.ID)
		case o.Unable.Wording != nil:
			shown = append(shown, "("+o.ID+")")
		default:
			shown = append(shown, o.ID)
		}
	}
	return strings.Join(slices.Concat(shown, []string{"|"}, more), " ")
}

func TestAPastMomentHasItsOwnOffers(t *testing.T) {
	d := playing(t, "set nodes 3\ntimeout S1\nwait 100ms\nisolate S1\ncrash S1\nwait 1ms")
	check := func(sel Selection, want string) {
		t.Helper()
		if got := d.buttons(sel); got != want {
			t.Errorf("%+v at %v has %q, want %q", sel, d.frame.Now, got, want)
		}
	}
	check(Selection{}, "write read (crash-leader) (isolate-leader) heal | request partition (add) (voters)")
	check(Selection{Kind: "node", Node: 1}, "write read (crash) restart (isolate) (timeout) | request (remove) stick partition heal (add) (voters)")
	check(Selection{Kind: "link", Node: 1, Peer: 2}, "mend mend |")
	d.do("seek", fields{"time": 90 * trace.Millisecond})
	check(Selection{Kind: "link", Node: 1, Peer: 2}, "cut cut |")
	check(Selection{Kind: "node", Node: 7}, "|")
	check(Selection{}, "write read crash-leader isolate-leader (heal) | request partition add voters")
	check(Selection{Kind: "node", Node: 1}, "write read crash restart isolate (timeout) | request heartbeat pause snapshot remove stick cut cut partition add voters")

	var asked Offers
	if d.must("offers", d.view.Selection, nil, &asked); !reflect.DeepEqual(&asked, d.frame.Offers) {
		t.Errorf("the command gives %+v", asked)
	}
}

func TestARecordedRunOffersNothing(t *testing.T) {
	d := newDriver(t)
	d.must("open", fields{"name": "a.jsonl"}, []byte(`{"node":"a","ev":"state","term":1,"role":"leader"}`+"\n"), nil)
	if got := d.buttons(Selection{Kind: "node", Node: 1}); got != "|" {
		t.Errorf("it offers %q", got)
	}
}

func TestAnActionThatComesToNothingSaysWhy(t *testing.T) {
	const led = "set nodes 3\ntimeout S1\nuntil S1 commit = 1\n"
	for _, c := range []struct{ script, action, want string }{
		{"wait 1ms", "crash leader", "needs a leader"},
		{"wait 1ms", "remove S2", "needs a leader"},
		{"wait 1ms", "voters S1 S2", "needs a leader"},
		{led + "pause S1", "transfer S2", "the leader is paused"},
		{led + "crash S2", "crash S2", "S2 is down"},
		{led, "voters S1 S2 S3", "already the voters"},
		{led + "partition S1", "partition S1", "already cut"},
		{led + "remove S3", "remove S2", "S1 cannot change the membership yet. The change in entry 2 is not complete"},
		{"timeout S1\nuntil S1 role = leader", "add S6", "It has not yet committed an entry of its own term"},
		{led + "transfer S2", "remove S3", "It is transferring leadership to S2"},
		{led, "remove S3", ""},
	} {
		var acted Acted
		_, failed := playing(t, c.script).try("act", fields{"words": strings.Fields(c.action)}, nil, &acted)
		got := acted.Refused.String()
		if failed != nil {
			got = failed.Message
		}
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%q after %q gives %q, want %q", c.action, c.script, got, c.want)
		}
	}
}
