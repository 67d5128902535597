package probe

import (
	"reflect"
	"regexp"
	"runtime"
	"strings"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
)

// Carry makes an RPC if the probe itself is the network, and reports whether it is.
func Carry(end any, method string, args, reply any) (carried, ok bool) {
	l := peerLinks[address(end)]
	if carrier == nil || l == nil {
		return false, false
	}
	l.from.showBeforeCall()
	ok = carrier(l.from, l.to, method[strings.LastIndex(method, ".")+1:], args, reply)
	justReceived = true
	return true, ok
}

// showBeforeCall shows the state on which an RPC rests, even if its sender holds the lock.
func (n *node) showBeforeCall() {
	if insideRaft() == n {
		n.showNow()
	} else {
		n.show()
	}
}

// Call is called as an RPC through the tester's network starts, and its result as that returns.
func Call(end, args, reply any) (returned func(ok bool)) {
	l := peerLinks[address(end)]
	if l == nil {
		return func(bool) {}
	}
	l.from.showBeforeCall()
	rpc := l.from.trace.At(caller()).Send(l.to, args)
	return func(ok bool) {
		rpc.Done(ok, reply)
		justReceived = true
	}
}

// Handle calls the handler of an RPC with its receiver, its arguments and its reply.
func Handle(handler reflect.Value, values []reflect.Value) []reflect.Value {
	travel()
	defer travel()
	defer holdBackReply()()
	if values[0].Kind() != reflect.Pointer || nodes[values[0].Pointer()] == nil {
		return handler.Call(values)
	}
	n := nodes[values[0].Pointer()]
	n.lag()
	defer n.lag()
	request := n.trace.At(handlerOf(handler).source).Receive(values[1].Interface())
	n.handle(handler, values)
	request.Reply(values[2].Interface())
	n.show()
	return nil
}

func (n *node) handle(handler reflect.Value, values []reflect.Value) {
	defer n.process.enter()()
	if handlerOf(handler).fromLeader {
		n.hearsLeader[virtual.Self()] = true
		defer delete(n.hearsLeader, virtual.Self())
	}
	justReceived = true
	handler.Call(values)
	n.show()
}

type handlerInfo struct {
	source     string
	fromLeader bool
}

var handlers = map[uintptr]handlerInfo{}

var leaderRequest = regexp.MustCompile("append|heartbeat|snapshot")

func handlerOf(handler reflect.Value) handlerInfo {
	info, known := handlers[handler.Pointer()]
	if !known {
		f := runtime.FuncForPC(handler.Pointer())
		name := strings.ToLower(f.Name()[strings.LastIndex(f.Name(), ".")+1:] + handler.Type().In(1).String())
		info = handlerInfo{place(f.FileLine(f.Entry())), leaderRequest.MatchString(name)}
		handlers[handler.Pointer()] = info
	}
	return info
}
