// Package lab runs a course lab of MIT's 6.5840 in virtual time, with no edit to
// it: its own tests, traced, or its Raft as a program for the simulator.
//
// It builds the lab's tests with an overlay. In that, Go's runtime schedules by a
// seed (toolchain.go), and the lab's code calls package probe (instrument.go).
// Nothing is written into the lab's folder.
package lab

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
)

// DefaultLimits are those that docs/lab.md states. The course's testers allow a test 120 s.
var DefaultLimits = wire.Limits{Virtual: 180 * time.Second, CPU: 120 * time.Second, Memory: 2 << 30, Output: 1 << 30}

// Lab is a lab that has been built.
type Lab struct {
	// Tests are the names of its tests, in their order.
	Tests []string
	wire.Calibration
	Limits wire.Limits

	scratch, binary string
	// folders are those of the lab, and workDir that of its tests, from the module's root.
	folders              []string
	workDir              string
	data                 map[string][]byte // the files that a test may read, by their path from there
	grouped, conditional bool
}

// BuildError says that the lab's code is at fault.
type BuildError struct{ Output string }

func (e *BuildError) Error() string { return "it does not build:\n" + e.Output }

// Build builds the lab whose package is in dir, and finds where its Raft keeps
// its state. corrections, by part, replace what is found.
func Build(ctx context.Context, dir string, corrections map[string]string) (_ *Lab, err error) {
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	l := &Lab{Limits: DefaultLimits}
	if l.scratch, err = os.MkdirTemp("", "raft-replay-lab-"); err != nil {
		return nil, err
	}
	hasRaft, err := l.compile(ctx, dir)
	if err == nil && hasRaft {
		err = l.calibrate(ctx, corrections)
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close removes what was built.
func (l *Lab) Close() error { return os.RemoveAll(l.scratch) }

func (l *Lab) compile(ctx context.Context, dir string) (hasRaft bool, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return false, fmt.Errorf("%s is not a folder. Name the folder of a lab's package, such as src/raft1", dir)
	}
	goTool, err := findToolchain(ctx, dir)
	if err != nil {
		return false, err
	}
	m, err := readModule(dir, goTool.GOROOT)
	if err != nil {
		return false, &BuildError{err.Error()}
	}
	o := overlay{filepath.Join(m.root, "go.mod"): m.goMod}
	if err := goTool.adapt(o); err != nil {
		return false, err
	}
	m.instrument(o)
	index, err := o.write(l.scratch)
	goMod := filepath.Join(l.scratch, "go.mod")
	if err := errors.Join(err, os.WriteFile(goMod, m.goMod, 0o600), os.WriteFile(filepath.Join(l.scratch, "go.sum"), m.goSum, 0o600)); err != nil {
		return false, err
	}
	l.binary = filepath.Join(l.scratch, "lab.exe")
	build := goTool.command(ctx, dir, "test", "-c", "-o", l.binary, "-overlay", index, "-mod=mod", "-modfile", goMod, "-vet=off", "-ldflags=-s -w")
	if output, err := build.CombinedOutput(); ctx.Err() != nil {
		return false, ctx.Err()
	} else if err != nil {
		return false, &BuildError{ownNames(string(output))}
	}

	raft := slices.IndexFunc(m.packages, (*pkg).holdsRaft)
	l.Tests, l.grouped = m.tests(), raft != 0
	l.conditional = raft >= 0 && (m.asksBeforeInstalling(m.packages[raft]) || m.asksBeforeInstalling(m.packages[0]))
	return raft >= 0, l.survey(m)
}

// copiedFile matches the overlay's copy of a file, and the column in it, which the calls to the probe have shifted.
var copiedFile = regexp.MustCompile(`(?m)^\S*raft-replay-lab-\d+[/\\]\d+-(\S+\.go:\d+)(:\d+)?`)

func ownNames(output string) string {
	return strings.TrimSpace(copiedFile.ReplaceAllString(output, "$1"))
}

var testName = regexp.MustCompile(`^Test(\P{Ll}.*)?$`)

func (m *module) tests() (names []string) {
	for _, f := range m.packages[0].files {
		for _, function := range f.functions() {
			name := function.Name.Name
			if strings.HasSuffix(f.name, "_test.go") && function.Recv == nil && testName.MatchString(name) && name != "TestMain" {
				names = append(names, name)
			}
		}
	}
	return names
}

// survey notes what a run finds in its folder: the folders of the lab's packages, where
// a lab may write its logs, and the tested package's testdata.
func (l *Lab) survey(m *module) (err error) {
	tested := m.packages[0].dir
	if l.workDir, err = filepath.Rel(m.root, tested); err != nil {
		return err
	}
	l.data = map[string][]byte{}
	root := os.DirFS(m.root)
	for _, p := range m.packages {
		start, _ := filepath.Rel(m.root, p.dir) // both are absolute
		err = errors.Join(err, fs.WalkDir(root, filepath.ToSlash(start), func(name string, entry fs.DirEntry, unreadable error) (err error) {
			switch {
			case unreadable != nil || entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case entry.IsDir():
				l.folders = append(l.folders, name)
			case entry.Type().IsRegular() && strings.HasPrefix(name, filepath.ToSlash(filepath.Join(l.workDir, "testdata"))+"/"):
				l.data[name], err = fs.ReadFile(root, name)
			}
			return err
		}))
	}
	return err
}

// newWorkDir makes a folder in which a run may write, and returns it with the part that stands for the tested package.
func (l *Lab) newWorkDir() (top, workDir string, err error) {
	if top, err = os.MkdirTemp(l.scratch, "run-"); err != nil {
		return "", "", err
	}
	root := filepath.Join(top, "src") // a name that the testers look for
	for _, folder := range l.folders {
		err = errors.Join(err, os.MkdirAll(filepath.Join(root, folder), 0o750))
	}
	for name, text := range l.data {
		err = errors.Join(err, os.WriteFile(filepath.Join(root, name), text, 0o600))
	}
	return top, filepath.Join(root, l.workDir), err
}
