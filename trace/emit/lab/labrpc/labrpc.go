// Package labrpc carries calls over a simulated network, which can delay and
// lose them. Values are copied by encoding/gob. It knows nothing of Raft.
package labrpc

import (
	"bytes"
	"encoding/gob"
	"log"
	"reflect"
	"strings"
)

// Handler answers an encoded call. svcMeth is like "Raft.AppendEntries".
type Handler func(svcMeth string, args []byte) (reply []byte, ok bool)

// ClientEnd is one client's line to one server.
type ClientEnd struct {
	endname any
	send    Handler
}

// MakeRemoteEnd stands in for the end of that name in another process's Network.
func MakeRemoteEnd(endname any, forward Handler) *ClientEnd {
	return &ClientEnd{endname: endname, send: forward}
}

// Call runs a method of the server, and reports whether the reply came back. If
// not, the method may still have run.
func (e *ClientEnd) Call(svcMeth string, args, reply any) bool {
	data, ok := e.send(svcMeth, Encode(args))
	if ok {
		Decode(data, reply)
	}
	return ok
}

// Service makes the methods of a value callable. Each takes two pointers, to
// its arguments and to its reply.
type Service struct {
	name     string
	receiver reflect.Value
}

// MakeService names the service after the type that receiver points to.
func MakeService(receiver any) *Service {
	return &Service{reflect.TypeOf(receiver).Elem().Name(), reflect.ValueOf(receiver)}
}

func (svc *Service) dispatch(name string, data []byte) []byte {
	method, ok := svc.receiver.Type().MethodByName(name)
	if !ok {
		log.Fatalf("labrpc: %s has no method %s", svc.name, name)
	}
	args, reply := reflect.New(method.Type.In(1).Elem()), reflect.New(method.Type.In(2).Elem())
	Decode(data, args.Interface())
	function := method.Func
	function.Call([]reflect.Value{svc.receiver, args, reply})
	return Encode(reply.Interface())
}

// MakeServer hands each call to the service that it names.
func MakeServer(services ...*Service) Handler {
	return func(svcMeth string, args []byte) ([]byte, bool) {
		name, method, _ := strings.Cut(svcMeth, ".")
		for _, svc := range services {
			if svc.name == name {
				return svc.dispatch(method, args), true
			}
		}
		log.Fatalf("labrpc: no service for %s", svcMeth)
		return nil, false
	}
}

// Encode ends the program if gob cannot carry the value, which is a bug.
func Encode(value any) []byte {
	var b bytes.Buffer
	if err := gob.NewEncoder(&b).Encode(value); err != nil {
		log.Fatalf("labrpc: %v", err)
	}
	return b.Bytes()
}

// Decode undoes Encode. It leaves the value as it is if there are no data.
func Decode(data []byte, pointer any) {
	if len(data) == 0 {
		return
	}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(pointer); err != nil {
		log.Fatalf("labrpc: %v", err)
	}
}
