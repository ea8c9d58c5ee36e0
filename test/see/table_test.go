package see_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tabwire/tabwire/agent/command"
	"github.com/tabwire/tabwire/test/internal/rig"
	"github.com/tabwire/tabwire/test/internal/want"
)

func TestLongTableComesWholeAndInOrder(t *testing.T) {
	const rows = 10000
	tab := open(t, fmt.Sprint("table.html?rows=", rows))
	var wanted strings.Builder
	wanted.WriteString("heading \"Orders\" level=1\ntable\n  | No. | Item | Action |\n")
	for n := range rows {
		fmt.Fprintf(&wanted, "  | %d | [e] link \"Item %d\" | [e] button \"Edit\" |\n", n, n)
	}
	texts := parts(tab.Caller, "snapshot", "snapshot", nil)
	for _, text := range texts {
		if length := utf8.RuneCountInString(text); length > 20000 {
			t.Errorf("a part has %d characters", length)
		}
	}
	want.Text(t, plain(strings.Join(texts, "\n")), wanted.String()+"The end")

	found := tab.Do("find", rig.Args{"text": "item 9876"})
	want.Text(t, plain(found.Get("matches.0.line").String()), `[e] link "Item 9876" url="/item/9876"`)
	want.Text(t, plain(found.Get("matches.0.context").String()), `| 9876 | [e] link "Item 9876" | [e] button "Edit" |`)
}

// Refs are given out as the walk goes, so the next ref tells how far it went.
func TestSnapshotReadsOnlyWhatItReturns(t *testing.T) {
	tab := open(t, "table.html?rows=2000")
	shown := strings.Count(snapshot(tab, rig.Args{"maxLength": 1000}), "[e")
	var next int
	if _, err := fmt.Sscanf(tab.Do("query", rig.Args{"selector": "p"}).Get("elements.0.ref").String(), "e%d", &next); err != nil || next > shown+5 {
		t.Errorf("%d refs were shown, but the next is e%d (%v)", shown, next, err)
	}
}

func TestCursors(t *testing.T) {
	tab := open(t, "table.html?rows=200")
	begin := func() rig.Args {
		return rig.Args{"cursor": tab.Do("snapshot", rig.Args{"maxLength": 500}).Get("nextCursor").String(), "maxLength": 500}
	}
	next := begin()
	if first, again := snapshot(tab, next), snapshot(tab, next); first != again {
		t.Errorf("one cursor gave two texts:\n%s\n%s", first, again)
	}
	tab.Fail(command.ErrInvalidCursor, "snapshot", rig.Args{"cursor": "page 2"})
	tab.Fail(command.ErrInvalidCursor, "snapshot", rig.Args{"cursor": next["cursor"].(string) + "000000"})

	next = begin()
	tab.Eval(`rows.rows[0].remove(); rows.insertRow().insertCell().append("Added")`)
	want.Contains(t, plain(strings.Join(parts(tab.Caller, "snapshot", "snapshot", rig.Args{"cursor": next["cursor"]}), "\n")), "| 199 |", "| Added |")

	next = begin()
	tab.Eval(`rows.innerHTML = rows.innerHTML`)
	tab.Fail(command.ErrStaleObservation, "snapshot", next)

	next = begin()
	reloadFromWithin(tab)
	tab.Fail(command.ErrStaleObservation, "snapshot", next)
}

func TestOneLongLineIsCutWithoutLoss(t *testing.T) {
	line := strings.Repeat("🎉", 301)
	tab := openHTML(t, "<p>"+line)
	for _, name := range []string{"snapshot", "read"} {
		if got := strings.Join(parts(tab.Caller, name, "snapshot", rig.Args{"maxLength": 101}), ""); got != line {
			t.Errorf("%s gave %q", name, got)
		}
	}
}

func BenchmarkTable(b *testing.B) {
	for _, rows := range []string{"5000", "50000"} {
		b.Run(rows, func(b *testing.B) {
			tab := open(b, "table.html?rows="+rows)
			snapshot(tab, nil)
			run := func(name string, work func() string) {
				b.Run(name, func(b *testing.B) {
					var text string
					for b.Loop() {
						text = work()
					}
					b.ReportMetric(float64(len(text)), "bytes")
				})
			}
			run("snapshot", func() string { return snapshot(tab, nil) })
			run("find", func() string { return tab.Do("find", rig.Args{"text": "item 4711"}).Raw })
			run("query", func() string { return tab.Do("query", rig.Args{"selector": "h1"}).Raw })
			run("whole", func() string { return joinedParts(tab.Caller, "snapshot", 20000) })
			run("read", func() string { return tab.Do("read", nil).Get("snapshot").String() })
		})
	}
}
