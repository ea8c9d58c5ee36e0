package see_test

import (
	"testing"

	"github.com/tabwire/tabwire/agent/command"
	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

func TestRefGoesStaleWhenItsElementChangesOrLeaves(t *testing.T) {
	tab := openHTML(t, `<button id=b onclick="window.clicked = true">Archive</button>`)
	archive := want.Ref(t, snapshot(tab, nil), "button")
	tab.Eval(`b.textContent = "Delete"`)
	remove := want.Ref(t, snapshot(tab, nil), `button "Delete"`)
	want.Contains(t, plain(tab.Fail(command.ErrStaleRef, "click", rig.Args{"selector": archive}).Message), `"Archive"`, `"Delete"`)
	if tab.Eval("window.clicked").Bool() {
		t.Error("the changed button was clicked")
	}

	reloadFromWithin(tab)
	if fresh := want.Ref(t, snapshot(tab, nil), "button"); fresh == archive || fresh == remove {
		t.Errorf("%s was given out twice", fresh)
	}
	tab.Fail(command.ErrStaleRef, "click", rig.Args{"selector": remove})
}

func TestRefOutlastsATooltipOnItsText(t *testing.T) {
	tab := openHTML(t, `<div onclick="window.clicked = true">Leak (opened <span id=age>now</span>)</div>`)
	card := want.Ref(t, snapshot(tab, nil), "div")
	tab.Eval(`age.ariaLabel = "Dec 31, 2026"`)
	tab.Do("click", rig.Args{"selector": card})
	want.Equal(t, tab.Eval("window.clicked").Bool(), true)
}

func TestEveryRefOfASnapshotResolves(t *testing.T) {
	for _, file := range []string{"controls.html", "clickable.html", "frames.html"} {
		tab := open(t, file)
		for _, ref := range tab.Do("observe", rig.Args{"includeNodes": true}).Get("nodes.#.ref").Array() {
			if found := tab.Do("query", rig.Args{"selector": ref.String()}); found.Get("elements.0.ref").String() != ref.String() {
				t.Errorf("%s of %s gives %s", ref, file, found.Raw)
			}
		}
	}
}

func TestTargets(t *testing.T) {
	tab := openHTML(t, `<section id=a><button>Save</button></section>
		<section id=b aria-label=Drafts><button title=second>Save</button><button>Save all</button></section>
		<button hidden>Send</button><p aria-hidden=true><button>Send</button></p><button disabled>Send</button><img alt=Logo>`)
	for wanted, targets := range map[string][]any{
		`[e] button "Save all"`: {
			"#b > :last-child",
			rig.Args{"role": " Button", "name": "save  ALL"},
			rig.Args{"role": "button", "name": "all", "exact": false},
		},
		`[e] button "Save"`: {
			rig.Args{"selector": "button", "scope": "#a"},
			rig.Args{"role": "button", "name": "Save", "scope": rig.Args{"role": "region", "name": "Drafts"}},
		},
		`[e] button "Send" disabled`: {rig.Args{"role": "button", "name": "Send"}},
		`image "Logo"`:               {rig.Args{"role": "img"}},
	} {
		for _, target := range targets {
			want.Text(t, plain(snapshot(tab, rig.Args{"target": target})), wanted)
		}
	}
	ref := want.Ref(t, snapshot(tab, nil), `button "Save all"`)
	for _, spelling := range []string{ref, "[" + ref + "]", "@" + ref, " " + ref + " "} {
		want.Text(t, plain(snapshot(tab, rig.Args{"target": spelling})), `[e] button "Save all"`)
	}

	ambiguous := tab.Fail(command.ErrAmbiguousTarget, "snapshot", rig.Args{"target": "section button"})
	want.Contains(t, plain(ambiguous.Message), "3 elements", `[e] button "Save all"`)
	tab.Fail(command.ErrElementNotFound, "snapshot", rig.Args{"target": "#none"})
	tab.Fail(command.ErrInvalidSelector, "snapshot", rig.Args{"target": "button:has-text(Save)"})
	for _, target := range []any{7, rig.Args{"name": "Save"}, rig.Args{"role": "button", "text": "Save"}, rig.Args{"ref": "save"}} {
		tab.Fail(command.ErrInvalidTarget, "snapshot", rig.Args{"target": target})
	}
}

func TestFind(t *testing.T) {
	tab, browser := open(t, "shop.html"), rig.Shared(t)
	find := func(args ...string) string {
		return browser.Must(t, append([]string{"find", "--tab", tab.ID}, args...)...)
	}
	want.Text(t, plain(find("remove", "--limit", "1")), `
[e] button "Remove"
  in | [e] link "Sencha" | [e] spinbutton "Count" value="2" | €12 | [e] button "Remove" |
[1 of 2 matches: narrow the search or raise --limit]`)

	want.Contains(t, plain(find("OVER", "€40  ship")), `[e] p: Orders over €40 ship free. See the [e] link "terms".`)
	want.Contains(t, plain(find("saucer")), `[e] row: | Cup \| saucer`)
	want.Contains(t, plain(find("courier")), `[e] combobox "Delivery"`)
	want.Contains(t, plain(find("--role", "heading")), `[e] heading "Your basket" level=1`)
	want.Contains(t, plain(find("--role", "cell", "€9")), `[e] cell "€9"`)
	want.Text(t, plain(find("hidden text")), "No matches.")
	tab.Fail(command.ErrInvalidRequest, "find", rig.Args{"text": " "})

	text := tab.Do("find", rig.Args{"text": "ship free"}).Get("matches.0.ref").String()
	want.Contains(t, plain(snapshot(tab, rig.Args{"target": text})), "Orders over")
}

func TestQuery(t *testing.T) {
	tab := open(t, "shop.html")
	result := tab.Do("query", rig.Args{"selector": "main > p"})
	first := result.Get("elements.0")
	if result.Get("count").Int() != 4 || result.Get("visibleCount").Int() != 2 || first.Get("tag").String() != "p" ||
		first.Get("text").String() != "Orders over €40 ship free. See the terms." ||
		first.Get("box.y").Float() != tab.Eval(`document.querySelector("main > p").getBoundingClientRect().y`).Float() {
		t.Errorf("got %s", result.Raw)
	}
	want.Text(t, plain(rig.Shared(t).Must(t, "query", "--tab", tab.ID, "nav", "a")), `
[e] link "Tea" url="/tea" current
[e] link "Cups" url="/cups"`)

}
