//go:build js && wasm

// Command wasm is the bridge between a Worker and package playground. It moves
// text and bytes across, and knows no command.
package main

import (
	"io"
	"math"
	"syscall/js"

	"github.com/raft-playground/raft-playground/site/session"
	"github.com/raft-playground/raft-playground/trace/words"
)

func main() {
	worker := js.Global()
	session := session.NewSession(func(progress []byte) { worker.Call("report", string(progress)) })
	worker.Set("command", js.FuncOf(func(_ js.Value, args []js.Value) any {
		reply, file := session.Call(args[0].String(), []byte(args[1].String()), io.NewSectionReader(input{args[2]}, 0, math.MaxInt64))
		if file == nil {
			return string(reply)
		}
		out := worker.Get("Uint8Array").New(len(file))
		js.CopyBytesToJS(out, file)
		return out
	}))
	select {}
}

// input is the file that comes with a command, as a function of the Worker's: it
// gives up to so many bytes from an offset, or the reason why it cannot.
type input struct{ read js.Value }

func (in input) ReadAt(p []byte, offset int64) (int, error) {
	chunk := in.read.Invoke(offset, len(p))
	if chunk.Type() == js.TypeString {
		return 0, words.Say("load.unreadable", chunk.String())
	}
	n := js.CopyBytesToGo(p, chunk)
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}
