package lab

import (
	"math/rand/v2"
	"testing"
	"time"
)

// A leader that was cut off comes back with a long log that nobody else has.
func TestRejoin(t *testing.T) {
	test(t, 3, func(c *cluster) {
		old := c.agree("a", 3)
		c.split(old)
		for i := range 3 {
			c.nodes[old].Start(i)
		}
		c.split(c.agree("b", 2))
		c.agree("c", 2)
		c.split()
		c.agree("d", 3)
	})
}

// A new leader needs a follower that is far behind.
func TestBackup(t *testing.T) {
	test(t, 3, func(c *cluster) {
		behind := (c.agree("a", 3) + 1) % 3
		c.crash(behind)
		leader := c.agree("b", 2)
		for i := range 200 {
			c.nodes[leader].Start(i)
		}
		c.crash(c.agree("c", 2))
		c.restart(behind)
		c.agree("d", 2)
	})
}

// A node compacts entries of an earlier term than its own.
func TestSnapshot(t *testing.T) {
	test(t, 3, func(c *cluster) {
		c.agree("a", 3)
		c.agree("b", 3)
		old := c.agree("c", 3)
		c.split(old)
		time.Sleep(2 * time.Second)
		c.nodes[(old+1)%3].Snapshot()
		c.split()
		time.Sleep(time.Second)
		c.agree("d", 3)
	})
}

func TestChurn(t *testing.T) {
	test(t, 5, func(c *cluster) {
		for i := range 200 {
			for id, rf := range c.nodes {
				if rf != nil {
					rf.Start(5*i + id)
				}
			}
			switch id := rand.N(5); {
			case c.nodes[id] == nil:
				c.restart(id)
			case i%7 == 0:
				c.crash(id)
			case i%7 == 1:
				c.split(rand.Perm(5)[:rand.N(3)]...)
			case i%7 == 2:
				c.nodes[id].Snapshot()
			}
			time.Sleep(rand.N(400 * time.Millisecond))
		}
		c.split()
		for id := range c.nodes {
			c.restart(id)
		}
		c.agree("end", 5)
	})
}
