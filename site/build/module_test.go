package main

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os/exec"
	"testing"
)

func TestSegmentsAreJoined(t *testing.T) {
	const apart = "\x02" + "\x00\x41\x07\x0b\x01c" + "\x00\x41\x02\x0b\x02ab"
	memory, err := parseData([]byte(apart))
	if got, want := string(encodeData(memory)), "\x01\x00\x41\x00\x0b\x08\x00\x00ab\x00\x00\x00c"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAnUnexpectedModuleIsRefused(t *testing.T) {
	for _, bad := range []string{"", "\x00asm", preamble + "\x0b", preamble + "\x0b\x04\x01"} {
		if _, err := parseModule([]byte(bad)); !errors.Is(err, errLayout) {
			t.Errorf("the module %q: got %v", bad, err)
		}
	}
	for _, bad := range []string{"", "\x01\x01\x01a", "\x01\x00\x41\x02\x0b\x05a", "\x00a"} {
		if _, err := parseData([]byte(bad)); !errors.Is(err, errLayout) {
			t.Errorf("the data %q: got %v", bad, err)
		}
	}
	if err := dropLineTables(make(image, 100)); !errors.Is(err, errLayout) {
		t.Errorf("a memory without tables: got %v", err)
	}
}

// The browser tests try the real engines. This tries code that no compiler would make.
func TestThePagesDecoderRestoresAnyCode(t *testing.T) {
	const decode = `globalThis.self = globalThis;
		globalThis.postMessage = (wasm) => process.stdout.write(wasm);
		await import("../static/decoder.js");
		await onmessage({data: Buffer.concat(await process.stdin.toArray())})`
	random := rand.New(rand.NewPCG(1, 2))
	telling := []byte{0, 1, 3, opBranch, opBranchTable, opCall, opLocalGet, opFirstMemory, opConst64, more, opNone}
	var code []byte
	for i := range 100_000 {
		code = append(code, telling[random.IntN(len(telling))])
		if i > 90_000 {
			code = append(code, byte(random.Uint32()), opBranchIf, byte(i%more))
		}
	}
	// It ends in the middle of an operand.
	sections := []section{{1, []byte("types")}, {codeSection, append(code, opCall, more)}, {dataSection, []byte("data")}}
	want := []byte(preamble)
	for _, s := range sections {
		want = s.appendTo(want)
	}

	node := exec.Command("node", "--input-type=module", "--eval", decode)
	node.Stdin, node.Stderr = bytes.NewReader(pack(sections)), t.Output()
	if got, err := node.Output(); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %d bytes, %.100q, %v; want %d", len(got), got, err, len(want))
	}
}
