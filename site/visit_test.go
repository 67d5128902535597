package site_test

// These tests hold back the engine, and look at what the page does meanwhile.

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/raft-playground/raft-playground/site/course"
)

// slowVisit opens the page on a host that serves no engine until release is called.
func slowVisit(t *testing.T, fragment string) (p *tab, release func()) {
	h, p := newWebHost(t, built), newTab(t)
	release = h.holdEngines()
	p.do(chromedp.Navigate(h.url + fragment))
	return p, release
}

// tap clicks without waiting for the engine.
func (p *tab) tap(selector string) {
	p.Helper()
	at := p.centre(selector)
	p.do(chromedp.MouseClickXY(at.X, at.Y))
}

// sameFromTheEngine lets the engine take over a page that stands still, and compares its frame with the recorded one.
// The diagram was recorded at another width, so its numbers may be a pixel or two off.
func (p *tab) sameFromTheEngine(release func()) {
	p.Helper()
	p.run(`await app.look({}), window.recorded = structuredClone(app.frame)`)
	release()
	p.started()
	p.drawn()
	for _, difference := range eval[[]string](p, `(function compare(a, b, at) {
		if (/^\.(saved\.(at|now|end|branches)|diagram\.(ticks|step))$/.test(at)) return [];
		if (a instanceof Object && b instanceof Object) return Object.keys({...a, ...b}).flatMap((key) => compare(a[key], b[key], at + "." + key));
		return a === b || at.startsWith(".diagram") && Math.abs(a - b) <= 2 ? [] : [at + " was " + a + ", and is " + b];
	})(recorded, app.frame, "").slice(0, 10)`) {
		p.Error(difference)
	}
}

func TestTheOpeningRunPlaysBeforeTheEngineIsThere(t *testing.T) {
	for name, size := range map[string][2]int64{"laptop": {1280, 720}, "phone": {390, 844}} {
		t.Run(name, func(t *testing.T) {
			p, release := slowVisit(t, "")
			p.resize(size[0], size[1])
			p.shown()
			p.see("#loading", "Loading the simulator")
			p.see(`#cluster [data-node="1"]`, "leader")
			p.until("app.frame.now > 160000")
			p.tap("#play")
			p.accessible()
			p.sameFromTheEngine(release)
			p.click(button("write"))
			p.playUntil("f.now > 400000")
			p.see("#logs", "x=1")
		})
	}
}

func TestTheEngineTakesOverWithoutAJump(t *testing.T) {
	p, release := slowVisit(t, "")
	p.shown()
	p.run(`window.times = [], app.on("frame", (frame) => times.push(frame.now))`)
	p.until("app.frame.now > 120000")
	release()
	p.started()
	p.run("window.before = times.length")
	p.until("times.length > before + 5")
	times := eval[[]int](p, "times")
	for i := 1; i < len(times); i++ {
		// A frame plays at most a tenth of a second, at a 25th of the speed.
		if step := times[i] - times[i-1]; step < 0 || step > 4000 {
			t.Errorf("the time goes from %d to %d", times[i-1], times[i])
		}
	}
}

func TestWhatTheReaderDoesMeanwhileHappensAtThatMoment(t *testing.T) {
	p, release := slowVisit(t, "")
	p.shown()
	p.see(`#cluster [data-node="1"]`, "leader")
	p.tap(button("write"))
	p.see("#loading", "What you did is kept")
	moment := eval[float64](p, "app.frame.now")
	p.tap(nodeAt(3))
	p.tap(button("crash-leader"))
	p.tap("#play")
	p.until(element(`#play[aria-label="Play"]`))
	if now := eval[float64](p, "app.frame.now"); now != moment {
		t.Errorf("the recording went on from %v to %v, as if nothing had been done", moment, now)
	}

	release()
	p.started()
	p.see(`#cluster [data-node="1"]`, "down")
	p.see("#actions b", "S3")
	recipe := eval[string](p, "app.frame.saved.branches[0].recipe")
	_, actions, _ := strings.Cut(recipe, fmt.Sprintf("at %vms put x 1", moment/1000))
	if now := eval[float64](p, "app.frame.now"); now != moment || !strings.Contains(actions, "crash S1") {
		t.Errorf("the reader acted at %v, and now it is %v in\n%s", moment, now, recipe)
	}
}

func TestALessonShowsBeforeTheEngineIsThere(t *testing.T) {
	for _, fragment := range []string{"#lesson=first-election", "#lesson=figure-8&embed&step=9&lang=zh", "#claim=" + course.Claims[0].ID} {
		t.Run(fragment, func(t *testing.T) {
			p, release := slowVisit(t, fragment)
			p.shown()
			p.see(".lesson[data-mode=step]", "")
			p.sameFromTheEngine(release)
			p.run("window.step = document.querySelector('#lesson-count').textContent")
			p.click("#lesson-next")
			p.until("document.querySelector('#lesson-count')?.textContent !== step")
		})
	}
}

func TestAScenarioShowsItsStartBeforeTheEngineIsThere(t *testing.T) {
	p, release := slowVisit(t, "#scenario=figure-8")
	p.shown()
	p.see("#cluster [data-node]", "follower")
	start := eval[int](p, "app.frame.now")
	release()
	p.until(fmt.Sprint("app.frame.now > ", start))
	p.see("#cluster [data-node]", "leader")
}

// This fails if package recording no longer asks for what course/lesson.js does.
func TestEveryLessonIsRecorded(t *testing.T) {
	p, _ := slowVisit(t, "#lessons")
	p.shown()
	p.see(".course", "The limits of Raft")
	for _, group := range course.Path {
		for _, lesson := range group.Lessons {
			steps := stepsOf(t, lesson)
			for _, n := range []int{1, len(steps)} {
				p.run(fmt.Sprintf(`location.hash = "#lesson=%s&step=%d"`, lesson.ID, n))
				p.until(stepShown(n) + ` && app.frame.at === ` + fmt.Sprint(steps[n-1].Events))
			}
		}
	}
}

func TestASharedRunIsNotPrecededByAnother(t *testing.T) {
	sharer := atEndOf(t, "set nodes 3\n"+led)
	_, fragment, _ := strings.Cut(eval[string](sharer, "app.link()"), "#")
	shared := sharer.picture()

	h, p := newWebHost(t, built), newTab(t)
	release := h.holdEngines()
	p.do(chromedp.Navigate(h.url + "#" + fragment))
	p.see("#loading", "Opening the shared run")
	if eval[bool](p, element("[data-node]")+" !== null") {
		t.Error("a cluster is drawn before the link has been read")
	}
	release()
	p.started()
	if got := p.picture(); got != shared {
		t.Errorf("the link shows\n%s\nwant\n%s", got, shared)
	}
	if asked, _ := h.traffic(); slices.Contains(asked, "full-engine.bin") {
		t.Errorf("a link loaded the full engine: %q", asked)
	}
}

func TestAFailedDownloadLosesNothing(t *testing.T) {
	h, p := newWebHost(t, built), newTab(t)
	h.refuse("-engine")
	p.do(chromedp.Navigate(h.url))
	p.shown()
	p.see("#loading", "could not be loaded")
	p.see(`#cluster [data-node="1"]`, "leader")
	p.tap(button("crash-leader"))
	h.refuse("full-engine")
	p.tap("#retry")
	p.started()
	p.see("#cluster [data-node]", "down")

	p.upload("two.jsonl", []byte(twoLeadersInTerm))
	p.see("#notice .error", "could not be loaded")
	p.see("#cluster [data-node]", "down")
	h.refuse("")

	// A damaged file is not kept.
	damaged := release(t, strings.TrimPrefix(eval[string](p, ownFolder), "release-"))
	damaged[eval[string](p, ownFolder)+"/full-engine.bin"].Data = []byte("damaged")
	h.publish(damaged)
	p.click("#notice button")
	p.upload("two.jsonl", []byte(twoLeadersInTerm))
	p.see("#notice .error", "could not be loaded")
	h.publish(built)
	p.upload("two.jsonl", []byte(twoLeadersInTerm))
	p.see("#story", "alpha and beta were both leader in term 1")
}

func TestAFirstVisitIsSmall(t *testing.T) {
	const mostBytes, mostRequests = 1_800_000, 12
	h, p := newWebHost(t, built), newTab(t)
	p.visit(h.url)
	p.keptOffline()
	if asked, bytes := h.traffic(); bytes > mostBytes || len(asked) > mostRequests {
		t.Errorf("it takes %d bytes, for %q. docs/hosting.md says what must stay out of the small engine", bytes, asked)
	}
}
