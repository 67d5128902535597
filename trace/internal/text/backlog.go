package text

import (
	"iter"
	"slices"
	"strings"
)

// Backlog keeps the lines that must wait for the end of their run. There may be
// millions, so it packs their texts together, and T has the rest. The zero value is empty.
type Backlog[T any] struct {
	blocks []*block[T]
	length int
	order  []int32 // or nil for that in which they were added
}

// Texts are those of one line.
type Texts [6]string

const blockSize = 256

type block[T any] struct {
	texts strings.Builder
	lines [blockSize]struct {
		rest  T
		start int
		sizes [len(Texts{})]uint32
	}
}

// Len is the number of lines.
func (b *Backlog[T]) Len() int { return b.length }

// Add appends a line.
func (b *Backlog[T]) Add(rest *T, texts *Texts) {
	if b.length%blockSize == 0 {
		next := new(block[T])
		if n := len(b.blocks); n > 0 {
			next.texts.Grow(b.blocks[n-1].texts.Len() * 9 / 8)
		}
		b.blocks = append(b.blocks, next)
	}
	last := b.blocks[len(b.blocks)-1]
	line := &last.lines[b.length%blockSize]
	line.rest, line.start, b.length = *rest, last.texts.Len(), b.length+1
	for i, text := range texts {
		if text != "" {
			last.texts.WriteString(text)
			line.sizes[i] = uint32(len(text))
		}
	}
}

// Sort puts the lines in another order, in which equal ones keep theirs.
func (b *Backlog[T]) Sort(compare func(a, b *T) int) {
	b.order = make([]int32, b.length)
	for i := range b.order {
		b.order[i] = int32(i)
	}
	rest := func(i int32) *T { return &b.blocks[i/blockSize].lines[i%blockSize].rest }
	slices.SortFunc(b.order, func(i, j int32) int {
		if c := compare(rest(i), rest(j)); c != 0 {
			return c
		}
		return int(i - j)
	})
}

// All yields the lines. The array of Texts is reused, but not its strings.
func (b *Backlog[T]) All() iter.Seq2[*T, *Texts] { return b.each(false) }

// Drain is All, but it empties the Backlog and frees the memory as it goes.
func (b *Backlog[T]) Drain() iter.Seq2[*T, *Texts] { return b.each(true) }

func (b *Backlog[T]) each(free bool) iter.Seq2[*T, *Texts] {
	return func(yield func(*T, *Texts) bool) {
		var texts Texts
		done := make([]int, len(b.blocks))
		for i := range b.length {
			if b.order != nil {
				i = int(b.order[i])
			}
			n := i / blockSize
			line := &b.blocks[n].lines[i%blockSize]
			packed := b.blocks[n].texts.String()[line.start:]
			for j, size := range line.sizes {
				texts[j], packed = packed[:size], packed[size:]
			}
			if done[n]++; free && done[n] == blockSize {
				b.blocks[n] = nil
			}
			if !yield(&line.rest, &texts) {
				return
			}
		}
		if free {
			*b = Backlog[T]{}
		}
	}
}
