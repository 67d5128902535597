// Command etcd makes go.etcd.io/raft a program that the simulator can run, by
// the protocol of docs/program.md.
package main

import (
	"bufio"
	"encoding/base64"
	"flag"
	"fmt"
	"math"
	"os"

	"github.com/valyala/fastjson"
	"google.golang.org/protobuf/proto"
)

var (
	blocking = flag.Bool("blocking", false, "wait for each write, in place of AsyncStorageWrites")
	out      = bufio.NewWriterSize(os.Stdout, 64<<10)
)

func main() {
	flag.Parse()
	var parser fastjson.Parser
	nodes := map[uint64]*node{}
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(make([]byte, 64<<10), math.MaxInt)
	for lines.Scan() {
		input := must(parser.ParseBytes(lines.Bytes()))
		switch id := input.GetUint64("node"); string(input.GetStringBytes("in")) {
		case "hello":
			hello()
		case "boot":
			nodes[id] = boot(input)
			nodes[id].finish()
		default:
			nodes[id].take(input)
			nodes[id].finish()
		}
		check(out.Flush())
	}
	check(lines.Err())
}

func hello() {
	can := `"snapshot","read","transfer","members","start","pre-vote","check-quorum","pipeline","max-bytes","max-uncommitted","keep-entries"`
	if !*blocking {
		can += `,"sync"`
	}
	emit(`{"ev":"hello","can":[%s],"fixed":{"no-op":"on"}}`, can)
	emit(`{"ev":"done"}`)
}

// emit adds a line to the answer.
func emit(format string, values ...any) {
	fmt.Fprintf(out, format, values...)
	check(out.WriteByte('\n'))
}

// encode returns a protobuf as the text of a JSON string, which decode reads.
func encode(m proto.Message) string { return base64.StdEncoding.EncodeToString(must(proto.Marshal(m))) }

func decode[M proto.Message](v *fastjson.Value, m M) M {
	check(proto.Unmarshal(must(base64.StdEncoding.AppendDecode(nil, v.GetStringBytes())), m))
	return m
}

// check ends the program on an error, which the simulator then reports.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
