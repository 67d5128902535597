package audit

import (
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
)

const busyRun = `set nodes 3
set snapshot-threshold 6
until S1 commit = 1
wait 500ms
crash S3
set write-rate 200
wait 500ms
restart S3
wait 500ms
remove S3
wait 500ms
`

// The core is right, so a lapse is made by misleading the auditor: about the
// settings, or by keeping events from it.
func TestEachAuditFindsALapse(t *testing.T) {
	const ms = trace.Millisecond
	tests := []struct {
		audit, duty string
		claim       func(*sim.Settings)
		hide        func(*trace.Event) bool
	}{
		{},
		{audit: replies, duty: "as soon as its disk allows", hide: func(e *trace.Event) bool {
			return e.Kind == trace.Send && e.Msg.Type == trace.RequestVoteReply
		}},
		{audit: elections, duty: "waits an election timeout", claim: func(s *sim.Settings) { s.Timeout = sim.Range{Min: 400 * ms, Max: 500 * ms} }},
		{audit: elections, duty: "starts an election within", claim: func(s *sim.Settings) { s.Timeout = sim.Range{Min: 60 * ms, Max: 70 * ms} }},
		{audit: elections, duty: "won a pre-vote", claim: func(s *sim.Settings) { s.PreVote = sim.PreVoteOn }},
		{audit: leading, duty: "in each heartbeat interval", claim: func(s *sim.Settings) { s.Heartbeat = 20 * ms }},
		{audit: leading, duty: "resends a request", claim: func(s *sim.Settings) { s.Heartbeat = 100 * ms }},
		{audit: leading, duty: "appends nothing", claim: func(s *sim.Settings) { s.NoOp = false }},
		{audit: replication, duty: "than the pipeline allows", claim: func(s *sim.Settings) { s.Pipeline = 2 }},
		{audit: replication, duty: "sends new entries at once", claim: func(s *sim.Settings) { s.Pipeline = 100 }},
		{audit: clients, duty: "max-uncommitted", claim: func(s *sim.Settings) { s.MaxUncommitted = 1 }},
		{audit: membership, duty: "only to members", hide: func(e *trace.Event) bool { return e.Kind == trace.Append && e.Payload.Config != nil }},
		{audit: snapshots, duty: "chunk-size", claim: func(s *sim.Settings) { s.ChunkSize = 1 }},
		{audit: snapshots, duty: "reaches the threshold", claim: func(s *sim.Settings) { s.SnapshotThreshold = 1 }},
	}
	s, err := script.Parse("busy", busyRun)
	if err != nil {
		t.Fatal(err)
	}
	run, _, err := s.Record()
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range tests {
		settings, state := s.Settings, trace.NewState(run.Facts)
		if test.claim != nil {
			test.claim(&settings)
		}
		a := New(settings, state)
		for _, e := range run.All() {
			if test.hide == nil || !test.hide(e) {
				a.Add(e)
			}
			if err := state.Fold(e); err != nil {
				t.Fatal(err)
			}
		}
		var audit, message string
		if v := a.Violation; v != nil {
			audit, message = v.Invariant, v.Message.String()
		}
		if audit != test.audit || !strings.Contains(message, test.duty) {
			t.Errorf("found %q: %s; want %q: %s", audit, message, test.audit, test.duty)
		}
	}
}
