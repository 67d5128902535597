package course_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site/course"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var figures = regexp.MustCompile(`[SC]\d+`)

// fault says what is wrong with a text's translation, or "".
func fault(t course.Text) string {
	isChinese := strings.ContainsFunc(t.Chinese, func(r rune) bool { return unicode.Is(unicode.Han, r) })
	nodes := func(s string) []string {
		return slices.Compact(slices.Sorted(slices.Values(figures.FindAllString(s, -1))))
	}
	switch {
	case t.English == "" || t.Chinese == "":
		return "lacks a language"
	case !isChinese && (t.Chinese != t.English || len(strings.Fields(t.English)) > 2):
		return "is not translated"
	case !slices.Equal(nodes(t.English), nodes(t.Chinese)):
		return "names other nodes in Chinese"
	case strings.Contains(t.Chinese, "none"):
		return "quotes a query that has no answer"
	}
	return ""
}

func translated(t *testing.T, texts ...course.Text) {
	t.Helper()
	for _, text := range texts {
		if f := fault(text); f != "" {
			t.Errorf("%q %s", text, f)
		}
	}
}

func TestAMissingTranslationIsFound(t *testing.T) {
	for _, line := range []string{`say "S1 leads now."`, `say "S1 leads now." "S1 leads now."`, `say "S1 leads." "S2 领导。"`, `say "{leader} leads." "{leader} 领导。"`} {
		story := must(course.Tell(must(script.Parse("test", line))))
		if fault(story.Runs[0].Steps[0].Text) == "" {
			t.Errorf("%s passes", line)
		}
	}
}

func TestEveryLesson(t *testing.T) {
	for _, lesson := range course.Lessons() {
		t.Run(lesson.ID, func(t *testing.T) {
			story := must(lesson.Tell())
			translated(t, story.Title)
			questions := 0
			for _, run := range story.Runs {
				if len(story.Runs) > 1 {
					translated(t, run.Caption)
				}
				for i, step := range run.Steps {
					checkStep(t, step)
					if len(step.Choices) > 0 {
						questions++
						if i == len(run.Steps)-1 {
							t.Errorf("line %d: no step shows the answer", step.Line)
						}
					}
				}
			}
			if questions == 0 {
				t.Error("the lesson asks no question")
			}
		})
	}
}

func checkStep(t *testing.T, step script.Mark) {
	t.Helper()
	translated(t, step.Text)
	translated(t, step.Body...)
	right := 0
	for _, choice := range step.Choices {
		translated(t, choice.Text)
		if choice.Right {
			right++
		}
	}
	for _, row := range step.Rows {
		translated(t, row.Label)
		if row.Nodes == 0 && row.Values == nil {
			t.Errorf("line %d: the row %q is empty", step.Line, row.Label.English)
		}
	}
	isQuestion := len(step.Choices) >= 2 && right == 1 && len(step.Body) == 0
	if isStatement := len(step.Choices) == 0 && len(step.Body) == 1; !isQuestion && !isStatement {
		t.Errorf("line %d: a step has one explanation, or choices of which one is right", step.Line)
	}
	if f := step.Focus; f.Nodes == 0 && f.Clients == nil && f.First == 0 && !f.State && f.Messages == "" {
		t.Errorf("line %d: the step points at nothing", step.Line)
	}
}

func TestThePathHasEveryLessonScriptOnce(t *testing.T) {
	var ids []string
	minutes := 0
	for _, group := range course.Path {
		translated(t, group.Title)
		for _, lesson := range group.Lessons {
			ids, minutes = append(ids, lesson.Scripts()...), minutes+lesson.Minutes
		}
	}
	if want := script.IDs("lessons"); !slices.Equal(slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(want))) {
		t.Errorf("the path has %v, and the scripts are %v", ids, want)
	}
	if minutes != 50 {
		t.Errorf("the selection takes %d minutes", minutes)
	}
}

func TestEveryClaimHasItsMoment(t *testing.T) {
	seen := map[string]bool{}
	for _, claim := range course.Claims {
		translated(t, claim.Says, claim.Because)
		lesson, found := course.FindLesson(claim.Lesson)
		if found {
			_, found = must(lesson.Tell()).Find(claim.Label)
		}
		if !found || seen[claim.ID] {
			t.Errorf("%s: no step %q in %s, or the id is taken", claim.ID, claim.Label, claim.Lesson)
		}
		seen[claim.ID] = true
		if claim.Refused != "" {
			if _, err := script.Parse(claim.ID, claim.Refused); err == nil || !strings.Contains(err.Error(), "Log Matching") {
				t.Errorf("%s: its script gives %v", claim.ID, err)
			}
		}
	}
}

// The lesson on Figure 7 says who could win from a comparison of logs. Real
// elections must agree.
func TestFigure7Electors(t *testing.T) {
	source, _ := script.Source("figure-7")
	setup, _, _ := strings.Cut(source, "\n\n")
	for _, node := range strings.Fields("S1 S2 S3 S4 S5 S6 S7") {
		source := strings.ReplaceAll("\nsay \"{N electors}\"\ntimeout N\nsettle\nsay \"{N votes}\"", "N", node)
		steps := must(course.Tell(must(script.Parse(node, setup+source)))).Runs[0].Steps
		if steps[0].Text != steps[1].Text {
			t.Errorf("%s: said %s, got %s", node, steps[0].Text.English, steps[1].Text.English)
		}
	}
}

const own = `title "Mine"
set nodes 3
contrast set delay 20ms
timeout S1
until leaders = 1
say "{leader} leads"
point leader
normally say "fast"
otherwise say "slow: \"{time}\""
otherwise caption "Slow"
`

func TestATeachersLinkKeepsTheLesson(t *testing.T) {
	link := must(course.TeachLink(must(script.Parse("own", own)), "http://localhost/page/"))
	if !strings.HasPrefix(link, "http://localhost/page/#teach=") {
		t.Fatal(link)
	}
	story := must(course.Tell(must(course.OpenTeachLink(link + "&embed"))))
	var told []string
	for _, run := range story.Runs {
		for _, step := range run.Steps {
			told = append(told, run.Caption.English+"/"+step.Text.English)
		}
	}
	if story.Title.English != "Mine" || len(told) != 3 || told[0] != "/S1 leads" || told[1] != "/fast" || !strings.HasPrefix(told[2], `Slow/slow: "4`) {
		t.Errorf("%q tells %q", story.Title.English, told)
	}
	if _, err := course.OpenTeachLink(link[:len(link)-5]); err == nil || !strings.Contains(err.Error(), "incomplete") {
		t.Errorf("a link that is cut short gives %v", err)
	}
}

func TestWhatCannotBeTaught(t *testing.T) {
	for source, want := range map[string]string{
		"timeout S1":                        "has no narration",
		"say hello\nexpect leaders = 1":     "own:2: expect leaders = 1: found \"0\"",
		"explain hello":                     "own:1: this line belongs to a step",
		strings.Repeat("say hello\n", 1001): "more than the limit of 1000 steps",
	} {
		if _, err := course.TeachLink(must(script.Parse("own", source)), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gives %v, want %q", source, err, want)
		}
	}
}
