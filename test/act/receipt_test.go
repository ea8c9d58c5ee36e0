package act

import (
	"io"
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/tabwire/tabwire/agent/command"
	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

// Input that races a reload may be lost. The reply must then be an error, and only outcome_unknown may leave it open.
func TestPageThatKeepsReloading(t *testing.T) {
	tab, _ := openSite(t, map[string]string{"/": `<script>
			note = () => localStorage[localStorage.round] = -~localStorage[localStorage.round]
			if (!localStorage.still) setTimeout(() => location.reload(), 150)
		</script><button id=click onclick="note()">Go</button><input id=check type=checkbox onchange="note()">
		<select id=select onchange="note()"><option>a<option>b</select>`})
	eval := func(expression string) (value rig.JSON) {
		rig.Eventually(t, expression, func() bool {
			var err error
			value, err = tab.TryEval(expression)
			return err == nil
		})
		return value
	}
	var failures []*command.Error
	for round := range 24 {
		// On a fast machine a document outlasts three rounds, and a box that is already checked needs no input.
		eval("check.checked = false; localStorage.round = " + strconv.Itoa(round))
		name := []string{"click", "check", "select"}[round%3]
		given := on("#" + name)
		if name == "select" {
			given["value"] = "b"
		}
		_, err := tab.Try(name, given)
		failures = append(failures, err)
	}
	eval("localStorage.still = true")
	for round, err := range failures {
		count := eval("+(localStorage[" + strconv.Itoa(round) + "] ?? 0)").Int()
		open := err != nil && err.Code == command.ErrOutcomeUnknown
		if count > 1 || (!open && (count == 1) != (err == nil)) {
			t.Errorf("round %d arrived %d times, and its error is %v", round, count, err)
		}
	}
}

func TestClickIsNotLostToAnIconThatChangesOnHover(t *testing.T) {
	const icon = `<svg xmlns="http://www.w3.org/2000/svg" width="14" height="14"><rect width="14" height="14"/></svg>`
	tab, site := openSite(t, map[string]string{"/icon.svg": icon, "/": `
		<style>#more{content:url(icon.svg);height:14px} #more:hover{content:url(hover.svg)}</style>
		<p onclick="log(event.target.localName)"><span id=more></span>`})
	loaded := make(chan struct{})
	load := sync.OnceFunc(func() { close(loaded) })
	defer load()
	site.Mux.HandleFunc("/hover.svg", func(w http.ResponseWriter, _ *http.Request) {
		<-loaded
		w.Header().Set("Content-Type", "image/svg+xml")
		_, _ = io.WriteString(w, icon)
	})
	if result, err := tab.Try("click", soon("#more")); err == nil {
		saw(t, tab.Page, "span")
	} else {
		t.Log(result, err)
		saw(t, tab.Page)
	}
	load()
	tab.WaitFor(`performance.getEntriesByName(location + "hover.svg").length`)
	tab.Do("click", args{"selector": "#more", "timeoutMs": patient})
	saw(t, tab.Page, "span")
}

// Chrome drops a tab's input until a new page is first drawn. On a loaded page it would be taken for a prompt.
func TestInputThatChromeDropsIsARetryableError(t *testing.T) {
	const page = `<body onpointerdown="log('press')" onpointermove="log('move')" onwheel="log('wheel')">
		<button id=b onclick="log('click')">Go</button><input id=box type=checkbox><p id=far style="margin-bottom:3000px">Far`
	tab := open(t, "")
	tab.Eval("document.write(`" + page + "`)")
	tab.Send("Input.setIgnoreInputEvents", args{"ignore": true})
	for name, given := range map[string]args{
		"click": soon("#b"), "check": soon("#box"), "hover": soon("#b"),
		"drag":   {"selector": "#b", "onto": "#far", "timeoutMs": brief},
		"scroll": {"x": 50, "y": 50, "deltaY": 100, "timeoutMs": brief},
	} {
		want.Equal(t, tab.Fail(command.ErrInputNotReceived, name, given).Retryable, true)
	}
	saw(t, tab.Page)
	tab.Send("Input.setIgnoreInputEvents", args{"ignore": false})
	tab.Do("click", on("#b"))
	saw(t, tab.Page, "move", "press", "click")
}

func TestInputThatThePageHidesIsNotRepeated(t *testing.T) {
	tab := open(t, `<button>Go</button><script>
		for (const type of ["pointerover", "pointermove", "pointerdown", "mousedown", "pointerup", "mouseup", "click"])
			addEventListener(type, e => { e.stopImmediatePropagation(); if (type === "click") log(type) }, true)
	</script>`)
	tab.Fail(command.ErrOutcomeUnknown, "click", on("button"))
	saw(t, tab.Page, "click")
}

func TestDialogAloneIsNoReceipt(t *testing.T) {
	tab, _ := alone(t, map[string]string{"/": `<button id=early onpointerover="onpointerover = null; alert('Wait')">Early</button>
		<button id=pressed onmousedown="alert('Pressed')">Pressed</button>`})
	warns(t, tab.Do("click", on("#pressed")), "no click event")
	tab.Do("dialog", accept)
	want.Error(t, tab.Fail(command.ErrOutcomeUnknown, "click", on("#early")), "dialog")
	tab.Do("dialog", accept)
}
