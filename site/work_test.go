package site_test

// These tests hold that nothing which the reader has made is lost, and that the page does not mislead.

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site"
	"github.com/raft-playground/raft-playground/site/course"
	"github.com/raft-playground/raft-playground/trace"
)

// shelfHas opens the shelf, and waits until it has items of just these kinds, the latest first.
func (p *tab) shelfHas(kinds string) {
	p.Helper()
	p.click("#shelf")
	p.see("#dialog[data-name=shelf]", "")
	if got := eval[string](p, `[...document.querySelectorAll(".shelf li")].map((li) => li.dataset.kind).join(" ")`); got != kinds {
		p.Fatalf("the shelf has %q, want %q:\n%s", got, kinds, p.text("#dialog"))
	}
}

func (p *tab) goTo(fragment string) {
	p.Helper()
	p.run("location.hash = " + quote(fragment))
}

func (p *tab) editor() string {
	p.Helper()
	p.click("#open", item("script"))
	p.until(element("#dialog[open] #script"))
	return eval[string](p, element("#script")+".value")
}

func (p *tab) downloadHas(name, want string) {
	p.Helper()
	if content, err := os.ReadFile(p.downloaded(name)); err != nil || !bytes.Contains(content, []byte(want)) {
		p.Errorf("%s lacks %q: %v\n%s", name, want, err, content)
	}
}

// sibling opens another tab with the same storage.
func (p *tab) sibling(fragment string) *tab {
	p.Helper()
	ctx, cancel := chromedp.NewContext(p.ctx)
	p.Cleanup(cancel)
	other := &tab{p.TB, ctx, p.downloads}
	p.check(nil, chromedp.Do(ctx))
	other.resize(1280, 720)
	other.prefer("prefers-reduced-motion", "reduce")
	other.visit(base + fragment)
	return other
}

func (p *tab) toFront() { p.check(chromedp.Call(p.ctx, page.BringToFront, struct{}{})) }

func TestBranchesAndScriptsGoOnTheShelf(t *testing.T) {
	p := atEndOf(t, led)
	p.shelfHas("")
	p.press(kb.Escape + "w")
	p.run(`await app.seek({time: 70000}), await app.act("crash", "S2")`)
	before := p.picture()
	p.click("#open", item("new"))
	p.see("#notice", "saved in My work")
	p.click("#notice button")
	p.until("app.frame.run.branches.length === 2")
	if p.picture() != before {
		t.Error("it has come back as another run")
	}

	const mine = "# my own words\nset nodes 3\ntimeout S1\nuntil S1 commit = 1\nwait 5s\nexpect leader = S1 # still\n"
	p.editor()
	p.fill("#script", mine)
	p.click("#script-current")
	p.until(element("#script") + `.value.includes("crash S2")`)
	p.click("#draft-back", "#run-script")
	p.until("app.playing")
	p.run("await app.seek({time: 1e6})")
	p.press("w")
	text := p.editor()
	if head, _, _ := strings.Cut(mine, "wait"); !strings.HasPrefix(text, head) || !strings.Contains(text, "# expect leader = S1 # still") || !strings.Contains(text, "at 1000ms put") {
		t.Errorf("the editor has\n%s", text)
	}
	p.fill("#script", "an unfinished draft")
	p.press(kb.Escape)
	p.click("#export", item("script"))
	p.downloadHas("run.raft", text)

	p.visit(base + "#scenario=figure-8")
	if text := p.editor(); strings.Contains(text, "draft") {
		t.Errorf("the editor opens on %q", text)
	}
	p.press(kb.Escape)
	p.click("#shelf")
	p.see(".shelf [data-kind=script]", "my own words")
	p.see(".shelf [data-kind=run]", "2 branches")
	p.accessible()
	p.click("#shelf-all")
	p.until(`!document.querySelector(".shelf li:not(.gone)")`)
	p.see("#shelf-all", "Restore all")
	p.click("#shelf-all")
	p.click("[data-kind=run] [data-shelf=remove]", "[data-kind=script] [data-shelf=remove]", "[data-kind=script] [data-shelf=put-back]")
	p.click("[data-kind=script-draft] [data-shelf=open]")
	p.until(element("#script") + `?.value === "an unfinished draft"`)
	p.press(kb.Escape)
	p.shelfHas("script-draft script")
	p.click("[data-kind=script] [data-shelf=open]")
	p.until("app.frame.run.branches.length === 2")
	if again := p.editor(); again != text {
		t.Errorf("the script has become\n%s", again)
	}
}

func TestWithoutStorageTheWorkIsOfferedAsAFile(t *testing.T) {
	p := newTab(t)
	p.check(chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError") }`,
	}))
	p.visit(base)
	p.upload("lab.jsonl", []byte(twoLeadersInTerm))
	p.see("#notice .error", "storage is full")
	p.click("#notice button")
	p.downloadHas("lab.jsonl", twoLeadersInTerm)
	p.click("#open", item("new"))
	p.shelfHas("file")
	p.see(".shelf", "Not stored")
	p.click("[data-shelf=open]")
	p.see("#story", "alpha and beta were both leader in term 1")
}

// The database and the session are as the first release stored them.
func TestAFileKeptByVersion1ComesBack(t *testing.T) {
	p := newTab(t)
	p.do(chromedp.Navigate(base + "service-worker.js"))
	p.run(`await new Promise((done) => {
		const key = Date.now() + " 0.5", opening = indexedDB.open("raft-playground");
		opening.onupgradeneeded = () => opening.result.createObjectStore("sources").put({command: "open", args: {name: "old.jsonl"}, file: new Blob([` + quote(twoLeadersInTerm) + `]), key}, key);
		opening.onsuccess = () => done(opening.result.close());
		const session = {branches: [{name: {key: "branch.main"}, recipe: ""}], current: 0, compared: -1, at: 1, now: 0, end: 0, chaos: false};
		sessionStorage["raft-playground.session"] = JSON.stringify({fragment: "", session, sourceKey: key, runs: [], playing: false, speed: 0.04, span: 0});
		sessionStorage["raft-playground.draft"] = JSON.stringify("crash S1 # an old draft");
		history.replaceState(null, "", ".");
	})`)
	p.reload()
	p.until("app.frame.scene.nodes[0].name === 'alpha'")
	p.click("#open", item("new"))
	p.until("app.playing")
	p.click("#shelf")
	p.see(".shelf [data-kind=file]", "old.jsonl")
	p.see(".shelf [data-kind=script-draft]", "an old draft")
}

func TestTicksAreEarnedAndKept(t *testing.T) {
	older := openCourse(t, "#claims")
	lesson := course.Lessons()[0]
	last := len(stepsOf(t, lesson))
	p := older.sibling(fmt.Sprintf("#lesson=%s&step=%d", lesson.ID, last))
	p.atStep(last)
	p.goTo("#challenge=two-leaders")
	p.until(element("[data-standing=unsolved]"))
	p.click("#lesson-more", item("solution"))
	p.run("await app.seek({time: 1e12})")
	p.see(".verdict", "That is one solution")
	p.reload()
	p.see(".verdict", "That is one solution")
	solution := eval[string](p, "app.link()")
	p.goTo("#challenges")
	p.fill("[name=link]", solution)
	p.click("#confirm-solution")
	p.see("form .verdict", "Solved")
	if p.fill("[name=link]", "another"); p.text("form .verdict") != "" {
		t.Error("the verdict stays under another link")
	}
	if record := eval[string](p, `localStorage["raft-playground.course"] ?? ""`); record != "" {
		t.Errorf("nothing was earned, and the record is %s", record)
	}

	p.goTo("#lesson=" + lesson.ID)
	p.walk(lesson, "en", kb.PageDown)
	older.toFront()
	older.click("[data-claim=term-begins-twice] [data-answer=true]", "nav [href='#lessons']")
	older.see("[href='#lesson="+lesson.ID+"'] .badge", "✓")
}

func TestBackReturnsToTheLessonAndTheAttempt(t *testing.T) {
	p := openCourse(t, "#challenge=two-leaders")
	p.until(element("[data-standing=unsolved]"))
	p.press("2i")
	p.goTo("#lesson=election-restriction&step=2&lang=zh")
	p.atStep(2)
	at := p.centre("#lesson-next")
	p.do(chromedp.MouseClickXY(at.X, at.Y))
	p.atStep(3)
	p.do(chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(2)))
	p.drawn()
	p.see(".telling", "Make your prediction")

	p.run(`await app.act("crash", "S4")`)
	p.see(".telling", "fire only manually")
	p.click("#tab-experiments")
	p.until(element("#stage > *"))
	p.click("#share")
	p.until(element("#link") + `?.value.includes("#experiment")`)
	p.press(kb.Escape)
	p.run("history.back()")
	p.see(".telling", "You control the cluster now")
	p.did("crash S4")
	p.run("history.back()")
	p.until(element(".challenge[data-standing]"))
	p.did("isolate S2")

	p.visit(base + "#lesson=election-restriction&step=2&present&lang=zh")
	p.atStep(2)
	p.press("2" + kb.Escape)
	if !eval[bool](p, `document.documentElement.dataset.layout === "presenter"`) {
		t.Error("Esc has ended the presentation, with a node selected")
	}
	p.press(kb.Escape)
	p.click("#language")
	p.reload()
	p.see("#lesson-next", "Next")

	p.resize(390, 780)
	p.goTo("#lesson=election-restriction&step=4")
	p.atStep(4)
	p.until(`["#lesson-next", "#cluster", "#logs"].map((name) => document.querySelector(name).getBoundingClientRect()).every((box) => box.top >= 0 && box.bottom <= innerHeight)`)
	p.resize(1280, 720)

	p.click("#lesson-more", item("both"))
	p.see("#other-logs", "With the rule")
	p.click("#share")
	p.until(element("#link") + `?.value.includes("&both")`)
	p.visit(eval[string](p, element("#link")+".value"))
	p.see("#other-logs", "With the rule")
	p.click("#tab-play", "#share")
	p.see("#dialog", "both runs side by side")
	p.visit(eval[string](p, element("#link")+".value"))
	p.see("#other-logs", "With the rule")
}

// faulty is a script with one problem of each kind.
const faulty = `set nodes 3
crash S7
until within 10ms S1 role = leeder
until within 10ms leaders = 2
expect S1 term = 9
ask "Who leads?"
wrong "S2"
`

func TestAScriptsProblemsAreTold(t *testing.T) {
	problems := []string{"there is no S7", `never "leeder"`, "never became true", `found "0"`, "no right answer"}
	p := openCourse(t, "")
	p.upload("mine.raft", []byte(faulty))
	for range 2 {
		p.see("#story h2", "The script has 5 problems")
		for _, problem := range problems {
			p.see("#story", problem)
		}
		p.reload()
	}
	p.editor()
	p.click("#run-script")
	for i, problem := range problems {
		p.see(".problems", problem)
		p.see(".gutter .wrong", fmt.Sprint(i+2))
	}
	p.click("#script-watch")
	p.paste("# pasted\nset nodes 4\ncrash S4\nwait 1ms")
	p.see(`[data-node="4"]`, "down")
	p.until(`document.documentElement.dataset.tab === "play"`)

	// A new lesson is refused. One that is in a link already opens, and says what is wrong.
	lesson := strings.Replace(faulty, "expect S1 term = 9\n", "", 1)
	p.goTo("#teach")
	p.fill("#lesson-script", lesson)
	p.click("#make-link")
	p.see(".desk [role=alert]", "script:2: crash S7: there is no S7")
	p.click("#start-from", item("example"), "#draft-back")
	p.until(element("#lesson-script") + ".value === " + quote(lesson))
	s, err := script.Parse("", lesson)
	p.check(nil, err)
	run, _, err := s.Record()
	p.check(nil, err)
	run.Recipe = s.Narrated()
	link, err := run.Link("", trace.Position{}, false)
	p.check(nil, err)
	p.goTo(strings.Replace(link, "#run=", "#teach=", 1))
	p.see(".script-problems", "never became true")
	p.click("#share")
	p.until(element("#link") + `?.value.includes("#teach=")`)
	p.press(kb.Escape)
	p.click("#lesson-next")
	p.see(".telling", "the end of the lesson")

	p.click("#language")
	p.see("#open", "打开")
	p.paste("set nodes 3\nwait soon")
	p.see("#notice .error", `pasted:2: 读到 "soon"，应为时间`)
	p.click("#open", item("paste"))
	p.until(element("#pasted") + `?.value.endsWith("wait soon")`)
	p.press(kb.Escape)
	p.upload("bad.jsonl", []byte(`{"ev":"state","node":1,"term":"3a"}`))
	p.see("#notice .error", `bad.jsonl:1: "term" 是 "3a"，应为`)
}

func TestFilesAreMergedAndQuoted(t *testing.T) {
	p := openCourse(t, "#lesson=partition")
	p.atStep(1)
	leads := func(node string, time int) string {
		return fmt.Sprintf(`{"ev":"state","t":%d,"node":%q,"term":1,"role":"leader","source":"raft.go:%d"}`+"\n", time, node, time)
	}
	p.do(chromedp.SetUploadFiles("#file", []string{
		p.save("b.log", []byte(strings.Repeat("waiting\n", 500)+"b: I have <2> votes\n"+leads("b", 20))),
		p.save("a.log", []byte("a: I have 2 votes\n"+leads("a", 10))),
	}))
	for range 2 {
		p.see("#story", "a and b were both leader in term 1")
		p.see("#story .steps li:last-child", "raft.go:20")
		p.reload()
	}
	p.click("#story .steps li:last-child [data-lines]")
	p.see(".file-lines .asked", "502")
	p.see(".file-lines .other", "b: I have <2> votes")
	p.prefer("prefers-color-scheme", "dark")
	p.accessible()
	p.click("#lines-earlier")
	p.see(".file-lines small", "400")
	p.click(".file-story li:first-child button")
	p.see(".file-lines", "a: I have 2 votes")
	p.press(kb.Escape)
	p.shelfHas("file")
	p.click("[data-shelf=remove]")
	p.press(kb.Escape)
	p.shelfHas("")
	p.press(kb.Escape)

	var export bytes.Buffer
	p.check(nil, site.WriteHTML(&export, built, traceFile(t, led)))
	p.upload("trace.html", export.Bytes())
	p.see("#logs", "x=1")
}
