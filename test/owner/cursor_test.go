package owner

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"testing"

	"github.com/tabwire/tabwire/test/internal/rig"
)

// cursorIn returns the box around a screenshot's pixels of the cursor's colour.
func cursorIn(t *testing.T, screenshot rig.JSON) image.Rectangle {
	t.Helper()
	data, _ := base64.StdEncoding.DecodeString(screenshot.Get("data").String())
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	var box image.Rectangle
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); b > 0xd000 && r < 0x7000 && g < 0x7000 {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func TestTheCursorOutlastsAMoveToAnotherPageAndALaterStep(t *testing.T) {
	t.Parallel()
	b := rig.Start(t, rig.Options{})
	tab := b.Open(t, rig.Serve(t, map[string]string{"/": `<input><a href="/" style="color: black">Again</a>`}).URL)
	// This holds the tab for longer than any command.
	tab.Do("emulate", rig.Args{"timezone": "Europe/Oslo"})
	for name, steps := range map[string][]rig.Args{
		"a link":        {{"type": "click", "target": "a"}},
		"a click, text": {{"type": "click", "target": "input"}, {"type": "type", "text": "a"}},
	} {
		rig.Eventually(t, "the cursor to show after "+name, func() bool {
			// A caller's screenshot takes away the cursor of the try before.
			tab.Do("screenshot", nil)
			tab.Do("actions", rig.Args{"actions": steps, "observe": "changes"})
			return !cursorOnScreen(t, tab).Empty()
		})
	}
}

// cursorOnScreen looks as the owner would. The cursor fades, so all pictures are taken before any is decoded.
func cursorOnScreen(t *testing.T, tab *rig.Tab) image.Rectangle {
	var screenshots [4]rig.JSON
	for i := range screenshots {
		screenshots[i] = tab.Send("Page.captureScreenshot", rig.Args{"optimizeForSpeed": true})
	}
	for _, screenshot := range screenshots {
		if seen := cursorIn(t, screenshot); !seen.Empty() {
			return seen
		}
	}
	return image.Rectangle{}
}

func TestTheCursorShowsToTheOwnerAlone(t *testing.T) {
	t.Parallel()
	b := rig.Start(t, rig.Options{Flags: []string{"--force-device-scale-factor=2"}})
	tab := b.Open(t, rig.Serve(t, map[string]string{"/": `<body style="height: 3000px" onclick="window.clicks = (window.clicks ?? 0) + 1">`}).URL)
	windowID := b.Send(t, "Browser.getWindowForTarget", rig.Args{"targetId": tab.TargetID}).Get("windowId").Int()
	b.Send(t, "Browser.setWindowBounds", rig.Args{"windowId": windowID, "bounds": rig.Args{"width": 500, "height": 400}})
	tab.WaitFor("innerWidth <= 500")
	tab.Eval(`scrollTo(0, 500); new MutationObserver(() => window.changes = 1).observe(document, {subtree: true, childList: true, attributes: true})`)
	spot, clicks := rig.Args{"x": 200, "y": 100}, int64(0)
	var seen image.Rectangle
	rig.Eventually(t, "the cursor to show", func() bool {
		tab.Do("click", spot)
		clicks++
		seen = cursorOnScreen(t, tab)
		return !seen.Empty()
	})
	if !seen.Min.In(image.Rect(396, 196, 408, 208)) {
		t.Errorf("a click at (200, 100) on a screen of scale 2 shows at %v", seen)
	}
	tab.Do("click", spot)
	pageSaw(t, tab, "clicks", clicks+1)
	pageSaw(t, tab, "changes", 0)
	if box := cursorIn(t, tab.Do("screenshot", rig.Args{"format": "png"})); !box.Empty() {
		t.Errorf("the caller's screenshot shows the cursor at %v", box)
	}
}
