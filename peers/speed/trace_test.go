//go:build with_tla

package speed

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"testing"
	"testing/synctest"
	"time"

	etcd "go.etcd.io/raft/v3"

	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

var (
	traceFile    = flag.String("trace-file", "", "only write etcd's trace to this file")
	traceEntries = flag.Int("trace-entries", 200, "how many entries that trace commits")
)

// zapLines writes events as the zap logger would.
type zapLines struct{ bytes.Buffer }

func (z *zapLines) TraceEvent(e *etcd.TracingEvent) {
	event, err := json.Marshal(e)
	if err != nil {
		panic(err)
	}
	fmt.Fprintf(z, `{"level":"debug","ts":%.6f,"caller":"speed/trace_test.go:32","msg":"trace","tag":"trace","event":%s}`+"\n", float64(time.Now().UnixMicro())/1e6, event)
}

func TestEtcdTrace(t *testing.T) {
	var lines zapLines
	// When it traces, the library sleeps before each message. Here that takes no time.
	synctest.Test(t, func(t *testing.T) {
		cluster, err := Start(Etcd(&lines))
		if err == nil {
			err = cluster.Run(Loads[0], Commands(*traceEntries))
		}
		if err != nil {
			t.Fatal(err)
		}
	})
	if *traceFile != "" {
		if err := os.WriteFile(*traceFile, lines.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	var runs tracetest.Runs
	if _, err := load.Read("etcd", &lines, &runs, load.Options{}); err != nil {
		t.Fatal(err)
	}
	if report, err := check.Run(runs[0]); err != nil || report.Verdict != check.OK || report.Summary.Committed < uint64(*traceEntries) {
		t.Errorf("%v: %+v", err, report)
	}
}
