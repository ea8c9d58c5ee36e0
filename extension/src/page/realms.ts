// All of a process's frames share this script's world, and an element keeps the classes of the frame that first
// reached it there. That may be a parent, which learns of its children's listeners, or a document that it has left.

const isOwnInstance = Function.prototype[Symbol.hasInstance];

/** Makes `instanceof` hold for another frame's DOM objects too, in this world alone. */
export function matchOtherRealms(): void {
  for (const base of [EventTarget, Event, AnimationEffect])
    Object.defineProperty(base, Symbol.hasInstance, { value: isInstance });
}

function isInstance(this: { name: string }, value: unknown): boolean {
  if (Reflect.apply(isOwnInstance, this, [value])) return true;
  if (value instanceof Object || typeof value !== "object") return false;
  for (let at = value && Reflect.getPrototypeOf(value); at; at = Reflect.getPrototypeOf(at))
    if (Reflect.get(at, Symbol.toStringTag) === this.name) return true;
  return false;
}
