package mcpserver

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/tabwire/tabwire/agent/command"
	"github.com/tabwire/tabwire/agent/internal/deviceid"
	"github.com/tabwire/tabwire/agent/internal/httpapi"
)

const (
	// An HTTP client may go away without disconnecting. After httpIdle with no call, its lease is no
	// longer renewed.
	httpIdle       = 10 * time.Minute
	maxConnections = 1000
	// sharedConnectionID is used for protocol versions that send no Mcp-Session-Id header.
	sharedConnectionID = "mcp-http"
)

// Handler serves streamable HTTP. caller identifies a request's sender, and returns a function that runs
// commands as them. The query sets the Options: browser, tag, remote, session, and those of [Options.Choose].
func Handler(caller func(*http.Request) (name string, run Run)) http.Handler {
	h := &httpHandler{caller: caller, connections: map[connectionKey]*httpConnection{}, transports: map[string]func() http.Handler{}}
	for _, instructions := range []string{ownInstructions, coreInstructions, claudeInstructions} {
		h.transports[instructions] = sync.OnceValue(func() http.Handler {
			return server.NewStreamableHTTPServer(newServer(instructions),
				server.WithMaxRequestBodyBytes(maxMessage), server.WithSessionIdleTTL(httpIdle))
		})
	}
	return h
}

type connectionKey struct{ caller, id string }

type httpHandler struct {
	caller func(*http.Request) (string, Run)
	// transports holds one for each text of instructions.
	transports map[string]func() http.Handler

	mu          sync.Mutex
	connections map[connectionKey]*httpConnection
}

type httpConnection struct {
	*connection
	// Guarded by the handler's mutex.
	calls    int
	lastUsed time.Time
}

func (h *httpHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost && r.Method != http.MethodDelete {
		// The server sends no messages outside a call, so it offers no GET stream.
		w.Header().Set("Allow", "POST, DELETE")
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	query := r.URL.Query()
	options := Options{
		Route:   command.Route{Browser: query.Get("browser"), Tag: query.Get("tag"), Remote: query.Get("remote")},
		Session: query.Get("session"),
	}
	err := options.Choose(query.Get)
	if err == nil && query.Has("any") {
		options.Route.Any, err = httpapi.ParseSwitch("any", query.Get("any"))
	}
	if deviceid.Looks(options.Route.Remote) {
		err = cmp.Or[error](deviceid.RefuseOwners(options.Route.Remote),
			command.ErrInvalidRequest.Errorf("A Device ID does not belong in a URL. Save it with tabwire remote add."))
	}
	if r.ContentLength > maxMessage {
		err = errTooLarge
		w.Header().Set("Connection", "close")
	}
	if err != nil {
		httpapi.WriteError(w, err)
		return
	}
	name, run := h.caller(r)
	key := connectionKey{name, cmp.Or(r.Header.Get(server.HeaderKeySessionID), sharedConnectionID)}
	if r.Method == http.MethodDelete && key.id != sharedConnectionID {
		h.close(key)
	}
	connect := func() (*connection, func(), error) { return h.connect(key, run) }
	ctx := context.WithValue(r.Context(), clientKey{}, client{options: options, connect: connect})
	h.transports[options.instructions()]().ServeHTTP(w, r.WithContext(ctx))
}

func (h *httpHandler) connect(key connectionKey, run Run) (*connection, func(), error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.connections[key]
	if c == nil {
		if len(h.connections) >= maxConnections {
			return nil, nil, command.ErrBusy.Errorf("%d MCP connections are open. Close some.", maxConnections)
		}
		c = &httpConnection{connection: newConnection(run, key.id)}
		h.connections[key] = c
		go h.keepAlive(key, c)
	}
	c.calls++
	return c.connection, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		c.calls--
		c.lastUsed = time.Now()
	}, nil
}

func (h *httpHandler) keepAlive(key connectionKey, c *httpConnection) {
	for range time.Tick(heartbeatEvery) {
		h.mu.Lock()
		if h.connections[key] == c && c.calls == 0 && time.Since(c.lastUsed) > httpIdle {
			delete(h.connections, key)
		}
		open := h.connections[key] == c
		h.mu.Unlock()
		if !open {
			c.cancelParked()
			return
		}
		c.heartbeat(context.Background())
	}
}

func (h *httpHandler) close(key connectionKey) {
	h.mu.Lock()
	c := h.connections[key]
	delete(h.connections, key)
	h.mu.Unlock()
	if c != nil {
		c.close()
	}
}
