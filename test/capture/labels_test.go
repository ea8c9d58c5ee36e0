package capture

import (
	"bytes"
	"encoding/base64"
	"image"
	"testing"

	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

func TestLabelsLeaveOutWhatIsScrolledAway(t *testing.T) {
	tab := rig.Shared(t).Open(t, rig.Serve(t, map[string]string{"/": `<style>a { display: block; height: 40px }</style>
		<div style="height: 100px; overflow: hidden"><a href=#1>One</a><a href=#2>Two</a><a href=#3>Half</a><a href=#4>Gone</a>
		<a href=#5 style="position: absolute; top: 300px">Escapes</a><a href=#6 style="position: fixed; top: 400px">Fixed</a></div>`}).URL)
	want.Fields(t, tab.Do("screenshot", rig.Args{"labels": true}), "labelled", "5")
}

func TestLabelsMarkTheControlsInSight(t *testing.T) {
	site := rig.Serve(t, map[string]string{
		"/": `<style>body > * { position: absolute; width: 100px; height: 40px; border: 0; background: white }</style>
			<button style="left: 100px; top: 100px"></button><div style="left: 100px; top: 200px" id="card">Card</div>
			<button style="left: 300px; top: 100px"></button><p style="left: 290px; top: 70px; padding: 20px"></p>
			<iframe style="left: 300px; top: 200px; height: 100px" src="http://other.test:{{port}}/frame"></iframe>
			<button style="top: 3000px"></button><script>card.addEventListener("click", () => {})</script>`,
		"/frame": `<button style="position: absolute; left: 20px; top: 30px; border: 0; background: white">In</button>`,
	})
	tab := rig.Shared(t).Open(t, site.URL)
	shot := tab.Do("screenshot", rig.Args{"labels": true})
	picture, _, err := image.Decode(bytes.NewReader(want.Must(base64.StdEncoding.DecodeString(shot.Get("data").String()))))
	want.NoError(t, err)
	for corner, labelled := range map[image.Point]bool{{100, 100}: true, {100, 200}: true, {320, 230}: true, {300, 100}: false} {
		red, green, _, _ := picture.At(corner.X, corner.Y-5).RGBA()
		want.Equal(t, red > 2*green, labelled, "a label at "+corner.String())
	}
	want.Fields(t, shot, "labelled", "3")
	want.Contains(t, tab.Do("snapshot", nil).Raw, "[e1] button", `[e2] div \"Card`)
}
