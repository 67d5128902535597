package experiment

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
)

// MaxSeeds is the most seeds that an experiment tries.
const MaxSeeds = 10_000

// Result is an experiment under way, or complete. Its figures, tables and plots
// can be had once a seed is done.
type Result struct {
	*Experiment
	Trials      []Trial // by seed, level and series
	Done, Total int     // seeds, which count from 1
}

// Begin prepares to try so many seeds, or for 0 the default.
func (e *Experiment) Begin(seeds int) (*Result, error) {
	if seeds < 0 || seeds > MaxSeeds {
		return nil, fmt.Errorf("the number of seeds is %d, expected 1 to %d", seeds, MaxSeeds)
	}
	if seeds == 0 {
		seeds = e.Seeds
	}
	return &Result{Experiment: e, Total: seeds}, nil
}

// Advance tries the next seed on each level and series, with so many goroutines.
// Their number does not change the outcome. If ctx ends, that seed is left out,
// so the trials that are done can always be compared.
func (r *Result) Advance(ctx context.Context, jobs int) error {
	var round []Trial
	for l, level := range r.Levels {
		for s := range r.Series {
			if !level.Costly || r.Done%10 == 0 {
				round = append(round, Trial{Point: Point{l, s, uint64(r.Done + 1)}})
			}
		}
	}
	var (
		errs    = make([]error, len(round))
		taken   atomic.Int64
		workers sync.WaitGroup
	)
	for range min(max(jobs, 1), len(round)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(round) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				round[i], errs[i] = r.Run(round[i].Point)
			}
		})
	}
	workers.Wait()
	if err := errors.Join(append(errs, ctx.Err())...); err != nil {
		return err
	}
	r.Trials, r.Done = append(r.Trials, round...), r.Done+1
	return nil
}

// Complete reports whether every seed is done.
func (r *Result) Complete() bool { return r.Done >= r.Total }
