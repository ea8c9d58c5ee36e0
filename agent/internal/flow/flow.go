// Package flow is the format of a saved flow: building one from recorded steps, its variables, its
// files, the rows that it is run for, and other tools' formats.
package flow

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tabwire/tabwire/agent/command"
	"github.com/tabwire/tabwire/agent/internal/dispatch"
)

const (
	formatName = "tabwire-flow"
	version    = 1
	maxSteps   = 1000
)

// Types of step that a batch does not have. The caller's machine runs them.
const (
	NewTab    = "new-tab"
	CloseTab  = "close-tab"
	VaultFill = "vault-fill"
	FillTOTP  = "fill-totp"
	AskHuman  = "ask-human"
	// Until waits for a script's expression to hold. Only an import makes one.
	Until = "until"
)

var callerSteps = map[string]*command.Spec{
	NewTab: command.NewTab.Spec, CloseTab: command.CloseTab.Spec, VaultFill: command.VaultFill.Spec,
	FillTOTP: command.FillTOTP.Spec, AskHuman: command.AskHuman.Spec, Until: command.Eval.Spec,
}

// CallerCommand returns the command of a step that the caller's machine runs, or nil.
func CallerCommand(step command.FlowStep) *command.Spec { return callerSteps[step.Type] }

// Flow is version 1 of a flow's file.
type Flow struct {
	Variables map[string]Variable
	Steps     []command.FlowStep
}

// Variable is written {{name}} in a step.
type Variable struct {
	// Default is nil for one that must be given.
	Default *string `json:"default,omitempty"`
	Secret  bool    `json:"secret,omitempty"`
}

// Parse reads a flow's file or a Chrome Recorder's. Its errors name the source and the position.
func Parse(source string, text []byte) (*Flow, error) {
	var header struct {
		Format  string
		Version json.RawMessage
		Title   *string
		Steps   []json.RawMessage
	}
	in := document{source, text}
	if err := json.Unmarshal(text, &header); err != nil {
		return nil, in.jsonError(0, err)
	}
	switch {
	case len(header.Steps) > maxSteps:
		return nil, in.errorAt(0, "it has more than %d steps. Split it", maxSteps)
	case header.Format == "" && header.Title != nil:
		return fromRecorder(in, header.Steps)
	case header.Format != formatName:
		return nil, in.errorAt(0, `it is neither a flow, which has "format": %q, nor a Chrome Recorder's JSON`, formatName)
	case string(header.Version) != fmt.Sprint(version):
		return nil, in.errorAt(bytes.Index(text, []byte(`"version"`)), "its version is %.20s, and this Tabwire reads %d. If it is newer, update Tabwire", header.Version, version)
	}
	var file struct {
		Format    string
		Version   int
		Variables map[string]Variable
		Steps     []json.RawMessage
	}
	if err := decodeStrictly(text, &file); err != nil {
		return nil, in.jsonError(0, err)
	}
	flow := &Flow{Variables: file.Variables}
	opened := map[int]bool{0: true}
	err := in.eachStep(file.Steps, func(raw json.RawMessage) error {
		var step command.FlowStep
		if err := decodeStrictly(raw, &step); err != nil {
			return err
		}
		flow.Steps = append(flow.Steps, step)
		return checkStep(step, opened)
	})
	if err != nil {
		return nil, err
	}
	for _, name := range flow.names() {
		if !variableName().MatchString(name) || !flow.uses(name) {
			return nil, in.errorAt(bytes.Index(text, []byte(`"variables"`)), "no step has {{%.40s}}. Use that variable, or remove it", name)
		}
	}
	return flow, nil
}

// Clone returns a copy that shares nothing.
func (f *Flow) Clone() *Flow { return clone(f) }

func (f *Flow) names() []string { return slices.Sorted(maps.Keys(f.Variables)) }

func decodeStrictly(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// checkStep finds what the step's command would refuse. It adds the tabs that the step opens.
func checkStep(step command.FlowStep, opened map[int]bool) error {
	spec := CallerCommand(step)
	if spec == nil && slices.Contains(command.StepTypes(), step.Type) {
		spec = command.Step{"type": step.Type}.Spec()
	}
	switch step.Type {
	case "upload":
		spec = command.Upload.Spec
	case Change:
		spec = command.Fill.Spec
	}
	if spec == nil {
		return fmt.Errorf("there is no type of step %.40q", step.Type)
	}
	if step.Type == NewTab {
		opened[step.Tab] = true
	}
	if !opened[step.Tab] {
		return fmt.Errorf("no earlier step opens tab %d", step.Tab)
	}
	if step.Expect != nil {
		for _, tab := range step.Expect.Tabs {
			opened[tab] = true
		}
	}
	if step.Element != nil && spec.Args().Field("selector") == nil {
		return fmt.Errorf("%s takes no element", step.Type)
	}
	if step.Args["tabId"] != nil {
		return errors.New("a step names its tab by number, as tab")
	}
	if err := dispatch.CheckArgs(spec, step.Args); err != nil {
		return err
	}
	return dispatch.CheckArgs(command.FlowReplay.Spec, command.FlowReplayArgs{Steps: []command.FlowStep{step}, StepMs: 1})
}

// Marshal writes the file, with a line for each part of a step.
func (f *Flow) Marshal() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n  \"format\": %q,\n  \"version\": %d,\n", formatName, version)
	if len(f.Variables) > 0 {
		fmt.Fprintf(&out, "  \"variables\": %s,\n", compact(f.Variables))
	}
	out.WriteString(`  "steps": [`)
	for index, step := range f.Steps {
		if index > 0 {
			out.WriteString(",")
		}
		// Leaving out what follows on lines of its own gives the start of the object.
		head := compact(command.FlowStep{Type: step.Type, Tab: step.Tab, Args: step.Args, Save: step.Save})
		fmt.Fprintf(&out, "\n    %s", bytes.TrimSuffix(head, []byte("}")))
		for _, part := range []struct {
			key   string
			value any
		}{{"element", step.Element}, {"onto", step.Onto}, {"expect", step.Expect}} {
			if text := compact(part.value); string(text) != "null" {
				fmt.Fprintf(&out, ",\n      %q: %s", part.key, text)
			}
		}
		out.WriteString("}")
	}
	out.WriteString("\n  ]\n}\n")
	return out.Bytes()
}

// compact encodes values that came from JSON, which cannot fail.
func compact(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes())
}

// clone copies a value that came from JSON.
func clone[T any](value T) (copied T) {
	_ = json.Unmarshal(compact(value), &copied)
	return copied
}
