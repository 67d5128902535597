package labrpc

import (
	crand "crypto/rand"
	"math/rand"
	"sync"
	"time"
)

// Network joins ends to servers. Both are known by names of the tester's choice.
type Network struct {
	mu       sync.Mutex
	reliable bool
	target   map[any]any  // the server's name, by the end's
	enabled  map[any]bool // by the end's name
	servers  map[any]*server
}

// server is one life of a server: a restart makes another.
type server struct{ handle Handler }

// MakeNetwork returns a reliable network.
func MakeNetwork() *Network {
	return &Network{reliable: true, target: map[any]any{}, enabled: map[any]bool{}, servers: map[any]*server{}}
}

// MakeEnd returns an end that reaches nobody until it is connected and enabled.
func (rn *Network) MakeEnd(endname any) *ClientEnd {
	return &ClientEnd{endname: endname, send: func(svcMeth string, args []byte) ([]byte, bool) {
		return rn.Forward(endname, svcMeth, args)
	}}
}

// MakeEnds returns an end that is connected to each server, and not yet enabled.
// Their names are new, so a restarted node shares none with its earlier life.
func (rn *Network) MakeEnds(servernames []string) (ends []*ClientEnd, endnames []string) {
	for _, servername := range servernames {
		endname := crand.Text()
		ends, endnames = append(ends, rn.MakeEnd(endname)), append(endnames, endname)
		rn.Connect(endname, servername)
	}
	return ends, endnames
}

// Connect says which server an end calls.
func (rn *Network) Connect(endname, servername any) {
	rn.mu.Lock()
	defer rn.mu.Unlock()
	rn.target[endname] = servername
}

// Enable says whether an end's calls and their replies get through.
func (rn *Network) Enable(endname any, enabled bool) {
	rn.mu.Lock()
	defer rn.mu.Unlock()
	rn.enabled[endname] = enabled
}

// AddServer puts a server on the network, in place of any other of that name.
func (rn *Network) AddServer(servername any, handle Handler) {
	rn.mu.Lock()
	defer rn.mu.Unlock()
	rn.servers[servername] = &server{handle}
}

// DeleteServer takes a server off the network. Replies that it has yet to make are lost.
func (rn *Network) DeleteServer(servername any) {
	rn.mu.Lock()
	defer rn.mu.Unlock()
	delete(rn.servers, servername)
}

// Reliable says whether messages arrive at once. If not, each is delayed, and one in ten is lost.
func (rn *Network) Reliable(reliable bool) {
	rn.mu.Lock()
	defer rn.mu.Unlock()
	rn.reliable = reliable
}

// Forward carries an encoded call from an end to its server, and the reply back.
func (rn *Network) Forward(endname any, svcMeth string, args []byte) (reply []byte, ok bool) {
	if s := rn.travel(endname); s != nil {
		done := make(chan struct{})
		go func() {
			reply, ok = s.handle(svcMeth, args)
			close(done)
		}()
		<-done
		// A server that has crashed meanwhile may have lost what its reply promises.
		if ok && rn.travel(endname) == s {
			return reply, true
		}
	}
	time.Sleep(time.Duration(1+rand.Intn(50)) * time.Millisecond)
	return nil, false
}

// travel takes a message one way. It returns the end's server, or nil if the message is lost.
func (rn *Network) travel(endname any) *server {
	rn.mu.Lock()
	s, enabled, reliable := rn.servers[rn.target[endname]], rn.enabled[endname], rn.reliable
	rn.mu.Unlock()
	if !enabled || !reliable && rand.Intn(10) == 0 {
		return nil
	}
	if !reliable {
		time.Sleep(time.Duration(rand.Intn(20)) * time.Millisecond)
	}
	return s
}
