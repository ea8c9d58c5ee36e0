package browsercmd

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tabwire/tabwire/agent/client"
	"github.com/tabwire/tabwire/agent/command"
	"github.com/tabwire/tabwire/agent/mcpserver"
	"github.com/tabwire/tabwire/cli/internal/cmdutil"
)

// invocation is one run of a catalogue command.
type invocation struct {
	*cmdutil.Env
	ctx  context.Context
	cmd  *cobra.Command
	spec *command.Spec
	// words are the positional words that are not yet in args.
	words []string
	args  map[string]any

	routing   cmdutil.Routing
	connected *client.Client
}

func (i *invocation) run(custom customization, input *inputSource) error {
	if custom.before != nil {
		if err := custom.before(i); err != nil {
			return err
		}
	}
	if err := i.collectArgs(input); err != nil {
		return err
	}
	if observe := mcpserver.ObserveByDefault(i.spec); observe != nil && i.args["observe"] == nil && i.wantsCompactText() && !i.JSON {
		i.args["observe"] = observe
	}
	if custom.check != nil {
		if err := custom.check(i); err != nil {
			return err
		}
	}
	if custom.run != nil {
		return custom.run(i)
	}
	result, err := i.send()
	if err != nil {
		i.printChangesBefore(err)
		return err
	}
	if custom.print != nil {
		return custom.print(i, result)
	}
	return i.printResult(result)
}

// send runs the command with the arguments as they stand.
func (i *invocation) send() (result json.RawMessage, err error) {
	args, err := json.Marshal(i.args)
	if err != nil {
		return nil, err
	}
	if i.connected == nil {
		if i.connected, err = i.routing.Client(i.ctx, i.Env); err != nil {
			return nil, err
		}
	}
	events := eventPrinter{Env: i.Env, bytes: i.spec.Group == command.GroupFiles || i.args["save"] != nil}
	defer events.finish()
	return i.connected.WithEvents(events.print).Raw(i.ctx, i.spec.Name, args)
}

// printChangesBefore shows what a failed batch had changed, since the next reply will not repeat it.
func (i *invocation) printChangesBefore(err error) {
	if i.JSON || i.spec != command.Actions.Spec || !strings.EqualFold(fmt.Sprint(i.args["observe"]), "changes") {
		return
	}
	if done := mcpserver.BatchSoFar(command.AsError(err)); done != "" {
		i.Println(done)
	}
}

// printResult prints a result as the catalogue renders it, or as JSON.
func (i *invocation) printResult(result json.RawMessage) error {
	if i.JSON {
		return i.PrintJSON(result)
	}
	args, err := json.Marshal(i.args)
	if err != nil {
		return err
	}
	text, err := i.render(args, result)
	switch {
	case err != nil:
	case i.spec.Risk == command.RiskScript || i.spec == command.Network.Spec && (i.args["body"] == true || i.args["requestBody"] == true):
		i.PrintData(text)
	default:
		i.Println(text)
	}
	return err
}

func (i *invocation) wantsCompactText() bool {
	return strings.EqualFold(strings.TrimSpace(i.Getenv("TABWIRE_OUTPUT")), "text")
}

func (i *invocation) render(args, result json.RawMessage) (string, error) {
	if !i.wantsCompactText() {
		return i.spec.Text(args, result)
	}
	return mcpserver.CompactText(i.spec, args, result)
}
