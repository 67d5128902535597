package raft_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/raft-playground/raft-playground/raft"
)

// service runs one node. Its fields are the node's links to the world.
type service struct {
	id      raft.ID
	network map[raft.ID]chan raft.Message
	add     <-chan byte  // numbers that clients want in the log
	decided chan<- []int // reports the state machine once it is full
}

func (s *service) run(ctx context.Context) {
	start := time.Now()
	now := func() time.Duration { return time.Since(start) }

	node, err := raft.New(raft.Config{
		ID:      s.id,
		Initial: raft.Membership{Voters: []raft.ID{1, 2, 3}},
		Jitter:  func() time.Duration { return rand.N(150 * time.Millisecond) },
	}, raft.Saved{}, now())
	if err != nil {
		log.Fatal(err)
	}

	// The disk works beside the node, which goes on taking inputs meanwhile.
	writes, synced := make(chan raft.Write, 1024), make(chan uint64, 1024)
	defer close(writes)
	go func() {
		var disk raft.Saved // a real one would append to a file, and fsync
		for w := range writes {
			disk.Update(&w)
			synced <- w.Seq
		}
	}()

	var numbers []int // the state machine
	timer := time.NewTimer(0)
	for {
		// Step 1: one input.
		add := s.add
		if node.Role() != raft.Leader {
			add = nil
		}
		select {
		case m := <-s.network[s.id]:
			node.Step(now(), &m)
		case <-timer.C:
			node.Tick(now())
		case seq := <-synced:
			node.Synced(now(), seq)
		case n := <-add:
			_, _ = node.Propose(now(), []byte{n}) // if this is lost, the client retries
		case <-ctx.Done():
			return
		}

		// Step 2: the output, in order.
		out := node.Output()
		if out.Write.Seq != 0 {
			writes <- out.Write
		}
		for _, m := range out.Messages {
			select {
			case s.network[m.To] <- m:
			default: // a full network may lose it
			}
		}
		for _, e := range out.Committed {
			// Taking only the next number in turn makes a retry harmless.
			if e.Command != nil && int(e.Command[0]) == len(numbers)+1 {
				if numbers = append(numbers, int(e.Command[0])); len(numbers) == 3 {
					s.decided <- numbers
				}
			}
		}
		timer.Reset(node.Deadline() - now())
	}
}

// Three nodes on goroutines, channels and real timers agree on three numbers.
func Example() {
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()

	network := map[raft.ID]chan raft.Message{}
	for id := raft.ID(1); id <= 3; id++ {
		network[id] = make(chan raft.Message, 256)
	}
	add, decided := make(chan byte), make(chan []int, 3)
	for id := range network {
		running.Go(func() { (&service{id, network, add, decided}).run(ctx) })
	}

	// The client offers 1, 2 and 3, again and again, to whoever leads.
	running.Go(func() {
		for n := byte(1); ; n = n%3 + 1 {
			select {
			case add <- n:
				time.Sleep(10 * time.Millisecond)
			case <-ctx.Done():
				return
			}
		}
	})

	for range network {
		fmt.Println(<-decided)
	}
	// Output:
	// [1 2 3]
	// [1 2 3]
	// [1 2 3]
}
