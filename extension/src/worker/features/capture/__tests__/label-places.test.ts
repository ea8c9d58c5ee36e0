import assert from "node:assert/strict";
import { test } from "node:test";
import { placeTags } from "../label-places";

const picture = { width: 200, height: 100 };
const row = (count, size) =>
  Array.from({ length: count }, (_, i) => ({
    box: { x: i * size, y: 40, width: size, height: size },
    width: 32,
    height: 12,
  }));

test("tags of a toolbar go above and below in turn", () => {
  assert.deepEqual(
    placeTags(row(4, 26), picture).map(({ y }) => y),
    [31, 63, 31, 63],
  );
});

test("a tag without room is left out, and none leaves the picture", () => {
  assert.ok(placeTags(row(8, 8), picture).includes(undefined));
  const corner = { box: { x: 190, y: 0, width: 10, height: 10 }, width: 32, height: 12 };
  assert.deepEqual(placeTags([corner], picture), [{ x: 168, y: 0, width: 32, height: 12 }]);
});

test("no tag of a list lies on another item, and the list does not take its first item's place", () => {
  const tagged = (y, height) => ({ box: { x: 10, y, width: 150, height }, width: 32, height: 12 });
  const items = [20, 45, 70].map((y) => tagged(y, 25));
  const [list, first, ...later] = placeTags([tagged(20, 75), ...items], picture);
  assert.deepEqual([first.x, first.y], [10, 11]);
  assert.deepEqual(
    later.map(({ x, y }) => [x, y]),
    [
      [128, 46],
      [128, 71],
    ],
  );
  assert.notEqual(list?.x, first.x);
});
