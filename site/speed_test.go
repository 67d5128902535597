package site_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"path"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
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

// megabytes adds the wasm's memory, which never shrinks, to the page's heap.
func (p *tab) megabytes() float64 {
	heap, err := chromedp.Call(p.ctx, runtime.GetHeapUsage, cdp.Empty{})
	p.check(nil, err)
	return (heap.TotalSize + heap.EmbedderHeapUsedSize + eval[float64](p, `app.send("memory")`)) / 1e6
}

// BenchmarkMemory plays a live run at ten writes a second.
func BenchmarkMemory(b *testing.B) {
	for _, seconds := range []int{6, 60} {
		b.Run(fmt.Sprint("seconds=", seconds), func(b *testing.B) {
			for b.Loop() {
				p := openPage(b, "")
				p.run(`await app.act("set", "write-rate", "10"), app.look({speed: 10})`)
				p.until(fmt.Sprint("app.frame.now > ", seconds*1e6))
				b.ReportMetric(p.megabytes(), "MB")
			}
		})
	}
}
