//go:build linux

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const (
	modulePath  = "github.com/raft-playground/raft-playground"
	testVersion = "v0.0.1"
)

// workshop is a folder outside the checkout, and the environment for what runs there.
type workshop struct {
	dir string
	env []string
}

func (w *workshop) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = w.dir
	cmd.Env = append(cmd.Environ(), w.env...)
	return cmd
}

func (w *workshop) sh(t *testing.T, script string) string {
	t.Helper()
	out, err := w.command("bash", "-euo", "pipefail", "-c", script).CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// TestEveryWayToInstall builds from a repository that has the checkout's files as they are now.
func TestEveryWayToInstall(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the project three times")
	}
	root, err := filepath.Abs(projectRoot)
	must(t, err)
	w := &workshop{t.TempDir(), []string{"ROOT=" + root, "MODULE=" + modulePath, "TAG=" + testVersion, "ARCH=" + runtime.GOARCH, "GIT_CONFIG_GLOBAL=/dev/null", "MAKEFLAGS="}}
	w.sh(t, `git init -q origin
		git -C origin --work-tree="$ROOT" add -A
		git -C origin -c user.name=test -c user.email=test@example.org commit -qm test
		git -C origin tag $TAG

		git clone -q "file://$PWD/origin" clone
		make -C clone all release PLATFORMS=linux/$ARCH
		mv clone/bin clone/dist clone/release .

		versions=proxy/$MODULE/@v
		mkdir -p $versions
		echo $TAG > $versions/list
		echo '{"Version":"'$TAG'"}' > $versions/$TAG.info
		cp clone/go.mod $versions/$TAG.mod
		git -C origin archive --prefix=$MODULE@$TAG/ -o "$PWD/$versions/$TAG.zip" $TAG -- . ':!peers'
		rm -rf origin clone`)

	t.Run("make in a clone", func(t *testing.T) {
		w.sh(t, `test -s dist/index.html -a -s dist/service-worker.js -a -s dist/release-*/small-engine.bin`)
		w.mainJob(t, "bin/raft-replay", "PATH=")
	})
	t.Run("release archive", func(t *testing.T) {
		w.sh(t, `cd release
			sha256sum -c SHA256SUMS
			tar -xzf raft-replay-$TAG-linux-$ARCH.tar.gz
			mv raft-replay-$TAG-linux-$ARCH ../unpacked
			test -s ../unpacked/LICENSE
			mkdir site
			tar -xzf raft-playground-site-$TAG.tar.gz -C site
			diff -r site ../dist`)
		w.mainJob(t, "unpacked/raft-replay", "PATH=")
	})
	t.Run("go install", func(t *testing.T) {
		// The libraries come from the module cache, which is laid out as a proxy.
		// With these flags, what make has compiled is found in the build cache.
		env := []string{
			"GOPROXY=file://" + w.dir + "/proxy,file://" + w.sh(t, "go env GOMODCACHE") + "/cache/download", "GOSUMDB=off", "GOPRIVATE=", "GONOPROXY=",
			"GOMODCACHE=" + w.dir + "/modules", "GOBIN=" + w.dir + "/gobin", "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0",
			"GOCACHE=" + w.sh(t, "go env GOCACHE"), "XDG_CACHE_HOME=" + w.dir + "/cache",
		}
		(&workshop{w.dir, append(env, w.env...)}).sh(t, `go install $MODULE/cmd/raft-replay@$TAG`)
		if said := w.mainJob(t, "gobin/raft-replay", env...); !strings.Contains(said, "Building the page") {
			t.Errorf("the first time, serve says: %s", said)
		}
		// From then on it needs no Go.
		w.mainJob(t, "gobin/raft-replay", append(env, "PATH=")...)
	})
}

// mainJob records, verifies and serves with a program, and returns what serve said.
func (w *workshop) mainJob(t *testing.T, program string, env ...string) string {
	t.Helper()
	program, user := filepath.Join(w.dir, program), &workshop{t.TempDir(), env}
	for _, step := range []struct {
		args, prints string
		status       int
	}{
		{"--version", testVersion, 0},
		{"run partition -o good.msgpack", "\nok: ", 0},
		{"verify --rerun good.msgpack", "gives the same run", 0},
		{"run figure-8 --break commit-own-term -o bad.msgpack", "\nviolated: ", 1},
		{"verify bad.msgpack", "leader-completeness is violated", 1},
	} {
		out, err := user.command(program, strings.Fields(step.args)...).CombinedOutput()
		if exitStatus(err) != step.status || !strings.Contains(string(out), step.prints) {
			t.Fatalf("%s: %v\n%s", step.args, err, out)
		}
	}

	s := startServer(t, user.command(program, "serve", "bad.msgpack"))
	recorded, err := os.ReadFile(filepath.Join(user.dir, "bad.msgpack"))
	must(t, err)
	release := s.release(t)
	for path, want := range map[string][]byte{release + "small-engine.bin": []byte("\x1f\x8b"), release + "worker.js": []byte("globalThis.Go"), servedTrace: recorded} {
		if got := s.request(t, "GET", path); !bytes.Contains(got.body, want) {
			t.Errorf("/%s gives %d, %.80q", path, got.status, got.body)
		}
	}
	s.interrupt(t)
	return s.stderr.String()
}
