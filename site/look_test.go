package site_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var (
	gallery = flag.String("gallery", "", "write a screenshot of every view, in every size, theme and language, to this `folder`")
	picture = flag.Bool("picture", false, "rewrite docs/playground.png and docs/playground.gif")
)

// partitioned has a leader on each side of a partition, and messages under way.
const partitioned = `timeout S1
wait 100ms
put x 1 at S1
wait 60ms
put y 2 at S1
wait 90ms
partition S1 S2
put x 7 at S1 by C1 once
until leaders = 2
wait 40ms
put x 3 at leader by C2
until C2 answer = ok
wait 25ms
put y 4 at leader by C2
wait 24ms
`

// views are the states of the page that are looked at, each reached from the one before.
var views = []struct {
	name  string
	reach func(*tab)
}{
	{"latest", func(p *tab) { p.showEndOf(partitioned) }},
	{"entry", func(p *tab) { p.click(`[data-cell="1-4"]`) }},
	{"node", func(p *tab) { p.click(nodeAt(2), "#more") }},
	{"leader", func(p *tab) { p.press(kb.Escape); p.click(".node.leader.term-2 .disc") }},
	{"causes", func(p *tab) { p.press(kb.Escape); p.click(`[data-cell="3-5"]`, "[data-causes]") }},
	{"nine", func(p *tab) {
		p.showEndOf("set nodes 9\nset write-rate 30\nset snapshot-threshold 40\nwait 1s\ncrash leader\nwait 1s\nremove S3\nwait 30ms\ncut S1 S2\nwait 12ms")
		p.press("m")
	}},
	{"handled", func(p *tab) { p.showEndOf(handled); p.pointAt(".plot path.held"); p.see("#tooltip", "") }},
	{"removed", func(p *tab) { p.showEndOf(unaware) }},
	{"wiped", func(p *tab) { p.click(nodeAt(3), "#more", item("wipe")) }},
	{"assertion", func(p *tab) { p.showEndOf(lie); p.click("[data-check=assertion]") }},
	{"help", func(p *tab) { p.click("#help") }},
	{"settings", func(p *tab) { p.press(kb.Escape); p.click("#settings"); p.see("#apply", "") }},
	{"script", func(p *tab) { p.press(kb.Escape); p.click("#open", item("script")); p.see("#script", "") }},
	{"share", func(p *tab) { p.press(kb.Escape); p.click("#share"); p.see("#link", "") }},
	{"violation", func(p *tab) {
		p.press(kb.Escape)
		p.run(`await app.seek({event: (await app.loadScript({id: "confirm-leadership", contrast: true})).violation})`)
		p.click("[data-check=linearizability]")
	}},
	{"rules", func(p *tab) { p.click("#tab-rules"); p.see("#rule", "") }},
	{"rule-list", func(p *tab) { p.click("#rule") }},
	{"warning", func(p *tab) {
		p.click("[data-rule=commit-own-term]", "#rule-without")
		p.until("app.playing")
		p.run("app.look({speed: 10})")
		p.see("[data-harm]", "")
	}},
	{"compare", func(p *tab) {
		p.click("#rule-both")
		p.until("app.playing && app.frame.other")
		p.run("app.look({speed: 10})")
		p.see("#story .alarm", "")
	}},
}

// Every view fits its screen and passes axe-core. Between them, the two usual
// rounds have each size, theme and language; -gallery makes all eight.
func TestEveryView(t *testing.T) {
	for round := range 8 {
		phone, dark, chinese := round&1 != 0, round&2 != 0, round&4 != 0
		if *gallery == "" && round != 0 && round != 7 {
			continue
		}
		name := map[bool]string{false: "desk", true: "phone"}[phone] + map[bool]string{false: "-light", true: "-dark"}[dark] + map[bool]string{false: "-en", true: "-zh"}[chinese]
		t.Run(name, func(t *testing.T) {
			p := openPage(t, "")
			if phone {
				p.resize(390, 844)
			}
			if dark {
				p.click("#theme")
			}
			if chinese {
				p.click("#language")
			}
			for _, view := range views {
				view.reach(p)
				if *gallery != "" {
					p.screenshot(filepath.Join(*gallery, view.name+"-"+name+".png"))
				} else {
					p.accessible()
				}
				if !eval[bool](p, fmt.Sprint("document.documentElement.scrollWidth <= innerWidth && (", phone, " || document.documentElement.scrollHeight <= innerHeight)")) {
					t.Errorf("%s does not fit the screen", view.name)
				}
			}
		})
	}
}

func TestThePictureOfTheDocs(t *testing.T) {
	p := atEndOf(t, partitioned)
	p.click(`[data-cell="1-4"]`)
	p.see("#story", "Why has S1 not committed entry 4?")
	if *picture {
		p.do(chromedp.MouseEvent(chromedp.MouseMoved, 0, 0), chromedp.EmulateViewport(1280, 720, chromedp.EmulateScale(1.5)))
		p.screenshot("../docs/playground.png")
	}
}
