//go:build bench

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

// tool is one way to drive a page. Each has a browser to itself, so none pays for another's debugger.
type tool struct {
	name string
	page *rig.Page
	// A tool leaves out what it is not measured on.
	tabs, click, screenshot, snapshot func() string
	eval, fill                        func(text string) string
	// start runs a new MCP server up to its first answer from the browser.
	start func() *server
	mcp   *server
}

const (
	tabwireMCP, tabwireCLI = "Tabwire MCP", "Tabwire CLI"
	bareExtension          = "bare extension"
	agentBrowserMCP        = "agent-browser MCP"
	agentBrowserCLI        = "agent-browser CLI"
	playwrightMCP          = "Playwright MCP"
	devtoolsMCP            = "DevTools MCP"
)

var peersOverMCP = []string{agentBrowserMCP, playwrightMCP, devtoolsMCP}

// openAlone starts a browser whose only tab shows the URL.
func openAlone(t *testing.T, url string, options rig.Options) (*rig.Browser, *rig.Page) {
	browser := rig.Start(t, options)
	page := browser.Find(t, "about:blank")
	page.Send("Page.navigate", rig.Args{"url": url})
	page.WaitFor(`location.protocol === "http:" && document.readyState === "complete"`)
	return browser, page
}

func output(t *testing.T, cmd *exec.Cmd) string {
	text, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args, err, text)
	}
	return string(text)
}

// overMCP completes a tool whose calls go to tool.mcp.
func overMCP(t *testing.T, tool *tool, command func() *exec.Cmd, list string, listArgs rig.Args) *tool {
	tool.tabs = func() string { return tool.mcp.call(list, listArgs) }
	tool.start = func() *server {
		s := startServer(t, command())
		s.call(list, listArgs)
		return s
	}
	tool.mcp = tool.start()
	return tool
}

func tabwire(t *testing.T, url string, flags ...string) (mcp *tool, browser *rig.Browser) {
	browser, page := openAlone(t, url, rig.Options{})
	mcp = &tool{name: tabwireMCP, page: page}
	mcp.eval = func(text string) string { return mcp.mcp.call("browser_eval", rig.Args{"expression": text}) }
	mcp.click = func() string { return mcp.mcp.call("browser_click", rig.Args{"selector": "#count", "observe": false}) }
	mcp.fill = func(text string) string {
		return mcp.mcp.call("browser_fill", rig.Args{"selector": "#note", "text": text, "observe": false})
	}
	mcp.screenshot = func() string { return mcp.mcp.call("browser_screenshot", rig.Args{}) }
	mcp.snapshot = func() string { return mcp.mcp.call("browser_snapshot", rig.Args{}) }
	line := append([]string{"mcp", "--results", "text"}, flags...)
	return overMCP(t, mcp, func() *exec.Cmd { return browser.Command(line...) }, "browser_tabs", rig.Args{}), browser
}

func onCommandLine(t *testing.T, name string, page *rig.Page, command func(...string) *exec.Cmd) *tool {
	return &tool{
		name: name, page: page,
		eval:  func(text string) string { return output(t, command("eval", text)) },
		click: func() string { return output(t, command("click", "#count")) },
		fill:  func(text string) string { return output(t, command("fill", "#note", text)) },
	}
}

// peer starts a browser with a debugging port, and returns the way to run a peer's program beside it.
func peer(t *testing.T, url, program string) (page *rig.Page, endpoint string, command func(...string) *exec.Cmd) {
	port := strconv.Itoa(rig.FreePort(t))
	browser, page := openAlone(t, url, rig.Options{Flags: []string{"--remote-debugging-port=" + port}})
	path := filepath.Join(rig.Root(), "test/bench/peers/node_modules", program)
	want.NoError(t, os.Chmod(path, 0o755))
	env := slices.Concat(browser.Env, []string{
		"AGENT_BROWSER_CDP=" + port, "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1", "CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1",
	})
	return page, "http://127.0.0.1:" + port, func(args ...string) *exec.Cmd {
		cmd := exec.Command(path, args...)
		cmd.Dir, cmd.Env = browser.Dir, env
		return cmd
	}
}

var agentBrowserProgram = "agent-browser/bin/agent-browser-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)

func agentBrowser(t *testing.T, url string) (mcp, cli *tool) {
	page, _, command := peer(t, url, agentBrowserProgram)
	t.Cleanup(func() { _ = command("close").Run() })
	mcp = &tool{name: agentBrowserMCP, page: page}
	call := func(name string, args rig.Args) string { return mcp.mcp.call("agent_browser_"+name, args) }
	mcp.eval = func(text string) string { return call("eval", rig.Args{"script": text}) }
	mcp.click = func() string { return call("click", rig.Args{"selector": "#count"}) }
	mcp.fill = func(text string) string { return call("fill", rig.Args{"selector": "#note", "text": text}) }
	mcp.screenshot = func() string { return call("screenshot", rig.Args{}) }
	mcp.snapshot = func() string { return call("snapshot", rig.Args{"interactive": false}) }
	overMCP(t, mcp, func() *exec.Cmd { return command("mcp") }, "agent_browser_tab_list", rig.Args{})
	return mcp, onCommandLine(t, agentBrowserCLI, page, command)
}

// playwright is tuned: no settling wait, and no snapshot after each action.
func playwright(t *testing.T, url string) *tool {
	page, endpoint, command := peer(t, url, ".bin/playwright-mcp")
	mcp := &tool{name: playwrightMCP, page: page}
	call := func(name string, args rig.Args) string { return mcp.mcp.call("browser_"+name, args) }
	mcp.eval = func(text string) string { return call("evaluate", rig.Args{"function": "() => " + text}) }
	mcp.click = func() string { return call("click", rig.Args{"target": "#count"}) }
	mcp.fill = func(text string) string { return call("type", rig.Args{"target": "#note", "text": text}) }
	mcp.screenshot = func() string { return call("take_screenshot", rig.Args{"scale": "css"}) }
	mcp.snapshot = func() string { return call("snapshot", rig.Args{}) }
	return overMCP(t, mcp, func() *exec.Cmd {
		return command("--cdp-endpoint", endpoint, "--timeout-settle", "0", "--snapshot-mode", "none", "--timeout-action", "60000")
	}, "browser_tabs", rig.Args{"action": "list"})
}

func devtools(t *testing.T, url string) *tool {
	page, endpoint, command := peer(t, url, ".bin/chrome-devtools-mcp")
	mcp := &tool{name: devtoolsMCP, page: page}
	call := func(name string, args rig.Args) string {
		args["pageId"] = 1
		return mcp.mcp.call(name, args)
	}
	uids := map[string]string{}
	uid := func(label string) string {
		if uids[label] == "" {
			uids[label] = regexp.MustCompile(`uid=(\S+) ` + label).FindStringSubmatch(mcp.snapshot())[1]
		}
		return uids[label]
	}
	mcp.eval = func(text string) string {
		return call("evaluate_script", rig.Args{"function": "() => " + text, "waitForStableDom": false})
	}
	mcp.click = func() string { return call("click", rig.Args{"uid": uid(`button "Count"`)}) }
	mcp.fill = func(text string) string { return call("fill", rig.Args{"uid": uid(`textbox "Note"`), "value": text}) }
	mcp.screenshot = func() string { return call("take_screenshot", rig.Args{}) }
	mcp.snapshot = func() string { return call("take_snapshot", rig.Args{}) }
	return overMCP(t, mcp, func() *exec.Cmd {
		return command("--browserUrl", endpoint, "--no-usage-statistics", "--no-performance-crux")
	}, "list_pages", rig.Args{})
}
