//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

// peersElement matches both peers' lines, such as: - button "Save" [ref=e12]
var peersElement = regexp.MustCompile(`(?P<role>\w+) "(?P<name>[^"\n]*)"[^\n]*?ref=(?P<ref>\w+)`)

func blankPage(t *testing.T) string { return rig.Serve(t, map[string]string{"/": "Start"}).URL }

var ourElement = regexp.MustCompile(`\[(?P<ref>e\d+)\] (?P<role>\w+) "(?P<name>[^"\n]*)"`)

func asActions(steps []step) (actions []rig.Args) {
	for _, s := range steps {
		action := rig.Args{"type": strings.Replace(s.verb, "dblclick", "double_click", 1), "target": s.ref}
		if s.verb == "fill" {
			action["text"], action["submit"] = s.text, s.submit
		}
		actions = append(actions, action)
	}
	return actions
}

func replyOf(cmd *exec.Cmd) (string, error) {
	text, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, text)
	}
	return string(text), err
}

// tabwireDriver uses MCP with the core tools and text results, where each action says what it changed.
func tabwireDriver(t *testing.T) *driver {
	tool, _ := tabwire(t, blankPage(t), "--tools", "core")
	return &driver{
		name: tabwireMCP, page: tool.page, listBytes: tool.mcp.introductionBytes(), element: ourElement,
		open: func(url string) (string, error) { return tool.mcp.try("browser_navigate", rig.Args{"url": url}) },
		act: func(steps []step, _ string) (string, error) {
			return tool.mcp.try("browser_actions", rig.Args{"actions": asActions(steps)})
		},
		look: func(role, name string, _ bool) (string, error) {
			return tool.mcp.try("browser_find", rig.Args{"text": name, "role": role})
		},
	}
}

// tabwireSkillDriver uses the CLI as its skill teaches.
func tabwireSkillDriver(t *testing.T) *driver {
	browser, page := openAlone(t, blankPage(t), rig.Options{})
	browser.Env = append(browser.Env, "TABWIRE_OUTPUT=text")
	run := func(args ...string) (string, error) { return replyOf(browser.Command(args...)) }
	skill := want.Must(os.ReadFile(filepath.Join(browser.Must(t, "skill", "path"), "SKILL.md")))
	return &driver{
		name: tabwireCLI, page: page, listBytes: len(skill), element: ourElement,
		open: func(url string) (string, error) { return run("navigate", url) },
		act: func(steps []step, _ string) (string, error) {
			return run("actions", string(want.Must(json.Marshal(asActions(steps)))))
		},
		look: func(role, name string, _ bool) (string, error) { return run("find", name, "--role", role) },
	}
}

// playwrightDriver turns off the snapshot and the code after each action. Several steps, and the look or the
// wait after them, go into one piece of code.
func playwrightDriver(t *testing.T) *driver {
	page, endpoint, command := peer(t, blankPage(t), ".bin/playwright-mcp")
	mcp := startServer(t, command("--cdp-endpoint", endpoint, "--snapshot-mode", "none", "--codegen", "none", "--timeout-settle", "0"))
	const snapshot = `await page.waitForLoadState(); return page.ariaSnapshot({mode: "ai"})`
	run := func(code string) (string, error) {
		reply, err := mcp.try("browser_run_code_unsafe", rig.Args{"code": "async (page) => {" + code + "}"})
		// The result is a JSON string, whose escapes a reader need not count twice.
		return strings.NewReplacer(`\n`, "\n", `\"`, `"`).Replace(reply), err
	}
	return &driver{
		name: playwrightMCP, page: page, listBytes: mcp.introductionBytes(), element: peersElement,
		open: func(url string) (string, error) { return run(fmt.Sprintf("await page.goto(%q); %s", url, snapshot)) },
		act: func(steps []step, confirmed string) (string, error) {
			var code string
			for _, s := range steps {
				element := fmt.Sprintf(`await page.locator("aria-ref=%s")`, s.ref)
				if s.verb != "fill" {
					code += element + "." + s.verb + "();"
				} else if code += fmt.Sprintf("%s.fill(%q);", element, s.text); s.submit {
					code += element + `.press("Enter");`
				}
			}
			if confirmed != "" {
				return run(code + fmt.Sprintf("return page.getByText(%q).first().innerText()", confirmed))
			}
			if steps[len(steps)-1].leaves {
				code += snapshot
			}
			return run(code)
		},
		look: func(_, name string, unseen bool) (string, error) {
			if unseen {
				return mcp.try("browser_snapshot", rig.Args{})
			}
			reply, err := mcp.try("browser_find", rig.Args{"text": name})
			// Its first line repeats the words that were searched for.
			return strings.Replace(reply, name, strings.Repeat("?", len(name)), 1), err
		},
	}
}

// agentBrowserDriver uses the CLI, whose batch ends in an interactive snapshot or its delta. Its skill is
// shorter than its MCP tool list.
func agentBrowserDriver(t *testing.T) *driver {
	page, _, command := peer(t, blankPage(t), agentBrowserProgram)
	t.Cleanup(func() { _ = command("close").Run() })
	output(t, command("get", "url"))
	batch := func(lines ...[]string) (string, error) {
		cmd := command("batch", "--bail")
		cmd.Stdin = strings.NewReader(string(want.Must(json.Marshal(lines))))
		return replyOf(cmd)
	}
	snapshot := []string{"snapshot", "--interactive", "--compact"}
	return &driver{
		name: agentBrowserCLI, page: page, listBytes: len(output(t, command("skills", "get", "core"))), element: peersElement,
		open: func(url string) (string, error) { return batch([]string{"open", url}, snapshot) },
		act: func(steps []step, confirmed string) (string, error) {
			var lines [][]string
			for _, s := range steps {
				// Its double click sends one press, which Node-RED does not take for two.
				if s.verb == "dblclick" {
					lines = append(lines, []string{"click", "@" + s.ref})
				}
				if s.verb != "fill" {
					lines = append(lines, []string{s.verb, "@" + s.ref})
				} else if lines = append(lines, []string{"fill", "@" + s.ref, s.text}); s.submit {
					lines = append(lines, []string{"press", "Enter"})
				}
			}
			if confirmed != "" {
				reply, err := batch(append(lines, []string{"wait", "--text", confirmed})...)
				// That the wait ended is the confirmation.
				return reply + confirmed, err
			}
			if steps[len(steps)-1].leaves {
				lines = append(lines, []string{"wait", "--load", "load"})
			}
			return batch(append(lines, snapshot)...)
		},
		look: func(string, string, bool) (string, error) { return batch(snapshot) },
	}
}
