package see_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/agent/command"
	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

func TestReadGivesTheMainContentAsMarkdown(t *testing.T) {
	tab := open(t, "article.html")
	result := tab.Do("read", nil)
	markdown := result.Get("snapshot").String()
	want.Contains(t, plain(markdown),
		"# On tea\n\nSteep **gently**, as [the guide](http://127.0.0.1/guide.html) says.\n\n## Kinds\n\n- Green\n",
		"  - Sencha\n- Black\n\n| Tea | Heat |\n|---|---|\n| Green | 70 °C |\n\n| Cup | Size |\n|---|---|\n| Mug | Large |\n",
		"```go\nif hot {\n\twait()\n}\n```\n\n![A leaf](http://127.0.0.1/dot.svg)\n",
		"Left\n\nRight\n\nShadow words\n\nFramed words\n\nLast words")

	want.Lacks(t, plain(markdown), "Hidden words", "Undisplayed", "Site navigation", "Small print")
	if result.Get("scope").String() != "main" || result.Get("source").Exists() {
		t.Errorf("got %s", result.Raw)
	}
	want.Contains(t, plain(tab.Do("read", rig.Args{"target": "body"}).Get("snapshot").String()), "Site navigation", "Small print")
	want.Text(t, plain(tab.Do("observe", rig.Args{"mode": "read"}).Get("snapshot").String()), plain(markdown))
	want.Text(t, plain(rig.Shared(t).Must(t, "read", "--tab", tab.ID, "--ref", "#last")), "On tea\nhttp://127.0.0.1/article.html\nLast words")

	diff := rig.Args{"diff": true}
	want.Text(t, plain(tab.Do("read", diff).Get("snapshot").String()), "(no changes)")
	tab.Eval(`last.textContent = "Other words"`)
	want.Text(t, plain(tab.Do("read", diff).Get("snapshot").String()), "- Last words\n+ Other words")
}

func TestReadPagesThroughALongText(t *testing.T) {
	const rows = 2000
	tab := open(t, fmt.Sprint("table.html?rows=", rows))
	var wanted strings.Builder
	wanted.WriteString("# Orders\n\n| No. | Item | Action |\n|---|---|---|\n")
	for n := range rows {
		fmt.Fprintf(&wanted, "| %d | [Item %d](http://127.0.0.1/item/%d) | Edit |\n", n, n, n)
	}
	want.Text(t, plain(joinedParts(tab.Caller, "read", 20000)), wanted.String()+"\nThe end")

	next := rig.Args{"cursor": tab.Do("read", nil).Get("nextCursor").String()}
	tab.Fail(command.ErrInvalidCursor, "snapshot", next)
	reloadFromWithin(tab)
	tab.Fail(command.ErrStaleObservation, "read", next)
}
