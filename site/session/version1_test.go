package session

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
)

func (d *driver) tellsOfBugs() bool {
	return strings.Contains(asJSON(d.frame.Run.Remarks), "run.inherited")
}

// The sessions are as the first release's page stored them. Nothing may rewrite them.
func TestSessionsOfVersion1ComeBack(t *testing.T) {
	text, err := os.ReadFile("testdata/sessions-version1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var want struct {
			Name         string
			Session      json.RawMessage
			Bugs         []string // by branch
			Fingerprints []uint32
			// The moment: how many essential events had happened, and the kind of the last event.
			Essentials int
			Kind       string
		}
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		d := newDriver(t)
		d.do("restore", want.Session)
		r, at := d.session.run(), d.session.at
		if r.essentials(at) != want.Essentials || r.event(at).Kind.String() != want.Kind {
			t.Errorf("%s opens at another moment: event %d", want.Name, at)
		}
		for i, bugs := range want.Bugs {
			d.do("branch", fields{"index": i})
			if d.session.run().events.Fingerprint() != want.Fingerprints[i] {
				t.Errorf("%s: branch %d is another run", want.Name, i)
			}
			if got := strings.Join(d.frame.Scene.Broken, ","); got != bugs || d.tellsOfBugs() != (bugs != "") {
				t.Errorf("%s: branch %d has %q off, want %q; remarks: %s", want.Name, i, got, bugs, asJSON(d.frame.Run.Remarks))
			}
		}
	}
}

func TestAFileOfVersion1SaysSoAndGoesOn(t *testing.T) {
	// With its assertions on, the node that is lied to now reports more than the file has.
	const steps = "set nodes 3\ntimeout S1\nwait 100ms\nput x 1\nwait 100ms\nforge S3 S2 AppendEntries 5 after 1 1 put x lie\nwait 100ms\n"
	for recipe, marked := range map[string]bool{"version 1\n" + steps: false, "version 1\nset nodes 3\ntimeout S1\nwait 100ms\nremove S3\nwait 1s\n": true} {
		script, err := script.ParseLiteral("", recipe)
		if err != nil {
			t.Fatal(err)
		}
		old, _, err := script.Record()
		if err != nil {
			t.Fatal(err)
		}
		old.Header = trace.Header{Source: old.Source, Facts: old.Facts, Timeout: old.Timeout, Recipe: recipe}
		var file bytes.Buffer
		if err := old.Write(&file); err != nil {
			t.Fatal(err)
		}
		d := newDriver(t)
		d.must("open", fields{"name": "old.msgpack"}, file.Bytes(), nil)
		d.do("seek", fields{"event": old.Len()})
		if d.tellsOfBugs() != marked || (d.frame.Scene.Broken != nil) != marked {
			t.Errorf("%q opens with %v off", recipe, d.frame.Scene.Broken)
		}
		d.act("crash S1")
		if text := d.script(); strings.Contains(text, "break") != marked || !strings.HasSuffix(text, "at "+old.TimeOf(old.Len()).String()+" crash S1\n") {
			t.Errorf("%q goes on as\n%s", recipe, text)
		}
	}
}

func TestAnOldDraftOpensAsVersion1(t *testing.T) {
	const draft = "set nodes 3\ntimeout S1\nwait 100ms\nremove S3\nwait 1s\nsay 'S3 disrupts.'\nexpect S3 term > 1\n"
	d := newDriver(t)
	var link string
	var lesson Lesson
	d.must("course.link", fields{"text": draft, "base": "https://example.org/"}, nil, &link)
	d.must("course.lesson", fields{"link": link}, nil, &lesson)
	if r := lesson.Runs[0]; !strings.Contains(r.Script, "\nbreak tell-removed-node\n") || !strings.Contains(asJSON(r.Steps[0].Body), "earlier release") {
		t.Errorf("the lesson is %s", asJSON(r))
	}
	d.must("open", fields{"name": "old.raft"}, []byte(draft), nil)
	if d.play(0); !d.tellsOfBugs() {
		t.Error("the file does not open as version 1")
	}
	for _, text := range []string{"version 2\n" + draft, draft + "expect S1 term = 99\n", draft + "expect violated = election-safety\n"} {
		if _, failed := d.try("course.link", fields{"text": text}, nil, nil); failed == nil {
			t.Errorf("%q became a lesson", text)
		}
	}
}
