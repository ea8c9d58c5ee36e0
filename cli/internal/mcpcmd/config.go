package mcpcmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabwire/tabwire/agent/mcpserver"
	"github.com/tabwire/tabwire/cli/internal/cmdutil"
)

// mcpLaunch is how a client starts the server.
type mcpLaunch struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
}

var mcpClients = map[string]struct {
	where string
	print func(*cmdutil.Env, mcpLaunch) error
}{
	"claude-code":    {"Run this command.", printClaudeCodeConfig},
	"claude-desktop": {"Merge this into claude_desktop_config.json (Settings, Developer, Edit Config), then restart.", printJSONConfig},
	"codex":          {"Add this to ~/.codex/config.toml.", printCodexConfig},
	"cursor":         {"Merge this into ~/.cursor/mcp.json.", printJSONConfig},
	"gemini":         {"Merge this into ~/.gemini/settings.json.", printJSONConfig},
	"vscode": {"Merge this into .vscode/mcp.json.", func(env *cmdutil.Env, launch mcpLaunch) error {
		launch.Type = "stdio"
		return env.PrintJSON(map[string]any{"servers": map[string]mcpLaunch{"tabwire": launch}})
	}},
}

func newMCPConfig(env *cmdutil.Env) *cobra.Command {
	names := slices.Sorted(maps.Keys(mcpClients))
	cmd := &cobra.Command{
		Use:       "config CLIENT",
		Short:     "Print the set-up for " + strings.Join(names, ", "),
		Example:   "  tabwire mcp config claude-code\n  tabwire mcp config cursor --remote office",
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, words []string) error {
			withoutSeparators := strings.NewReplacer("-", "", "_", "", " ", "").Replace
			chosen := slices.IndexFunc(names, func(name string) bool {
				return strings.EqualFold(withoutSeparators(name), withoutSeparators(strings.Join(words, "")))
			})
			if chosen < 0 {
				return fmt.Errorf("name a client: %s", strings.Join(names, ", "))
			}
			launch, err := launchFromFlags(env, cmd)
			if err == nil {
				err = env.Home.SaveEnvironment()
			}
			if err != nil {
				return err
			}
			env.Notef("%s", mcpClients[names[chosen]].where)
			return mcpClients[names[chosen]].print(env, launch)
		},
	}
	cmd.Flags().String("browser", "", "Pin the server to a local browser, by `name`")
	cmd.Flags().String("remote", "", "Pin the server to a saved remote, by `name`")
	cmd.Flags().String("tools", "", "Tools to list: core, everyday, dev, all or claude")
	cmd.Flags().String("results", "text", "Form of results: text or json")
	addLimitFlags(cmd)
	return cmd
}

func launchFromFlags(env *cmdutil.Env, cmd *cobra.Command) (mcpLaunch, error) {
	flag := flagsOf(cmd)
	if err := new(mcpserver.Options).Choose(flag); err != nil {
		return mcpLaunch{}, err
	}
	// Only a name goes in: configuration files get shared, and a Device ID is a secret.
	if flag("remote") != "" {
		if _, err := env.Home.Remote(flag("remote")); err != nil {
			return mcpLaunch{}, errors.New("--remote takes a saved remote's name here. Save it first: tabwire remote add NAME DEVICE_ID")
		}
	}
	// A desktop client does not have the shell's PATH or environment.
	binary, err := os.Executable()
	launch := mcpLaunch{Command: binary, Args: []string{"mcp"}, Env: map[string]string{}}
	for _, name := range []string{"results", "tools", "browser", "remote", "wait", "max-bytes"} {
		if flag(name) != "" {
			launch.Args = append(launch.Args, "--"+name, flag(name))
		}
	}
	for _, name := range []string{"TABWIRE_HOME", "TABWIRE_HOST", "TABWIRE_PORT", "TABWIRE_URL"} {
		if value := env.Getenv(name); value != "" {
			launch.Env[name] = value
		}
	}
	return launch, err
}

func printJSONConfig(env *cmdutil.Env, launch mcpLaunch) error {
	return env.PrintJSON(map[string]any{"mcpServers": map[string]mcpLaunch{"tabwire": launch}})
}

func printClaudeCodeConfig(env *cmdutil.Env, launch mcpLaunch) error {
	words := []string{"claude", "mcp", "add", "--scope", "user", "tabwire"}
	for _, name := range slices.Sorted(maps.Keys(launch.Env)) {
		words = append(words, "--env", name+"="+launch.Env[name])
	}
	words = slices.Concat(words, []string{"--", launch.Command}, launch.Args)
	for i, word := range words {
		words[i] = quote(runtime.GOOS, word)
	}
	env.Println(strings.Join(words, " "))
	return nil
}

// quote makes one word for the platform's shell. On Windows that may be cmd or PowerShell, which share only double quotes.
func quote(goos, word string) string {
	switch {
	case regexp.MustCompile(`^[\w/.:=-]+$`).MatchString(word):
		return word
	case goos == "windows":
		// A last backslash would escape the quote.
		trailing := word[len(strings.TrimRight(word, `\`)):]
		return `"` + strings.ReplaceAll(word, `"`, `""`) + trailing + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func printCodexConfig(env *cmdutil.Env, launch mcpLaunch) error {
	// JSON's strings and lists of strings are TOML's too.
	value := func(v any) []byte {
		encoded, _ := json.Marshal(v)
		return encoded
	}
	env.Printf("[mcp_servers.tabwire]\ncommand = %s\nargs = %s\ntool_timeout_sec = 1800", value(launch.Command), value(launch.Args))
	for _, name := range slices.Sorted(maps.Keys(launch.Env)) {
		env.Printf("env.%s = %s", name, value(launch.Env[name]))
	}
	return nil
}
