package probe

// This file takes the tester's place, for the calibration and for the simulator.

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"reflect"
)

var (
	// driven is the group of the nodes that the probe itself makes, or nil in a test.
	driven *group
	// carrier then is their network. It returns as ClientEnd.Call does.
	carrier func(from *node, to int, method string, args, reply any) bool
)

// disk is what a persister holds.
type disk struct{ state, snapshot []byte }

func invoke(receiver reflect.Value, method string, args ...any) []reflect.Value {
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		values[i] = reflect.ValueOf(arg)
	}
	return receiver.MethodByName(method).Call(values)
}

func (n *node) disk() disk {
	return disk{invoke(n.persister, "ReadRaftState")[0].Bytes(), invoke(n.persister, "ReadSnapshot")[0].Bytes()}
}

// startNode calls the lab's Make. The node's service takes each message from applyCh, and gives it to take.
func startNode(me int, d disk, take func(*node, applied)) *node {
	t := makeRaft.Type()
	peers := reflect.MakeSlice(t.In(0), driven.size, driven.size)
	for i := range driven.size {
		peers.Index(i).Set(reflect.New(t.In(0).Elem().Elem()))
	}
	persister, save := reflect.New(t.In(2).Elem()), "Save"
	if !persister.MethodByName(save).IsValid() {
		save = "SaveStateAndSnapshot"
	}
	if len(d.state)+len(d.snapshot) > 0 {
		invoke(persister, save, d.state, d.snapshot)
	}
	applyCh := reflect.MakeChan(reflect.ChanOf(reflect.BothDir, t.In(3).Elem()), 0)
	makeRaft.Call([]reflect.Value{peers, reflect.ValueOf(me), persister, applyCh})
	n := driven.nodes[me]
	n.process.start(func() {
		for message, open := applyCh.Recv(); open; message, open = applyCh.Recv() {
			Received(applyCh.Interface(), message.Interface(), orders.Conditional)
			a, valid := readApplyMsg(message)
			if a.snapshot && orders.Conditional {
				valid = invoke(n.raft, "CondInstallSnapshot", a.term, a.index, a.data)[0].Bool()
			}
			if valid {
				take(n, a)
			}
			Yield()
		}
	})
	return n
}

// serve calls the node's handler with a copy of args, and returns a pointer to the reply.
func (n *node) serve(method string, args any) any {
	handler, exists := n.raft.Type().MethodByName(method)
	if !exists || handler.Type.NumIn() != 3 {
		panic(fmt.Sprintf("an RPC calls %s, which is not a handler of %v", method, n.raft.Type()))
	}
	copied, reply := reflect.New(handler.Type.In(1)), reflect.New(handler.Type.In(2).Elem())
	transfer(args, copied.Interface())
	n.handle(handler.Func, []reflect.Value{n.raft, copied.Elem(), reply})
	return reply.Interface()
}

var (
	inTransit bytes.Buffer
	encoder   = gob.NewEncoder(&inTransit)
	decoder   = gob.NewDecoder(&inTransit)
)

// transfer copies a value as the course's network does, and with the same traps:
// it loses unexported fields, and leaves a field alone where the value has zero.
func transfer(value, into any) {
	err := encoder.Encode(value)
	if err == nil {
		err = decoder.Decode(into)
	}
	if err != nil {
		panic(fmt.Sprintf("an RPC cannot carry a %T: %v", value, err))
	}
}

// clone returns a pointer to a copy that shares nothing with the value.
func clone(value any) any {
	copied := reflect.New(pointee(reflect.TypeOf(value))).Interface()
	transfer(value, copied)
	return copied
}
