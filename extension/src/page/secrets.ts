import { isCardNumber } from "../shared/card-number";
import { redacted } from "../shared/redacted";
import { captionsOf } from "./captions";
import type { SecretsReport } from "./protocol";
import { namesSecret } from "./secret-captions";
import { isBoxOfSecret } from "./split-secrets";

const secretAutocomplete = /\b(current-password|new-password|one-time-code|cc-(number|csc|exp\S*))\b/i;
/** Matched against the words of a field's name and id, for pages that do not use autocomplete. */
const secretWords =
  /\b(pass ?(word|wd|code|phrase)|pwd|cv[cv]2?|csc|(card|cc) ?(number|num|no)|t?otp|[2m]fa|one time (code|pin)|(security|verification|recovery) code|ssn)\b|^pin$/;
const secretHiddenWords = /token|csrf|xsrf|secret|nonce|session|signature|api ?key/;
const textTypes = new Set(["text", "tel", "number", "hidden"]);

/** Fields that stay secret whatever the page makes of them, as when a "show password" button changes the type. */
const marked = new WeakSet<Element>();
const seenValues = new Set<string>();
const heardValues = new Set<string>();
const maxReported = 200;
let unheard: SecretsReport | undefined;
let inputs: HTMLCollectionOf<HTMLInputElement> | undefined;

/** Treats a field as secret from now on, as after a vault has filled it. */
export function markSecret(element: Element): void {
  marked.add(element);
}

/** Whether a field's value must never leave the browser. */
export function isSecretField(element: Element): boolean {
  if (isSecretByItself(element)) return true;
  if (!(element instanceof HTMLInputElement) || !isBoxOfSecret(element, isSecretByItself)) return false;
  // A form may hide or relabel its boxes while it checks the code.
  marked.add(element);
  return true;
}

function isSecretByItself(element: Element): boolean {
  if (marked.has(element)) return true;
  if (secretAutocomplete.test(element.getAttribute("autocomplete") ?? "")) return true;
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.type === "password") {
    marked.add(element);
    return true;
  }
  if (!textTypes.has(element.type)) return false;
  const names = [element.name, element.id, element.ariaLabel ?? ""].map(wordsOf);
  if (names.some((name) => secretWords.test(name)) || isCardNumber(element.value)) return true;
  if (element.type === "hidden") return names.some((name) => secretHiddenWords.test(name));
  // A field that asks where to send a code mentions the code too.
  if (!isEmailAddress(element.value) && captionsOf(element).some(namesSecret)) return true;
  return /disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"));
}

/** A field's value as a caller may see it. */
export function shownValue(element: Element, value: string): string {
  if (!value || !isSecretField(element)) return value;
  seenValues.add(value);
  return redacted;
}

/** Secret values that the worker has not heard yet. Any reply may go unread, so each repeats them until it has. */
export function reportSecrets(heardId: number | undefined): SecretsReport | undefined {
  if (unheard && unheard.id === heardId) {
    if (heardValues.size > maxReported) heardValues.clear();
    for (const value of unheard.values) heardValues.add(value);
    unheard = undefined;
  }
  // Chrome keeps a live collection until the DOM changes, where a selector would walk the page on every call.
  inputs ??= document.getElementsByTagName("input");
  for (const field of inputs) if (field.type === "password") shownValue(field, field.value);
  const earlier = unheard?.values ?? [];
  const fresh = [...seenValues.difference(heardValues).difference(new Set(earlier))].slice(0, maxReported);
  seenValues.clear();
  if (fresh.length > 0) unheard = { id: Math.random(), values: [...earlier, ...fresh].slice(-maxReported) };
  return unheard;
}

function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .toLowerCase();
}

function isEmailAddress(value: string): boolean {
  return /^[^\s@]+@[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]{2,}$/i.test(value);
}

/** Remembers password fields whose type the page changes, as a "show password" button does. */
export function watchPasswordFields(): void {
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (target instanceof Element && oldValue?.toLowerCase() === "password") marked.add(target);
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}
