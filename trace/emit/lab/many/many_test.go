package many

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"testing"

	"github.com/raft-playground/raft-playground/trace/emit/lab"
)

func init() {
	flag.StringVar(&lab.Bug, "bug", lab.Bug, "give every peer one of the bugs in ../bugs.go")
}

func TestMain(m *testing.M) {
	// "raft-replay lab" builds the program by itself.
	if os.Getenv("RAFT_REPLAY_LAB") != "" {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "lab")
	if err != nil {
		log.Fatal(err)
	}
	code := 1
	// The program is named after its file.
	if out, err := exec.Command("go", "build", "-o", dir, "../main/"+program+".go").CombinedOutput(); err != nil {
		log.Printf("%v\n%s", err, out)
	} else {
		programDir = dir
		code = m.Run()
	}
	os.RemoveAll(dir)
	os.Exit(code)
}

func TestAgree(t *testing.T) {
	ts := makeTester(t, 3)
	defer ts.cleanup()
	for command := range 3 {
		ts.one(100+command, 3)
	}
}

// A leader crashes, and later needs its successor's snapshot. Then each peer starts from its own.
func TestCrash(t *testing.T) {
	ts := makeTester(t, 3)
	defer ts.cleanup()
	old := ts.one(100, 3)
	ts.crash(old)
	for command := range snapshotInterval + 2 {
		ts.one(200+command, 2)
	}
	ts.start(old)
	ts.one(300, 3)
	for id := range 3 {
		ts.crash(id)
	}
	for id := range 3 {
		ts.start(id)
	}
	ts.one(400, 3)
}
