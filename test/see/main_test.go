// Package see_test checks how pages are read: snapshot, find, query, observe, read and targets.
package see_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/test/internal/rig"
)

func TestMain(m *testing.M) { rig.MainForPages(m) }

func fixtures(t testing.TB) *rig.Site {
	site := rig.Serve(t, nil)
	site.Mux.Handle("/", http.FileServer(http.Dir("testdata")))
	return site
}

// open shows a file of testdata in the shared browser.
func open(t testing.TB, file string) *rig.Tab {
	t.Helper()
	return rig.Shared(t).Open(t, fixtures(t).URL+"/"+file)
}

func openHTML(t testing.TB, html string) *rig.Tab {
	t.Helper()
	return rig.Shared(t).Open(t, rig.Serve(t, map[string]string{"/": html}).URL)
}

// catchUp returns once the extension has heard what the page did so far. The test's own debugger may hear first.
func catchUp(tab *rig.Tab) { tab.Do("wait", rig.Args{"selector": "body", "timeoutMs": 60000}) }

func reloadFromWithin(tab *rig.Tab) {
	tab.Eval(`window.old = true; location.reload()`)
	tab.WaitFor(`!window.old && document.readyState === "complete"`)
	catchUp(tab)
}

func snapshot(tab *rig.Tab, args rig.Args) string {
	return tab.Do("snapshot", args).Get("snapshot").String()
}

// parts follows a command's cursors to the end.
func parts(caller rig.Caller, name, field string, args rig.Args) []string {
	var texts []string
	for {
		result := caller.Do(name, args)
		texts = append(texts, result.Get(field).String())
		if !result.Get("truncated").Bool() {
			return texts
		}
		args = rig.Args{"cursor": result.Get("nextCursor").String(), "maxLength": args["maxLength"]}
	}
}

var varying = regexp.MustCompile(`(\[e)\d+|(\[frame=)\w+|(localhost|127\.0\.0\.1):\d+`)

// plain drops what differs from run to run: refs' numbers, frames' ids and ports.
func plain(text string) string {
	return strings.ReplaceAll(varying.ReplaceAllString(text, "$1$2$3"), `\[e]`, `\[e1]`)
}

func joinedParts(caller rig.Caller, name string, maxLength int) string {
	return strings.Join(parts(caller, name, "snapshot", rig.Args{"maxLength": maxLength}), "\n")
}
