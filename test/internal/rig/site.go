package rig

import (
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
)

// Site is a loopback web server. Add handlers of your own to its Mux.
type Site struct {
	// URL is http://127.0.0.1:PORT, without a last slash.
	URL  string
	Port string
	Mux  *http.ServeMux
}

// Serve serves pages by exact path. A path without an extension is HTML, and {{port}} in a page
// is the server's port.
func Serve(t testing.TB, pages map[string]string) *Site {
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	site := &Site{URL: server.URL, Port: server.URL[strings.LastIndex(server.URL, ":")+1:], Mux: mux}
	for route, page := range pages {
		kind := mime.TypeByExtension(path.Ext(route))
		if kind == "" {
			kind, page = "text/html; charset=utf-8", "<!doctype html>"+page
		}
		if strings.HasSuffix(route, "/") {
			route += "{$}"
		}
		mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			_, _ = io.WriteString(w, strings.ReplaceAll(page, "{{port}}", site.Port))
		})
	}
	return site
}

// As is the same server under another host: "localhost", or any name that ends in ".test".
// Each is a site of its own, so its frames get their own process.
func (s *Site) As(host string) string { return "http://" + host + ":" + s.Port }

// Hold keeps the one request for a path waiting until release is called. arrived closes when it comes.
func (s *Site) Hold(route string) (arrived <-chan struct{}, release func()) {
	came, gate := make(chan struct{}), make(chan struct{})
	s.Mux.HandleFunc(route, func(_ http.ResponseWriter, r *http.Request) {
		close(came)
		select {
		case <-gate:
		case <-r.Context().Done():
		}
	})
	return came, func() { close(gate) }
}
