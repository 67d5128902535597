//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/raft-playground/raft-playground/sim/fuzz/mutants/active"
)

// buildWorker compiles this command again, into dir, with a core that holds every
// mutant. An overlay stands in for the core's files, which are not touched.
func buildWorker(dir string) (worker string, mutants []mutant, err error) {
	core, err := build.Import(corePackage, ".", 0)
	if err != nil {
		return "", nil, err
	}
	m := mutator{named: map[string]int{}}
	replace := map[string]string{}
	for _, name := range core.GoFiles {
		original := filepath.Join(core.Dir, name)
		source, err := os.ReadFile(original)
		if err != nil {
			return "", nil, err
		}
		mutated, err := m.instrument(original, string(source))
		if err != nil {
			return "", nil, err
		}
		replace[original] = filepath.Join(dir, name)
		if err := os.WriteFile(replace[original], []byte(mutated), 0o600); err != nil {
			return "", nil, err
		}
	}
	if len(m.mutants) > active.Most {
		return "", nil, fmt.Errorf("there are %d mutants, and active.Set has room for %d", len(m.mutants), active.Most)
	}

	overlay, worker := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "worker")
	text, _ := json.Marshal(map[string]any{"Replace": replace}) // strings always marshal
	if err := os.WriteFile(overlay, text, 0o600); err != nil {
		return "", nil, err
	}
	if out, err := exec.Command("go", "build", "-overlay", overlay, "-o", worker, toolPackage).CombinedOutput(); err != nil {
		return "", nil, fmt.Errorf("the mutated core does not compile: %w\n%s", err, out)
	}
	return worker, m.mutants, nil
}
