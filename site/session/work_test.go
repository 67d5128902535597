package session

import (
	"bytes"
	"compress/gzip"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/site/onefile"
)

func TestASessionKnowsWhetherItIsTheReadersWork(t *testing.T) {
	d := playing(t, "set nodes 3\ntimeout S1\nwait 100ms")
	given := *d.session.save()
	d.play(50_000)
	if played := d.session.save(); !played.Untouched || played.ID != given.ID {
		t.Errorf("playing on has made it %+v", played)
	}
	d.act("crash S1")
	acted := d.session.save()
	if acted.Untouched || acted.ID == given.ID || !slices.Equal(acted.Latest, []string{"timeout S1", "crash S1"}) {
		t.Errorf("an action has made it %+v", acted)
	}
	again := newDriver(t)
	again.do("restore", acted)
	if back := again.session.save(); back.Untouched || back.ID != acted.ID {
		t.Errorf("it comes back as %+v", back)
	}
}

func TestALinkHoldsBothRunsOfAComparison(t *testing.T) {
	d := newDriver(t)
	d.do("script", fields{"id": "commit-own-term", "contrast": true, "both": true})
	var link string
	d.must("export.link", fields{"base": "https://example.org/"}, nil, &link)
	other := newDriver(t)
	other.do("link", fields{"link": link})
	for i, b := range d.session.branches {
		if got := other.session.branches[i]; got.Name.Key != b.Name.Key || got.run.events.Fingerprint() != b.run.events.Fingerprint() {
			t.Errorf("run %d has become another, named %v", i, got.Name)
		}
	}
	other.do("link", fields{"link": link[:len(link)-3]})
	if other.session.compared == nil {
		t.Error("damaged names have cost the second run")
	}
	if _, failed := other.try("link", fields{"link": link[:strings.Index(link, namesField)-9]}, nil, nil); failed == nil {
		t.Error("a link whose second run is cut short opens without a word")
	}
}

func TestLinesAreQuotedAsTheyWereRead(t *testing.T) {
	const event = `{"ev":"state","node":"a","term":1,"role":"leader"}`
	text := strings.Repeat("noise\r\n", 200) + "mine\x1b\r\n" + event + "\r\n" + strings.Repeat("x", 9000) + strings.Repeat("\r\nnoise", 200)
	var zipped, page bytes.Buffer
	z := gzip.NewWriter(&zipped)
	_, _ = z.Write([]byte(text))
	_ = z.Close()
	index := "<!doctype html>\n<title>Raft Playground</title><!-- files --><!-- /files -->"
	if err := onefile.Write(&page, map[string][]byte{"index.html": []byte(index)}, zipped.Bytes()); err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string][]byte{"plain": []byte(text), "gzip": zipped.Bytes(), "html": page.Bytes()} {
		d := newDriver(t)
		d.must("open", fields{"name": name}, file, nil)
		var x Excerpt
		d.must("lines", fields{"name": name, "event": d.session.run().events.Len()}, file, &x)
		before, own, after := x.Lines[linesAround-1], x.Lines[linesAround], x.Lines[linesAround+1]
		if len(x.Lines) != 2*linesAround+1 || x.Line != 202 || own.Number != 202 || own.Text != event || own.Event == 0 ||
			own.Other || !before.Other || strings.Contains(before.Text, "\x1b") || len(after.Text) > longLine+len("…") {
			t.Errorf("%s: line %d is quoted as %v, after %v", name, x.Line, own, before)
		}
		last := x.Lines[len(x.Lines)-1].Number
		if d.must("lines", fields{"name": name, "event": 1, "middle": x.Later}, file, &x); x.Lines[0].Number != last+1 {
			t.Errorf("%s: after line %d comes line %d", name, last, x.Lines[0].Number)
		}
		if _, failed := d.try("lines", fields{"name": name, "event": 1, "middle": 9999}, file, nil); failed == nil {
			t.Errorf("%s has lines after its end", name)
		}
	}
	for want, file := range map[string][]byte{"no run in it": []byte(index), "cut short": page.Bytes()[:bytes.Index(page.Bytes(), []byte(`"trace">`))+14]} {
		if _, failed := newDriver(t).try("open", fields{"name": "x.html"}, file, nil); failed == nil || !strings.Contains(failed.Message, want) {
			t.Errorf("the error is %v, want %s", failed, want)
		}
	}
}

func TestALogThatStartsLikeAScriptIsATrace(t *testing.T) {
	var opened Opened
	newDriver(t).must("open", fields{"name": "log"}, []byte("start the servers\n"+`{"ev":"state","node":1,"term":1}`), &opened)
	if opened.Script || !opened.Text {
		t.Errorf("it opens as %+v", opened)
	}
}
