package fuzz

import (
	"context"
	"fmt"
	"sync"
)

// Result is the outcome of a search.
type Result struct {
	// Stats covers the seeds from the first, without a gap, through the failing
	// one or as far as the search got.
	Stats
	Failure *Failure // of the lowest failing seed, or nil
}

// Search tries the seeds from first through last on so many goroutines, and
// stops at the first that fails. The result does not depend on jobs. progress,
// unless nil, is told now and then how many seeds are done. If ctx ends, Search
// returns what it has, with ctx's error.
func Search(ctx context.Context, options Options, first, last uint64, jobs int, progress func(done uint64)) (Result, error) {
	type outcome struct {
		Result
		err error
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	searching, stop := context.WithCancel(ctx)
	defer stop()

	// Batches run side by side, and their outcomes are read in order.
	batch := uint64(32)
	if options.Keep {
		batch = 4 // such runs are slow
	}
	outcomes := make(chan chan outcome, max(jobs, 1)-1)
	workers.Go(func() {
		defer close(outcomes)
		for from := first; from <= last; from += batch {
			to := from + min(batch-1, last-from)
			next := make(chan outcome, 1)
			select {
			case outcomes <- next:
			case <-searching.Done():
				return
			}
			workers.Go(func() {
				result, err := tryEach(searching, options, from, to)
				next <- outcome{result, err}
			})
			if to == last {
				return // from would overflow past the highest seed
			}
		}
	})

	var total Result
	for next := range outcomes {
		o := <-next
		total.Add(o.Stats)
		if progress != nil {
			progress(total.Seeds)
		}
		if total.Failure = o.Failure; o.Failure != nil || o.err != nil {
			return total, o.err
		}
	}
	return total, ctx.Err()
}

func tryEach(ctx context.Context, options Options, first, last uint64) (Result, error) {
	var result Result
	for i := range last - first + 1 {
		if err := ctx.Err(); err != nil {
			return result, err
		}
		trial, err := Try(first+i, options)
		if err != nil {
			return result, fmt.Errorf("seed %d: %w", first+i, err)
		}
		result.Add(trial.Stats)
		if result.Failure = trial.Failure; trial.Failure != nil {
			break
		}
	}
	return result, nil
}
