package main

// This file chooses what is recorded: what the page asks for first, at each address
// that names nothing of the reader's own. The page's recording.js finds the files.

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site/course"
	"github.com/raft-playground/raft-playground/site/recording"
)

func record() (files, error) {
	all, out := map[string]func() (*recording.Recording, error){"opening": recording.Opening, "course": recording.Contents}, files{}
	for _, group := range course.Path {
		for _, lesson := range group.Lessons {
			all["lesson-"+lesson.ID] = func() (*recording.Recording, error) { return recording.Lesson(lesson.ID, "") }
		}
	}
	for _, claim := range course.Claims {
		all["claim-"+claim.ID] = func() (*recording.Recording, error) { return recording.Lesson("", claim.ID) }
	}
	for _, id := range slices.Concat(script.IDs("lessons"), script.IDs("rules")) {
		all["scenario-"+id] = func() (*recording.Recording, error) { return recording.Scenario(id) }
	}
	for name, take := range all {
		r, err := take()
		if err != nil {
			return nil, fmt.Errorf("recording %s: %w", name, err)
		}
		var file bytes.Buffer
		z, _ := gzip.NewWriterLevel(&file, gzip.BestCompression) // a valid level
		if err := errors.Join(json.NewEncoder(z).Encode(r), z.Close()); err != nil {
			return nil, err
		}
		out[name+".bin"] = file.Bytes()
	}
	return out, nil
}
