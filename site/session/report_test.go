package session

import (
	"slices"
	"testing"
)

func TestWhatOnlyOtherTracesHaveIsTold(t *testing.T) {
	d := newDriver(t)
	var opened Opened
	d.must("open", fields{"name": "test.log"}, []byte(`=== RUN   TestKinds
{"ev":"cluster","voters":[0,1,2],"electionQuorum":3,"commitQuorum":1}
{"ev":"state","node":0,"term":1,"role":"follower","vote":null,"commit":1,"log":[1]}
{"ev":"call","client":"p","op":"get","key":"x"}
{"ev":"return","client":"p","ok":false}
{"ev":"snapshot","node":1,"index":1,"term":1}
{"ev":"apply","node":1,"index":1,"snapshot":true}
{"ev":"wipe","node":1}
{"ev":"crash","node":2}
{"ev":"state","node":0,"commit":0}
--- FAIL: TestKinds (0.01s)
`), &opened)
	r := d.session.run()
	var told []string
	for n := range r.events.All() {
		told = append(told, r.tell(n).ID)
	}
	for _, key := range []string{"event.return.failed", "event.apply.snapshot", "event.wipe", "event.doubt", "event.result.failed"} {
		if !slices.Contains(told, key) {
			t.Errorf("%s is not among %v", key, told)
		}
	}
	if *opened.Select != (Selection{Kind: "run"}) || r.clientStatus(r.head.client("p")).ID != "client.failed" {
		t.Errorf("it opens on %+v, and the client shows %+v", opened.Select, r.clientStatus(r.head.client("p")))
	}

	// Two of the three would vote for it, which is a majority and not this cluster's quorum.
	if why := r.whyNode(r.head, r.head.Node(1)); why.Title.ID != "why.node.cannot-win" || why.Lines[1].ID != "why.majority.declared" {
		t.Errorf("%+v, %+v", why.Title, why.Lines[1])
	}
}
