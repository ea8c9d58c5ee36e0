// Package mcpcmd is "tabwire mcp": the stdio server, and configuration for MCP clients.
package mcpcmd

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/tabwire/tabwire/agent/mcpserver"
	"github.com/tabwire/tabwire/cli/internal/cmdutil"
)

// New returns the mcp command.
func New(env *cmdutil.Env) *cobra.Command {
	var routing cmdutil.Routing
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve MCP on standard input and output",
		Long: `Serve MCP on standard input and output. The agent also serves it over HTTP at /mcp.

Each tool can name a browser or a saved remote. --browser, --tag or --remote pins the server to one.`,
		Example: "  tabwire mcp config claude-code\n  tabwire mcp --results text\n  tabwire mcp --remote office --tools all",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var options mcpserver.Options
			if err := options.Choose(flagsOf(cmd)); err != nil {
				return err
			}
			return serveMCP(cmd.Context(), env, &routing, options)
		},
	}
	cmd.Flags().String("tools", "everyday", "Tools to list: core, everyday, dev, all, or claude for those of Claude in Chrome")
	cmd.Flags().String("results", "json", "Form of results: json, or text, which takes fewer tokens")
	addLimitFlags(cmd)
	routing.AddFlags(cmd.Flags())
	cmd.AddCommand(newMCPConfig(env))
	return cmd
}

func addLimitFlags(cmd *cobra.Command) {
	cmd.Flags().String("wait", "", "Answer a call as pending after this `time`; default 50s, and 0 is never")
	cmd.Flags().String("max-bytes", "", "The largest result, in `bytes`; default 1000000, and 0 is no limit")
}

func flagsOf(cmd *cobra.Command) func(name string) string {
	return func(name string) string { return cmd.Flag(name).Value.String() }
}

func serveMCP(ctx context.Context, env *cmdutil.Env, routing *cmdutil.Routing, options mcpserver.Options) error {
	if err := env.Home.RestoreEnvironment(); err != nil {
		return err
	}
	// With --direct the client's agent must outlast ctx, to end the session.
	clientCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	c, err := routing.Client(clientCtx, env)
	if err != nil {
		return err
	}
	options.Session = routing.Session(env)
	options.Route = c.Route()
	return mcpserver.ServeStdio(ctx, func(ctx context.Context, request mcpserver.Request) (json.RawMessage, error) {
		return c.With(request.Route).WithSession(request.Session).WithEvents(request.OnEvent).Raw(ctx, request.Command, request.Args)
	}, options, env.Stdin, env.Stdout)
}
