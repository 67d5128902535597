package site_test

// These tests use the page as hands do: twice in the same spot, by touch, in a small window.

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// handled has a message that is held and released, one that is duplicated, and one that is dropped.
const handled = `set nodes 3
set timers manual
set delay 40ms
timeout S1
wait 20ms
hold S1 S3
until S1 role = leader
wait 20ms
duplicate S1 S2
at 250ms
put x 1 at S1
wait 25ms
drop S1 S2
at 380ms
release S1 S3
wait 120ms
`

// middle is centre, for an element that may be disabled or have no area.
func (p *tab) middle(selector string) point {
	p.Helper()
	p.until(element(selector))
	return eval[point](p, `((e) => (e.scrollIntoView({block: "nearest"}), ((b) => ({x: b.x + b.width / 2, y: b.y + b.height / 2}))(e.getBoundingClientRect())))(`+element(selector)+`)`)
}

func (p *tab) pointAt(selector string) {
	p.Helper()
	at := p.middle(selector)
	p.run("await new Promise((done) => requestAnimationFrame(done))") // a scroll would hide a tooltip
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, at.X, at.Y))
}

// clickAt clicks whatever is at a point. A count of 2 is the second click of a double click.
func (p *tab) clickAt(at point, count int) {
	p.Helper()
	p.do(chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(count)))
	p.drawn()
}

// touch puts a finger down at the first point, moves it through the others, and lifts it.
func (p *tab) touch(points ...point) {
	p.Helper()
	kind := input.DispatchTouchEventTypeTouchStart
	for _, at := range points {
		p.check(chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{{X: at.X, Y: at.Y}}}))
		kind = input.DispatchTouchEventTypeTouchMove
	}
	p.check(chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}}))
	p.drawn()
}

// onScreen waits until all of each element is in the window, without scrolling.
func (p *tab) onScreen(selectors ...string) {
	p.Helper()
	for _, selector := range selectors {
		p.until(`((b) => b?.height && b.top >= -1 && b.bottom <= innerHeight + 1)(` + element(selector) + `?.getBoundingClientRect())`)
	}
}

func (p *tab) never(actions ...string) {
	p.Helper()
	for _, action := range actions {
		if script := p.script(); strings.Contains(script, "ms "+action) {
			p.Errorf("%q is in the script:\n%s", action, script)
		}
	}
}

func TestAButtonKeepsItsMeaningAndSaysWhyItDoesNothing(t *testing.T) {
	p := atEndOf(t, led)
	p.click("[data-message]")
	spot := p.centre(button("duplicate"))
	p.clickAt(spot, 1)
	p.playUntil("f.now > 230000")
	p.clickAt(spot, 1)
	p.see("#notice", "“Duplicate” is not possible now: the message has already arrived")

	p.click(nodeAt(2))
	spot = p.centre(button("crash"))
	p.clickAt(spot, 1)
	p.clickAt(spot, 2)
	p.see("#notice", "S2 is down")
	p.never("restart", "crash S1", "isolate")

	// What takes the place of a button does not get the second click.
	p.click("#tab-rules")
	spot = p.centre("#rule-search")
	p.run(`document.querySelector("#rule-search").onclick = ({target}) => { target.firstChild.data = "Other"; window.clicks = (window.clicks ?? 0) + 1 }`)
	p.clickAt(spot, 1)
	p.clickAt(spot, 2)
	if clicks := eval[int](p, "clicks"); clicks != 1 {
		t.Errorf("a button with a new label got %d clicks", clicks)
	}

	p.click("#tab-play")
	p.press("t")
	p.see("#notice", "select a node first")
	p.press("7c")
	p.see("#story", "There is no node number 7")
	p.see("#notice", "the selected node does not exist")
	p.never("crash S1")

	p.press("3")
	p.pick("remove", "add")
	p.see("#notice", "S1 cannot change the membership yet. The change in entry 3 is not complete")

	p.press(kb.Escape + "p")
	p.click("#confirm")
	p.see("dialog [role=alert]", "Tick at least one node")
	p.run(`document.querySelectorAll("[name=node]").forEach((box) => box.click())`)
	p.click("#confirm")
	p.see("dialog [role=alert]", "for the other side")
	p.press(kb.Escape)
	p.never("partition")

	p.run(element(button("crash-leader")) + ".focus()")
	p.press(kb.Enter + kb.Enter)
	p.see("#notice", "“Crash leader” is not possible now: needs a leader")
	p.see(":focus", "Crash leader")
	p.click("#more")
	p.see(item("voters"), "needs a leader")
}

func TestThePictureAnswersWherePeopleLook(t *testing.T) {
	p := atEndOf(t, handled)
	for selector, text := range map[string]string{
		"path.held":        "380 ms RequestVote from S1 to S3 is released",
		"path.twin":        "The network duplicates AppendEntries from S1 to S2",
		"path.lost":        "AppendEntries from S1 to S2 is lost",
		"path.mark.leader": "S1 becomes",
		"text.mark.commit": "S1 commits",
	} {
		p.pointAt(".plot " + selector)
		p.see("#tooltip", text)
	}

	p.click(nodeAt(1))
	p.see("#story", "It won with the votes of S1, S2.")
	p.see("#story .steps", "S2 voted for it: S2 had not voted for another node in this term")
	if answer := p.text("#story"); strings.Contains(answer, "✓") {
		t.Errorf("something looks like a vote:\n%s", answer)
	}

	p.showEndOf(led + "crash S3\nput x 2 at S3\nwait 210ms")
	p.click(`[data-client="C1"] rect`)
	p.see("#story", "C1 times out after 200 ms without an answer from S3")
}

func TestOnAPhone(t *testing.T) {
	p := atEndOf(t, led)
	p.do(chromedp.EmulateViewport(390, 664, chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.onScreen("#cluster .canvas", "#logs")
	p.until("!" + element("#logs") + `.innerText.includes("8")`) // the columns have moved to fit

	p.touch(p.centre(`[data-cell="1-2"]`))
	p.see("#story", "Why does S1 consider entry 2 committed?")
	p.onScreen("#panel", `[data-cell="1-2"]`)

	p.run("scrollTo(0, 0)")
	p.touch(p.centre(nodeAt(1)))
	p.see("#story", "It won with the votes")
	p.onScreen("#panel", "#actions")

	// An upright line, to the right of the two nodes on the left.
	p.run("scrollTo(0, 0)")
	x, top := (p.centre(nodeAt(1)).X+p.centre(nodeAt(4)).X)/2, p.centre(nodeAt(5)).Y
	p.touch(point{x, top}, point{x, top + 30}, point{x, top + 90})
	p.did("partition S1 S2 S3 / S4 S5")

	p.click("#help")
	if help := p.text("dialog"); strings.Contains(help, "Space") {
		t.Errorf("the help speaks of keys:\n%s", help)
	}

	p.resize(390, 844)
	p.visit(base + "#lessons")
	p.click(`a[href^="#lesson="]`)
	p.see(".lesson", "")
	p.onScreen("#logs", "#cluster .canvas")
}

// covered lists the things in the picture that overlap another or are cut off.
const covered = `(() => {
	const all = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
	const name = (e) => e.closest(".node, .client, button, span, div").textContent;
	const things = all(".cluster :is(.node .disc, .node .role, .client rect, .wall rect, .caption button, .caption span)");
	const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
	const outside = (a, b) => a.left < b.left || a.right > b.right || a.top < b.top || a.bottom > b.bottom;
	const box = (e) => e.getBoundingClientRect();
	return [
		...things.flatMap((a, i) => things.slice(0, i).filter((b) => overlap(box(a), box(b))).map((b) => name(a) + " is over " + name(b))),
		...things.filter((e) => outside(box(e), box(e.closest(".cluster")))).map((e) => name(e) + " is outside"),
		...all(".logs .grid").filter((e) => e.scrollHeight > e.clientHeight + 1).map(() => "rows of the logs are hidden"),
		...all(".lanes span").filter((e) => e.scrollWidth > e.clientWidth).map((e) => e.textContent + " is cut off"),
	];
})()`

func TestNothingIsCoveredOrCutOff(t *testing.T) {
	p := openPage(t, "")
	p.prefer("prefers-reduced-motion", "reduce")
	for _, nodes := range []int{3, 4, 5, 9} {
		for _, both := range []bool{false, true} {
			script := fmt.Sprintf("contrast break commit-own-term\nset nodes %d\n%sput y 1\nput y 2\nput y 3", nodes, led)
			p.run(fmt.Sprintf(`await app.loadScript({text: %s, both: %t, contrast: %[2]t}), await app.seek({time: 1e12})`, quote(script), both))
			for _, size := range [][2]int64{{1280, 720}, {1366, 640}, {1024, 700}, {390, 844}} {
				p.resize(size[0], size[1])
				p.run("await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))), await app.look({})")
				if found := eval[[]string](p, covered); len(found) > 0 {
					t.Errorf("%d nodes at %v, compared %t: %q", nodes, size, both, found)
				}
			}
		}
	}
}
