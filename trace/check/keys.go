package check

// This file keeps the operations of a history until their keys are searched. There
// may be millions of both, so it makes few objects for the collector to visit.

import "slices"

// blocks is a list whose items never move, and are numbered from 1.
type blocks[T any] struct {
	all    []*[blockSize]T
	length int32
}

// blockSize leaves room in a size class for the header that the allocator adds.
const blockSize = 63

func (b *blocks[T]) at(n int32) *T { return &b.all[uint32(n-1)/blockSize][uint32(n-1)%blockSize] }

// add appends a zero item, whose number is the new length.
func (b *blocks[T]) add() *T {
	if b.length%blockSize == 0 {
		b.all = append(b.all, new([blockSize]T))
	}
	b.length++
	return b.at(b.length)
}

// keyTable has every operation, and for each key a chain of what happened to it.
type keyTable struct {
	numbers map[string]int32 // of the keys
	keys    blocks[key]
	ops     blocks[operation]
	links   blocks[link]
	changed []*key // since the last search

	spare *register // that no key needs any longer
}

type key struct {
	name     string
	register *register // or nil. Most keys of a history with many keep none.
	latest   int32     // its last link, or 0
	returned int32     // the event of its latest return
	changed  bool
}

// link is the call of a write, or a return.
type link struct {
	op, previous int32
	returns      bool
}

func (t *keyTable) key(name string) *key {
	if n := t.numbers[name]; n != 0 {
		return t.keys.at(n)
	}
	k := t.keys.add()
	k.name, t.numbers[name] = name, t.keys.length
	return k
}

func (t *keyTable) link(k *key, op int32, returns bool) {
	*t.links.add() = link{op, k.latest, returns}
	k.latest = t.links.length
}

func (t *keyTable) touch(k *key) {
	if !k.changed {
		k.changed, t.changed = true, append(t.changed, k)
	}
}

// registerOf returns the register of a key, with all its operations so far.
func (t *keyTable) registerOf(k *key) *register {
	if k.register == nil {
		if k.register, t.spare = t.spare, nil; k.register == nil {
			k.register = new(register)
		}
		r := k.register
		*r = register{key: k, writes: r.writes[:0], returned: r.returned[:0]}
	}
	r := k.register
	writes, returned := len(r.writes), len(r.returned)
	for n := k.latest; n > r.taken; n = t.links.at(n).previous {
		if l := t.links.at(n); l.returns {
			r.returned = append(r.returned, t.ops.at(l.op))
		} else {
			r.writes = append(r.writes, t.ops.at(l.op))
		}
	}
	slices.Reverse(r.writes[writes:])
	slices.Reverse(r.returned[returned:])
	r.taken = k.latest
	return r
}

// release takes a key's register away, unless that knows something which a later search needs.
func (t *keyTable) release(k *key) {
	if r := k.register; r.checked == 0 && r.last == nil {
		k.register, t.spare = nil, r
	}
}
