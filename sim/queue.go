package sim

import (
	"container/heap"

	"github.com/raft-playground/raft-playground/trace"
)

// task is something that may be due at a time. It is in the queue at most once.
type task struct {
	job   job
	host  *Host // the node that must be running for it, if any
	timer bool  // it is a timeout, not work in progress
	cause int

	at   trace.Time
	seq  uint64 // tasks of one instant run in the order in which they were put
	slot int    // 1 + its place in the queue, or 0
}

type job interface{ run() }

type jobFunc func()

func (f jobFunc) run() { f() }

func (t *task) queued() bool { return t.slot != 0 }

type queue struct {
	tasks taskHeap
	seq   uint64
}

// put adds a task, or moves it.
func (q *queue) put(t *task, at trace.Time) {
	q.seq++
	t.at, t.seq = at, q.seq
	if t.queued() {
		heap.Fix(&q.tasks, t.slot-1)
	} else {
		heap.Push(&q.tasks, t)
	}
}

func (q *queue) cancel(t *task) {
	if t.queued() {
		heap.Remove(&q.tasks, t.slot-1)
	}
}

func (q *queue) pop() *task { return heap.Pop(&q.tasks).(*task) }

type taskHeap []*task

func (h taskHeap) Len() int { return len(h) }

func (h taskHeap) Less(i, j int) bool {
	return h[i].at < h[j].at || h[i].at == h[j].at && h[i].seq < h[j].seq
}

func (h taskHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].slot, h[j].slot = i+1, j+1
}

func (h *taskHeap) Push(x any) {
	t := x.(*task)
	*h = append(*h, t)
	t.slot = len(*h)
}

func (h *taskHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	*h, t.slot = (*h)[:last], 0
	return t
}
