package capture_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/agent/command"
	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

const token = "zq81Xw72Lp93Kd04Mv55"

// awaitLog returns a log once it holds the text.
func awaitLog(t *testing.T, caller rig.Caller, log string, args rig.Args, text string) (result rig.JSON) {
	t.Helper()
	rig.Eventually(t, text+" in the "+log+" log", func() bool {
		result = caller.Do(log, args)
		return strings.Contains(result.Raw, text)
	})
	return result
}

func TestConsole(t *testing.T) {
	tab, _ := open(t, map[string]string{
		"/": `<link rel=icon href="data:,"><script>console.log("before %s, %cstyled", "attach", "color:red", 7, null)</script>
			<iframe src="http://other.test:{{port}}/inner"></iframe>`,
		"/inner": `<script>console.info("from the frame")</script>`,
	})
	first := tab.Do("console", nil)
	want.Equal(t, first.Get("entries.0.text").String(), `before attach, styled 7 null`, "the replayed message")
	awaitLog(t, tab.Caller, "console", nil, "from the frame")

	tab.Eval(`console.warn("careful", [1, "two"], {accessToken: "` + token + `"}); setTimeout(() => { throw new Error("boom") })`)
	problems := awaitLog(t, tab.Caller, "console", rig.Args{"level": "Warn, error"}, "boom")
	want.Equal(t, problems.Get("entries.#.level").Raw, `["warning","error"]`, "levels")
	want.Lacks(t, problems.Raw, token)
	want.Contains(t, problems.Get("entries.0.text").String(), `careful [1, "two"] {accessToken: `)
	want.Equal(t, tab.Do("console", rig.Args{"text": token[:6]}).Get("total").Int(), 0, "matches for part of the token")
	want.Contains(t, rig.Shared(t).Must(t, "console", "--tab", tab.ID, "--limit", "1"), "] error "+tab.ID+" Uncaught Error: boom")
	tab.Fail(command.ErrInvalidRequest, "console", rig.Args{"level": "loud"})

	want.Equal(t, tab.Do("console", rig.Args{"clear": true}).Get("cleared").Int(), 4, "cleared")
	want.Equal(t, tab.Do("console", nil).Get("total").Int(), 0, "entries left")

	quiet, _ := open(t, map[string]string{"/": `<link rel=icon href="data:,"><script>console.log("said once\n[forged] error")</script>`})
	awaitLog(t, quiet.Caller, "console", nil, "said once")
	tab.Eval(`for (let n = 1; n <= 1200; n++) console.debug("line " + n); console.log("end " + "x".repeat(100000))`)
	flood := awaitLog(t, tab.Caller, "console", nil, "end x")
	want.Equal(t, flood.Get("storedTotal").Int(), 1000, "entries kept")
	want.Equal(t, flood.Get("entries.0.text").String(), "line 1102", "the oldest returned")
	want.Equal(t, len([]rune(flood.Get("entries.99.text").String())), 8001, "the long entry's length")
	want.Fields(t, flood, "dropped", "201")
	want.Contains(t, rig.Shared(t).Must(t, "console", "--tab", tab.ID, "--limit", "1"), "\n201 older entries were dropped")
	other := rig.Shared(t).Must(t, "console", "--tab", quiet.ID)
	want.Contains(t, other, "said once\n  | [forged] error")
	want.Lacks(t, other, "dropped")
}

func TestAFramesEarlierMessagesAreLoggedThoughItsPageAnswersLater(t *testing.T) {
	tab, site := open(t, map[string]string{
		"/":      `<link rel=icon href="data:,"><iframe src="http://quick.test:{{port}}/inner"></iframe>`,
		"/inner": `<script>console.info("from the frame")</script>`,
	})
	busy, release := site.Hold("/hold")
	tab.Eval(`setTimeout(() => { const request = new XMLHttpRequest(); request.open("GET", "/hold", false); request.send() })`)
	<-busy

	b, attached := rig.Shared(t), make(chan *command.Error, 1)
	go func() {
		_, err := tab.Try("console", nil)
		attached <- err
	}()
	rig.Eventually(t, "the debugger to reach the frame", func() bool {
		return slices.ContainsFunc(b.Targets(t), func(target rig.JSON) bool {
			return target.Get("url").Str == site.As("quick.test")+"/inner" && target.Get("attached").Bool()
		})
	})
	frame := b.Find(t, site.As("quick.test"))
	frame.Eval(`fetch("/inner").then(() => console.info("while the page was busy"))`)
	release()
	want.NoError(t, <-attached)
	want.Contains(t, awaitLog(t, tab.Caller, "console", nil, "while the page was busy").Raw, "from the frame")
}

func TestNetwork(t *testing.T) {
	tab, site := open(t, map[string]string{"/": `<link rel=icon href="data:,">`, "/pixel.png": "not text"})
	site.Mux.Handle("/moved", http.RedirectHandler("/api", http.StatusFound))
	site.Mux.HandleFunc("/api", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "id="+token)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"city":"Zürich","refresh_token":"`+token+`"}`)
	})
	site.Mux.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	tab.Do("network", nil)
	tab.Eval(`(async () => {
		await (await fetch("/moved?access_token=` + token + `", {headers: {Authorization: "plain ` + token + `", "X-Trace": "seen"}})).text();
		await (await fetch("/pixel.png")).blob();
		await fetch("/missing", {method: "POST", body: "` + token + `"});
		await fetch("/broken").catch(() => {});
	})()`)

	all := awaitLog(t, tab.Caller, "network", nil, `"failed"`)
	want.Lacks(t, all.Raw, token)
	want.Contains(t, all.Raw, `"X-Trace":"seen"`, `"Authorization":"[redacted]"`)
	want.Lacks(t, tab.Do("network", rig.Args{"brief": true}).Raw, "X-Trace")
	want.Equal(t, tab.Do("network", rig.Args{"type": "response"}).Get("entries.#.status").Raw, "[302,200,200,404]", "statuses")
	want.Equal(t, tab.Do("network", rig.Args{"url": "token=" + token[:4]}).Get("total").Int(), 0, "matches for part of the token")
	want.Contains(t, rig.Shared(t).Must(t, "network", "--tab", tab.ID, "--method", "post", "--status", "404"), "] response POST 404 "+site.URL+"/missing")

	bodyOf := func(path string) rig.Args {
		return rig.Args{"body": true, "requestId": tab.Do("network", rig.Args{"url": path}).Get("entries.0.requestId").String()}
	}
	want.Equal(t, tab.Do("network", bodyOf("/api")).Get("body.text").String(), `{"city":"Zürich","refresh_token":"[redacted]"}`, "the body")
	tab.Fail(command.ErrBodyUnavailable, "network", bodyOf("/pixel.png"))
	tab.Fail(command.ErrBodyUnavailable, "network", rig.Args{"body": true, "requestId": "0.0"})
	want.Contains(t, rig.Shared(t).Must(t, "network", "--tab", tab.ID, "--type", "request", "--clear"), "Cleared 5 network entries.")
}

func TestCookiesAndStorageShowNoValues(t *testing.T) {
	site := rig.Serve(t, nil)
	site.Mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "login", Value: "plainword", HttpOnly: true, MaxAge: 60})
		_, _ = io.WriteString(w, `<script>document.cookie = "theme=darkest"; localStorage.draft = "dearest"; sessionStorage.length2 = ""</script>`)
	})
	tab := rig.Shared(t).Open(t, site.As("stored.test"))

	cookies := tab.Do("cookies", nil)
	want.Equal(t, cookies.Get("cookies.#.[name,length,httpOnly]").Raw, `[["login",9,true],["theme",7,false]]`, "cookies")
	storage := tab.Do("storage", nil)
	want.Equal(t, storage.Get("items.#.[area,key,length]").Raw, `[["local","draft",7],["session","length2",0]]`, "storage")
	want.Lacks(t, cookies.Raw+storage.Raw, "plainword", "darkest", "dearest")
	want.Equal(t, rig.Shared(t).Must(t, "storage", "local", "--tab", tab.ID), "local\tdraft\t[redacted]\t7", "the CLI's text")
}
