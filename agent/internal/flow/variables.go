package flow

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tabwire/tabwire/agent/command"
)

var (
	// variableName takes a millisecond to compile, which every CLI call would pay.
	variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\pN_-]{0,39}$`) })
	placeholder  = regexp.MustCompile(`\{\{([^{}]+)\}\}`)
)

// Values are variables' values, by name.
type Values map[string]string

// ParseValues reads NAME=VALUE pairs. Its errors never quote one, which may be a password.
func ParseValues(pairs []string) (Values, error) {
	values := Values{}
	for index, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		if !found || !variableName().MatchString(name) {
			return nil, command.ErrInvalidRequest.Errorf("Variable %d is not NAME=VALUE. A name is up to 40 letters, digits, - and _, and starts with a letter.", index+1)
		}
		if _, repeated := values[name]; repeated {
			return nil, command.ErrInvalidRequest.Errorf("The variable %s is given twice.", name)
		}
		values[name] = value
	}
	return values, nil
}

// foldName lets "First name", "first_name" and "firstName" meet.
func foldName(name string) string { return strings.Join(wordsOf(name), "") }

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordRune(r) })
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// Declared returns the values under the names that the flow gives its variables.
func (f *Flow) Declared(given Values) (Values, error) {
	values := Values{}
	for name, value := range given {
		declared, found := f.variableCalled(name)
		if !found {
			return nil, command.ErrInvalidRequest.Errorf("The flow has no variable %s. It has: %s.", name, cmp.Or(strings.Join(f.names(), ", "), "none"))
		}
		values[declared] = value
	}
	return values, nil
}

func (f *Flow) variableCalled(name string) (declared string, found bool) {
	if _, found := f.Variables[name]; found {
		return name, true
	}
	for _, declared := range f.names() {
		if foldName(declared) == foldName(name) {
			return declared, true
		}
	}
	return "", false
}

// WithDefaults completes the values that the steps from that index on need.
func (f *Flow) WithDefaults(given Values, from int) (Values, error) {
	values, rest := Values{}, Flow{Steps: f.Steps[from:]}
	for _, name := range f.names() {
		if value, found := given[name]; found {
			values[name] = value
		} else if fallback := f.Variables[name].Default; fallback != nil {
			values[name] = *fallback
		} else if rest.uses(name) {
			return nil, command.ErrInvalidRequest.Errorf("The variable %s must be given: --var %[1]s=VALUE. Nothing was run.", name)
		}
	}
	return values, nil
}

// place is a kind of text in a step, which decides how a value is written there.
type place int

const (
	entered place = iota // what is typed, chosen or waited for
	address
	localFile
	shown // what a fingerprint has of the page
)

// Args that hold a choice among fixed words, or code, never hold a variable.
var variableArgs = []string{"text", "values", "value", "url", "files", "name", "reason"}

// rewrite replaces each text of a step that may hold a variable.
func rewrite(step *command.FlowStep, change func(string, place) string) {
	for _, key := range variableArgs {
		at := entered
		if key == "url" && step.Type != "wait" {
			at = address
		} else if key == "files" {
			at = localFile
		}
		switch value := step.Args[key].(type) {
		case string:
			step.Args[key] = change(value, at)
		case []any:
			for index, item := range value {
				if text, isText := item.(string); isText {
					value[index] = change(text, at)
				}
			}
		}
	}
	step.Save = change(step.Save, localFile)
	if step.Expect != nil && step.Expect.Dialog != nil {
		step.Expect.Dialog = new(change(*step.Expect.Dialog, shown))
	}
	for _, element := range elementsOf(*step) {
		element.Name = change(element.Name, shown)
		for index, mark := range element.Pinned {
			element.Pinned[index] = change(mark, shown)
		}
	}
}

func elementsOf(step command.FlowStep) []*command.Fingerprint {
	return slices.DeleteFunc([]*command.Fingerprint{step.Element, step.Onto}, func(one *command.Fingerprint) bool { return one == nil })
}

func (f *Flow) uses(name string) (used bool) {
	for _, step := range clone(f.Steps) {
		rewrite(&step, func(text string, _ place) string {
			used = used || strings.Contains(text, "{{"+name+"}}")
			return text
		})
	}
	return used
}

// Bound returns the steps with the values in place. Other text in double braces stays as it is.
func (f *Flow) Bound(values Values) []command.FlowStep {
	steps := clone(f.Steps)
	for index := range steps {
		rewrite(&steps[index], func(text string, at place) string {
			return placeholder.ReplaceAllStringFunc(text, func(written string) string {
				value, known := values[strings.Trim(written, "{}")]
				switch {
				case !known:
					return written
				case at == shown:
					return strings.Join(strings.Fields(value), " ")
				case at == address && !strings.HasPrefix(text, written):
					return escapeInAddress(value)
				}
				return value
			})
		})
	}
	return steps
}

func escapeInAddress(value string) string {
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
}
