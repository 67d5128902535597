package trace_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// Each first byte is followed by small and by large bytes, as many as the library takes for one value.
func TestEveryEncodingMeansWhatItDoesToTheLibrary(t *testing.T) {
	for code := range 256 {
		for _, rest := range []string{"\x00\x01", "\x00\x00\x00\x02", "\xff\xff\xff\xff\xff\xff\xff\xfe"} {
			input := strings.NewReader(string([]byte{byte(code)}) + rest + strings.Repeat("\x01", 600))
			if msgpack.NewDecoder(input).Skip() != nil || msgpcode.IsExt(byte(code)) {
				continue
			}
			value := make(msgpack.RawMessage, input.Size()-int64(input.Len()))
			_, _ = input.ReadAt(value, 0)
			t.Run(fmt.Sprintf("%.12x", value), func(t *testing.T) {
				_, err := decode(handMade(t, note("", nil, value)))
				must(t, err)
				agree(t, value, (*msgpack.Decoder).DecodeString, note(value), func(e trace.Event) string { return e.Text })
				agree(t, value, (*msgpack.Decoder).DecodeBool, array{trace.Term, 0, 0, 1, 1, value}, func(e trace.Event) bool { return e.Restored })
				agree(t, value, func(d *msgpack.Decoder) (uint64, error) {
					n, err := d.DecodeUint64()
					if n >= 1<<53 {
						err = fmt.Errorf("%d is out of range", n)
					}
					return n, err
				}, array{trace.Term, 0, 0, 1, value}, func(e trace.Event) uint64 { return e.Term })
			})
		}
	}
}

// agree demands that a field of an event is read as the library reads its value, or that both refuse it.
func agree[T comparable](t *testing.T, value []byte, library func(*msgpack.Decoder) (T, error), event array, field func(trace.Event) T) {
	t.Helper()
	want, refusal := library(msgpack.NewDecoder(bytes.NewReader(value)))
	run, err := decode(handMade(t, event))
	if (err == nil) != (refusal == nil) || err == nil && field(run.Event(1)) != want {
		t.Errorf("the library gives %v, %v, and we give %+v, %v", want, refusal, tracetest.Events(run), err)
	}
}

func TestAFileMayArriveAByteAtATime(t *testing.T) {
	file := sample(t)
	want, err := decode(file)
	must(t, err)
	got := new(trace.Trace)
	if must(t, trace.Read(iotest.OneByteReader(bytes.NewReader(file)), got)); !reflect.DeepEqual(got, want) {
		t.Error("it is another run")
	}
}
