package sim

import "slices"

// disk keeps through a crash what was synced, and nothing else. One sync runs at
// a time, and covers the writes that were made before it began.
type disk struct {
	unsynced []any
	syncing  int  // how many of them the sync under way covers
	stuck    bool // no sync finishes by itself
	latency  stream
	done     task
}

// Write hands the disk a write. Once it is synced, it comes back in Replica.Store.
func (h *Host) Write(w any) {
	h.disk.unsynced = append(h.disk.unsynced, w)
	h.startSync()
}

// WriteThrough is Write for one that is synced at once, with all earlier ones.
func (h *Host) WriteThrough(w any) {
	h.disk.unsynced = append(h.disk.unsynced, w)
	h.syncAll()
}

func (h *Host) startSync() {
	if d := &h.disk; d.syncing == 0 && len(d.unsynced) > 0 && !d.stuck && h.up {
		d.syncing = len(d.unsynced)
		h.c.schedule(&d.done, d.latency.within(h.c.settings.Disk))
	}
}

func (h *Host) abortSync() {
	h.withdraw(&h.disk.done)
	h.disk.syncing = 0
}

func (h *Host) syncAll() {
	h.abortSync()
	h.disk.syncing = len(h.disk.unsynced)
	h.finishSync()
}

func (h *Host) finishSync() {
	d := &h.disk
	h.replica.Store(d.unsynced[:d.syncing])
	d.unsynced, d.syncing = slices.Delete(d.unsynced, 0, d.syncing), 0
	h.startSync()
	h.replica.Synced()
	h.drain()
}
