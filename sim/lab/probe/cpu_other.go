//go:build !unix

package probe

import "time"

// cpuTime is not known here. The limit on real time in package lab ends a run instead.
func cpuTime() time.Duration { return 0 }
