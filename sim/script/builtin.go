package script

import (
	"embed"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace/words"
)

// scripts has a folder for each group, and in it a file ID.raft for each script.
//
//go:embed scripts
var scripts embed.FS

// Groups names the kinds of built-in script, in the order in which to list them.
var Groups = []string{"lessons", "rules", "liveness", "behaviours"}

// IDs returns the ids of a group's built-in scripts, or for "" of all, by group.
func IDs(group string) []string {
	var ids []string
	for _, g := range Groups {
		if group == "" || group == g {
			files, _ := fs.Glob(scripts, "scripts/"+g+"/*.raft") // the pattern is well-formed
			for _, file := range files {
				ids = append(ids, strings.TrimSuffix(path.Base(file), ".raft"))
			}
		}
	}
	return ids
}

// Source returns the text of a built-in script.
func Source(id string) (string, bool) {
	for _, g := range Groups {
		if text, err := scripts.ReadFile("scripts/" + g + "/" + id + ".raft"); err == nil {
			return string(text), true
		}
	}
	return "", false
}

// Builtin returns a built-in script.
func Builtin(id string) (*Script, error) {
	text, found := Source(id)
	if !found {
		return nil, words.Say("script.no-scenario", strconv.Quote(id))
	}
	return Parse(id, text)
}
