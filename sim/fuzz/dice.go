package fuzz

import (
	"math/rand/v2"
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
)

// dice makes the generator's choices. It is apart from the simulator's streams,
// so a run is made again from its actions alone.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice {
	const salt = 0x66757a7a
	return dice{rand.New(rand.NewPCG(seed, salt))}
}

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

// among picks one of the options, each as likely as it is often listed.
func among[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }

// member picks from a set, or gives 0 for an empty one.
func (d dice) member(set trace.NodeSet) trace.NodeID {
	if set == 0 {
		return 0
	}
	skip := d.IntN(set.Len())
	for id := range set.All() {
		if skip--; skip < 0 {
			return id
		}
	}
	return 0
}

// subset picks n members of a set, or all if it has fewer.
func (d dice) subset(set trace.NodeSet, n int) (picked trace.NodeSet) {
	for range min(n, set.Len()) {
		picked |= trace.SetOf(d.member(set &^ picked))
	}
	return picked
}

// weighted picks an index, each as likely as its weight.
func (d dice) weighted(weights []int) int {
	total := 0
	for _, w := range weights {
		total += w
	}
	i := 0
	for left := d.IntN(total); left >= weights[i]; i++ {
		left -= weights[i]
	}
	return i
}

func decimal[T int | uint64 | trace.NodeID](n T) string { return strconv.FormatUint(uint64(n), 10) }

func name(id trace.NodeID) string { return "S" + decimal(id) }

func names(set trace.NodeSet) (all []string) {
	for id := range set.All() {
		all = append(all, name(id))
	}
	return all
}
