package lab

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
)

// overlay has the text that a build sees in place of a file's own, by the file's path.
type overlay map[string][]byte

func (o overlay) read(file string) ([]byte, error) {
	if text, replaced := o[file]; replaced {
		return text, nil
	}
	return os.ReadFile(file)
}

// write puts the texts into a folder, and returns the file that the flag -overlay takes.
func (o overlay) write(dir string) (string, error) {
	replace := map[string]string{}
	for file, text := range o {
		replace[file] = filepath.Join(dir, strconv.Itoa(len(replace))+"-"+filepath.Base(file))
		if err := os.WriteFile(replace[file], text, 0o600); err != nil {
			return "", err
		}
	}
	index, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "overlay.json")
	return name, os.WriteFile(name, index, 0o600)
}
