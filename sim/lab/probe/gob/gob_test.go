package gob

import (
	"bytes"
	"encoding/gob"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

type put struct{ Key string }

type message struct {
	Term     int
	Data     []byte
	Commands []any
}

func TestDecodesAsGoDoes(t *testing.T) {
	Register(put{})
	command := rapid.OneOf(rapid.Int().AsAny(), rapid.String().AsAny(), rapid.Just[any](nil), rapid.Make[put]().AsAny())
	rapid.Check(t, func(t *rapid.T) {
		var stream bytes.Buffer
		encoder := NewEncoder(&stream)
		for range rapid.IntRange(0, 2).Draw(t, "values") {
			m := message{rapid.Int().Draw(t, "term"), make([]byte, rapid.IntRange(0, 70_000).Draw(t, "size")), rapid.SliceOf(command).Draw(t, "commands")}
			if err := encoder.Encode(m); err != nil {
				t.Fatal(err)
			}
		}
		whole := stream.Bytes()[:max(stream.Len()-rapid.SampledFrom([]int{0, 0, 1, 30}).Draw(t, "cut"), 0)]
		ours, gos := NewDecoder(bytes.NewBuffer(whole)), gob.NewDecoder(bytes.NewBuffer(whole))
		for range 3 {
			var got, want message
			err, wantErr := ours.Decode(&got), gos.Decode(&want)
			if (err == nil) != (wantErr == nil) || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %v, %v; want %v, %v", got, err, want, wantErr)
			}
		}
	})
	if len(byTypes) == 0 {
		t.Error("no decoder was kept")
	}
}
