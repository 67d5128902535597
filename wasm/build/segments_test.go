package main

import (
	"errors"
	"testing"
)

func TestSegmentsThatLieCloseAreJoined(t *testing.T) {
	const (
		start = "\x00asm\x01\x00\x00\x00" + "\x05\x03\x01\x00\x01"
		far   = "\x00\x41\x80\x80\x01\x0b\x01d"
		end   = "\x00\x02\x01x"
		apart = start + "\x0b\x16\x03" + "\x00\x41\x10\x0b\x02ab" + "\x00\x41\x15\x0b\x01c" + far + end
		want  = start + "\x0b\x14\x02" + "\x00\x41\x10\x0b\x06ab\x00\x00\x00c" + far + end
	)
	if got, err := joinSegments([]byte(apart)); err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for _, bad := range []string{"", apart[:20], start + "\x0b", start + "\x0b\x04\x01\x01\x01a"} {
		if _, err := joinSegments([]byte(bad)); !errors.Is(err, errLayout) {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}
