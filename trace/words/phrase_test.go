package words

import "testing"

func TestPhrasesInEnglish(t *testing.T) {
	lines := &Wording{English: "{name} has {count} {count|line|lines}", names: []string{"count", "name"}}
	for want, p := range map[string]Phrase{
		"a has 0 lines":                           lines.With(0, "a"),
		"a has 1 line":                            lines.With(1, "a"),
		"{count|a|b} has 2 lines":                 lines.With(2, "{count|a|b}"),
		"a has 1 line has 2 lines":                lines.With(2, lines.With(1, "a")),
		"a has 1 line, b has 3 lines has 2 lines": lines.With(2, []Phrase{lines.With(1, "a"), lines.With(3, "b")}),
		"no.such.key":                             Say("no.such.key", 1),
		"":                                        {},
	} {
		if got := p.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAValueThatATraceLacksIsNoticed(t *testing.T) {
	w := &Wording{English: "{a} and {b}", names: []string{"a", "b"}}
	if p, complete := w.From(func(name string) (string, bool) { return name + "!", true }); !complete || p.String() != "a! and b!" {
		t.Errorf("got %q, %v", p, complete)
	}
	if _, complete := w.From(func(name string) (string, bool) { return "", name == "a" }); complete {
		t.Error("a sentence without b is complete")
	}
}
