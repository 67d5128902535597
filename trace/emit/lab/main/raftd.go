// Raftd is one peer of the lab's Raft. The tester of package many starts it.
package main

import (
	"log"
	"os"

	"github.com/raft-playground/raft-playground/trace/emit/lab/many"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: raftd TESTER-SOCKET OWN-SOCKET")
	}
	if err := many.RunPeer(os.Args[1], os.Args[2]); err != nil {
		log.Fatal("raftd: ", err)
	}
}
