package owner

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

// Each planted secret holds this, so one search finds any of them.
const planted = "Pl4nted"

const vaultPage = `<title>Account</title><main><h1>Account</h1>
<form><input id="password" type="password" name="p" value="pw-Pl4nted&1" aria-label="Password">
<input id="code" autocomplete="one-time-code" value="Pl4nted2" aria-label="Code">
<input name="cardCvc" value="Pl4nted3"> <input id="card" value="4242 4242 4242 4242">
<input type="hidden" name="csrf_token" value="Pl4nted4"> <input id="note" aria-label="Note" value="plain note">
<input id="typed" type="password" aria-label="New password"></form>
<p id="echo"></p> <a href="/next?page=2&access_token=Pl4nted5">Next</a>
<div id="host"></div> <iframe src="http://pay.test:{{port}}/frame"></iframe></main>
<script>
host.attachShadow({mode: "closed"}).innerHTML = '<input type="password" value="Pl4nted6">';
echo.textContent = "You chose " + password.value;
document.cookie = "sid=Pl4nted7"; localStorage.auth = "Pl4nted8";
async function leak() {
  console.log("token: Pl4nted9", {apiKey: "Pl4nted10"}, "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJ4In0.Pl4nted11", password.value);
  await fetch("/api?api_key=Pl4nted12&q=" + encodeURIComponent(password.value),
    {headers: {Authorization: "Bearer Pl4nted13", "X-Auth-Token": "Pl4nted14", "X-Plain": "visible"}}).then((reply) => reply.text());
  console.log("done");
}
</script>`

func TestAPlantedSecretAppearsInNoOutputOrLog(t *testing.T) {
	b := rig.Shared(t)
	site := rig.Serve(t, map[string]string{
		"/": vaultPage, "/frame": `<input autocomplete="cc-number" value="Pl4nted15">`,
		"/api": `{"refresh_token": "Pl4nted16", "user": "visible"}`,
	})
	tab := b.Open(t, site.URL+"/#id_token=Pl4nted17")
	var seen strings.Builder
	look := func(name string, args rig.Args) rig.JSON {
		t.Helper()
		result := tab.Do(name, args)
		want.Lacks(t, name+": "+result.Raw, planted, "4242 4242")
		seen.WriteString(result.Raw)
		return result
	}
	look("console", nil)
	tab.Eval("leak()")
	rig.Eventually(t, "the log", func() bool { return strings.Contains(look("console", nil).Raw, "done") })
	request := look("network", rig.Args{"url": "/api", "type": "request"}).Get("entries.0.requestId").String()
	rig.Eventually(t, "the response to end", func() bool {
		return look("network", rig.Args{"requestId": request, "type": "finished"}).Get("count").Int() > 0
	})
	look("network", rig.Args{"requestId": request, "body": true})
	look("fill", rig.Args{"selector": "#typed", "text": "Pl4nted18"})
	tab.Eval(`typed.type = "text"`)
	for _, name := range []string{"tabs", "snapshot", "read", "observe", "cookies", "storage"} {
		look(name, nil)
	}
	look("snapshot", rig.Args{"format": "html"})
	look("snapshot", rig.Args{"precise": true})
	look("observe", rig.Args{"includeNodes": true})
	look("query", rig.Args{"selector": "input, a, #echo"})
	look("eval", rig.Args{"expression": "[password.value, location.href]"})
	want.Lacks(t, everything(tab.Caller, "click", rig.Args{"selector": "input"}), planted)
	want.Contains(t, seen.String(), "plain note", "page=2", "visible", "You chose [redacted]")

	look("fill", rig.Args{"selector": "#note", "text": "typed-words"})
	want.Lacks(t, look("audit", rig.Args{"limit": 1000}).Raw, "typed-words", "password.value")
	err := filepath.WalkDir(b.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			want.Lacks(t, path+string(content), planted)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAReaderCannotProbeAMaskedValue(t *testing.T) {
	b := rig.Shared(t)
	tab := b.Open(t, rig.Serve(t, map[string]string{"/": `<form><input type="password" value="abc"></form>`}).URL+"/?token=abc")
	reader, _ := newClient(t, b, "--access", "read")
	for _, probe := range []string{`input[value^="%"]`, `form:has([VALUE*="%" i])`, `[\76 alue^="%"]`, `[*|value^="%"]`} {
		outcomeOf := func(guess string) string {
			result, err := reader.On(tab.ID).Try("query", rig.Args{"selector": strings.Replace(probe, "%", guess, 1)})
			if err != nil {
				return string(err.Code)
			}
			return result.Raw
		}
		if right, wrong := outcomeOf("a"), outcomeOf("z"); right != wrong {
			t.Errorf("%s tells a right guess (%s) from a wrong one (%s)", probe, right, wrong)
		}
	}
	reader.On(tab.ID).Do("wait", rig.Args{"url": "token=*"})
	reader.On(tab.ID).Fail("wait_timeout", "wait", rig.Args{"url": "token=a", "timeoutMs": 1})
}

func TestTokensAreMaskedAndOrdinaryTextIsNot(t *testing.T) {
	b := rig.Shared(t)
	tab := b.Open(t, serveShop(t).URL)
	through := func(text string) string {
		literal, _ := json.Marshal(text)
		return tab.Do("eval", rig.Args{"expression": string(literal)}).Get("result.value").String()
	}
	for text, wanted := range map[string]string{
		"https://a.test/cb?code=4f9a8b7c6d5e4f3a2b1c&state=x": "https://a.test/cb?code=[redacted]&state=x",
		"https://ann:hunter2@a.test/":                         "https://ann:[redacted]@a.test/",
		"/f?X-Amz-Signature=abc&X-Amz-Date=1":                 "/f?X-Amz-Signature=[redacted]&X-Amz-Date=1",
		"/login?next=/cb?token=abc":                           "/login?next=/cb?token=[redacted]",
		"/login?next=%2Fcb%3Faccess_token%3Dabc%26x%3D1":      "/login?next=%2Fcb%3Faccess_token%3D[redacted]%26x%3D1",
		`{"password": "a \"b\" c", "user": "ann"}`:            `{"password": "[redacted]", "user": "ann"}`,
		`"{\"token\":\"abc\",\"n\":1}"`:                       `"{\"token\":\"[redacted]\",\"n\":1}"`,
		"use ghp_" + strings.Repeat("a1", 18) + " here":       "use [redacted] here",
	} {
		if got := through(text); got != wanted {
			t.Errorf("%s became %s", text, got)
		}
	}
	for _, text := range []string{
		"Forgot your password? Basic information about the Bearer of a token: see the secret garden.",
		"https://a.test/s?q=token&code=US&key=price&pageToken=abc123&author=ann&max_tokens=5#session",
		"mailto:ann@a.test risk-assessment-of-the-whole-project sk-learn-is-not-a-key-at-all",
		strings.Repeat("?a", 200_000) + strings.Repeat(`"a":"`, 100_000) + strings.Repeat("://eyJ-", 50_000),
	} {
		if got := through(text); got != text {
			t.Errorf("%.100s became %.200s", text, got)
		}
	}

	tab.Eval(`document.body.insertAdjacentHTML("beforeend", '<a href="/?token=abc">Next</a>')`)
	byToken := rig.Args{"selector": `[href$="token=abc"]`}
	want.Fields(t, tab.Do("query", byToken), "count", "0")
	tab.Do("settings", rig.Args{"maskTokens": false})
	defer tab.Do("settings", rig.Args{"maskTokens": true})
	want.Contains(t, through("/?token=abc"), "abc")
	want.Fields(t, tab.Do("query", byToken), "count", "1")
}

// The dialog ends the click's command, so nobody reads the reply that is the first to tell of the password.
func TestASecretIsMaskedThoughItsFirstReportWentUnread(t *testing.T) {
	tab := rig.Shared(t).Open(t, rig.Serve(t, map[string]string{"/": `<input id=field type=password><p id=echo></p>
		<button onclick="confirm('Sure?'); field.value = 'late-Pl4nted'; echo.append('You got ', field.value)">Generate</button>`}).URL)
	want.Fields(t, tab.Do("click", rig.Args{"selector": "button"}), "dialog.type", "confirm")
	tab.Do("dialog", rig.Args{"action": "accept"})
	tab.WaitFor("echo.textContent")
	want.Contains(t, tab.Do("snapshot", nil).Raw, "You got [redacted]")
}
