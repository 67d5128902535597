package site_test

// This file makes the README's animated picture.

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// healed continues from a partition with two leaders until the logs agree again.
const healed = partitioned + "heal\nwait 150ms\n"

func TestThePictureOfTheREADME(t *testing.T) {
	p := atEndOf(t, healed)
	p.see(`[data-cell="1-4"]`, "no-op") // in place of the write that S1 could not commit
	if !*picture {
		return
	}
	const step = 5000 // microseconds of the run from one frame to the next
	end := eval[int](p, "app.frame.end")
	// The cluster, the logs and the panel, without the header and the timeline.
	top := eval[int](p, `Math.round(document.querySelector("header").getBoundingClientRect().bottom)`)
	bottom := eval[int](p, `Math.round(document.querySelector("#time").getBoundingClientRect().top)`)
	path := filepath.Join(t.TempDir(), "frame.png")
	var frames []image.Image
	for time := step; time <= end; time += step {
		p.run(fmt.Sprintf("await app.seek({time: %d})", time))
		p.screenshot(path)
		data, err := os.ReadFile(path)
		p.check(nil, err)
		frame, err := png.Decode(bytes.NewReader(data))
		p.check(nil, err)
		frames = append(frames, frame)
	}
	var out bytes.Buffer
	p.check(nil, gif.EncodeAll(&out, animate(frames, image.Rect(0, top, frames[0].Bounds().Dx(), bottom))))
	p.check(nil, os.WriteFile("../docs/playground.gif", out.Bytes(), 0o600))
}

// animate makes a loop of one part of the frames. A pixel that has not changed
// is transparent, which keeps the file small.
func animate(frames []image.Image, part image.Rectangle) *gif.GIF {
	const delay, lastDelay = 10, 250 // hundredths of a second
	opaque := commonColours(frames, part, 255)
	palette, transparent := append(slices.Clip(opaque), color.Transparent), uint8(len(opaque))
	bounds := part.Sub(part.Min)
	loop := &gif.GIF{Config: image.Config{ColorModel: palette, Width: bounds.Dx(), Height: bounds.Dy()}}
	for i, frame := range frames {
		changes := image.NewPaletted(bounds, palette)
		for at := range changes.Pix {
			x, y := part.Min.X+at%part.Dx(), part.Min.Y+at/part.Dx()
			if c := frame.At(x, y); i == 0 || c != frames[i-1].At(x, y) {
				changes.Pix[at] = uint8(opaque.Index(c))
			} else {
				changes.Pix[at] = transparent
			}
		}
		loop.Image, loop.Delay = append(loop.Image, changes), append(loop.Delay, delay)
	}
	loop.Delay[len(frames)-1] = lastDelay
	return loop
}

// commonColours returns the n colours that cover most of one part of the frames.
func commonColours(frames []image.Image, part image.Rectangle, n int) color.Palette {
	area := map[color.Color]int{}
	for _, frame := range frames {
		for y := part.Min.Y; y < part.Max.Y; y++ {
			for x := part.Min.X; x < part.Max.X; x++ {
				area[frame.At(x, y)]++
			}
		}
	}
	colours := slices.SortedFunc(maps.Keys(area), func(a, b color.Color) int { return cmp.Compare(area[b], area[a]) })
	return colours[:min(n, len(colours))]
}
