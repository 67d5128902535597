package speed

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/verify"
)

const turns = 5

var (
	baseline = flag.String("baseline", "", "the other build of raft-replay, for BenchmarkBaseline")
	keep     = flag.String("keep", "", "leave the inputs of BenchmarkVerify in this `folder`")
)

// BenchmarkVerify compares "raft-replay verify", with all its checks, with
// "jq empty", which only parses. Each input comes in two sizes. The figures are
// for the larger, but for x-cpu, which is its CPU time over that of the smaller,
// and small-of-jq. package-cpu-s is the same work through package verify.
func BenchmarkVerify(b *testing.B) {
	if _, err := exec.LookPath("jq"); err != nil {
		b.Skip("the comparison needs jq on PATH")
	}
	program := build(b)
	for _, kind := range inputKinds(program) {
		b.Run(kind.name, func(b *testing.B) {
			dir := cmp.Or(*keep, b.TempDir())
			small := kind.write(b, filepath.Join(dir, kind.name+"-small"), kind.size/10)
			large := kind.write(b, filepath.Join(dir, kind.name), kind.size)
			var ours, inProcess, theirs, oursSmall, theirsSmall spent
			for b.Loop() {
				for range turns {
					ours.lower(large.verify(b, program))
					inProcess.lower(large.judge(b))
					oursSmall.lower(small.verify(b, program))
					if large.asJSON != nil {
						theirs.lower(large.parse(b))
						theirsSmall.lower(small.parse(b))
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large.megabytes(b), "MB")
			b.ReportMetric(ours.cpu.Seconds(), "cpu-s")
			b.ReportMetric(ours.wall.Seconds(), "wall-s")
			b.ReportMetric(inProcess.cpu.Seconds(), "package-cpu-s")
			reportRatio(b, ours.cpu, oursSmall.cpu, "x-cpu")
			reportRatio(b, ours.cpu, theirs.cpu, "of-jq")
			reportRatio(b, ours.wall, theirs.wall, "wall-of-jq")
			reportRatio(b, oursSmall.cpu, theirsSmall.cpu, "small-of-jq")
		})
	}
}

// BenchmarkBaseline sets verify against that of -baseline, on a trace file of a
// million events which that has recorded, so that both can read all of it.
func BenchmarkBaseline(b *testing.B) {
	if *baseline == "" {
		b.Skip("the comparison needs -baseline")
	}
	program, file := build(b), input{files: []string{filepath.Join(b.TempDir(), "run.msgpack")}}
	record(b, *baseline, file.files[0], millionEvents)
	var ours, theirs spent
	for b.Loop() {
		for range turns {
			ours.lower(file.verify(b, program))
			theirs.lower(file.verify(b, *baseline))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.cpu.Seconds(), "cpu-s")
	b.ReportMetric(ours.wall.Seconds(), "wall-s")
	reportRatio(b, ours.cpu, theirs.cpu, "of-baseline")
	reportRatio(b, ours.wall, theirs.wall, "wall-of-baseline")
}

func reportRatio(b *testing.B, part, whole time.Duration, unit string) {
	if whole != 0 {
		b.ReportMetric(part.Seconds()/whole.Seconds(), unit)
	}
}

// input is what verify is given.
type input struct {
	files  []string // several are merged
	asJSON []string // the same content, for jq; nil if it has no such form
	status int      // with which verify must exit
}

func (in input) verify(b *testing.B, program string) spent {
	args := slices.Concat([]string{"verify"}, in.files)
	if len(in.files) > 1 {
		args = append(args, "--merge")
	}
	return spendOn(b, in.status, program, args...)
}

// judge does the work of verify in this process, without printing.
func (in input) judge(b *testing.B) spent {
	var inputs []load.Input
	for _, name := range in.files {
		file, err := os.Open(name)
		if err != nil {
			b.Fatal(err)
		}
		defer file.Close()
		inputs = append(inputs, load.Input{Name: name, Reader: file})
	}
	read := load.Merge
	if len(inputs) == 1 {
		read = func(_ []load.Input, sink trace.Sink, opts load.Options) (load.Info, error) {
			return load.Read(inputs[0].Name, inputs[0], sink, opts)
		}
	}
	runtime.GC()
	judge, before, start := &verify.Judge{Done: func(*verify.Run) error { return nil }}, cpuTime(), time.Now()
	if err := judge.Finish(read(inputs, judge, load.Options{})); err != nil {
		b.Fatal(err)
	}
	return spent{cpuTime() - before, time.Since(start)}
}

func (in input) parse(b *testing.B) spent {
	return spendOn(b, 0, "jq", slices.Concat([]string{"empty"}, in.asJSON)...)
}

func (in input) megabytes(b *testing.B) (sum float64) {
	for _, file := range in.files {
		info, err := os.Stat(file)
		if err != nil {
			b.Fatal(err)
		}
		sum += float64(info.Size()) / 1e6
	}
	return sum
}

type spent struct{ cpu, wall time.Duration }

// lower keeps the least of the turns, since a busy host only ever adds time.
func (c *spent) lower(turn spent) {
	c.cpu, c.wall = min(cmp.Or(c.cpu, turn.cpu), turn.cpu), min(cmp.Or(c.wall, turn.wall), turn.wall)
}

// spendOn runs a program, which must exit with that status.
func spendOn(b *testing.B, status int, program string, args ...string) spent {
	b.Helper()
	cmd, start := exec.Command(program, args...), time.Now()
	if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status {
		b.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return spent{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), time.Since(start)}
}

// BenchmarkMemory gives the peak memory of commands on a million events.
func BenchmarkMemory(b *testing.B) {
	// A child's own count of its peak starts from its parent's.
	if _, err := exec.Command("time", "-f", "%M", "true").Output(); err != nil {
		b.Skip("the measurement needs GNU time on PATH")
	}
	program, dir := build(b), b.TempDir()
	path, peak := filepath.Join(dir, "run.msgpack"), filepath.Join(dir, "peak")
	record(b, program, path, millionEvents)
	keys := filepath.Join(dir, "keys.jsonl")
	toFile(b, keys, func(w io.Writer) { manyKeys(w, 2_000_000) })
	for name, args := range map[string][]string{
		"verify":                {"verify", path},
		"verify-a-million-keys": {"verify", keys},
		"convert":               {"convert", path, "-o", filepath.Join(dir, "run.jsonl")},
		"show":                  {"show", path},
		"svg":                   {"show", path, "--svg", filepath.Join(dir, "run.svg")},
		"diff-of-two":           {"diff", path, path},
	} {
		b.Run(name, func(b *testing.B) {
			var kilobytes float64
			for b.Loop() {
				err := exec.Command("time", append([]string{"-f", "%M", "-o", peak, program}, args...)...).Run()
				text, readErr := os.ReadFile(peak)
				_, scanErr := fmt.Sscan(string(text), &kilobytes)
				if err := errors.Join(err, readErr, scanErr); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(kilobytes*1024/1e6, "MB")
		})
	}
}

func build(b *testing.B) (program string) {
	program = filepath.Join(b.TempDir(), "raft-replay")
	spendOn(b, 0, "go", "build", "-C", "../..", "-o", program, "./cmd/raft-replay")
	return program
}
