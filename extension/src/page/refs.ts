import { Failure } from "../shared/failure";
import { labelOf } from "./aria";

/** The tab's counter, which the worker brings to each call and takes back. */
export const refCounter = { next: 1 };

interface Entry {
  ref: string;
  label: string;
  element: WeakRef<Element>;
}

const byRef = new Map<string, Entry>();
const byElement = new WeakMap<Element, Entry>();
const collected = new FinalizationRegistry<string>((ref) => byRef.delete(ref));

/** An element's ref. It gets a new one when its label changes, so the old ref can never act on the new meaning. */
export function refOf(element: Element, label = labelOf(element)): string {
  const known = byElement.get(element);
  if (known?.label === label) return known.ref;
  const entry = { ref: `e${refCounter.next++}`, label, element: new WeakRef(element) };
  byRef.set(entry.ref, entry);
  byElement.set(element, entry);
  collected.register(element, entry.ref);
  return entry.ref;
}

/** Their elements get new refs when they are next named. */
export function forgetRefsFrom(first: number): void {
  for (const { ref, element } of byRef.values()) {
    if (Number(ref.slice(1)) < first) continue;
    byRef.delete(ref);
    const named = element.deref();
    if (named) byElement.delete(named);
  }
}

/** The element behind a ref of this frame, if it is still in the page. Throws if it now says something else. */
export function unchangedElement(ref: string): Element | undefined {
  const entry = byRef.get(ref);
  const element = entry?.element.deref();
  if (!entry || !element?.isConnected) return undefined;
  const label = labelOf(element);
  if (label === entry.label) return element;
  const message = `${ref} was ${entry.label} and is now ${label}. Take a new snapshot.`;
  throw new Failure("stale_ref", message, { was: entry.label, now: label });
}

/** The element behind a ref, whatever it says now: for the later steps of an action that already found it. */
export function elementOf(ref: string): Element {
  const element = byRef.get(ref)?.element.deref();
  if (!element?.isConnected) throw new Failure("stale_ref", `${ref} is no longer in the page. Take a new snapshot.`);
  return element;
}
