package site_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// watchVisit notes when the first picture was there, when the engine was, and the
// longest that a playing cluster stood still up to a second after that.
const watchVisit = `window.visit = {still: 0};
	let [clock, moved] = ["", 0];
	(function look() {
		const [marks, now] = [document.documentElement?.dataset ?? {}, performance.now()];
		if ("ready" in marks) visit.picture ??= now;
		if ("ready" in marks && !("loading" in marks)) visit.engine ??= now;
		const shown = document.querySelector(".playhead")?.style.transform;
		if (visit.picture && shown !== clock) [visit.still, clock, moved] = [Math.max(visit.still, now - (moved || now)), shown, now];
		if (now > visit.engine + 1000) visit.done = true;
		else requestAnimationFrame(look);
	})()`

// BenchmarkFirstVisit times a visit with nothing cached, and a second one, at 1.6 Mbit/s with
// 150 ms for each request, from a host that gzips. OTHER_SITE names a build to measure beside it.
func BenchmarkFirstVisit(b *testing.B) {
	sites := []fs.FS{built}
	if dir := os.Getenv("OTHER_SITE"); dir != "" {
		sites = append(sites, os.DirFS(dir))
	}
	_, link, _ := strings.Cut(eval[string](atEndOf(b, led), "app.link()"), "#")
	for _, address := range [][2]string{{"opening", ""}, {"lesson", "#lesson=first-election"}, {"embed-zh", "#lesson=figure-8&embed&lang=zh"}, {"link", "#" + link}} {
		b.Run(address[0], func(b *testing.B) {
			all := make(sides, len(sites))
			for i := range all {
				all[i] = &side{samples: map[string][]float64{}}
			}
			for b.Loop() {
				for i, site := range sites {
					all[i].visitSlowly(b, newWebHost(b, site), address[1])
				}
			}
			all.report(b)
		})
	}
}

func (s *side) visitSlowly(b *testing.B, h *webHost, fragment string) {
	newTab(b).visitOnce(h.url + fragment) // so that the host has compressed its files
	s.tab = newTab(b)
	s.beforeLoad(watchVisit)
	s.check(chromedp.Call(s.ctx, network.Enable, network.EnableParams{}))
	s.check(chromedp.Call(s.ctx, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{
		MatchedNetworkConditions: []*network.Conditions{{Latency: 150, DownloadThroughput: 1.6e6 / 8, UploadThroughput: 750e3 / 8}},
	}))
	time.Sleep(2 * time.Second) // a new window keeps the browser itself busy for a while
	for _, prefix := range []string{"", "again-"} {
		h.traffic()
		s.do(chromedp.Navigate(h.url + fragment))
		visit := eval[struct{ Picture, Engine, Still float64 }](s.tab, `await new Promise(function look(done) { visit.done ? done(visit) : setTimeout(look, 200, done) })`)
		asked, bytes := h.traffic()
		s.note(prefix+"ms-picture", visit.Picture)
		s.note(prefix+"ms-engine", visit.Engine)
		s.note(prefix+"kB", float64(bytes)/1000)
		s.note(prefix+"requests", float64(len(asked)))
		if fragment == "" {
			s.note(prefix+"ms-still", visit.Still)
		}
		s.do(chromedp.Navigate("about:blank"))
	}
}

func (p *tab) visitOnce(address string) {
	p.visit(address)
	p.do(chromedp.Navigate("about:blank"))
}
