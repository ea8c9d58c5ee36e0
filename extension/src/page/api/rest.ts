import { nextFrame, nextTask } from "../actionable";
import { watchLiveRegions } from "../announcements";

/** An animation that takes longer is a decoration or a countdown. */
const maxAnimationMs = 1000;
/** How long a script may change the page in every frame before that counts as endless. */
const maxScriptedMs = 400;

/** What scripts keep changing. */
const restless = new WeakSet<Node>();
let earlierAnimations = new Set<Animation>();

/** Call before an action whose changes are wanted. */
export function expectChanges(): void {
  watchLiveRegions();
  earlierAnimations = new Set(document.getAnimations());
}

/** Waits until the document is parsed and its animations are over. Resolves to whether there was any such thing. */
export async function comeToRest(): Promise<boolean> {
  watchLiveRegions();
  const parsing = document.readyState === "loading";
  if (parsing) await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve, { once: true }));
  const scripted = await scriptsRest();
  const ending = document.getAnimations().filter(endsSoon);
  for (const animation of ending) earlierAnimations.add(animation);
  await Promise.allSettled(ending.map(({ finished }) => finished));
  // A page that has closed itself goes on answering for a moment.
  return parsing || scripted || ending.length > 0 || window.closed;
}

function endsSoon(animation: Animation): boolean {
  if (animation.playState !== "running" || animation.timeline !== document.timeline) return false;
  const { endTime = Number.POSITIVE_INFINITY } = animation.effect?.getComputedTiming() ?? {};
  return !earlierAnimations.has(animation) && Number(endTime) <= maxAnimationMs && changesContent(animation);
}

/** Nearly every button fades to another colour under the pointer, which changes nothing in a snapshot. */
function changesContent(animation: Animation): boolean {
  const decoration = /color|shadow|background|outline|border|filter|fill|stroke|decoration/;
  return !(animation instanceof CSSTransition && decoration.test(animation.transitionProperty));
}

/** Waits for a frame in which the document does not change. */
async function scriptsRest(): Promise<boolean> {
  const changed = new Set<Node>();
  const observer = new MutationObserver((records) => {
    for (const { target } of records) if (!restless.has(target)) changed.add(target);
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  const began = performance.now();
  let frames = 0;
  do {
    changed.clear();
    await nextFrame();
    await nextTask();
    frames++;
  } while (changed.size > 0 && performance.now() - began < maxScriptedMs);
  observer.disconnect();
  // One slow frame is a busy page, not an endless one.
  if (frames > 3) for (const node of changed) restless.add(node);
  return frames > 1 || changed.size > 0;
}
