package server

// This file keeps other sites, which the same browser may be showing, away from the program.

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// IsLoopback reports whether a host, with or without a port, can only mean this computer.
func IsLoopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

// guarded stops a site that has pointed its own name at this computer, and one
// that would frame the page to steer the reader's clicks.
func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !IsLoopback(r.Host) {
			http.Error(w, "This server runs a program, so it answers only to localhost.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'self'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		next.ServeHTTP(w, r)
	})
}

// pageHeader marks a request of the page. A form or a link cannot send it, and a
// script of another origin would first need a permission that is never given.
const pageHeader = "Raft-Playground"

// fromThePage guards a request that drives a session.
func fromThePage(next http.HandlerFunc) http.Handler {
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(pageHeader) == "" {
			http.Error(w, "Only this server's own page may control the program.", http.StatusForbidden)
			return
		}
		next(w, r)
	}))
}

// LocalOnly refuses requests for another host's name. A page elsewhere could
// otherwise point its own name at this computer, and read the trace.
func LocalOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !IsLoopback(r.Host) {
			http.Error(w, "This server answers only to localhost. To serve others, start it with --addr 0.0.0.0:PORT.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
