package surfaces

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

// toolList is the server's raw answer to tools/list.
func toolList(t *testing.T, flags ...string) rig.JSON {
	output := rig.Shared(t).RunInput(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, append([]string{"mcp"}, flags...)...)
	list := rig.ParseJSON(output.Stdout)
	if len(list.Get("result.tools").Array()) == 0 {
		t.Fatal(output)
	}
	return list
}

func TestTheEverydayToolsFitTheirBudget(t *testing.T) {
	size := len(toolList(t).Raw)
	t.Logf("tools/list is %d bytes, and %d with --tools all", size, len(toolList(t, "--tools", "all").Raw))
	if size > 14_000 {
		t.Errorf("tools/list is %d bytes; shorten a description or hide a field", size)
	}
}

func TestTheCoreToolsDoATaskAndNameNoOtherTool(t *testing.T) {
	b, site := rig.Shared(t), serveShop(t)
	list := toolList(t, "--tools", " Core ")
	if len(list.Raw) > 5400 {
		t.Errorf("the core list is %d bytes; shorten a description or hide a field", len(list.Raw))
	}
	overHTTP := sdkOptions{Version: newestProtocol, URL: b.URL + "/mcp?tools=core&results=text", token: b.Secret()}
	for n, client := range []*sdk{stdio(t, b.Machine, "--tools", "core", "--results", "text"), connect(t, b.Machine, overHTTP)} {
		want.Equal(t, client.ask("list").Get("tools.#.name").Raw, list.Get("result.tools.#.name").Raw, "the tools")
		steps := func(steps ...rig.Args) rig.Args { return rig.Args{"actions": steps} }
		said := textOf(client.call("tab", rig.Args{"action": "create", "url": fmt.Sprint(site.URL, "/?core=", n)}))
		page := b.Find(t, fmt.Sprint("?core=", n))
		said += client.fail("actions", steps(rig.Args{"type": "click", "target": "#missing", "timeoutMs": 1}))
		client.call("actions", steps(rig.Args{"type": "click", "target": "#empty"}))
		said += client.fail("snapshot", nil)
		said += textOf(client.call("actions", steps(
			rig.Args{"type": "dialog", "action": "accept"},
			rig.Args{"type": "select", "target": "#tea", "values": []string{"Sencha"}},
			rig.Args{"type": "click", "target": "#order"},
		)))
		want.Equal(t, page.Eval("emptied").Bool(), true, "whether the dialog was accepted")
		wantOrders(t, page, ",Sencha,false")
		page.Close()
		want.Contains(t, said, "wait step", "step of type dialog", "Ordered Sencha")
		for _, named := range regexp.MustCompile(`browser_[a-z_]+`).FindAllString(said+list.Raw, -1) {
			want.Contains(t, list.Get("result.tools.#.name").Raw, `"`+named+`"`)
		}
	}
}

func TestEveryModelVendorAcceptsTheSchemas(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(rig.Root(), "docs/mcp.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range toolList(t, "--tools", "all").Get("result.tools").Array() {
		name := tool.Get("name").String()
		if !regexp.MustCompile(`^[a-z_]{1,50}$`).MatchString(name) || tool.Get("description").String() == "" {
			t.Errorf("%s lacks a plain name or a description", name)
		}
		if tool.Get("annotations.readOnlyHint").Exists() == tool.Get("annotations.destructiveHint").Exists() || tool.Get("outputSchema").Exists() {
			t.Errorf("%s needs one annotation and no output schema: %s", name, tool.Get("annotations"))
		}
		if !strings.Contains(string(manual), "`"+strings.TrimPrefix(name, "browser_")+"`") {
			t.Errorf("docs/mcp.md does not list %s", name)
		}
		lintSchema(t, name, tool.Get("inputSchema"), true)
	}
}

func lintSchema(t *testing.T, path string, schema rig.JSON, root bool) {
	for keyword := range schema.Map() {
		if !slices.Contains([]string{"type", "description", "enum", "items", "properties", "required"}, keyword) {
			t.Errorf("%s uses %s", path, keyword)
		}
	}
	switch kind := schema.Get("type").String(); {
	case kind == "object":
		properties := schema.Get("properties")
		if !properties.IsObject() || !root && len(properties.Map()) == 0 {
			t.Errorf("%s has no properties", path)
		}
		for key, property := range properties.Map() {
			lintSchema(t, path+"."+key, property, false)
		}
		for _, key := range schema.Get("required").Array() {
			if !properties.Get(key.String()).Exists() {
				t.Errorf("%s requires %s, which it does not describe", path, key)
			}
		}
	case root:
		t.Errorf("%s is not an object", path)
	case kind == "array":
		lintSchema(t, path+"[]", schema.Get("items"), false)
	case !slices.Contains([]string{"string", "integer", "number", "boolean"}, kind):
		t.Errorf("%s has the type %q", path, kind)
	}
}

func TestOnlyToolsThatLookAreReadOnly(t *testing.T) {
	readOnly := toolList(t, "--tools", "all").Get("result.tools.#(annotations.readOnlyHint==true)#.name").Raw
	want.Contains(t, readOnly, `"browser_snapshot"`, `"browser_list"`)
	for _, name := range []string{"click", "tab", "task", "session", "exec", "eval", "actions", "extract"} {
		if strings.Contains(readOnly, `"browser_`+name+`"`) {
			t.Errorf("browser_%s is marked read-only", name)
		}
	}
}

func TestEachClientsConfigStartsThisServer(t *testing.T) {
	m := rig.NewMachine(t)
	for client, path := range map[string]string{"Claude Desktop": "mcpServers", "cursor": "mcpServers", "VS-Code": "servers"} {
		launch := rig.ParseJSON(m.Must(t, "mcp", "config", client, "--tools", "all")).Get(path + ".tabwire")
		if launch.Get("command").String() != rig.Binary() || launch.Get("env.TABWIRE_HOME").String() != m.Home {
			t.Errorf("%s: %s", client, launch)
		}
		var flags []string
		for _, arg := range launch.Get("args").Array()[1:] {
			flags = append(flags, arg.String())
		}
		want.Contains(t, toolList(t, flags...).Raw, "browser_hover")
	}
}
