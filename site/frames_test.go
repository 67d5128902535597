package site_test

import (
	"cmp"
	"fmt"
	"os"
	"testing"
)

// seeded starts a script with the seed that SEED names, so that a figure can be taken on runs that are new.
func seeded(format string, args ...any) string {
	return "set seed " + cmp.Or(os.Getenv("SEED"), "1") + "\n" + fmt.Sprintf(format, args...)
}

// BenchmarkFrame times a frame of nine nodes at the opening speed: the
// simulation and the checks in the worker, the round trip, and the drawing.
func BenchmarkFrame(b *testing.B) {
	for _, rate := range []int{10, 100} {
		b.Run(fmt.Sprint("writes=", rate), func(b *testing.B) {
			all := openSides(b)
			for _, s := range all {
				s.run("await app.loadScript({text: " + quote(seeded("set nodes 9\nset write-rate %d\nwait 3s", rate)) + "})")
				s.run("await app.seek({time: app.frame.end})")
			}
			for b.Loop() {
				all.takeTurns(600, "player.state.playing = true, await player.nextFrame(667), player.state.playing = false")
			}
			all.report(b)
		})
	}
}

// busy is a script that makes about so many events.
func busy(events int) string { return seeded("set write-rate 50\nwait %dms", events*10/35) }

// BenchmarkSeek times a jump to anywhere in a run, until it is drawn.
func BenchmarkSeek(b *testing.B) {
	for _, events := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("events=", events), func(b *testing.B) {
			file, all := traceFile(b, busy(events)), openSides(b)
			for _, s := range all {
				s.openLarge(file)
				s.run("await app.look({span: 600000})")
			}
			for b.Loop() {
				all.takeTurns(200, "app.seek({event: (i * 2654435761) % app.frame.events})")
			}
			all.report(b)
		})
	}
}

// openLarge opens a file. It returns the milliseconds from its choice to the
// first picture and to the verdict, and the longest between two frames meanwhile.
func (p *tab) openLarge(file []byte) (times struct{ Picture, Verdict, Pause float64 }) {
	p.run(`window.opening = new Promise((done) => addEventListener("change", () => {
		const [start, times] = [performance.now(), {pause: 0}];
		let last = start;
		(function tick() {
			[times.pause, last] = [Math.max(times.pause, performance.now() - last), performance.now()];
			if (!times.verdict) requestAnimationFrame(tick);
		})();
		new MutationObserver(() => times.picture ??= performance.now() - start).observe(document.documentElement, {attributeFilter: ["data-preview"]});
		const stop = app.on("load", () => {
			stop();
			const leave = app.on("frame", () => {
				times.picture ??= performance.now() - start;
				times.verdict = performance.now() - start;
				leave();
				done(times);
			});
		});
	}, {capture: true, once: true})), 0`)
	p.upload("large.msgpack", file)
	times = eval[struct{ Picture, Verdict, Pause float64 }](p, "opening")
	p.drawn()
	return times
}

// BenchmarkOpen times a file from its choice to its first picture, and to its verdict.
// The first time includes loading the engine that reads files.
func BenchmarkOpen(b *testing.B) {
	for _, events := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("events=", events), func(b *testing.B) {
			file, all := traceFile(b, busy(events)), openSides(b)
			for b.Loop() {
				for _, s := range all {
					s.afresh()
					before := s.cpu()
					times := s.openLarge(file)
					s.note("cpu-ms", s.cpu()-before)
					s.note("ms-to-picture", times.Picture)
					s.note("ms-to-verdict", times.Verdict)
					s.note("ms-longest-frame", times.Pause)
					s.note("MB", s.megabytes())
					again := s.openLarge(file)
					s.note("ms-to-picture-again", again.Picture)
					s.note("ms-to-verdict-again", again.Verdict)
				}
			}
			all.report(b)
		})
	}
}
