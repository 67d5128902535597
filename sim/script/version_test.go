package script

import (
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
)

func TestVersion1HasAValueForEverySetting(t *testing.T) {
	for _, doc := range sim.SettingDocs() {
		if !slices.ContainsFunc(slices.Concat(v1Settings, v1Fixed), func(s string) bool { return strings.HasPrefix(s, doc.Name+" ") }) {
			t.Errorf("add %s to v1Fixed, or a change of its default will change old runs", doc.Name)
		}
	}
}

func TestWhichVersionAScriptHas(t *testing.T) {
	all := "set " + strings.Join(v1Settings, "\nset ") + "\n"
	for text, old := range map[string]bool{
		"wait 1s": false, "version 2": false, "version 1": true, "set nodes 3\nVERSION 1": true,
		all: true, strings.ToUpper(all): true, "version 2\n" + all: false, strings.TrimPrefix(all, "set seed 1\n"): false,
	} {
		s, err := ParseLiteral("s", text)
		if err != nil || slices.Equal(s.Settings.Broken, v1Bugs) != old {
			t.Fatalf("%q: %+v, %v", text, s, err)
		}
		for _, written := range []string{s.Recipe(), s.Plain(), s.Narrated()} {
			again, err := ParseLiteral("s", written)
			if err != nil || again.version != Version || again.Recipe() != s.Recipe() {
				t.Errorf("%q is written as %q: %v", text, written, err)
			}
		}
	}
	for text, want := range map[string]string{
		"version 3\nset novelty on": "update Raft Playground", "version 0": "s:1:", "version": "s:1:", "version 1 2": "s:1:",
		"version 1\nversion 2": "an earlier line", "wait 1s\nversion 1": "belongs to the set-up",
	} {
		if _, err := Parse("s", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", text, err, want)
		}
	}
}

func TestABugStaysIfOnlyTheTextNeedsIt(t *testing.T) {
	const run = "version 1\nset nodes 3\nset timers manual\nset learners S3\ntimeout S1\nsettle\ncrash S3\nput x 1 at S1\nsettle\npromote S3\nwait 2s\nheartbeat S1\n"
	for text, want := range map[string]string{run: "", run + "expect decided promotion-abandoned = 0": "catch-up-in-rounds"} {
		s, err := Parse("s", text)
		if err != nil || strings.Join(s.Settings.InheritedIDs(), " ") != want {
			t.Errorf("%q has %v off: %v", text, s.Settings.Broken, err)
		}
	}
}

func TestOldVerdictsDoNotStopALesson(t *testing.T) {
	for version, failures := range map[string]int{"version 1": 0, "version 2": 1} {
		s, err := Parse("s", version+"\nsay hello\nexpect violated = progress")
		if err != nil {
			t.Fatal(err)
		}
		if p, err := s.AsLesson().Check(); err != nil || len(p.Failures) != failures {
			t.Errorf("%s: %v, %v", version, p.Failures, err)
		}
	}
}

func TestARunTooLongToExamineSaysSo(t *testing.T) {
	for recipe, unexamined := range map[string]bool{"version 1\nwait 3000s": false, "version 1\nwait 3000s\nremove S2": true} {
		h := trace.Header{Recipe: recipe}
		Examine(&h, 10)
		if _, says := h.Provenance(); says != unexamined || h.Broken != nil {
			t.Errorf("%q: %+v", recipe, h)
		}
	}
}
