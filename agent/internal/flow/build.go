package flow

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tabwire/tabwire/agent/command"
)

// redacted is what the browser puts in the place of a secret.
const redacted = "[redacted]"

// builder turns recorded steps into a flow's.
type builder struct {
	flow Flow
	// tabs has the number of each tab that a step has opened.
	tabs map[string]int
	// used are the tabs that have steps.
	used  map[string]bool
	typed []string
}

// Build makes a flow of recorded steps. What was secret becomes a variable that must be given.
func Build(recorded []command.RecordedStep) *Flow {
	b := builder{tabs: map[string]int{}, used: map[string]bool{}}
	for _, step := range recorded {
		b.used[step.TabID] = true
	}
	for index, step := range recorded {
		if index+1 < len(recorded) && isSuperseded(step, recorded[index+1]) {
			continue
		}
		b.add(step)
	}
	return &b.flow
}

// isSuperseded reports whether a step adds nothing to the next: a key of a secret, or a plain click into a field.
func isSuperseded(step, next command.RecordedStep) bool {
	if step.Secret && next.Secret && step.Element == nil && next.Element == nil && step.Args["submit"] == nil {
		return true
	}
	isPlainClick := step.Type == "click" && len(step.Args) == 0 && step.Element != nil
	return isPlainClick && next.Type == "fill" && next.Element != nil && step.Element.Role == "textbox" &&
		step.Element.Path == next.Element.Path && step.TabID == next.TabID
}

func (b *builder) add(recorded command.RecordedStep) {
	step := recorded.FlowStep
	if step.Args == nil {
		step.Args = map[string]any{}
	}
	step.Tab = b.numberTab(&step, recorded)
	for _, popup := range recorded.Popups {
		if b.used[popup] && step.Expect != nil {
			b.tabs[popup] = len(b.tabs)
			step.Expect.Tabs = append(step.Expect.Tabs, b.tabs[popup])
		}
	}
	if step.Type == VaultFill && step.Args["field"] == "totp" {
		step.Type = FillTOTP
		delete(step.Args, "field")
	}
	if text, isText := step.Args["text"].(string); isText {
		b.typed = append(b.typed, wordsOf(text)...)
	}
	b.hideSecrets(&step, recorded.Secret)
	loosen(step.Expect, b.typed)
	if string(compact(step.Expect)) == "{}" {
		step.Expect = nil
	}
	b.flow.Steps = append(b.flow.Steps, step)
}

// numberTab begins a tab that no step has opened with the page that it showed.
func (b *builder) numberTab(step *command.FlowStep, recorded command.RecordedStep) int {
	number, known := b.tabs[recorded.TabID]
	if known {
		return number
	}
	number = len(b.tabs)
	b.tabs[recorded.TabID] = number
	opening := NewTab
	if number == 0 {
		opening = "navigate"
	}
	switch {
	case step.Type == NewTab || step.Type == "navigate":
		step.Type, step.Args = opening, map[string]any{"url": cmp.Or[any](step.Args["url"], "about:blank")}
	case number > 0 || recorded.PageURL != "":
		start := command.FlowStep{Type: opening, Args: map[string]any{"url": cmp.Or(recorded.PageURL, "about:blank")}}
		b.add(command.RecordedStep{FlowStep: start, TabID: recorded.TabID})
	}
	return number
}

func (b *builder) hideSecrets(step *command.FlowStep, intoSecretField bool) {
	if intoSecretField && step.Type == "select" {
		step.Args["values"] = []any{redacted}
	} else if intoSecretField {
		step.Args["text"] = redacted
	}
	rewrite(step, func(text string, at place) string {
		for at != shown && strings.Contains(text, redacted) {
			text = strings.Replace(text, redacted, "{{"+b.secretFor(step.Element)+"}}", 1)
		}
		return text
	})
}

// secretFor declares a variable named after its field.
func (b *builder) secretFor(field *command.Fingerprint) string {
	name := "secret"
	if field != nil {
		words := wordsOf(cmp.Or(field.Name, field.Attributes["name"], field.Attributes["type"]))
		if label := strings.Join(words[:min(len(words), 3)], "_"); variableName().MatchString(label + "_99") {
			name = label
		}
	}
	free := name
	for count := 2; b.flow.Variables[free].Secret; count++ {
		free = fmt.Sprintf("%s_%d", name, count)
	}
	b.flow.declare(free, Variable{Secret: true})
	return free
}

var sentenceBreak = regexp.MustCompile(`[^\pL\pM\pN ]+`)

// loosen takes out of what followed a step whatever another run will not repeat: numbers, and words that were typed.
func loosen(sequel *command.Sequel, typed []string) {
	if sequel == nil {
		return
	}
	varies := func(text string) bool {
		return strings.ContainsFunc(text, unicode.IsDigit) || sharesWord(text, typed) || strings.Contains(text, "redacted")
	}
	pattern := func(path string) string {
		segments := strings.Split(path, "/")
		for index, segment := range segments {
			if varies(segment) {
				segments[index] = "*"
			}
		}
		return strings.Join(segments, "/")
	}
	sequel.URL = pattern(sequel.URL)
	for index, request := range sequel.Requests {
		sequel.Requests[index].Path = pattern(request.Path)
	}
	longest := ""
	for _, phrase := range sentenceBreak.Split(sequel.Text, -1) {
		for words := strings.Fields(phrase); len(words) > 0; {
			end := slices.IndexFunc(words, varies)
			if end < 0 {
				end = len(words)
			}
			if run := strings.Join(words[:end], " "); len(run) > max(len(longest), 3) {
				longest = run
			}
			words = words[min(end+1, len(words)):]
		}
	}
	sequel.Text = longest
}
