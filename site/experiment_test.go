package site_test

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/raft-playground/raft-playground/sim/experiment"
)

// finished waits until the experiment has run, or was stopped, and its dots can be chosen.
func (p *tab) finished() {
	p.Helper()
	p.until(element("#stage:not([hidden]) .chart > div") + "?.onkeydown")
}

func TestAPointOfAnExperimentOpensItsRun(t *testing.T) {
	p := openPage(t, "#experiment=reconfiguration")
	p.finished()
	p.accessible()

	// The page's figures are those of the native build.
	e := experiment.Find("reconfiguration")
	native, err := e.Begin(0)
	for err == nil && !native.Complete() {
		err = native.Advance(t.Context(), 1)
	}
	p.check(nil, err)
	for _, row := range native.Tables()[0].Rows[1:] {
		p.see(".tables tr", fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%s", row[0], row[1], row[2], row[3], row[4], row[5]))
	}

	// By keys: from the first column, three to the left, and to its worst trial.
	p.run(element(".chart > div") + ".focus()")
	p.press(kb.ArrowUp + strings.Repeat(kb.ArrowLeft, 3) + kb.End)
	worst := native.Figures(2, 0, 0)[experiment.Worst].String()
	p.see(".tip", worst+"\nthe zone that fails: S3+S4 · add, then remove")
	dot := p.centre(".chosen")
	p.press(kb.Enter)
	p.see(".trial dd", worst)
	address := eval[string](p, "location.hash")
	if !regexp.MustCompile(`^#experiment=reconfiguration&trial=S3\+S4,add-first,\d+$`).MatchString(address) {
		t.Errorf("the address is %s", address)
	}
	p.accessible()

	// By mouse, on the same dot.
	p.click("#experiment-back")
	p.finished()
	p.do(chromedp.MouseClickXY(dot.X, dot.Y))
	p.see(".trial dd", worst)

	// The address opens it afresh, with the cluster of that trial.
	p.visit(base + address)
	p.see(".trial dd", worst)
	p.see("#logs", "S4")
	if strings.Contains(p.text("#logs"), "S5") {
		t.Errorf("the logs are not the trial's: %s", p.text("#logs"))
	}
}

func TestAnExperimentCanBeStopped(t *testing.T) {
	p := openPage(t, "")
	p.click("#tab-experiments", "#experiment-progress button")
	p.finished()
	p.see("#experiment-progress", "Continue")
	p.see(".tables", "287")
	stopped := p.text("#experiment-progress span")

	p.resize(390, 844)
	p.until(element(".chart svg") + `.getAttribute("width") < 390`)
	if now := p.text("#experiment-progress span"); now != stopped || eval[int](p, "document.documentElement.scrollWidth") > 390 {
		t.Errorf("on a phone, the page is too wide or has gone from %s to %s", stopped, now)
	}
	p.click("#experiment-progress button")
	p.until(element("#experiment-progress span") + ".innerText !== " + quote(stopped))

	p.click("#tab-play")
	p.see("#logs", "S5")
}

func TestAnExperimentUnderOtherAssumptions(t *testing.T) {
	p := openPage(t, "#experiment=election-timeout")
	p.see(".assumptions", "None of the six guesses")
	p.click(`.guesses a[href$="1ms..12ms"]`)
	p.see(".about", "with the default assumptions")
	p.fill("[name=nodes]", "30")
	p.click("#experiment-run")
	p.see(".assumptions [role=alert]", "from 3 to 9")
	p.click("#language") // the objection outlasts a redraw
	p.see(".assumptions [role=alert]", "3 到 9")
	p.click("#language")
	p.see(".assumptions [role=alert]", "from 3 to 9")
	p.fill("[name=nodes]", "3")
	p.click("#experiment-run")
	const address = "#experiment=election-timeout&delay=1ms..12ms&nodes=3"
	p.until("location.hash === " + quote(address))
	p.see("#experiment-progress", "8,200 trials")
	p.finished()

	// The result outlasts a look at another tab, and Share gives the assumptions.
	result := p.text(".tables")
	p.click("#tab-play", "#tab-experiments")
	p.finished()
	if p.text(".tables") != result {
		t.Errorf("the result has become\n%s\nwant\n%s", p.text(".tables"), result)
	}
	p.click("#share")
	p.until(element("#link") + "?.value === " + quote(base+address))
	p.press(kb.Escape)

	// Between whole pixels, a click opens the trial that the tooltip names.
	for _, scale := range []float64{2, 1.25} {
		p.do(chromedp.EmulateViewport(1280, 720, chromedp.EmulateScale(scale)))
		p.finished()
		p.run(element(".chart > div") + ".focus()")
		p.press(kb.ArrowUp + strings.Repeat(kb.ArrowRight, 5))
		dot := p.centre(".chosen")
		dot = point{math.Floor(dot.X) + 1/scale, math.Floor(dot.Y) + 1/scale}
		p.do(chromedp.MouseEvent(chromedp.MouseMoved, dot.X, dot.Y))
		p.run("await new Promise((done) => requestAnimationFrame(done))")
		figure, name, _ := strings.Cut(p.text(".tip"), "\n")
		p.clickAt(dot, 1)
		p.see(".trial", name+" · delay 1ms..12ms · nodes 3")
		p.see(".trial dd", figure)
		p.until("app.frame.scene.nodes.length === 3")
		p.click("#experiment-back")
	}
}

func TestABadAddressOfAnExperiment(t *testing.T) {
	p := openPage(t, "#experiment=<b>no</b>")
	p.see("#notice", "There is no experiment")
	p.visit(base + "#experiment=reads&trial=10,quick,1")
	p.see("#notice", "a series (log, index, batched, lease)")
	p.see(".about h2", "Reads")
	p.run(`location.hash = "#experiment=pre-vote&delay=9s"`)
	p.see("#notice", "up to 50ms")
	p.until(`location.hash === "#experiment=pre-vote"`)
}

func TestExperimentsAreTranslated(t *testing.T) {
	p := openPage(t, "#experiment=pre-vote&lang=zh")
	p.see(".about h2", "预投票")
	p.see(".chart svg", "每次隔离的时长")
	strings := func(file string) map[string]string {
		return eval[map[string]string](p, `(await import(new URL("/source/experiments/`+file+`", location).href)).default`)
	}
	english, chinese := strings("en.js"), strings("zh.js")
	for key := range english {
		if chinese[key] == "" {
			t.Errorf("%s has no translation", key)
		}
	}
	for key := range chinese {
		if english[key] == "" {
			t.Errorf("%s is translated and never used", key)
		}
	}
}
