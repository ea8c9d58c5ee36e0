import assert from "node:assert/strict";
import { test } from "node:test";
import { acknowledging } from "../heard";

/** Starts a call, and returns what it told the frame and the means to end it. */
function call(frame, nextRef) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const started = {};
  const ended = acknowledging(frame, nextRef, (told) => {
    started.told = told;
    return promise;
  }).catch(() => {});
  return {
    ...started.told,
    async read(reply) {
      resolve(JSON.stringify(reply));
      await ended;
    },
    async abandon() {
      reject(new Error("cancelled"));
      await ended;
    },
  };
}

test("only a report of secrets that was read is confirmed", async () => {
  const frame = {};
  await call(frame, 1).abandon();
  const second = call(frame, 1);
  assert.equal(second.secretsHeard, undefined);
  await second.read({ nextRef: 1, secrets: { id: 7, values: ["hunter22"] } });
  assert.equal(call(frame, 1).secretsHeard, 7);
});

test("the refs of an unread call are taken back until a call gets through", async () => {
  const frame = {};
  await call(frame, 10).abandon();
  await call(frame, 20).abandon();
  const third = call(frame, 30);
  assert.equal(third.unreadRefsFrom, 10);
  await third.read({ nextRef: 35 });
  assert.equal(call(frame, 35).unreadRefsFrom, undefined);
});

test("refs that were read while a long call waited stay", async () => {
  const frame = {};
  const long = call(frame, 10);
  await call(frame, 10).read({ nextRef: 50 });
  await long.abandon();
  assert.equal(call(frame, 50).unreadRefsFrom, 50);
});
