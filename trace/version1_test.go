package trace_test

// The files in testdata/version1 were made with the first release, and stand for
// all that people have shared since. Nothing may rewrite them.

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site/course"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/load"
)

// shared is a link, and what it stood for.
type shared struct {
	Name, Link string
	Streams    []string // of the run, and of a lesson's contrast
	Bugs       []string // that each run shown is marked with
	At         int      // the event that the link points to
	Story      string   // a hash of a lesson's headlines and their times
}

func eachShared(t *testing.T, file string, test func(*testing.T, shared)) {
	text, err := os.ReadFile("testdata/version1/" + file)
	must(t, err)
	for line := range bytes.Lines(text) {
		var s shared
		must(t, json.Unmarshal(line, &s))
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			test(t, s)
		})
	}
}

// stream hashes all that version 1 reported of each event, in a way that no change to the formats affects.
func stream(t *trace.Trace) string {
	h := sha256.New()
	config := func(c *trace.Config) {
		if c != nil {
			fmt.Fprintln(h, uint64(c.Voters), uint64(c.Outgoing), uint64(c.Learners))
		}
	}
	op := func(o *trace.Op) {
		if o != nil {
			fmt.Fprintln(h, o.Client, o.Seq, uint8(o.Kind), o.Key, o.Value, o.Once)
		}
	}
	for _, e := range t.All() {
		fmt.Fprintf(h, "%d %d %d %q %s %t\n", []int{int(e.Kind), int(e.Node), int(e.Peer), int(e.Role), e.Cause},
			[]trace.Time{e.Time, e.Deadline}, []uint64{e.Term, e.Index, e.Next, uint64(e.Digest)}, e.Text, e.Fields, []bool{e.Restored, e.Installed, e.Skipped})
		config(e.Config)
		op(e.Op)
		if p := e.Payload; p != nil {
			config(p.Config)
			op(p.Op)
		}
		if m := e.Msg; m != nil {
			fmt.Fprintln(h, m.ID, m.CopyOf, m.Client, uint8(m.From), uint8(m.To), m.OK, m.Forged, m.Type, m.Term, m.Index, m.Entries, m.Ordinal, m.Bytes, int64(m.Due), m.Fields)
		}
		if f := e.Faults; f != nil {
			fmt.Fprintf(h, "%d %d %d %d %d %d %t %t\n", f.Cut, f.Stalled, f.Paused, f.Stuck, f.Loss, f.Clocks, f.Manual, f.Slow)
		}
	}
	return hex.EncodeToString(h.Sum(nil)[:8])
}

// essence returns what happens in a run's first n events.
func essence(run *trace.Trace, n int) string {
	var bare trace.Trace
	for _, e := range run.Range(1, n) {
		if e.Cause = 0; !e.Kind.Incidental() {
			_ = bare.Add(e)
		}
	}
	return stream(&bare)
}

func play(t *testing.T, s *script.Script) *trace.Trace {
	t.Helper()
	run, _, err := s.Record()
	must(t, err)
	return run
}

// originals plays a link's recipe with all the bugs of version 1, which must give the very same events.
func (s shared) originals(t *testing.T) (runs []*trace.Trace) {
	link, err := trace.ParseLink(strings.Replace(s.Link, "#teach=", "#run=", 1))
	must(t, err)
	script, err := script.ParseLiteral(s.Name, link.Recipe)
	must(t, err)
	for _, want := range s.Streams {
		run := play(t, script)
		if runs = append(runs, run); stream(run) != want {
			t.Errorf("run %d has other events than it had", len(runs))
		}
		script, err = script.Contrasted()
		must(t, err)
	}
	return runs
}

func checkMarks(t *testing.T, h trace.Header, bugs string) {
	t.Helper()
	_, says := h.Provenance()
	unmarked := slices.ContainsFunc(h.Inherited, func(id string) bool { return !slices.Contains(h.Broken, id) })
	if got := strings.Join(h.Inherited, ","); got != bugs || says != (bugs != "") || unmarked {
		t.Errorf("the run has %v off, of which %q inherited; want %q", h.Broken, got, bugs)
	}
}

var loading = load.Options{Replay: script.Replay, Original: script.Original, Examine: script.Examine}

func TestLinksOfVersion1(t *testing.T) {
	eachShared(t, "runs.jsonl", func(t *testing.T, s shared) {
		original := s.originals(t)[0]
		run, at, err := load.Link(s.Link, loading)
		must(t, err)
		checkMarks(t, run.Header, s.Bugs[0])
		if essence(run, run.Len()) != essence(original, original.Len()) {
			t.Error("it opens as another run")
		}
		if essence(run, run.EventsBy(at)) != essence(original, s.At) {
			t.Errorf("it opens at event %d, which is not the moment of event %d", run.EventsBy(at), s.At)
		}

		again, err := script.Replay(run.Recipe)
		must(t, err)
		if essence(again, again.Len()) != essence(run, run.Len()) || !slices.Equal(again.Broken, run.Broken) {
			t.Error("shared again, it is another run")
		}
	})
}

func TestAMomentSurvivesAnAddedEvent(t *testing.T) {
	eachShared(t, "runs.jsonl", func(t *testing.T, s shared) {
		if s.Name != "forged-overwrite" {
			return
		}
		original := s.originals(t)[0]
		link, err := trace.ParseLink(s.Link)
		must(t, err)
		original.Recipe = link.Recipe
		for n := 1; n <= original.Len(); n++ {
			text, err := original.Link(strings.Repeat("x", trace.ShortLink), original.PositionAfter(n), false)
			must(t, err)
			run, at, err := load.Link(text, loading)
			must(t, err)
			if run.Len() == original.Len() || essence(run, run.EventsBy(at)) != essence(original, n) {
				t.Fatalf("event %d of %d opens as %d of %d", n, original.Len(), run.EventsBy(at), run.Len())
			}
		}
	})
}

func TestFilesOfVersion1AreMarked(t *testing.T) {
	eachShared(t, "runs.jsonl", func(t *testing.T, s shared) {
		link, err := trace.ParseLink(s.Link)
		must(t, err)
		if link.Trace == nil {
			return
		}
		var run trace.Trace
		_, err = load.Read(s.Name, bytes.NewReader(encode(t, link.Trace)), &run, loading)
		must(t, err)
		checkMarks(t, run.Header, s.Bugs[0])
	})
}

func TestLessonsOfVersion1(t *testing.T) {
	eachShared(t, "lessons.jsonl", func(t *testing.T, s shared) {
		originals := s.originals(t)
		script, err := course.OpenTeachLink(s.Link)
		must(t, err)
		story, err := course.Tell(script)
		must(t, err)
		headlines := sha256.New()
		for i, r := range story.Runs {
			run := play(t, r.Script)
			checkMarks(t, run.Header, s.Bugs[i])
			if essence(run, run.Len()) != essence(originals[i], originals[i].Len()) {
				t.Errorf("run %d is another", i+1)
			}
			if says := strings.Contains(fmt.Sprint(r.Steps[0].Body), "earlier release"); says != (s.Bugs[i] != "") {
				t.Errorf("run %d has the bugs %q, and begins with %v", i+1, s.Bugs[i], r.Steps[0].Body)
			}
			for _, m := range r.Steps {
				fmt.Fprintln(headlines, int64(m.Time), m.Text.English, m.Text.Chinese)
			}
		}
		if hex.EncodeToString(headlines.Sum(nil)[:8]) != s.Story {
			t.Error("it tells another story")
		}
	})
}

func TestSolutionsOfVersion1(t *testing.T) {
	eachShared(t, "solutions.jsonl", func(t *testing.T, s shared) {
		s.originals(t)
		challenge, err := course.FindChallenge(s.Name)
		must(t, err)
		outcome, err := challenge.JudgeLink(s.Link)
		must(t, err)
		if outcome.Standing != course.Solved {
			t.Errorf("%s: %s", outcome.Standing, outcome.Reason.English)
		}

		run, _, err := load.Link(s.Link, loading)
		must(t, err)
		byChoice, err := script.Parse(s.Name, run.Recipe)
		must(t, err)
		outcome, err = challenge.Judge(byChoice)
		must(t, err)
		if (outcome.Standing == course.Refused) != (s.Bugs[0] != "") {
			t.Errorf("with %q switched off by choice, it is %s", s.Bugs[0], outcome.Standing)
		}
	})
}
