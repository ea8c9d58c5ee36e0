package apps_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tabwire/tabwire/test/internal/apps"
	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

// Monaco would indent each line further and close the brackets twice, if this were typed.
const yaml = `service:
  name: "tea room"
  ports: [80, 443]
  shelves:
    - kind: green
      jars:
        - sencha

    - kind: black
open: true
`

// editNode opens a node's editor. Node-RED times a double click by its own clock, so it misses one
// if handling the first press takes it 650 ms.
func editNode(c *caller, label, title string) {
	c.t.Helper()
	node := c.see(`REF rect [^\n]*\n\s*` + label + `\n`)[1]
	rig.Eventually(c.t, title, func() bool {
		c.run("click", node, "--double")
		return c.try("wait", "--text", title, "--timeout", "20000").Exit == 0
	})
}

func TestNodeRED(t *testing.T) {
	nodeRED := apps.StartNodeRED(t)
	c := open(t, nodeRED.URL)
	c.see(`link "Flow 1"`)

	canvas := c.see(`REF div[^\n]* scrollable`)[1]
	for _, node := range [][2]string{{"http in", "left"}, {"template", "top"}, {"http response", "right"}} {
		c.run("drag", c.ref(`div "`+node[0]+`"`), canvas, "--at", node[1])
	}
	// From left to right: the request's output, the template's input and output, the response's input.
	const port = `REF rect [^\n]*flow-port`
	ports := c.see(`(?s)` + port + `.*?` + port + `.*?` + port + `.*?` + port)
	c.run("drag", ports[1], ports[2])
	c.run("drag", ports[3], ports[4])

	editNode(c, "http", "Edit http in node")
	c.fill(`textbox "URL"`, "/shop.yaml")
	c.click(`button "Done"`)
	c.run("wait", "--text", "Edit http in node", "--state", "hidden", "--timeout", patience)

	editNode(c, "template", "Edit template node")
	c.run("select", c.ref(`combobox value="mustache"`), "YAML")
	want.NoError(t, os.WriteFile(filepath.Join(c.Dir, "shop.yaml"), []byte(yaml), 0o600))
	c.run("fill", c.ref(`textbox "Editor content`), "--file", "shop.yaml")
	c.click(`button "Done"`)
	c.run("wait", "--text", "Edit template node", "--state", "hidden", "--timeout", patience)

	c.click(`link "Deploy"`)
	rig.Eventually(t, "the flow to run", func() bool { return nodeRED.Serves("/shop.yaml") })
	want.Equal(t, nodeRED.Get(t, "/shop.yaml"), yaml)
	want.Fields(t, rig.ParseJSON(nodeRED.Get(t, "/flows")), "#.type", `["tab","http in","template","http response"]`, "2.format", "yaml")
}
