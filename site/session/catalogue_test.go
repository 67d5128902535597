package session

import (
	"os"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Some keys of the catalogue end in an id. Each id has its sentence, and each such sentence its id.
func TestTheCatalogueHasEveryID(t *testing.T) {
	const anyWords, optional = "", "(optional)"
	english := map[string]string{}
	for id := range reasons {
		english["reason."+id], english["reason.why."+id] = anyWords, anyWords
		english["reason.broken."+id], english["reason.broken.why."+id] = optional, optional
	}
	for _, id := range append([]string{"committed"}, givingUp...) {
		english["mark.decided."+id] = anyWords
	}
	for _, c := range allChecks {
		english["check.name."+c.ID], english["check.about."+c.ID] = anyWords, anyWords
	}
	for _, name := range sim.MessageTypes {
		english["why.type."+name] = anyWords
	}
	for _, r := range core.Rules() {
		english["rule.name."+r.ID], english["rule.summary."+r.ID] = anyWords, r.Summary
	}
	for _, s := range sim.SettingDocs() {
		english["setting."+s.Name] = s.Meaning
	}
	for _, v := range sim.VerbDocs() {
		english["verb."+v.Name] = v.Meaning
	}

	family := func(key string) string { return key[:strings.LastIndex(key, ".")+1] }
	families := map[string]bool{}
	for key, want := range english {
		families[family(key)] = true
		switch w := words.Find(key); {
		case want == optional:
		case w == nil:
			t.Errorf("trace/words lacks %s", key)
		case want != anyWords && w.English != want:
			t.Errorf("trace/words has %s as %q, and the code as %q", key, w.English, want)
		}
	}
	all, err := os.ReadFile("../../trace/words/english.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(all)) {
		key, _, _ := strings.Cut(line, "\t")
		if _, known := english[key]; families[family(key)] && !known {
			t.Errorf("%s ends in no id", key)
		}
	}
}
