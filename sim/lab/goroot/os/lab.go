//go:build ignore

// This file joins package os in the build of a lab, so that the probe gets each print at its moment.

package os

import _ "unsafe" // for go:linkname

var (
	labOutput            func([]byte)
	labStdout, labStderr *File
)

//go:linkname labDivertOutput
func labDivertOutput(to func([]byte)) { labOutput, labStdout, labStderr = to, Stdout, Stderr }

func labDiverted(f *File, b []byte) bool {
	if f == nil || f != labStdout && f != labStderr {
		return false
	}
	labOutput(b)
	return true
}
