package trace_test

import (
	"bytes"
	"reflect"
	"testing"
	"testing/iotest"

	"github.com/raft-playground/raft-playground/trace"
)

func TestAFileMayArriveAByteAtATime(t *testing.T) {
	file := sample(t)
	want, err := decode(file)
	must(t, err)
	got := new(trace.Trace)
	if must(t, trace.Read(iotest.OneByteReader(bytes.NewReader(file)), got)); !reflect.DeepEqual(got, want) {
		t.Error("it is another run")
	}
}
