//go:build unix

// Command ruletable measures the blind search for each rule, and prints the
// table of docs/rules.md. It takes a few minutes.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/fuzz"
	"github.com/raft-playground/raft-playground/sim/fuzz/cpu"
)

const (
	budget = 10 * time.Second // of CPU, for one search
	starts = 3                // searches, from seeds 1, 1,000,001 and so on
)

// searches are the outcomes from each start. One that found nothing took for ever.
type searches struct {
	checks        []string
	times, shrink []time.Duration
	actions       []int
}

func search(options fuzz.Options) (all searches) {
	for start := range uint64(starts) {
		began := cpu.Used()
		ctx, stop := context.WithCancel(context.Background())
		result, err := fuzz.Search(ctx, options, 1+start*1_000_000, math.MaxUint64, 1, func(uint64) {
			if cpu.Used()-began > budget {
				stop()
			}
		})
		if err != nil && ctx.Err() == nil {
			log.Fatal(err)
		}
		stop()
		if result.Failure == nil {
			all.times = append(all.times, math.MaxInt64)
			continue
		}
		found := cpu.Used()
		shrunk := fuzz.Shrink(context.Background(), result.Failure)
		all.checks = append(all.checks, shrunk.Invariant)
		all.times, all.shrink = append(all.times, found-began), append(all.shrink, cpu.Used()-found)
		all.actions = append(all.actions, shrunk.Actions())
	}
	return all
}

func median[T int | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func seconds(d time.Duration) string {
	if d > budget {
		return fmt.Sprint("over ", budget.Seconds())
	}
	return fmt.Sprintf("%.2f", d.Seconds())
}

// cells gives the check that failed most often, the median and the longest
// search, and the median size after shrinking.
func (s searches) cells() string {
	check, size := "none", "none"
	if len(s.checks) > 0 {
		count := func(id string) int { return strings.Count(strings.Join(s.checks, " "), id) }
		check = slices.MaxFunc(s.checks, func(a, b string) int { return count(a) - count(b) })
		size = fmt.Sprint(median(s.actions))
	}
	return fmt.Sprintf("%s | %s | %s | %s", check, seconds(median(s.times)), seconds(slices.Max(s.times)), size)
}

func main() {
	fmt.Println("| rule | first check | s | worst s | actions | with `--harm` | s | worst s | actions |")
	fmt.Println("| --- | --- | --: | --: | --: | --- | --: | --: | --: |")
	var total searches
	for _, rule := range core.Rules() {
		warned := search(fuzz.Options{Broken: []string{rule.ID}})
		harmed := search(fuzz.Options{Broken: []string{rule.ID}, Harm: true})
		fmt.Printf("| %s | %s | %s |\n", rule.ID, warned.cells(), harmed.cells())
		total.actions = slices.Concat(total.actions, warned.actions, harmed.actions)
		total.shrink = slices.Concat(total.shrink, warned.shrink, harmed.shrink)
	}
	fmt.Printf("\nOf the %d failures, the median has %d actions after shrinking, and the largest %d. The slowest shrink took %s s.\n",
		len(total.actions), median(total.actions), slices.Max(total.actions), seconds(slices.Max(total.shrink)))
}
