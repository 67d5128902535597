//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestServeAProgram(t *testing.T) {
	requirePage(t)
	pids := filepath.Join(t.TempDir(), "pids")
	command := fmt.Sprintf(`sh -c 'echo $$ >> "%s"; exec python3 ../../sim/program/example/raft.py'`, pids)
	s := startServer(t, exec.Command("raft-replay", "serve", "--program", command))

	call := func(tab, name, args string) string {
		req, err := http.NewRequestWithContext(t.Context(), "POST", s.url+"sessions/"+tab+"/"+name, strings.NewReader(args))
		must(t, err)
		req.Header.Set("Raft-Playground", "1")
		res, err := http.DefaultClient.Do(req)
		must(t, err)
		defer res.Body.Close()
		answer, err := io.ReadAll(res.Body)
		must(t, err)
		return string(answer)
	}
	for _, tab := range []string{"a", "b"} {
		call(tab, "new", "{}")
		if frame := call(tab, "frame", `{"advance":1000000,"view":{"width":900,"columns":8}}`); !strings.Contains(frame, `"nodes":"program"`) || !strings.Contains(frame, `"role":"leader"`) {
			t.Errorf("tab %s shows %.300s", tab, frame)
		}
	}
	for path, want := range map[string]string{"": "<html data-program", "index.html": "<html data-program"} {
		if got := s.request(t, "GET", path); !strings.Contains(string(got.body), want) || got.header.Get("Content-Security-Policy") == "" {
			t.Errorf("/%s: %v %.100s", path, got.header, got.body)
		}
	}
	if got := s.request(t, "POST", "sessions/a/new").status; got != http.StatusForbidden {
		t.Errorf("without the page's header: %d", got)
	}

	s.interrupt(t)
	started, err := os.ReadFile(pids)
	must(t, err)
	if len(strings.Fields(string(started))) != 2 {
		t.Errorf("two tabs had the processes %q", started)
	}
	for word := range strings.FieldsSeq(string(started)) {
		pid, err := strconv.Atoi(word)
		if must(t, err); !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			t.Errorf("process %d outlives the server", pid)
		}
	}
}
