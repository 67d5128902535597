//go:build js && wasm

// Command wasm is the bridge between a Worker and package playground. It moves
// text and bytes across, and knows no command.
package main

import (
	"errors"
	"io"
	"syscall/js"

	"github.com/raft-playground/raft-playground/site/session"
)

func main() {
	worker := js.Global()
	session := session.NewSession(func(progress []byte) { worker.Call("report", string(progress)) })
	worker.Set("command", js.FuncOf(func(_ js.Value, args []js.Value) any {
		reply, file := session.Call(args[0].String(), []byte(args[1].String()), input{args[2]})
		if file == nil {
			return string(reply)
		}
		out := worker.Get("Uint8Array").New(len(file))
		js.CopyBytesToJS(out, file)
		return out
	}))
	select {}
}

// input is the file that comes with a command, as a function of the Worker's:
// it gives up to so many of the next bytes, or the reason why it cannot.
type input struct{ next js.Value }

func (in input) Read(p []byte) (int, error) {
	switch chunk := in.next.Invoke(len(p)); {
	case chunk.Type() == js.TypeString:
		return 0, errors.New(chunk.String())
	case chunk.Length() == 0 && len(p) > 0:
		return 0, io.EOF
	default:
		return js.CopyBytesToGo(p, chunk), nil
	}
}
