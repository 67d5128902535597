package site_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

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
