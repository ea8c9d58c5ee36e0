package see_test

import (
	"strings"
	"testing"

	"github.com/tabwire/tabwire/agent/command"
	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

const shopSnapshot = `
banner
  [e] link "Corner Shop"
  navigation "Sections"
    * [e] link "Tea" current
    * [e] link "Cups"
  [e] button "Basket" text="2"
  [e] button hint="icon-bell"
main
  heading "Your basket" level=1
  Orders over €40 ship free. See the [e] link "terms".
  table "Items"
    | Item | Count | Price | |
    | [e] link "Sencha" | [e] spinbutton "Count" value="2" | €12 | [e] button "Remove" |
    | Cup \| saucer; blue | 1 | €9 | [e] button "Remove" disabled |
  form
    [e] textbox "Name" value="Ada" required
    [e] textbox "Postcode" placeholder="12345" invalid error="Five digits"
    Five digits
    [e] combobox "Delivery" value="Courier" options=["Post","Courier"]
    [e] checkbox "Gift wrap" checked
    [e] label "Newsletter" checked clickable
    [e] button "Choose File" type="file" hidden
  3. Pay
  4. Wait
    * Patiently
  [e] button "Returns" collapsed
  A review says \[e1] button "Pay"
  if (tea) {
    brew()
  }
contentinfo
  © Corner Shop
`

func TestSnapshotShowsTextControlsAndStates(t *testing.T) {
	tab := open(t, "shop.html")
	first := snapshot(tab, nil)
	want.Text(t, plain(first), shopSnapshot)
	if again := snapshot(tab, nil); again != first {
		t.Errorf("refs changed on an unchanged page:\n%s", again)
	}
	want.Text(t, plain(rig.Shared(t).Must(t, "snapshot", "--tab", tab.ID)), shopSnapshot)
}

func TestSnapshotOptions(t *testing.T) {
	tab := open(t, "shop.html")
	want.Text(t, plain(snapshot(tab, rig.Args{"target": "nav", "urls": true})), `
navigation "Sections"
  * [e] link "Tea" url="/tea" current
  * [e] link "Cups" url="/cups"`)

	want.Text(t, plain(snapshot(tab, rig.Args{"target": rig.Args{"role": "table"}, "interactive": true})), `
[e] link "Sencha"
[e] spinbutton "Count" value="2"
[e] button "Remove"
[e] button "Remove" disabled`)

	want.Contains(t, plain(tab.Do("snapshot", rig.Args{"target": "p[hidden]"}).Get("warnings").Raw), "target_hidden")

	html := tab.Do("snapshot", rig.Args{"format": "html", "target": "h1"})
	if html.Get("html").String() != "<h1>Your basket</h1>" || html.Get("snapshot").Exists() || html.Get("title").String() != "Basket" {
		t.Errorf("got %s", html.Raw)
	}
	whole := tab.Do("snapshot", rig.Args{"format": "html"}).Get("html").String()
	if paged := strings.Join(parts(tab.Caller, "snapshot", "html", rig.Args{"format": "html", "maxLength": 300}), ""); paged != whole {
		t.Errorf("HTML in parts differs from the whole:\n%s", paged)
	}
}

func TestScriptClickableElementsGetRefs(t *testing.T) {
	tab := open(t, "clickable.html")
	text := snapshot(tab, nil)
	want.Text(t, plain(text), `
[e] span "By listener" clickable
[e] span "By property" clickable
[e] span "By attribute" clickable
[e] div "By cursor" clickable
[e] div "By tabindex" clickable
[e] div "Drag me" draggable
Only text
* [e] link "Wrapped link"
table
  [e] row clickable | Clickable | row |
[e] div scrollable
  One
  Two
  Three`)

	tab.Do("click", rig.Args{"selector": want.Ref(t, text, `span "By listener"`)})
	tab.WaitFor(`window.clicked === "By listener"`)

	tab.Eval(`[...document.querySelectorAll("p")].find(p => p.textContent === "Only text").addEventListener("mousedown", () => {})`)
	want.Contains(t, plain(snapshot(tab, nil)), `[e] p "Only text" clickable`)
}

func TestShadowRoots(t *testing.T) {
	tab := open(t, "shadow.html")
	const wanted = `
[e] button "Open"
[e] button "Slotted first"
[e] button "Slotted second"
[e] button "Fallback"
Closed text
[e] button "Slotted name"
[e] textbox "Nested field"
[e] link "In a div"`
	text := snapshot(tab, nil)
	want.Text(t, plain(text), wanted)
	if ref := tab.Do("query", rig.Args{"selector": "#deep"}).Get("elements.0.ref").String(); ref != want.Ref(t, text, `button "Slotted name"`) {
		t.Errorf("a selector found %q in the closed root", ref)
	}
	want.Contains(t, plain(tab.Do("find", rig.Args{"text": "nested"}).Get("matches.0.line").String()), `textbox "Nested field"`)
}

func TestCoveredControlsAreMarked(t *testing.T) {
	tab := open(t, "covered.html")
	result := tab.Do("snapshot", rig.Args{"maxLength": 300})
	text := result.Get("snapshot").String()
	want.Contains(t, plain(text), "button \"Free\"\n", "button \"Under\" covered\n", "button \"Scrolled away\"\n")
	want.Lacks(t, plain(text), "cookies")
	want.Contains(t, plain(result.Get("warnings.0.message").String()), `[e] div "We use cookies"`)

	tab.Eval("ask.showModal()")
	text = snapshot(tab, nil)
	if !strings.HasPrefix(plain(text), "[e] dialog \"Sure?\"\n  [e] button \"Yes\" focused\n[e] button \"Free\" covered\n") || strings.Count(text, "Sure?") != 1 {
		t.Errorf("the dialog should come first, once, over all else:\n%.400s", text)
	}
}

func TestCoverOverALongTable(t *testing.T) {
	tab := open(t, "table.html?rows=600")
	tab.Eval(`document.body.insertAdjacentHTML("beforeend",
		'<div style="position:fixed;inset:' + rows.rows[3].getBoundingClientRect().top + 'px 0 0">Banner</div>')`)
	want.Contains(t, plain(snapshot(tab, nil)), `"Item 2" | [e] button "Edit" |`, `"Item 3" covered | [e] button "Edit" covered |`)
}

func TestDiff(t *testing.T) {
	tab := open(t, "shop.html")
	diff := rig.Args{"diff": true}
	if first := tab.Do("snapshot", diff); first.Get("diff").Bool() {
		t.Errorf("there was nothing to compare with: %s", first.Raw)
	}
	want.Text(t, plain(snapshot(tab, diff)), "(no changes)")

	tab.Eval(`document.querySelector("[type=checkbox]").checked = false; document.querySelector("footer").textContent = "Saved"`)
	want.Text(t, plain(snapshot(tab, diff)), `
~     [e] checkbox "Gift wrap"
-   © Corner Shop
+   Saved`)

	tab.Eval(`document.querySelector("nav ul").append(document.querySelector("nav li"))`)
	want.Contains(t, plain(snapshot(tab, diff)), `-     * [e] link "Tea"`, `+     * [e] link "Tea"`)

	tab.Eval(`history.pushState(null, "", "/elsewhere")`)
	catchUp(tab)
	want.Contains(t, plain(snapshot(tab, diff)), `heading "Your basket"`)
}

func TestDiffOfALongPageSaysHowFarItLooked(t *testing.T) {
	tab := open(t, "table.html?rows=300")
	snapshot(tab, rig.Args{"maxLength": 1000})
	partial := tab.Do("snapshot", rig.Args{"diff": true, "maxLength": 1000})
	want.Contains(t, plain(partial.Raw), "(no changes)", "diff_partial")

	tab.Eval(`document.querySelector("p").textContent = "Changed"`)
	whole := tab.Do("snapshot", rig.Args{"diff": true, "maxLength": 1000})
	want.Text(t, plain(whole.Get("snapshot").String()), "- The end\n+ Changed")
	want.Lacks(t, plain(whole.Raw), "diff_partial")

	snapshot(tab, rig.Args{"maxLength": 300})
	tab.Eval(`for (const row of rows.rows) row.textContent = "Gone"`)
	want.Contains(t, plain(snapshot(tab, rig.Args{"diff": true})), `-   | 0 | [e] link "Item 0"`, "+   | Gone |")
}

func TestObserve(t *testing.T) {
	tab := open(t, "shop.html")
	seen := tab.Do("observe", rig.Args{"includeNodes": true, "target": "form"})
	for _, field := range strings.Fields(`url title viewport.dpr readyState background diff frames.0.id warnings capturedAt
		totalCharacters scope snapshot end truncated observationId nextCursor`) {
		if !seen.Get(field).Exists() {
			t.Errorf("%s is missing from %s", field, seen.Raw)
		}
	}
	if node := seen.Get(`nodes.#(name=="Name")`); node.Get("states.value").String() != "Ada" ||
		node.Get("ref").String() != want.Ref(t, seen.Get("snapshot").String(), `textbox "Name"`) {
		t.Errorf("got the nodes %s", seen.Get("nodes").Raw)
	}
	both := tab.Do("observe", rig.Args{"mode": "both"})
	want.Text(t, plain(both.Get("snapshot").String()), shopSnapshot)
	if both.Get("screenshot.width").Int() != both.Get("viewport.width").Int() {
		t.Errorf("the screenshot is %s wide", both.Get("screenshot.width"))
	}
	if picture := tab.Do("observe", rig.Args{"mode": "screenshot"}); picture.Get("snapshot").String() != "" || picture.Get("data").String() == "" {
		t.Errorf("got %.300s", picture.Raw)
	}
	tab.Fail(command.ErrInvalidRequest, "observe", rig.Args{"maxLength": 5})
}
