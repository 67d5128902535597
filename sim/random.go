package sim

import (
	"math/rand/v2"

	"github.com/raft-playground/raft-playground/trace"
)

// purpose tells streams of randomness apart. Each node, route and client has a
// stream for each purpose, so one more draw here shifts no draw there.
// The numbers decide what stored recipes produce: add to the end.
type purpose uint64

const (
	forTimeouts purpose = iota
	forDisk
	forDelays
	forFates
	forClient
	forWrites
	forReads
	forBatches
	forOrigins
)

type stream struct{ pcg rand.PCG }

func (c *Cluster) stream(p purpose, owner uint64) stream {
	// PCG's first outputs are alike for seeds that are alike, so its state is
	// itself drawn from a generator that has been stirred.
	seeder := rand.NewPCG(c.settings.Seed, uint64(p)<<48|owner)
	seeder.Uint64()
	var s stream
	s.pcg.Seed(seeder.Uint64(), seeder.Uint64())
	return s
}

// below draws from 0 to n-1. It takes exactly one value from the generator, by
// arithmetic that no release of Go can change.
func (s *stream) below(n uint64) uint64 { return s.pcg.Uint64() % n }

func (s *stream) within(r Range) trace.Time {
	return r.Min + trace.Time(s.below(uint64(r.Max-r.Min)+1))
}
