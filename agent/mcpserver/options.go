package mcpserver

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabwire/tabwire/agent/command"
)

const (
	// defaultWait is below the minute after which the official client, and so many others, end a call.
	defaultWait = 50 * time.Second
	// defaultMaxBytes is Claude Desktop's limit.
	defaultMaxBytes = 1_000_000
	leastMaxBytes   = 10_000
)

// Options say what a client is offered.
type Options struct {
	// Route, unless it is zero, pins every call to one browser.
	Route command.Route
	// Session names a session that outlives the MCP connection. Without it the connection gets its own.
	Session string
	// AllTools lists every tool, not just the everyday ones. Unlisted tools can still be called.
	AllTools bool
	// DevTools lists the tools for debugging a web app beside the everyday ones.
	DevTools bool
	// CoreTools lists only the tools that every task needs.
	CoreTools bool
	// ClaudeTools lists tools with the names and arguments of Claude in Chrome in place of our own.
	ClaudeTools bool
	// Text returns compact text in place of JSON.
	Text bool
	// Wait is how long a call goes unanswered, and MaxBytes bounds its answer. Zero is no limit.
	Wait     time.Duration
	MaxBytes int
}

// Choose sets the options from the CLI's flags or the URL's query. A value may be empty.
func (o *Options) Choose(valueOf func(name string) string) error {
	value := func(name string) string { return strings.ToLower(strings.TrimSpace(valueOf(name))) }
	tools, results := value("tools"), value("results")
	if !slices.Contains([]string{"", "core", "everyday", "dev", "all", "claude"}, tools) {
		return command.ErrInvalidRequest.Errorf("tools must be core, everyday, dev or all, or else claude.")
	}
	if !slices.Contains([]string{"", "json", "text"}, results) {
		return command.ErrInvalidRequest.Errorf("results must be json or text.")
	}
	o.CoreTools, o.DevTools, o.AllTools, o.ClaudeTools = tools == "core", tools == "dev", tools == "all", tools == "claude"
	o.Text = results == "text" || o.ClaudeTools
	var err error
	if o.Wait, err = time.ParseDuration(cmp.Or(value("wait"), defaultWait.String())); err != nil || o.Wait < 0 {
		return command.ErrInvalidRequest.Errorf("wait takes a length of time such as 50s or 10m, or 0 for no limit.")
	}
	if o.MaxBytes, err = strconv.Atoi(cmp.Or(value("max-bytes"), strconv.Itoa(defaultMaxBytes))); err != nil || o.MaxBytes != 0 && o.MaxBytes < leastMaxBytes {
		return command.ErrInvalidRequest.Errorf("max-bytes takes a number from %d, or 0 for no limit.", leastMaxBytes)
	}
	return nil
}

func (o *Options) instructions() string {
	switch {
	case o.ClaudeTools:
		return claudeInstructions
	case o.CoreTools:
		return coreInstructions
	}
	return ownInstructions
}

func (o *Options) lists(spec *command.Spec) bool {
	if o.CoreTools {
		return coreTools[spec.Tool]
	}
	return spec.Tool != "" && (spec.Everyday || o.AllTools || spec.Dev && o.DevTools)
}
