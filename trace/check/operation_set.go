package check

// This file has the collections of a search. They know an operation by its place in the window.

import "slices"

// none is the place of no operation.
const none = -1

// bitSet is a set of operations. Package math/big would do, at 60 kB of wasm.
type bitSet []uint64

func (s bitSet) has(i int) bool { return s[uint(i)/64]>>(uint(i)%64)&1 != 0 }
func (s bitSet) add(i int)      { s[uint(i)/64] |= 1 << (uint(i) % 64) }
func (s bitSet) remove(i int)   { s[uint(i)/64] &^= 1 << (uint(i) % 64) }

func (s bitSet) within(t bitSet) bool {
	for i := len(s) - 1; i >= 0; i-- {
		if s[i]&^t[i] != 0 {
			return false
		}
	}
	return true
}

// ring is a doubly linked list of operations, which starts and ends at none. One
// that is removed keeps its links, so it can be restored once all later removals are.
type ring []struct{ before, after int }

func (r ring) after(i int) int { return r[i-none].after }

func (r ring) link(first, second int) { r[first-none].after, r[second-none].before = second, first }

func (r ring) remove(i int) { r.link(r[i-none].before, r[i-none].after) }

func (r ring) restore(i int) {
	r.link(r[i-none].before, i)
	r.link(i, r[i-none].after)
}

// zeroed returns n zero values, in the memory of s if that is enough.
func zeroed[S ~[]T, T any](s S, n int) S {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
