package act

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

const siteFrame = `<nav aria-label="Site"><ul><li><a href="/">Home</a><li><a href="/next">Next page</a><li><a href="/help">Help</a></ul></nav>`

const busyPage = siteFrame + `<title>Busy</title><h1>Start</h1><p id="out"></p><div role="status" id="toast"></div>
<style>@keyframes spin { to { rotate: 1turn } } #spinner { animation: spin .2s infinite } #panel { transition: opacity .3s; opacity: 0 }</style>
<div id="spinner">*</div><div id="panel" ontransitionend="say('Faded in')">Panel</div><p id="clock"></p>
<script>
const say = (text) => out.textContent = text;
const acts = {
	nothing() {},
	fetch: () => fetch("/slow").then((answer) => answer.text()).then(say),
	timer: () => setTimeout(() => fetch("/slow").then(() => setTimeout(() => say("Timer, request, timer"), 200)), 400),
	animation: () => panel.style.opacity = 1,
	frames() { let left = 5; const step = () => { say("Left " + --left); if (left) requestAnimationFrame(step) }; step() },
	polling() { const poll = () => fetch("/help?" + Date.now()).then(() => setTimeout(poll, 30)); poll(); say("Polling") },
	stream() { new EventSource("/stream"); fetch("/stream"); say("Streaming") },
	hang: () => fetch("/never"),
	toast() { toast.textContent = "Saved!"; setTimeout(() => toast.textContent = "", 50) },
	fail() { fetch("/missing?token=abc"); setTimeout(() => { throw new Error("Boom") }) },
	leave: () => fetch("/slow").then(() => location = "/next"),
};
for (const [id, onclick] of Object.entries(acts)) document.body.append(Object.assign(document.createElement("button"), {id: "do-" + id, textContent: id, onclick}));
</script>`

func openBusyPage(t *testing.T) *rig.Tab {
	site := rig.Serve(t, map[string]string{"/": busyPage, "/next": siteFrame + "<h1>Arrived</h1>", "/help": "Help"})
	site.Mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(300 * time.Millisecond)
		fmt.Fprint(w, "The answer")
	})
	site.Mux.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	site.Mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	tab := rig.Shared(t).Open(t, site.URL)
	want.Contains(t, tab.Do("hover", rig.Args{"selector": "h1", "observe": true}).Get("changes.snapshot").String(), `link "Help"`, `heading "Start"`)
	return tab
}

func TestAnObservedActionWaitsForWhatItBegan(t *testing.T) {
	tab := openBusyPage(t)
	for _, row := range [][2]string{
		{"nothing", ""}, {"fetch", "+ The answer"}, {"timer", "+ Timer, request, timer"}, {"animation", "+ Faded in"}, {"frames", "+ Left 0"},
		{"stream", "+ Streaming"}, {"polling", "+ Polling"},
	} {
		changes := tab.Do("click", rig.Args{"selector": "#do-" + row[0], "observe": true}).Get("changes")
		want.Contains(t, changes.Get("snapshot").String(), row[1])
		want.Fields(t, changes, "diff", "true", "warnings", "")
	}
	want.Equal(t, tab.Eval("String(setTimeout)").String(), "function setTimeout() { [native code] }", "the page's own function")
	busy := tab.Do("click", rig.Args{"selector": "#do-hang", "observe": true}).Get(`changes.warnings.#(code=="busy").message`)
	want.Contains(t, busy.String(), "/never has not ended")
}

func TestWhatHasVanishedIsToldOnce(t *testing.T) {
	tab := openBusyPage(t)
	steps := []rig.Args{{"type": "click", "target": "#do-toast"}, {"type": "click", "target": "#do-fail"}}
	news := tab.Do("actions", rig.Args{"actions": steps, "observe": "changes"}).Get("task.changes.warnings").Raw
	want.Contains(t, news, `"announced"`, "Saved!", "/missing: 404", "Error: Boom")
	want.Lacks(t, news, "abc")

	tab.Eval(`(async () => { toast.textContent = "Too late"; await new Promise(requestAnimationFrame); toast.textContent = "" })()`)
	want.Fields(t, tab.Do("snapshot", nil), "warnings.#.message", `["\"Too late\""]`)
	want.Fields(t, tab.Do("snapshot", nil), "warnings", "")
}

func TestAfterAMoveTheNewPageComesWithoutWhatWasSeen(t *testing.T) {
	tab := openBusyPage(t)
	printed := rig.Shared(t).Must(t, "click", "#do-leave", "--observe", "--tab", tab.ID)
	want.Contains(t, printed, "/next\n", `navigation "Site" [as before`, `heading "Arrived"`)
	want.Equal(t, strings.Contains(printed, "Help"), false, "the navigation is repeated")
	want.Contains(t, tab.Do("click", rig.Args{"selector": "text=Help", "observe": true}).Raw, "/help")
	want.Fields(t, tab.Do("back", nil), "changes", "")
}

func TestABatchThatStopsSaysWhatItsEarlierStepsChanged(t *testing.T) {
	b := rig.Shared(t)
	tab, _ := alone(t, map[string]string{"/": `<input oninput="shut.textContent = 'Close with comment'"><button id=shut>Close</button>`})
	ref := want.Ref(t, tab.Do("snapshot", nil).Get("snapshot").String(), `button "Close"`)
	steps := `[{"type": "fill", "target": "input", "text": "Done"}, {"type": "click", "target": "` + ref + `"}]`
	failed := b.Run("actions", steps, "--observe", "changes", "--tab", tab.ID)
	want.Contains(t, failed.Stderr, "stale_ref", "1 of 2 steps ran")
	tab.Do("click", on(want.Ref(t, failed.Stdout, `button "Close with comment"`)))
	want.Equal(t, b.Run("actions", steps, "--tab", tab.ID).Stdout, "", "the output of a batch that does not observe changes")
}

func TestAPopupThatClosesItselfPointsToItsOpener(t *testing.T) {
	tab, _ := alone(t, map[string]string{
		"/":      `<button onclick="window.open('/add')">Add</button>`,
		"/add":   `<form action="/saved"><button>Save</button></form>`,
		"/saved": `<script>fetch("/add").then(() => { opener.saved = true; close() })</script>`,
	})
	popup := tab.On(tab.Do("click", on("button")).Get("popups.0.tabId").String())
	result := popup.Do("click", rig.Args{"selector": "button", "observe": true})
	tab.WaitFor("saved")
	// On a busy machine the popup may be gone before the click's own result is ready.
	if !result.Get("tabClosed").Bool() {
		want.Fields(t, result, "changes.warnings.0.code", "tab_closed")
		want.Contains(t, result.Get("changes.warnings.0.message").String(), tab.ID)
	}
}
