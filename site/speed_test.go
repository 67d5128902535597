package site_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// BenchmarkSize gives the site's size with each file gzipped.
func BenchmarkSize(b *testing.B) {
	sizes := map[bool]int{}
	for b.Loop() {
		clear(sizes)
		err := fs.WalkDir(built, ".", func(name string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() || path.Ext(name) == ".msgpack" {
				return err
			}
			content, err := fs.ReadFile(built, name)
			var packed bytes.Buffer
			z, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
			_, _ = z.Write(content)
			_ = z.Close()
			sizes[name == "playground.wasm"] += packed.Len()
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(sizes[true])/1e6, "wasm-MB")
	b.ReportMetric(float64(sizes[true]+sizes[false])/1e6, "site-MB")
}

// BenchmarkStart times a first visit, with nothing cached, up to a moving cluster.
func BenchmarkStart(b *testing.B) {
	var total float64
	for b.Loop() {
		p := newTab(b)
		p.check(chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: `new MutationObserver(() => window.startedAt ??= performance.now()).observe(document, {subtree: true, attributeFilter: ["data-ready"]})`,
		}))
		time.Sleep(3 * time.Second) // a new window keeps the browser itself busy for a while
		p.visit(base)
		total += eval[float64](p, "startedAt")
		p.do(chromedp.Navigate("about:blank"))
	}
	b.ReportMetric(total/float64(b.N), "ms-to-start")
}

// timed repeats an expression, which may use its turn i and the module player,
// and reports how long it took with the style and layout that it caused.
func (p *tab) timed(b *testing.B, turns int, expression string) {
	p.check(chromedp.Call(p.ctx, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"}))
	before := p.mainThreadTime()
	times := eval[[]float64](p, fmt.Sprintf(`(async () => {
		const player = await import(new URL("player.js", location));
		const times = [];
		for (let i = 0; i < %d; i++) {
			await new Promise(requestAnimationFrame);
			await new Promise((painted) => setTimeout(painted));
			const start = performance.now();
			await (%s);
			document.body.offsetHeight;
			times.push(performance.now() - start);
		}
		return times;
	})()`, turns, expression))
	b.ReportMetric((p.mainThreadTime()-before)/float64(turns), "ms-main-thread-cpu")
	p.check(chromedp.Call(p.ctx, performance.Disable, cdp.Empty{}))
	var sum float64
	for _, t := range times {
		sum += t
	}
	slices.Sort(times)
	b.ReportMetric(sum/float64(turns), "ms-mean")
	b.ReportMetric(times[turns/2], "ms-median")
	b.ReportMetric(times[turns*95/100], "ms-p95")
}

// mainThreadTime gives the CPU milliseconds of the page's own thread, painting included.
func (p *tab) mainThreadTime() float64 {
	all, err := chromedp.Call(p.ctx, performance.GetMetrics, cdp.Empty{})
	p.check(nil, err)
	return 1000 * all.Metrics[slices.IndexFunc(all.Metrics, func(m *performance.Metric) bool { return m.Name == "TaskDuration" })].Value
}

// BenchmarkFrame times a frame of nine nodes at the opening speed: the
// simulation and the checks in the worker, the round trip, and the drawing.
func BenchmarkFrame(b *testing.B) {
	for _, rate := range []int{10, 100} {
		b.Run(fmt.Sprint("writes=", rate), func(b *testing.B) {
			p := atEndOf(b, fmt.Sprintf("set nodes 9\nset write-rate %d\nwait 3s", rate))
			for b.Loop() {
				p.timed(b, 600, "player.nextFrame(667)")
			}
		})
	}
}

// busy is a script that makes about so many events.
func busy(events int) string { return fmt.Sprintf("set write-rate 50\nwait %dms", events*10/35) }

// BenchmarkSeek times a jump to anywhere in a run, until it is drawn.
func BenchmarkSeek(b *testing.B) {
	for _, events := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("events=", events), func(b *testing.B) {
			p := openPage(b, "")
			p.openLarge(traceFile(b, busy(events)))
			p.run("app.look({span: 600000})")
			for b.Loop() {
				p.timed(b, 200, "app.seek({event: (i * 2654435761) % app.frame.events})")
			}
			b.ReportMetric(eval[float64](p, "app.frame.events"), "events")
		})
	}
}

func (p *tab) openLarge(file []byte) {
	p.run(`window.loaded = new Promise((done) => app.on("load", done))`)
	p.upload("large.msgpack", file)
	p.run("await loaded")
	p.drawn()
}

// BenchmarkOpen times a file from its choice to its picture, and gives the
// longest that the page went without a frame meanwhile.
func BenchmarkOpen(b *testing.B) {
	for _, events := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("events=", events), func(b *testing.B) {
			file, p := traceFile(b, busy(events)), openPage(b, "")
			p.run(`window.pause = 0, window.last = performance.now(), (function tick() {
				[pause, last] = [Math.max(pause, performance.now() - last), performance.now()];
				requestAnimationFrame(tick);
			})()`)
			for b.Loop() {
				p.openLarge(file)
			}
			b.ReportMetric(eval[float64](p, "pause"), "ms-longest-frame")
			b.ReportMetric(eval[float64](p, "app.frame.events"), "events")
			p.reportMemory(b)
		})
	}
}

// BenchmarkEndlessLink times the refusal of a link whose recipe asks for too much.
func BenchmarkEndlessLink(b *testing.B) {
	for name, recipe := range map[string]string{
		"events": "set nodes 9\nset write-rate 100\nwait 3600s",
		"work":   "set write-rate 1000\nset clients 100\nset keys 100000\nset snapshot-threshold 1\nwait 3600s",
	} {
		b.Run(name, func(b *testing.B) {
			run := &trace.Trace{Header: trace.Header{Recipe: recipe}}
			for i := range uint64(trace.ShortLink) { // too many for the link to hold
				tracetest.Append(run, trace.Event{Kind: trace.Term, Node: 1, Term: i * i * i})
			}
			link, err := run.Link(base, trace.Position{}, false)
			if err != nil {
				b.Fatal(err)
			}
			p := openPage(b, "")
			for b.Loop() {
				p.paste(link)
				p.see("#notice .error", "the limit of")
			}
		})
	}
}

// reportMemory adds the wasm's memory, which never shrinks, to the page's heap.
func (p *tab) reportMemory(b *testing.B) {
	heap, err := chromedp.Call(p.ctx, runtime.GetHeapUsage, cdp.Empty{})
	p.check(nil, err)
	b.ReportMetric((heap.TotalSize+heap.EmbedderHeapUsedSize+eval[float64](p, `app.send("memory")`))/1e6, "MB")
}

// BenchmarkMemory plays a live run at ten writes a second.
func BenchmarkMemory(b *testing.B) {
	for _, seconds := range []int{6, 60} {
		b.Run(fmt.Sprint("seconds=", seconds), func(b *testing.B) {
			for b.Loop() {
				p := openPage(b, "")
				p.run(`await app.act("set", "write-rate", "10"), app.look({speed: 10})`)
				p.until(fmt.Sprint("app.frame.now > ", seconds*1e6))
				p.reportMemory(b)
			}
		})
	}
}
