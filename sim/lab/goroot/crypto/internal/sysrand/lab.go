//go:build ignore

// This file joins crypto/rand in the build of a lab, and makes it follow from the seed.

package sysrand

import _ "unsafe" // for go:linkname

//go:linkname labRandom runtime.labRandom
func labRandom() uint64

func labRead(b []byte) bool {
	for i := range b {
		b[i] = byte(labRandom())
	}
	return true
}
