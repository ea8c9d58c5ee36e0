import assert from "node:assert/strict";
import { test } from "node:test";
import { repetitionIn } from "../repetition";

const tile = { width: 20, height: 10 };
const exact = { slack: 1, noise: 0 };

function image(width, height, grey) {
  const data = Uint8ClampedArray.from({ length: 4 * width * height }, (_, at) => {
    const pixel = Math.floor(at / 4);
    return grey(pixel % width, Math.floor(pixel / width));
  });
  return { width, height, data };
}

const found = (width, height, grey, tolerances = exact) => repetitionIn(image(width, height, grey), tile, tolerances);

test("copies are found in each direction, though the tile is a pixel off", () => {
  assert.equal(
    found(20, 20, (x, y) => x + 20 * (y % 11)),
    "repeats",
  );
  assert.equal(
    found(35, 10, (x, y) => 10 * (x % 19) + y),
    "repeats",
  );
  assert.equal(
    found(35, 20, (x, y) => (x % 20) + 20 * (y % 10)),
    "repeats",
  );
});

test("a page that differs anywhere, or in one direction, is no copy", () => {
  assert.equal(
    found(20, 20, (x, y) => (x === 7 && y === 19 ? 0 : 20 * (y % 10))),
    "none",
  );
  assert.equal(
    found(35, 20, (x, y) => x + 20 * (y % 10)),
    "none",
  );
});

test("what fits the tile cannot be a copy", () => {
  assert.equal(
    found(21, 11, () => 255),
    "none",
  );
});

test("a margin that matches is blank, whatever runs along it", () => {
  assert.equal(
    found(20, 13, (x, y) => (y === 6 ? 0 : 10 * x)),
    "blank",
  );
});

test("noise does not hide a copy", () => {
  const noisy = (x, y) => 20 * (y % 10) + ((x + y) % 3) * 9;
  assert.equal(found(20, 20, noisy), "none");
  assert.equal(found(20, 20, noisy, { slack: 0, noise: 20 }), "repeats");
});
