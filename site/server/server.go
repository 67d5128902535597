// Package server serves the page, and lets it drive a user's program. For that it
// holds a session for each tab, and carries commands to it over HTTP as the bridge
// does in a Worker. It knows no command, and takes none but from the page that it serves.
package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site/session"
)

// maxRequest leaves room for the longest script, escaped.
const maxRequest = 4 * script.MaxScript

// Server is the http.Handler of a page whose nodes are a program.
type Server struct {
	http.Handler
	tabs tabs
}

// New adds sessions of a Raft to the page's files, and marks index.html so that the
// page uses them. The page calls that Raft by its command.
func New(files Files, raft sim.Raft, command string) *Server {
	if index := files["/"]; index != nil {
		files.Add(index.name, bytes.Replace(index.plain, []byte("<html"), []byte("<html data-program"), 1))
	}
	s := &Server{tabs: tabs{byID: map[string]*tab{}, open: func() *session.Session { return session.NewProgramSession(raft, command) }}}
	mux := http.NewServeMux()
	mux.Handle("/", files)
	mux.Handle("POST /sessions/{id}/{command}", fromThePage(s.call))
	mux.Handle("DELETE /sessions/{id}", fromThePage(func(_ http.ResponseWriter, r *http.Request) { s.tabs.leave(r.PathValue("id")) }))
	s.Handler = guarded(mux)
	return s
}

// Close ends every session, once its command under way is done.
func (s *Server) Close() { s.tabs.close() }

// call carries out a command. The body is its arguments, as one line of JSON, and then its file.
func (s *Server) call(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		http.Error(w, fmt.Sprintf("The request is larger than the limit of %d bytes.", maxRequest), http.StatusRequestEntityTooLarge)
		return
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var answer, file []byte
	args, input, _ := bytes.Cut(body, []byte("\n"))
	err = s.tabs.use(r.PathValue("id"), func(session *session.Session) {
		answer, file = session.Call(r.PathValue("command"), args, bytes.NewReader(input))
	})
	switch {
	case errors.Is(err, errBadID):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, errFull):
		http.Error(w, err.Error(), http.StatusTooManyRequests)
	case err != nil:
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case file != nil:
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write(file)
	default:
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(answer)
	}
}
