package act

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

const counter = `<title>Page</title><button style="width:90px;height:40px" onclick="window.clicks = -~window.clicks">Go</button><input>`

// Time spent is mostly round trips to the page, so their number is held here and the time is left to the benchmark.
func TestActionsTakeFewRoundTrips(t *testing.T) {
	b := rig.Shared(t)
	tab, _ := alone(t, map[string]string{"/": counter})
	tab.Do("click", on("button"))
	worker := b.Worker(t)
	worker.Eval(`{
		const send = globalThis.unspied = chrome.debugger.sendCommand
		let pending = 0
		chrome.debugger.sendCommand = (target, method, params, replied) => {
			// Nothing waits for the trap, which stays open beyond its action.
			if (!/^(Input|Runtime)/.test(method) || params?.expression?.includes("trapUiRequests")) return send(target, method, params, replied)
			if (pending++ === 0) globalThis.trips++
			send(target, method, params, (reply) => { pending--; replied(reply) })
		}
	}`)
	defer worker.Eval(`void (chrome.debugger.sendCommand = unspied)`)
	for name, c := range map[string]struct {
		args  args
		trips int64
	}{"eval": {script("1"), 1}, "click": {on("button"), 2}, "fill": {text("input", "Ada"), 3}} {
		worker.Eval(`globalThis.trips = 0`)
		tab.Do(name, c.args)
		if trips := worker.Eval("trips").Int(); trips < 1 || trips > c.trips {
			t.Errorf("%s took %d round trips, not %d", name, trips, c.trips)
		}
	}
}

// Chrome checks every frame of a tab for each call, so on a page of many frames the calls themselves count.
func TestASnapshotTakesFewCallsForEachFrame(t *testing.T) {
	const frames = 10
	tab, _ := alone(t, map[string]string{"/": strings.Repeat(`<iframe src="/card"></iframe>`, frames), "/card": "<button>Open</button>"})
	tab.Do("snapshot", nil)
	worker := rig.Shared(t).Worker(t)
	worker.Eval(`{
		const send = globalThis.unspied = chrome.debugger.sendCommand
		globalThis.calls = 0
		chrome.debugger.sendCommand = (target, method, params, replied) => {
			// Only a slow page is pinged, or has its elements counted.
			const whenSlow = params?.expression === "0" || JSON.stringify(params ?? {}).includes("countElements")
			if (/^(Runtime|DOMDebugger)\./.test(method) && !whenSlow) calls++
			send(target, method, params, replied)
		}
	}`)
	defer worker.Eval(`void (chrome.debugger.sendCommand = unspied)`)
	want.Equal(t, strings.Count(tab.Do("snapshot", nil).Get("snapshot").String(), `button "Open"`), frames, "the buttons shown")
	if calls := worker.Eval("calls").Int(); calls < frames || calls > 4*(frames+1) {
		t.Errorf("%d frames took %d calls", frames, calls)
	}
}

// BenchmarkAgainstRawCDP interleaves each action, sent through the agent, with the bare debugger calls that it stands for.
func BenchmarkAgainstRawCDP(b *testing.B) {
	tab := rig.Shared(b).Open(b, rig.Serve(b, map[string]string{"/": counter}).URL)
	round := 0
	for _, c := range []struct {
		name      string
		ours, raw func()
	}{
		{"eval", func() { tab.Do("eval", script("document.title")) }, func() { tab.Eval("document.title") }},
		{"click", func() { tab.Do("click", on("button")) }, func() {
			tab.Eval(`document.querySelector("button").getBoundingClientRect().x`)
			for _, event := range []string{"mousePressed", "mouseReleased"} {
				tab.Send("Input.dispatchMouseEvent", args{"type": event, "x": 30, "y": 30, "button": "left", "clickCount": 1})
			}
		}},
		{"fill", func() { tab.Do("fill", text("input", strconv.Itoa(round))) }, func() {
			tab.Eval(`{ const field = document.querySelector("input"); field.focus(); field.select() }`)
			tab.Send("Input.insertText", args{"text": "raw"})
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			var ours, raw []float64
			for b.Loop() {
				round++
				ours, raw = append(ours, timed(c.ours)), append(raw, timed(c.raw))
			}
			b.ReportMetric(median(ours), "ms")
			b.ReportMetric(median(raw), "raw-ms")
			b.ReportMetric(median(ours)/median(raw), "x")
		})
	}
}

func timed(work func()) float64 {
	start := time.Now()
	work()
	return float64(time.Since(start).Microseconds()) / 1000
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
