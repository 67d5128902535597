package site_test

// This file measures the page, and if OTHER_SITE names the folder of another
// build, that one beside it. The two take turns, so that both meet the same machine.

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"
)

// side is a tab with one build of the page, and the samples taken in it, by unit.
type side struct {
	*tab
	address string
	samples map[string][]float64
}

// sides has this build first.
type sides []*side

func openSides(b *testing.B) sides {
	addresses := []string{base}
	if dir := os.Getenv("OTHER_SITE"); dir != "" {
		server := httptest.NewServer(http.FileServer(http.Dir(dir)))
		b.Cleanup(server.Close)
		addresses = append(addresses, server.URL+"/")
	}
	var all sides
	for _, address := range addresses {
		s := &side{newTab(b), address, map[string][]float64{}}
		s.afresh()
		all = append(all, s)
	}
	return all
}

// afresh loads the page, and stops its cluster.
func (s *side) afresh() {
	s.visit(s.address)
	s.run("app.pause()")
}

func (s *side) note(unit string, samples ...float64) {
	s.samples[unit] = append(s.samples[unit], samples...)
}

// cpu gives the CPU milliseconds of all the browser's processes: the page, its Workers and the painting.
func (s *side) cpu() (total float64) {
	all, err := chromedp.CallBrowser(s.ctx, systeminfo.GetProcessInfo, cdp.Empty{})
	s.check(nil, err)
	for _, process := range all.ProcessInfo {
		total += 1000 * process.CPUTime
	}
	return total
}

// time notes how long some work takes, with the test's own round trips to the browser.
func (s *side) time(work func()) {
	before, start := s.cpu(), time.Now()
	work()
	s.note("ms", time.Since(start).Seconds()*1000)
	s.note("cpu-ms", s.cpu()-before)
}

// repeat times an expression, with the style and layout that it causes, once in
// each of some frames. It may use the module player, and i, which counts from first.
func (s *side) repeat(first, count int, expression string) {
	before := s.cpu()
	s.note("ms", eval[[]float64](s.tab, fmt.Sprintf(`(async () => {
		const times = [];
		for (let i = %d; times.length < %d; i++) {
			await new Promise(requestAnimationFrame);
			await new Promise((painted) => setTimeout(painted));
			const start = performance.now();
			await (%s);
			document.body.offsetHeight;
			times.push(performance.now() - start);
		}
		return times;
	})()`, first, count, expression))...)
	s.note("cpu-ms", (s.cpu()-before)/float64(count))
}

// takeTurns repeats an expression so many times on each side.
func (all sides) takeTurns(times int, expression string) {
	const turn = 25
	for first := 0; first < times; first += turn {
		for _, s := range all {
			s.repeat(first, turn, expression)
		}
	}
}

// report gives the median of each unit's samples, and its ratio to the other side's.
func (all sides) report(b *testing.B) {
	median := func(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }
	b.ReportMetric(0, "ns/op")
	for unit, samples := range all[0].samples {
		b.ReportMetric(median(samples), unit)
		if other := all[len(all)-1]; other != all[0] {
			b.ReportMetric(median(other.samples[unit]), unit+"-other")
			b.ReportMetric(median(samples)/median(other.samples[unit]), unit+"-ratio")
		}
	}
}
