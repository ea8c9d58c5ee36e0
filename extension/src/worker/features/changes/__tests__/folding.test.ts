import assert from "node:assert/strict";
import { test } from "node:test";
import { Folding } from "../folding";

const menu = (first, last = "Help") =>
  `navigation "Site"\n  [e${first}] link "Home"\n  [e${first + 1}] link "Shop"\n  [e${first + 2}] link "${last}"`;

test("a landmark is folded only once all of it has been shown, and only while it is the same", () => {
  const folding = new Folding();
  const start = (text, complete = true, room = 1000) => folding.start(text, complete, room).text;
  assert.equal(start(menu(1), true, 40), 'navigation "Site"\n  [e1] link "Home"');
  assert.equal(start(menu(1), false), menu(1));
  assert.equal(start(`${menu(4)}\nOne`), `${menu(4)}\nOne`);
  assert.match(start(`${menu(7)}\nTwo`), /^navigation "Site" \[as before.*\]\nTwo$/);
  assert.equal(start(menu(10, "Basket (1)")), menu(10, "Basket (1)"));
});

test("the offset after a fold is that of the first line left out", () => {
  const folding = new Folding();
  folding.start(menu(1), true, 1000);
  const text = `${menu(4)}\nShown\n${"Left out ".repeat(20)}`;
  assert.match(text.slice(folding.start(text, true, 100).end), /^Left out/);
});

test("a long table leaves room for what lies below it", () => {
  const rows = (count) => Array.from({ length: count }, (_, i) => `  | Row ${i} |`).join("\n");
  const start = (text, complete = true) => new Folding().start(text, complete, 1000).text;
  const folded = `table\n${rows(12)}\n  [88 more rows: use find or snapshot]\nNext`;
  assert.equal(start(`table\n${rows(100)}\nNext`), folded);
  assert.match(start(`table\n${rows(100)}`, false), /\[over 88 more rows/);
  assert.equal(start(`table\n${rows(20)}`), `table\n${rows(20)}`);
});
