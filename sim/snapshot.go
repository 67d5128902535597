package sim

// blocked reports whether the node can do nothing else until its snapshot is written.
func (h *Host) blocked() bool { return h.endSnapshot != nil && h.c.settings.BlockingSnapshots }

func (h *Host) snapshotIfDue() {
	if threshold := h.c.settings.SnapshotThreshold; threshold > 0 {
		h.beginSnapshot(threshold)
	}
}

// beginSnapshot starts one if that compacts at least so many entries.
func (h *Host) beginSnapshot(entries uint64) bool {
	// Between an input and its flush, the state machine may be behind the node.
	if !h.up || h.endSnapshot != nil || h.disk.stuck || h.batchDone.queued() {
		return false
	}
	if h.endSnapshot = h.replica.Snapshot(entries); h.endSnapshot == nil {
		return false
	}
	h.c.schedule(&h.snapshotDone, h.c.settings.SnapshotTime)
	return true
}

func (h *Host) finishSnapshot() {
	end := h.endSnapshot
	h.endSnapshot = nil
	h.unpark()
	end()
	h.drain()
	h.snapshotIfDue()
}
