package site_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site/course"
)

// openCourse opens the page without animation, so that a step is there at once.
func openCourse(t testing.TB, fragment string) *tab {
	t.Helper()
	p := newTab(t)
	p.prefer("prefers-reduced-motion", "reduce")
	p.visit(base + fragment)
	return p
}

func stepShown(n int) string {
	return fmt.Sprintf(`document.querySelector(".lesson[data-mode=step] #lesson-count")?.textContent.startsWith("%d /")`, n)
}

// atStep waits until a step of the lesson, counted from 1, is on the screen.
func (p *tab) atStep(n int) {
	p.Helper()
	p.until(stepShown(n))
}

// walk goes through the lesson that is opening, with a key, and compares each
// step on the screen with its script.
func (p *tab) walk(lesson course.Lesson, language, key string) {
	p.Helper()
	p.until("location.hash.includes(" + quote("#lesson="+lesson.ID+"&") + ")")
	for i, step := range stepsOf(p, lesson) {
		seen := eval[seenStep](p, `await new Promise(function look(done) { `+stepShown(i+1)+` ? done() : setTimeout(look, 2, done) }), `+seeStep)
		if faults := seen.faults(step, languages[language]); len(faults) > 0 {
			p.Errorf("%s, step %d (line %d): %s", lesson.ID, i+1, step.Line, strings.Join(faults, "; "))
		}
		p.do(chromedp.KeyEvent(key))
	}
}

func stepsOf(t testing.TB, lesson course.Lesson) (steps []script.Mark) {
	t.Helper()
	story, err := lesson.Tell()
	if err != nil {
		t.Fatal(err)
	}
	for _, run := range story.Runs {
		steps = append(steps, run.Steps...)
	}
	return steps
}

// seenStep is what the screen shows of a step.
type seenStep struct {
	Text, Scrolling                                string
	At                                             int
	Nodes, Clients, Entries, States, Messages, Lit int
}

const seeStep = `((lit) => ({
	text: document.querySelector(".telling").textContent,
	scrolling: ["html", "#guest", "#logs .grid"].filter((name) => {
		const e = document.querySelector(name);
		return e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1;
	}).join(),
	at: app.frame.at,
	nodes: lit(".node"), clients: lit(".client"), entries: lit(".slot > *"), states: lit(".state"), messages: lit(".message"), lit: lit("#checks button"),
}))((name) => document.querySelectorAll(name + ".lit").length)`

// faults says how the screen falls short of a step.
func (s seenStep) faults(step script.Mark, words func(course.Text) string) (faults []string) {
	texts := append([]course.Text{step.Text}, step.Body...)
	for _, choice := range step.Choices {
		texts = append(texts, choice.Text)
	}
	f := step.Focus
	for fault, is := range map[string]bool{
		"it shows another moment":      s.At != step.Events,
		"it scrolls in " + s.Scrolling: s.Scrolling != "",
		"other nodes are lit":          s.Nodes != f.Nodes.Len(),
		"other clients are lit":        s.Clients != len(f.Clients),
		"entries are lit, or not":      (s.Entries > 0) != (f.First > 0),
		"states are lit, or not":       (s.States > 0) != f.State,
		"messages are lit, or not":     (s.Messages > 0) != (f.Messages != ""),
		"a check is lit, or not":       (s.Lit > 0) != (f.Check != ""),
	} {
		if is {
			faults = append(faults, fault)
		}
	}
	for _, text := range texts {
		if !strings.Contains(s.Text, words(text)) {
			faults = append(faults, "it lacks "+words(text))
		}
	}
	return faults
}

var languages = map[string]func(course.Text) string{
	"en": func(t course.Text) string { return t.English },
	"zh": func(t course.Text) string { return t.Chinese },
}

func TestAClickerWalksEveryLesson(t *testing.T) {
	for language := range languages {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			p := openCourse(t, "#lessons&lang="+language)
			p.click("#course-begin")
			for _, lesson := range course.Lessons() {
				p.walk(lesson, language, kb.PageDown)
			}
			p.until(fmt.Sprintf(`document.querySelectorAll(".groups .badge.done").length === %d`, len(course.Lessons())))
		})
	}
}

func TestALessonAsksPlaysAndLetsTheReaderTakeOver(t *testing.T) {
	p := openPage(t, "#lesson=election-restriction&step=3")
	p.atStep(3)
	p.click("[data-choice='0']")
	p.see(".answers .wrong", "Yes: it asked first")
	p.see(".answers .right", "No: it gets two votes")
	p.accessible()

	p.run(`(window.moments = new Set(), app.on("frame", ({now}) => moments.add(now)))`)
	p.click("#lesson-next")
	p.atStep(4)
	if eval[int](p, "moments.size") < 3 {
		t.Error("the run was not played on the way to the next step")
	}
	moment := eval[int](p, "app.frame.at")

	p.click("#take-over")
	p.see(".telling", "You control the cluster now")
	if eval[int](p, "app.frame.events") != moment {
		t.Error("the script's future is still there")
	}
	p.click("[data-node='4']", "[data-do=crash]", "#start-timers")
	p.until("app.frame.scene.nodes.some((node) => node.role === 'leader' && node.term > 2)")
	p.reload()
	p.see(".telling", "You control the cluster now")
	p.see("[data-node='4']", "down")

	p.click("#lesson-next")
	p.atStep(4)
	p.see("[data-node='4']", "follower")

	p.click("[data-run='1']")
	p.see(".telling", "voters do not compare logs")
	p.see(".broken", "election-restriction")
	p.click("#lesson-more", "[data-item=both]")
	p.see("#other-cluster", "S5")
	p.see("#other-logs", "With the rule")
	p.click("#lesson-next")
	p.atStep(7)
}

func TestTrueOrFalse(t *testing.T) {
	p := openCourse(t, "#claims")
	p.click("[data-claim=term-begins-twice] [data-answer=true]")
	p.see("[data-claim=term-begins-twice] .right", "False")
	p.see("[data-claim=term-begins-twice] pre", "these logs break Log Matching")
	p.accessible()
	p.click("[data-claim=majority-is-committed] a")
	p.see(".telling", "An entry that was on a majority has been overwritten")
	p.visit(base + "#claim=nonsense")
	p.see("#notice", "There is no lesson or claim “nonsense”")
	p.see(".course", "People say these things")
}

func TestAChallengeSolvedByHand(t *testing.T) {
	p := openCourse(t, "#challenges")
	p.click("[href='#challenge=stale-lease']")
	p.until(element("[data-standing=unsolved]"))
	p.click("#hint")
	p.see(".hint", "its own clock")
	p.click("[data-node='1']")
	if eval[bool](p, element("[data-do=crash]")+" !== null") {
		t.Error("the page offers an action that is not allowed")
	}
	p.click("#clocks", "[data-item=S1-10]", "[data-do=isolate]")
	// The lease lasts over a second now, which leaves the test time to pause.
	playUntil := func(condition string) {
		p.run(`await new Promise((done) => { const off = app.on("frame", ({scene}) => (` + condition + `) && (app.pause(), off(), done())); app.look({speed: 0.2}); app.play(); })`)
		p.drawn()
	}
	playUntil("scene.leader > 1")
	p.click(fmt.Sprintf("[data-node='%d']", eval[int](p, "app.frame.scene.leader")), "[data-do=write]")
	playUntil("!scene.clients.some((client) => client.waiting)")
	p.click("[data-node='1']", "[data-do=read]", "#play")
	p.see(".verdict", "Solved")
	p.accessible()

	p.click("#solution-share")
	p.see("#dialog", "raft-replay challenge stale-lease")
	link := eval[string](p, element("#solution-link")+".value")
	challenge, err := course.FindChallenge("stale-lease")
	p.check(nil, err)
	if outcome, err := challenge.JudgeLink(link); err != nil || outcome.Standing != course.Solved {
		t.Errorf("the link is judged %v, %v", outcome, err)
	}

	p.visit(base + "#challenges")
	p.see("[href='#challenge=stale-lease'] .badge", "✓")
	p.fill("[name=link]", link)
	p.click("#confirm-solution")
	p.see("form .verdict", "Refused: the run has “set nodes 3”")
	p.run(element("[name=id]") + `.value = "stale-lease"`)
	p.click("#confirm-solution")
	p.see("form .verdict", "Solved")
}

func TestThePagePlaysEachChallengesSolution(t *testing.T) {
	p := openCourse(t, "#challenges")
	for _, id := range course.ChallengeIDs() {
		p.run("location.hash = " + quote("#challenge="+id))
		p.until(element("[data-standing=unsolved]"))
		p.run("await app.look({speed: 0.5})")
		p.click("#lesson-more", "[data-item=solution]")
		p.see(".verdict", "That is one solution")
		if scrolling := eval[seenStep](p, seeStep).Scrolling; scrolling != "" {
			t.Errorf("%s scrolls in %s", id, scrolling)
		}
	}
}

func TestTheSelectionOnAProjector(t *testing.T) {
	p := openCourse(t, "#course=short")
	p.see(".timetable li:last-child", "–50 min")
	if strings.Contains(p.text(".timetable"), "course.") {
		t.Error("a lesson of the selection has no line to describe it")
	}
	p.accessible()
	p.click("#course-present")
	p.atStep(1)
	if size := eval[float64](p, "parseFloat(getComputedStyle("+element(".telling")+").fontSize)"); size < 21 {
		t.Errorf("the type is %v px", size)
	}
	for _, lesson := range course.Lessons() {
		if lesson.Minutes > 0 {
			p.walk(lesson, "en", kb.ArrowRight)
		}
	}
	p.see("header", "Lessons")

	p.visit(base + "#lesson=partition&step=3&present")
	p.atStep(3)
	p.press(kb.PageUp)
	p.atStep(2)
	p.press(kb.Escape)
	p.see("header", "Lessons")
}

func TestAnEmbeddedLesson(t *testing.T) {
	p := openCourse(t, "#lesson=figure-7")
	p.click("#lesson-more", "[data-item=share]")
	code := eval[string](p, element("#embed-code")+".value")
	address := eval[string](p, "new DOMParser().parseFromString("+quote(code)+`, "text/html").querySelector("iframe").src`)
	p.resize(960, 540)
	p.visit(address)
	lesson, _ := course.FindLesson("figure-7")
	p.walk(lesson, "en", kb.PageDown)
	p.atStep(1)
	if eval[bool](p, element("header")+".checkVisibility()") {
		t.Error("the frame shows the page's header")
	}
}

func TestATeachersOwnLesson(t *testing.T) {
	p := openCourse(t, "#teach&lang=zh")
	p.click("#make-link", "#open-lesson")
	p.see(".telling", "S1 是任期 1 的领导者")

	p.visit(base + "#teach")
	p.accessible()
	script := "title \"<b>Mine</b>\"\ntimeout S2\nsettle\nsay \"<img src=x> {leader} leads\"\nexpect leader = "
	p.fill("#lesson-script", script+"S1")
	p.click("#make-link")
	p.see(".desk [role=alert]", `script:5: expect leader = S1: found "S2"`)
	p.fill("#lesson-script", script+"S2")
	p.click("#make-link")
	p.see("#open-lesson", "Open")

	student := openCourse(t, strings.TrimPrefix(eval[string](p, element("#lesson-link")+".value"), base))
	student.see(".lesson h2", "<b>Mine</b>")
	student.see(".telling", "<img src=x> S2 leads")
}

func TestTheContentsAreAccessibleAndTranslated(t *testing.T) {
	p := openPage(t, "")
	p.click("#tab-lessons")
	p.see(".course", "The limits of Raft")
	p.accessible()
	if missing := eval[[]string](p, `await Promise.all(["en", "zh"].map((name) => import(new URL("/source/course/" + name + ".js", location).href))).then(
		([en, zh]) => Object.keys(en.default).filter((key) => !/[^ -~]|^{zh}$/.test(zh.default[key] ?? "")))`); len(missing) > 0 {
		t.Errorf("not translated: %v", missing)
	}
}
