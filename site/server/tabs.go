package server

import (
	"errors"
	"fmt"
	"regexp"
	"sync"
	"time"

	"github.com/raft-playground/raft-playground/site/session"
)

const (
	// maxTabs bounds the sessions. Each has at most two processes, and more only during a command.
	maxTabs = 8
	// abandoned is the silence after which a tab counts as gone, though it has not said so.
	abandoned = 30 * time.Minute
)

var (
	validID  = regexp.MustCompile(`^[\w-]{1,64}$`)
	errBadID = errors.New("a session's id is 1 to 64 letters, digits and dashes")
	errFull  = fmt.Errorf("the program is open in %d tabs, which is the limit: close one, and reload", maxTabs)
	errEnded = errors.New("the session has ended")
)

// tabs holds a session for each tab, under an id that the tab draws. That of a tab
// that is gone stays until its place is needed, since the tab may only be reloading.
type tabs struct {
	open func() *session.Session

	mu     sync.Mutex
	byID   map[string]*tab
	closed bool
}

type tab struct {
	// These are guarded by tabs.mu.
	used     time.Time
	left     bool
	commands int // under way or waiting

	mu      sync.Mutex
	session *session.Session // nil once it is closed
}

// use gives do the session of a tab, which is a new one for an id that is not known.
func (all *tabs) use(id string, do func(*session.Session)) error {
	t, err := all.enter(id)
	if err != nil {
		return err
	}
	defer func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		t.commands--
	}()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.session == nil {
		return errEnded
	}
	do(t.session)
	return nil
}

func (all *tabs) enter(id string) (*tab, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	switch {
	case !validID.MatchString(id):
		return nil, errBadID
	case all.closed:
		return nil, errEnded
	case all.byID[id] != nil:
	case len(all.byID) == maxTabs && !all.evict():
		return nil, errFull
	default:
		all.byID[id] = &tab{session: all.open()}
	}
	t := all.byID[id]
	t.used, t.left = time.Now(), false
	t.commands++
	return t, nil
}

// evict closes the session of the tab that has been gone for longest, and reports whether there was one.
func (all *tabs) evict() bool {
	oldest := ""
	for id, t := range all.byID {
		gone := t.commands == 0 && (t.left || time.Since(t.used) > abandoned)
		if gone && (oldest == "" || t.used.Before(all.byID[oldest].used)) {
			oldest = id
		}
	}
	if oldest == "" {
		return false
	}
	all.byID[oldest].close()
	delete(all.byID, oldest)
	return true
}

// leave notes that a tab has been closed, or is being reloaded.
func (all *tabs) leave(id string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if t := all.byID[id]; t != nil {
		t.left = true
	}
}

func (all *tabs) close() {
	all.mu.Lock()
	open := all.byID
	all.byID, all.closed = nil, true
	all.mu.Unlock()
	for _, t := range open {
		t.close()
	}
}

func (t *tab) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.session.Close()
	t.session = nil
}
