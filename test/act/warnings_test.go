package act

import (
	"testing"

	"github.com/tabwire/tabwire/agent/command"
	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

func warns(t *testing.T, result rig.JSON, part string) {
	t.Helper()
	want.Contains(t, result.Get("warning").String(), part)
}

func TestWarnsOfInputWithoutItsEffect(t *testing.T) {
	tab := open(t, `<form onsubmit="log('sent'); return false" oninput="checkValidity()">
		<input id=seats type=number max=10 onchange="value = Math.min(value, 10)"><input id=who required><button id=order>Order</button></form>
		<input id=chat onkeyup="log('filter', value)"><button id=send onclick="chat.value = ''">Send</button>`)
	warns(t, tab.Do("fill", text("#seats", "25")), "invalid")
	refused := tab.Do("click", on("#order"))
	warns(t, refused, `to "10"`)
	warns(t, refused, "not sent")
	saw(t, tab.Page)
	want.Fields(t, tab.Do("fill", text("#seats", "5")), "warning", "")
	want.Fields(t, tab.Do("fill", text("#who", "Ada")), "warning", "")
	want.Fields(t, tab.Do("click", on("#order")), "warning", "")
	tab.Do("fill", text("#chat", "hello"))
	want.Fields(t, tab.Do("click", on("#send")), "warning", "")
	saw(t, tab.Page, "sent", "filter hello")
}

func TestPageThatChangesUnderTheAction(t *testing.T) {
	tab := open(t, `<button id=swap onmousedown="outerHTML = outerHTML" onclick="log('swap')">Swap</button>
		<button id=shy onmouseenter="disabled = true" onclick="log('shy')">Shy</button>
		<button id=follow onmouseenter="textContent = 'Unfollow'" onclick="log(textContent)">Following</button>
		<form><select name=tea onchange="form.innerHTML = form.innerHTML"><option>Assam<option>Sencha</select></form><dialog id=modal>Wait</dialog>`)
	warns(t, tab.Do("click", on("#swap")), "no click event")
	tab.Fail(command.ErrElementDisabled, "click", soon("#shy"))
	warns(t, tab.Do("click", on("#follow")), "Unfollow")
	saw(t, tab.Page, "Unfollow")
	sencha := args{"selector": "select", "value": "Sencha", "timeoutMs": brief}
	tab.Fail(command.ErrValueMismatch, "select", sencha)
	tab.Eval("modal.showModal()")
	tab.Fail(command.ErrElementObscured, "select", sencha)
}

func TestAButtonThatChangesUnderThePointerIsNamedAfterASecondTry(t *testing.T) {
	tab := open(t, `<button style="position: absolute" onclick="log(textContent)"
		onmouseenter="textContent = 'Unfollow'; style.left = '300px'">Following</button>`)
	warns(t, tab.Do("click", args{"selector": "button", "timeoutMs": patient}), "Unfollow")
	saw(t, tab.Page, "Unfollow")
}

// The first click gives up waiting for the animation, and its call into the page ends only during the second.
func TestAWarningIsNotLostToALateCallOfAnEarlierCommand(t *testing.T) {
	tab := open(t, `<button id=start onclick="slide = animate({marginLeft: '1px'}, 900); slide.playbackRate = 0.001">Start</button>
		<button id=follow onmouseenter="textContent = 'Unfollow'" onmousedown="slide.finish()">Following</button>`)
	want.Contains(t, tab.Do("click", args{"selector": "#start", "observe": true}).Raw, "keeps changing")
	warns(t, tab.Do("click", on("#follow")), "Unfollow")
}

func TestAListThatIgnoresThePointerWhileItScrollsIsLeftToSettle(t *testing.T) {
	tab := open(t, `<div style="height: 200px; overflow: auto"
		onscroll="rows.style.pointerEvents = 'none'; clearTimeout(this.timer); this.timer = setTimeout(() => rows.style.pointerEvents = '', 1000)">
		<div id=rows style="padding: 500px 0; pointer-events: none"><button onclick="log('row')">Row</button></div></div>`)
	tab.Do("click", args{"selector": "button", "timeoutMs": patient})
	saw(t, tab.Page, "row")
}

func TestCheckReadsASwitchThatCancelsItsClick(t *testing.T) {
	tab := open(t, `<input type=checkbox role=switch aria-checked=true
		onclick="ariaChecked = ariaChecked != 'true'; log(ariaChecked); return false">`)
	want.Fields(t, tab.Do("check", args{"selector": "input", "checked": false}), "changed", "true")
	saw(t, tab.Page, "false")
}

func TestTargetErrorsShowTheWayOut(t *testing.T) {
	tab := open(t, `<li>Assam <button>Buy</button><li>Sencha <button>Buy</button></li><a href=/cart>Cart (2)</a>`)
	want.Error(t, tab.Fail(command.ErrAmbiguousTarget, "click", on("button")), `in "Assam Buy"`, `in "Sencha Buy"`)
	want.Error(t, tab.Fail(command.ErrElementNotFound, "click", args{"role": "link", "name": "Cart", "timeoutMs": brief}), `link "Cart (2)"`)
	tab.Fail(command.ErrInvalidRequest, "actions", args{"tabId": "", "actions": []args{{"type": "reload"}}})
}
