package main

import (
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
)

// parseSeeds reads the value of --seeds: A..B, A.. or A.
func parseSeeds(text string) (first, last uint64, err error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		to = from
	} else if to == "" {
		to = strconv.FormatUint(math.MaxUint64, 10)
	}
	first, firstErr := strconv.ParseUint(from, 10, 64)
	last, lastErr := strconv.ParseUint(to, 10, 64)
	if firstErr != nil || lastErr != nil || first > last {
		return 0, 0, fmt.Errorf("--seeds is %q, expected a range such as 1..1000, with the lower seed first", text)
	}
	return first, last, nil
}

// checkJobs gives --jobs its default, which is one for each core.
func checkJobs(jobs *int) error {
	const most = 1024
	if *jobs < 0 || *jobs > most {
		return fmt.Errorf("--jobs is %d, expected 1 to %d", *jobs, most)
	} else if *jobs == 0 {
		*jobs = runtime.GOMAXPROCS(0)
	}
	return nil
}
