//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// The program starts a child that ignores its input, and then hangs. Both hold a
// pipe open, so its end shows that both are gone.
func TestNoChildOutlivesTheCommand(t *testing.T) {
	const code = `pipe = open(os.environ["PIPE"], "w"); subprocess.Popen(["sleep", "999"], stdout=pipe); print("up", file=pipe, flush=True); time.sleep(999)`
	for _, args := range [][]string{{"run", "first-election"}, {"fuzz", "--jobs=1"}, {"conform"}} {
		pipe := filepath.Join(t.TempDir(), "pipe")
		must(t, syscall.Mkfifo(pipe, 0o600))
		cmd := exec.Command("raft-replay", append(args, "--program", "python3 ../../sim/program/testdata/fake.py '' '"+code+"'")...)
		cmd.Env = append(os.Environ(), "PIPE="+pipe)
		must(t, cmd.Start())
		f, err := os.Open(pipe)
		must(t, err)
		lines := bufio.NewReader(f)
		_, err = lines.ReadString('\n')
		must(t, err)

		must(t, cmd.Process.Signal(os.Interrupt))
		if status := exitStatus(cmd.Wait()); status != 130 {
			t.Errorf("%s: exit status %d", args[0], status)
		}
		_, err = io.ReadAll(lines)
		must(t, err)
		must(t, f.Close())
	}
}
