package see_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/agent/command"
	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

const framesSnapshot = `
Before 0
[e] button "Button 0"
[e] iframe "Level 1" origin="http://localhost" [frame=]
  Before 1
  [e] button "Button 1"
  [e] iframe "Level 2" origin="http://127.0.0.1" [frame=]
    Before 2
    [e] button "Button 2"
    After 2
  After 1
[e] iframe "Inline" [frame=]
  [e] button "Written"
After 0`

func TestNestedCrossSiteFrames(t *testing.T) {
	tab := open(t, "frames.html")
	text := snapshot(tab, nil)
	want.Text(t, plain(text), framesSnapshot)
	want.Text(t, plain(snapshot(tab, rig.Args{"precise": true})), framesSnapshot)
	want.Text(t, plain(joinedParts(tab.Caller, "snapshot", 100)), framesSnapshot)
	want.Contains(t, plain(snapshot(tab, rig.Args{"target": want.Ref(t, text, `iframe "Level 2"`)})), `  [e] button "Button 2"`)

	deepest := want.Ref(t, text, `button "Button 2"`)
	if found := tab.Do("find", rig.Args{"text": "button 2"}); found.Get("matches.0.ref").String() != deepest {
		t.Errorf("find gave %s, not %s", found.Raw, deepest)
	}
	if unseen := tab.Do("find", rig.Args{"text": "unseen"}); unseen.Get("count").Int() != 0 {
		t.Errorf("find entered a hidden frame: %s", unseen.Raw)
	}
	want.Text(t, plain(tab.Do("read", nil).Get("snapshot").String()),
		"Before 0\n\nButton 0\n\nBefore 1\n\nButton 1\n\nBefore 2\n\nButton 2\n\nAfter 2\n\nAfter 1\n\nWritten\n\nAfter 0")

}

// The parent's search for listeners reaches these elements before their own frame does.
func TestElementsWithListenersAreTheSameInAFrameOfTheSameProcess(t *testing.T) {
	const listening = `<div>Word</div><input type=password value=hunter2hunter><input autocomplete=one-time-code value=123456>
		<input type=checkbox checked><select><option>Assam<option selected>Oolong</select>
		<form><input name=matches aria-label=Named><button>Send</button></form><x-card></x-card><script>
		document.querySelector("x-card").attachShadow({mode: "closed"}).innerHTML = "<button>Closed</button>"
		for (const each of document.querySelectorAll("body *")) each.addEventListener("click", () => {})
		</script>`
	site := rig.Serve(t, map[string]string{"/": listening, "/same": `<iframe src="/" height=400></iframe>`})
	alone := plain(snapshot(rig.Shared(t).Open(t, site.URL), nil))
	want.Contains(t, alone, `div "Word" clickable`, `type="password" value="[redacted]"`, "checkbox checked", `button "Closed"`)
	otherPort := rig.Serve(t, map[string]string{"/": `<iframe src="` + site.URL + `" height=400></iframe>`})
	for _, url := range []string{site.URL + "/same", otherPort.URL} {
		tab := rig.Shared(t).Open(t, url)
		text := snapshot(tab, nil)
		_, framed, _ := strings.Cut(strings.ReplaceAll(plain(text), "\n  ", "\n"), "\n")
		want.Text(t, framed, alone)
		tab.Do("fill", rig.Args{"selector": want.Ref(t, text, `textbox "Named"`), "text": "Ada"})
		want.Contains(t, snapshot(tab, nil), `textbox "Named" value="Ada"`)
	}
}

func TestListenersAreFoundInEachDocumentThatAFrameShows(t *testing.T) {
	listening := func(word string) string {
		return `<div id=it>` + word + `</div><script>it.addEventListener("click", () => {})</script>`
	}
	site := rig.Serve(t, map[string]string{"/": `<iframe id=box></iframe>`, "/first": listening("First"), "/second": listening("Second")})
	tab := rig.Shared(t).Open(t, site.URL)
	snapshot(tab, nil)
	for _, change := range [][2]string{
		{"First", `box.src = "/first"`},
		{"Second", `box.src = "/second"`},
		{"Written", "box.contentDocument.write(`" + listening("Written") + "`); box.contentDocument.close()"},
		{"Scripted", "box.src = 'javascript:' + JSON.stringify(`" + listening("Scripted") + "`)"},
	} {
		tab.Eval(change[1])
		tab.WaitFor(`box.contentDocument.readyState === "complete" && box.contentWindow.it.textContent === "` + change[0] + `"`)
		want.Contains(t, plain(snapshot(tab, nil)), `[e] div "`+change[0]+`" clickable`)
	}
}

func TestFrameThatFailedIsFlagged(t *testing.T) {
	site := rig.Serve(t, map[string]string{"/": `<iframe title="Broken" src="http://broken.test:{{port}}/refuse"></iframe><p>After`})
	site.Mux.HandleFunc("/refuse", refuseFraming)
	result := rig.Shared(t).Open(t, site.URL).Do("snapshot", nil)
	want.Text(t, plain(result.Get("snapshot").String()), "[e] iframe \"Broken\" unreadable\nAfter")
	want.Contains(t, plain(result.Get("warnings").Raw), "frame_unreadable")
}

func TestThroughAHubWithReadAccessToOneSite(t *testing.T) {
	site, browser := fixtures(t), rig.Start(t, rig.Options{})
	remote := browser.Remote(t, "", "--access", "read", "--site", site.URL)

	for _, file := range []string{"shop.html", "table.html?rows=1500"} {
		tab := browser.Open(t, site.URL+"/"+file)
		for _, name := range []string{"snapshot", "read"} {
			if local, far := joinedParts(tab.Caller, name, 50000), joinedParts(remote.On(tab.ID), name, 50000); local != far {
				t.Errorf("%s of %s differs through the hub:\n%.1000s", name, file, far)
			}
		}
	}

	tab := browser.Open(t, site.URL+"/frames.html")
	far := remote.On(tab.ID)
	for name, args := range map[string]rig.Args{"snapshot": nil, "observe": {"precise": true}, "read": nil, "find": {"role": "button"}} {
		result := far.Do(name, args).Raw
		want.Contains(t, plain(result), "Button 0", "Written", "frame_withheld")
		want.Lacks(t, plain(result), "Button 1", "Button 2", "localhost")
	}
	want.Lacks(t, plain(far.Do("query", rig.Args{"selector": "button"}).Raw), "Button 1", "Button 2")
	cursor := tab.Do("snapshot", rig.Args{"maxLength": 100}).Get("nextCursor").String()
	far.Fail(command.ErrStaleObservation, "snapshot", rig.Args{"cursor": cursor})
}

func refuseFraming(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("X-Frame-Options", "DENY")
	_, _ = w.Write([]byte("<p>Refused"))
}

func TestARefFromAnAbandonedCallIsNotGivenOutTwice(t *testing.T) {
	t.Parallel()
	site := rig.Serve(t, map[string]string{
		"/": `<iframe src="http://other.test:{{port}}/frame"></iframe>`,
		"/frame": `<p>Ready</p><script>onmessage = () => {
			document.body.innerHTML = "<button>Inner</button>"
			const request = new XMLHttpRequest(); request.open("GET", "/hold", false); request.send()
		}</script>`,
	})
	held, release := site.Hold("/hold")
	tab := rig.Shared(t).Open(t, site.URL)
	want.Contains(t, snapshot(tab, nil), "Ready")
	tab.Eval(`frames[0].postMessage("", "*")`)
	<-held
	tab.Fail(command.ErrTaskTimeout, "actions", rig.Args{"timeoutMs": 500, "actions": []rig.Args{{"type": "hover", "target": "button"}}})
	release()
	tab.Eval(`document.body.insertAdjacentHTML("afterbegin", "<button>Outer</button>")`)
	var text string
	rig.Eventually(t, "the frame to answer", func() bool {
		text = snapshot(tab, nil)
		return strings.Contains(text, "Inner")
	})
	for _, ref := range regexp.MustCompile(`\[e\d+\]`).FindAllString(text, -1) {
		if strings.Count(text, ref) > 1 {
			t.Fatalf("%s stands for two elements in:\n%s", ref, text)
		}
	}
}
