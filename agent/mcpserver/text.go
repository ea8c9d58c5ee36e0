package mcpserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tabwire/tabwire/agent/command"
)

// CompactText renders a result as the CLI does by default, except where a model needs a shorter form.
func CompactText(spec *command.Spec, args, result json.RawMessage) (text string, err error) {
	switch spec {
	case command.Screenshot.Spec:
		return compact(result), nil
	case command.Actions.Spec, command.PollTask.Spec:
		var batch command.TaskResult
		err = json.Unmarshal(result, &batch)
		text = taskText(batch.Task)
	case command.NewTab.Spec, command.TabAction.Spec:
		var opened struct{ Changes *command.Changes }
		var rest map[string]json.RawMessage
		if cmp.Or(json.Unmarshal(result, &opened), json.Unmarshal(result, &rest)) != nil || opened.Changes == nil {
			return compact(result), nil
		}
		delete(rest, "changes")
		result, err = json.Marshal(rest)
		return opened.Changes.After(compact(result)), err
	default:
		text, err = spec.Text(args, result)
	}
	if strings.HasPrefix(text, "{\n") && json.Valid([]byte(text)) {
		text = compact([]byte(text))
	}
	return text, err
}

// shotNote gives the screenshot's id, which a model passes back to click on the image's pixels.
func shotNote(result json.RawMessage) string {
	_, rest, found := bytes.Cut(result, []byte(`"screenshotId":"`))
	if id, _, _ := bytes.Cut(rest, []byte(`"`)); found {
		return "\nscreenshotId: " + string(id)
	}
	return ""
}

// holdsFailure reports whether a result says that a script in the page threw, or that extract failed half way.
func holdsFailure(spec *command.Spec, result json.RawMessage) bool {
	var outcome struct {
		ExceptionDetails *struct{}
		Failed           bool
	}
	mayFail := spec == command.Eval.Spec || spec == command.Extract.Spec
	return mayFail && json.Unmarshal(result, &outcome) == nil && (outcome.ExceptionDetails != nil || outcome.Failed)
}

func compact(value json.RawMessage) string {
	var compacted bytes.Buffer
	_ = json.Compact(&compacted, value)
	return unescaper.Replace(compacted.String())
}

// taskText renders a line for the task, a line for each step with a notable result, and the observation.
func taskText(task command.Task) string {
	lines := []string{fmt.Sprintf("%s: %d of %d steps.", task.Status, task.CompletedActions, task.TotalActions)}
	if task.FinishedAt == 0 {
		lines = append(lines, strings.TrimSpace("Poll it with browser_task, or tabwire task, and the id "+task.ID+". "+task.Waiting))
	}
	lines = append(lines, stepLines(task)...)
	if err := task.Err(); err != nil {
		lines = append(lines, err.Error())
	}
	if failed := task.ObservationError; failed != nil {
		lines = append(lines, "The page could not be read: "+failed.Message)
	}
	if task.Observation != nil {
		observation, _ := json.Marshal(task.Observation)
		page, _ := command.Observe.Text([]byte("{}"), observation)
		lines = append(lines, page)
	}
	return task.Changes.After(strings.Join(lines, "\n"))
}

// ObserveByDefault returns the value of observe that goes with compact text, or nil for a command that is no action.
func ObserveByDefault(spec *command.Spec) any {
	switch field := spec.Args().Field("observe"); {
	case field == nil:
		return nil
	case field.Type == "boolean":
		return true
	}
	return "changes"
}

var noteworthy = []string{"navigation", "popups", "dialog", "downloads", "tabClosed", "warning"}

func stepLines(task command.Task) (lines []string) {
	for index, result := range task.Results {
		notes := map[string]any{}
		for _, key := range noteworthy {
			if value, ok := result[key]; ok {
				notes[key] = value
			}
		}
		for _, key := range []string{"scrolled", "navigated"} {
			if result[key] == false {
				notes[key] = false
			}
		}
		if len(notes) > 0 {
			encoded, _ := json.Marshal(notes)
			lines = append(lines, fmt.Sprintf("actions[%d] (%v): %s", index, result["type"], compact(encoded)))
		}
	}
	return lines
}

// detailsText adds what an error's message leaves out: what a batch or a script did before it failed.
func detailsText(failure *command.Error) string {
	printed, _ := failure.Details["printed"].(string)
	return "\n" + BatchSoFar(failure) + printed + command.FailedRun(failure).Report()
}

// BatchSoFar renders what the steps of a failed batch did before the error. It is empty for any other error.
func BatchSoFar(failure *command.Error) string {
	var task command.Task
	encoded, _ := json.Marshal(failure.Details["task"])
	_ = json.Unmarshal(encoded, &task)
	return strings.TrimPrefix(task.Changes.After(strings.Join(stepLines(task), "\n")), "\n")
}
