package capture_test

import (
	"fmt"
	"image"
	"testing"

	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

func TestPicturesOfPagesThatStartAtTheRight(t *testing.T) {
	const content = `<body style="margin:0"><div style="width:1900px;height:400px;direction:rtl;writing-mode:horizontal-tb">
		<div id=near style="width:200px;height:100px;background:#f00"></div>
		<div id=far style="width:200px;height:100px;background:#00f;margin-right:1700px"></div></div>`
	tab, site := open(t, map[string]string{"/": "<html dir=rtl>" + content, "/vertical": `<html style="writing-mode:vertical-rl">` + content})
	for _, path := range []string{"/", "/vertical"} {
		tab.Do("navigate", rig.Args{"url": site.URL + path})
		want.Equal(t, area(decode(t, tab.Do("screenshot", rig.Args{"selector": "#near"})), red), image.Rect(0, 0, 200, 100), path, "the element")
		for _, args := range []rig.Args{{"fullPage": true}, {"tile": 1}} {
			whole := decode(t, tab.Do("screenshot", args))
			want.Equal(t, area(whole, red), image.Rect(1700, 0, 1900, 100), path, "the right end")
			want.Equal(t, area(whole, blue), image.Rect(0, 100, 200, 200), path, "the left end")
		}
		want.Equal(t, area(decode(t, tab.Do("screenshot", rig.Args{"selector": "#far"})), blue), image.Rect(0, 0, 200, 100), path, "the element scrolled to")
	}
}

// The debugging bar moves for a moment after each load, which shrinks the surface that Chrome had enlarged.
func TestAPictureRightAfterALoadIsNotCopiesOfItsTop(t *testing.T) {
	site := rig.Serve(t, map[string]string{
		"/": `<body style="margin:0"><div style="height:100px;background:#f00"></div><div style="height:1500px"></div>
			<div style="height:100px;background:#00f"></div>`,
		"/margins": `<body style="margin:0 200px;height:calc(100vh + 20px);background:#eee"><h1 style="padding:50px">Tea</h1>`,
	})
	for _, scale := range []float64{1, 1.25} {
		flags := []string{fmt.Sprint("--force-device-scale-factor=", scale)}
		tab := rig.Start(t, rig.Options{Flags: flags}).Open(t, site.URL)
		for _, format := range []string{"png", "jpeg", "png", "jpeg"} {
			tab.Do("navigate", rig.Args{"url": site.URL})
			picture := decode(t, tab.Do("screenshot", rig.Args{"fullPage": true, "format": format}))
			if top, height := area(picture, red), picture.Bounds().Dy(); top.Dy() > height/10 || area(picture, blue).Max.Y != height {
				t.Errorf("a %s of height %d at scale %v has its top at %v and its end at %v", format, height, scale, top, area(picture, blue))
			}
		}
		tab.Do("navigate", rig.Args{"url": site.URL + "/margins"})
		want.Fields(t, tab.Do("screenshot", rig.Args{"fullPage": true}), "warning", "")
	}
}

func TestPicturesHoldLazyContentOrSayWhatIsMissing(t *testing.T) {
	tab, site := open(t, map[string]string{
		"/": `<body style="margin:0"><div id=boxless style="display:contents"><div style="width:120px;height:40px;background:#f00"></div></div>
			<div style="height:8960px"></div>
			<section style="content-visibility:auto;contain-intrinsic-size:10px"><div style="width:100px;height:300px;background:#00f"></div></section>
			<img loading=lazy src="/green.svg" width=100 height=100 style="display:block">
			<div style="content-visibility:hidden"><div style="height:50px;background:#f00"></div></div>`,
		"/green.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"><rect width="100" height="100" fill="#0f0"/></svg>`,
		"/app": `<div id=list style="height:200px;overflow:auto"><p style="height:2000px"></p></div>
			<img data-src="/green.svg" width=10 height=10>`,
	})
	before := tab.Eval("document.documentElement.outerHTML + scrollY").String()
	shot := tab.Do("screenshot", rig.Args{"tile": 5, "maxSide": 2000})
	last := decode(t, shot)
	want.Equal(t, area(last, blue), image.Rect(0, 1000, 100, 1300), "the lazy section")
	want.Equal(t, area(last, green), image.Rect(0, 1300, 100, 1400), "the lazy image")
	want.Equal(t, area(last, red), image.Rectangle{}, "what the page hides")
	want.Fields(t, shot, "warning", "")
	want.Equal(t, tab.Eval("document.documentElement.outerHTML + scrollY").String(), before, "the page afterwards")
	want.Equal(t, tab.Eval("document.getAnimations().length").Int(), 0, "overrides left")
	want.Equal(t, area(decode(t, tab.Do("screenshot", rig.Args{"selector": "#boxless"})), red), image.Rect(0, 0, 120, 40), "an element with no box")

	tab.Do("navigate", rig.Args{"url": site.URL + "/app"})
	want.Contains(t, tab.Do("screenshot", rig.Args{"fullPage": true}).Get("warning").String(), "scrolls inside #list", "missing (1)")
}
