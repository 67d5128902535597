//go:build unix

// Command mutants measures the fuzzer on bugs that it was not shaped around. It
// mutates package raft mechanically, gives each mutant to the blind search, and
// prints the score and the survivors. See docs/fuzzing.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"time"
)

type options struct {
	only      *regexp.Regexp
	budget    time.Duration
	firstSeed uint64
	jobs      int
	verbose   bool
}

func main() {
	log.SetFlags(0)
	if slices.Equal(os.Args[1:], []string{workerArgument}) {
		if err := work(); err != nil {
			log.Fatal(err)
		}
		return
	}
	o := options{only: regexp.MustCompile("")}
	flag.TextVar(o.only, "only", o.only, "try only the mutants whose `file:line function: kind code` matches this regular expression")
	flag.DurationVar(&o.budget, "budget", 10*time.Second, "the CPU time for each mutant")
	flag.Uint64Var(&o.firstSeed, "seed", 1, "the first seed")
	flag.IntVar(&o.jobs, "jobs", runtime.GOMAXPROCS(0), "how many mutants to try at a time")
	flag.BoolVar(&o.verbose, "v", false, "print every mutant's outcome as it comes")
	flag.Parse()
	if err := o.run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func (o *options) run(w io.Writer) error {
	if o.jobs < 1 || o.budget <= 0 {
		return errors.New("-jobs and -budget must be positive")
	}
	explanations, err := parseExplanations(survivorsTable)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	worker, all, err := buildWorker(dir)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(all, func(m mutant) bool { return !o.only.MatchString(m.String()) })
	if len(chosen) == 0 {
		return fmt.Errorf("no mutant matches %q", o.only)
	}

	baseline, err := ask(worker, job{Budget: o.budget, FirstSeed: o.firstSeed})
	if err != nil {
		return err
	}
	if baseline.CaughtBy != "" {
		return fmt.Errorf("the unmutated core fails %s with seed %d, so no mutant can be judged", baseline.CaughtBy, baseline.Seed)
	}
	fmt.Fprintf(w, "%d mutants, each for %v of CPU: up to %d seeds\n", len(chosen), o.budget, len(baseline.Runs))
	results, err := o.tryAll(w, worker, chosen, &baseline)
	if err != nil {
		return err
	}
	return report(w, results, explanations)
}

func (o *options) tryAll(w io.Writer, worker string, mutants []mutant, baseline *outcome) ([]result, error) {
	results, errs := make([]result, len(mutants)), make([]error, len(mutants))
	var (
		running  sync.WaitGroup
		printing sync.Mutex
	)
	slots := make(chan struct{}, o.jobs)
	for i, m := range mutants {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			j := job{Mutant: m.number, Budget: o.budget, Baseline: slices.Clone(baseline.Runs)}
			for k := range j.Baseline {
				j.Baseline[k].Matters = baseline.Reached[k].Has(m.number)
			}
			results[i].mutant = m
			if results[i].outcome, errs[i] = ask(worker, j); o.verbose {
				printing.Lock()
				defer printing.Unlock()
				fmt.Fprintln(w, results[i])
			}
		})
	}
	running.Wait()
	return results, errors.Join(errs...)
}
