package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
)

// MappingFile is the name of the file, in the tested package's folder, that corrects a mapping.
const MappingFile = "raft-replay.txt"

// unknown, as a correction, stops the tracing of a part.
const unknown = "unknown"

// ReadCorrections adds lines such as "vote = votedTo" to corrections. name is for an error.
func ReadCorrections(corrections map[string]string, name, text string) error {
	for i, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) == "" {
			continue
		}
		part, route, _ := strings.Cut(line, "=")
		if part, route = strings.ToLower(strings.TrimSpace(part)), strings.TrimSpace(route); !slices.Contains(wire.Parts, part) || route == "" {
			return fmt.Errorf("%s:%d: %.60q is not a valid correction. Expected PART = FIELD, where PART is one of %s",
				name, i+1, strings.TrimSpace(line), strings.Join(wire.Parts, ", "))
		}
		corrections[part] = route
	}
	return nil
}

func (l *Lab) calibrate(ctx context.Context, corrections map[string]string) error {
	report, _, err := l.execute(ctx, wire.Calibrate, driverTest, 1, io.Discard)
	if err != nil {
		return err
	}
	if report.Calibration != nil {
		l.Calibration = *report.Calibration
	} else {
		l.Mapping, l.Unknown = map[string]string{}, map[string]string{}
		for _, part := range wire.Parts {
			l.Unknown[part] = "the lab crashed in the calibration run"
		}
	}
	if limit := (&Result{Report: *report}).Limit(); limit != nil && limit.Source != "" {
		for part := range l.Unknown {
			l.Unknown[part] = "the calibration run got stuck at " + limit.Source
		}
	}
	if len(corrections) == 0 {
		return nil
	}
	maps.Copy(l.Mapping, corrections)
	for part, route := range corrections {
		if delete(l.Unknown, part); route == unknown {
			delete(l.Mapping, part)
			l.Unknown[part] = "a correction says so"
		}
	}
	// The probe reads the mapping as it makes the first Raft.
	if report, _, err = l.execute(ctx, wire.Calibrate, driverTest, 1, io.Discard); err == nil && report.Error != "" {
		return errors.New("the correction does not fit your Raft: " + report.Error)
	}
	return err
}
