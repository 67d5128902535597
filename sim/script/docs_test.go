//go:build !js

package script_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/script"
)

var updateDocs = flag.Bool("update", false, "rewrite the tables in docs/scripts.md")

const manual = "../../docs/scripts.md"

func readManual(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheManualListsEveryActionAndSetting(t *testing.T) {
	actions := "| action | meaning |\n| --- | --- |\n"
	for _, v := range sim.VerbDocs() {
		usage := strings.TrimSpace(v.Name + " " + strings.ReplaceAll(v.Arguments, "|", `\|`))
		actions += fmt.Sprintf("| `%s` | %s |\n", usage, v.Meaning)
	}
	settings := "| setting | default | values | meaning |\n| --- | --- | --- | --- |\n"
	for _, s := range sim.SettingDocs() {
		live := map[bool]string{true: " (live)"}[s.Live]
		settings += fmt.Sprintf("| `%s`%s | %s | %s | %s |\n", s.Name, live, new(core.Defaults()).Value(s.Name), s.Values, s.Meaning)
	}

	have := readManual(t)
	want := have
	for name, table := range map[string]string{"actions": actions, "settings": settings} {
		section := regexp.MustCompile(`(?s)<!-- ` + name + ` -->\n.*?<!-- end -->`)
		want = section.ReplaceAllLiteralString(want, "<!-- "+name+" -->\n"+table+"<!-- end -->")
	}
	if *updateDocs {
		if err := os.WriteFile(manual, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if have != want || !strings.Contains(have, actions) || !strings.Contains(have, settings) {
		t.Error("docs/scripts.md is out of date: run go test ./sim/script -update")
	}
}

func TestTheManualsScriptsHold(t *testing.T) {
	examples := regexp.MustCompile("(?s)```\n(.*?)```").FindAllStringSubmatch(readManual(t), -1)
	if len(examples) == 0 {
		t.Fatal("no example found")
	}
	for _, example := range examples {
		s, err := script.Parse("example", example[1])
		play(t, s, err)
		other, err := s.Contrasted()
		play(t, other, err)
	}
}
