package lab

// This file adapts the user's own Go, for one build, to run a program in virtual time.

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace/emit"
)

// GoVersions are those whose runtime can be adapted.
var GoVersions = []string{"go1.26", "go1.27"}

// toolchain is an installation of Go.
type toolchain struct{ GOROOT, GOVERSION, GOMODCACHE string }

// findToolchain returns the Go that the go command would use in a folder.
func findToolchain(ctx context.Context, dir string) (*toolchain, error) {
	cmd := exec.CommandContext(ctx, "go", "env", "-json", "GOROOT", "GOVERSION", "GOMODCACHE")
	cmd.Dir = dir
	text, err := cmd.Output()
	if failed, ran := errors.AsType[*exec.ExitError](err); ran {
		return nil, fmt.Errorf("go env fails: %s", failed.Stderr)
	} else if err != nil {
		return nil, fmt.Errorf("a lab is built with Go, from https://go.dev/dl: %w", err)
	}
	t := new(toolchain)
	if err := json.Unmarshal(text, t); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	if name, _, _ := strings.Cut(t.GOVERSION, " "); !slices.Contains(GoVersions, version.Lang(name)) {
		return nil, fmt.Errorf("your Go is %s, whose runtime cannot be adapted for virtual time. Use %s, for example with GOTOOLCHAIN=%[3]s.0",
			t.GOVERSION, strings.Join(GoVersions, " or "), GoVersions[0])
	}
	return t, t.leaveModuleCache()
}

// leaveModuleCache gives a Go that was downloaded another name, since an overlay
// may replace no file in the module cache. The name lasts, so that builds are cached.
func (t *toolchain) leaveModuleCache() error {
	if !strings.HasPrefix(t.GOROOT, t.GOMODCACHE+string(filepath.Separator)) {
		return nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	link := filepath.Join(cache, "raft-replay", filepath.Base(t.GOROOT))
	if target, _ := os.Readlink(link); target != t.GOROOT {
		_ = os.Remove(link) // there may be none
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o750), os.Symlink(t.GOROOT, link)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	t.GOROOT = link
	return nil
}

func (t *toolchain) command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(t.GOROOT, "bin", "go"), args...)
	// The user's own flags, such as -race or -trimpath, are for other builds.
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOROOT="+t.GOROOT, "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false",
		"GO111MODULE=on", "GOWORK=off", "CGO_ENABLED=0", "GOOS=", "GOARCH=", "PWD="+dir)
	return cmd
}

// patch changes one place in a file of Go's own source. In new, $0 is the old text.
type patch struct{ file, old, new string }

// patches call the files in goroot. None adds a line, so stack traces stay true.
var patches = []patch{
	{"runtime/runtime2.go", "\tbubble  *synctestBubble", "$0; lab labGoroutine"},
	{"runtime/proc.go", "\tlast := lastmoduledatap", "labStart(); $0"},
	{"runtime/proc.go", "\tnewg := newproc1(fn, gp, pc, false, waitReasonZero)", "$0; labCreate(newg, gp)"},
	{"runtime/proc.go", "func runqput(pp *p, gp *g, next bool) {", "$0 if labQueue(gp) { return }"},
	{"runtime/proc.go", "\t// global runq\n", "if gp := labNext(); gp != nil { return gp, false, false }\n"},
	{"runtime/proc.go", "func park_m(gp *g) {", "$0 labPark(gp)"},
	{"runtime/proc.go", "func goexit0(gp *g) {", "$0 labExit(gp)"},
	{"runtime/proc.go", "func os_beforeExit(exitCode int) {", "$0 labBeforeExit()"},
	{"runtime/panic.go", "\tpreprintpanics(&p)", "$0; labBeforeExit()"},
	{"runtime/panic.go", "tracebackothers(gp)", ""}, // which would bury the cause of a fatal error
	{"runtime/debug.go", "func GOMAXPROCS(n int) int {", "$0 n = 0"},

	// The goroutine of an AfterFunc works for whoever set the timer.
	{"runtime/time.go", "type timer struct {", "$0 labOwner uint32"},
	{"runtime/time.go", "t.rand = cheaprand()", "t.rand, t.labOwner = labChoose(1<<30), getg().lab.owner"},
	{"runtime/time.go", "\t\tgp.bubble = bubble", "$0; gp.lab.owner = t.labOwner"},

	// Whatever else could differ between two runs.
	{"runtime/select.go", "cheaprandn(uint32(norder + 1))", "labChoose(uint32(norder + 1))"},
	{"runtime/sema.go", "func internal_sync_nanotime() int64 {", "$0 if lab.bubble != nil { return lab.bubble.now }"},
	{"runtime/rand.go", "\tglobalRand.state.Init(*seed)", "clear(seed[:]); $0"},
	{"runtime/rand.go", "func rand() uint64 {", "$0 if lab.mapSeed != 0 { return lab.mapSeed }"},
	{"math/rand/rand.go", "runtime_rand runtime.rand\n", "runtime_rand runtime.labRandom\n"},
	{"math/rand/v2/rand.go", "runtime_rand runtime.rand\n", "runtime_rand runtime.labRandom\n"},
	{"os/tempfile.go", "runtime_rand runtime.rand\n", "runtime_rand runtime.labRealRandom\n"},
	{"crypto/internal/sysrand/rand.go", "func Read(b []byte) {", "$0 if labRead(b) { return }"},

	{"os/signal/signal.go", "func Notify(c chan<- os.Signal, sig ...os.Signal) {", "$0 if c != nil { return }"},
	{"os/file.go", "func (f *File) Write(b []byte) (n int, err error) {", "$0 if labDiverted(f, b) { return len(b), nil }"},
}

// additions are the files that join Go's own packages, by the package.
//
//go:embed goroot
var additions embed.FS

//go:embed probe
var probeSource embed.FS

// The probe is built as a part of the standard library. So every lab can import
// it, whatever its go.mod says, and it is compiled only once.
const probePath = "raftreplay/probe"

var movedImports = strings.NewReplacer(
	"github.com/raft-playground/raft-playground/sim/lab/probe", probePath,
	"github.com/raft-playground/raft-playground/trace/emit", "raftreplay/emit",
)

// adapt adds the changed runtime and the probe to an overlay.
func (t *toolchain) adapt(o overlay) error {
	inGo := func(name string) string { return filepath.Join(t.GOROOT, "src", filepath.FromSlash(name)) }
	for _, p := range patches {
		text, err := o.read(inGo(p.file))
		if err != nil {
			return err
		}
		if bytes.Count(text, []byte(p.old)) != 1 {
			return fmt.Errorf("the runtime of your Go, %s, cannot be adapted for virtual time: %s has changed", t.GOVERSION, p.file)
		}
		o[inGo(p.file)] = bytes.Replace(text, []byte(p.old), []byte(strings.ReplaceAll(p.new, "$0", p.old)), 1)
	}
	o[inGo("raftreplay/emit/emit.go")] = []byte(emit.Source)
	return errors.Join(
		eachFile(additions, func(name, text string) {
			o[inGo(strings.TrimPrefix(name, "goroot/"))] = []byte(strings.Replace(text, "//go:build ignore", "", 1))
		}),
		eachFile(probeSource, func(name, text string) { o[inGo(path.Join("raftreplay", name))] = []byte(movedImports.Replace(text)) }),
	)
}

func eachFile(files embed.FS, visit func(name, text string)) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := files.ReadFile(name)
		visit(name, string(text))
		return err
	})
}
