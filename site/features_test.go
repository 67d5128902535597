package site_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/raft-playground/raft-playground/sim/experiment"
)

// A feature's set-up gets a fresh page and a size, and returns the work to be timed.
type feature struct {
	name  string
	small int
	setUp func(p *tab, size int) (work func())
}

var features = []feature{
	{"shelf/items", 100, func(p *tab, items int) func() { return shelfOf(p, items, 1000) }},
	{"shelf/bytes", 100_000, func(p *tab, bytes int) func() { return shelfOf(p, 20, bytes) }},
	{"merge/lines", 30_000, func(p *tab, lines int) func() {
		files := nodeLogs(p, lines)
		return func() { p.openFiles(files) }
	}},
	{"raw-lines/lines", 30_000, func(p *tab, lines int) func() {
		p.openFiles(nodeLogs(p, lines))
		p.centre("#story .steps li:last-child [data-lines]")
		return func() {
			p.click("#story .steps li:last-child [data-lines]")
			p.see(".file-lines .asked", "leader")
		}
	}},
	{"script/events", 40_000, func(p *tab, events int) func() { return func() { p.showEndOf(busy(events)) } }},
	{"share/events", 40_000, onRun(`await app.link()`)},
	{"export-trace/events", 40_000, onRun(`await app.send("export.msgpack")`)},
	{"export-svg/events", 40_000, onRun(`await app.send("export.svg")`)},
	{"act/events", 40_000, onRun(`await app.act("crash", "S2")`)},
	{"branch/events", 40_000, onRun(`await app.seek({event: app.frame.events - 100}), await app.act("crash", "S2")`)},
	{"switch-branch/events", 40_000, onBranch(`await app.send("branch", {index: 0})`)},
	{"compare/events", 40_000, onBranch(`await app.send("compare", {index: 0})`)},
	{"whole-run/events", 40_000, onRun(`await app.look({span: 0})`)},
	{"play-on/events", 40_000, onRun(playOn)},
	{"program-play-on/events", 4_000, func(p *tab, events int) func() {
		p.visit(newHost(p, pythonRaft).url)
		p.run(fmt.Sprintf(`app.pause(), await app.act("set", "write-rate", "50"), await (async () => {
			while (app.frame.events < %d) await player.nextFrame(100000), await app.look({});
		})()`, events))
		return func() { p.run(playOn) }
	}},
}

// playOn plays a hundred frames, of a hundredth of a second each.
const playOn = `await (async () => { for (let i = 0; i < 100; i++) await player.nextFrame(10000); })()`

// BenchmarkFeature times each feature of the page at a size, and at ten times that.
func BenchmarkFeature(b *testing.B) {
	for _, f := range features {
		for _, size := range []int{f.small, 10 * f.small} {
			b.Run(fmt.Sprint(f.name, "=", size), func(b *testing.B) {
				s := &side{newTab(b), base, map[string][]float64{}}
				for b.Loop() {
					s.afresh()
					s.time(f.setUp(s.tab, size))
				}
				sides{s}.report(b)
			})
		}
	}
}

// BenchmarkExperiment times each experiment, which in the page has one size, up to its last plot.
func BenchmarkExperiment(b *testing.B) {
	for _, e := range experiment.All() {
		b.Run(e.ID, func(b *testing.B) {
			s := &side{newTab(b), base, map[string][]float64{}}
			for b.Loop() {
				s.afresh()
				s.time(func() {
					s.run("location.hash = " + quote("#experiment="+e.ID))
					s.finished()
				})
			}
			sides{s}.report(b)
		})
	}
}

// onRun times an expression at the end of a live run of so many events.
func onRun(expression string) func(*tab, int) func() {
	return func(p *tab, events int) func() {
		p.showEndOf(busy(events))
		return func() { p.run(expression) }
	}
}

// onBranch is onRun, after a branch near that end.
func onBranch(expression string) func(*tab, int) func() {
	return func(p *tab, events int) func() {
		work := onRun(expression)(p, events)
		p.run(`await app.seek({event: app.frame.events - 100}), await app.act("crash", "S2")`)
		return work
	}
}

// shelfOf stores some drafts of so many bytes, and returns the opening of their list.
func shelfOf(p *tab, items, bytes int) func() {
	p.click("#shelf")
	p.click("#dialog .title button")
	p.run(fmt.Sprintf(`await new Promise((oncomplete) => indexedDB.open("raft-playground").onsuccess = ({target}) => {
		const shelf = Object.assign(target.result.transaction("shelf", "readwrite"), {oncomplete}).objectStore("shelf");
		for (let i = 0; i < %d; i++) shelf.put({key: "draft " + i, kind: "script-draft", when: i, text: "wait 10ms\n".repeat(%d)});
	})`, items, bytes/10))
	return func() {
		p.click("#shelf")
		p.until(fmt.Sprintf(`document.querySelectorAll(".shelf li").length >= %d`, items))
	}
}

// nodeLogs writes a file for each of three nodes, with so many lines in all. In the last, a second node leads term 1.
func nodeLogs(p *tab, lines int) (paths []string) {
	for node := range 3 {
		var log strings.Builder
		fmt.Fprintf(&log, `{"ev":"state","t":0,"node":"n%d","term":1,"role":%q}`+"\n", node, []string{"leader", "follower", "follower"}[node])
		for index := 1; index <= lines/6; index++ {
			fmt.Fprintf(&log, "n%d: got entry %d\n", node, index)
			fmt.Fprintf(&log, `{"ev":"append","t":%d,"node":"n%d","index":%d,"term":1,"data":"x=%[3]d"}`+"\n", 3*index+node, node, index)
		}
		if node == 2 {
			fmt.Fprintf(&log, `{"ev":"state","t":%d,"node":"n2","term":1,"role":"leader"}`+"\n", lines)
		}
		paths = append(paths, p.save(fmt.Sprintf("n%d.log", node), []byte(log.String())))
	}
	return paths
}

func (p *tab) openFiles(paths []string) {
	p.do(chromedp.SetUploadFiles("#file", paths))
	p.see("#checks b.violated", "")
}
