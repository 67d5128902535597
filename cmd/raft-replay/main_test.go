package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/raft-playground/raft-playground/site"
)

// TestMain puts this test binary on PATH under the name raft-replay.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"raft-replay": main}) }

// TestScripts runs testdata/script/*.txtar. Besides testscript's own commands they have:
//
//	status N COMMAND...  runs a command, which must end with exit status N
//	flip FILE N          flips the lowest bit of byte N
//	capture NAME         sets $NAME to the last standard output
func TestScripts(t *testing.T) {
	requirePage(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			programs, err := filepath.Abs("../../sim/program")
			env.Setenv("PROGRAMS", programs)
			// A lab is built by the go command, with its caches.
			own, goErr := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
			for i, name := range []string{"GOCACHE", "GOMODCACHE"} {
				env.Setenv(name, strings.Split(string(own)+"\n", "\n")[i])
			}
			env.Setenv("LAB", filepath.Join(programs, "../../trace/emit/lab"))
			return errors.Join(err, goErr)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := exitStatus(ts.Exec(args[1], args[2:]...)); strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
			"flip": func(ts *testscript.TestScript, _ bool, args []string) {
				n, err := strconv.Atoi(args[1])
				ts.Check(err)
				file := []byte(ts.ReadFile(args[0]))
				file[n] ^= 1
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), file, 0o666))
			},
			"capture": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
			},
		},
	})
}

// exitStatus gives -1 for a command that did not start, or that a signal ended.
func exitStatus(err error) int {
	var exit *exec.ExitError
	switch {
	case errors.As(err, &exit):
		return exit.ExitCode()
	case err != nil:
		return -1
	}
	return 0
}

func requirePage(t *testing.T) {
	t.Helper()
	if _, err := fs.Stat(site.Files(), indexFile); err != nil {
		t.Fatal(`these tests need the page's wasm: run "make" first, or "make test"`)
	}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	page, err := os.ReadFile("../../docs/cli.md")
	must(t, err)
	for _, cmd := range newRoot().Commands() {
		if cmd.Short == "" || !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s lacks a summary or an example", cmd.Name())
		}
		if !strings.Contains(string(page), "`"+cmd.Name()) {
			t.Errorf("docs/cli.md does not mention %s", cmd.Name())
		}
	}
}
