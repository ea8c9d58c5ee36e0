/** Registered, since a form may have another frame's classes. */
const isForm = Symbol.for("tabwire.isForm");

/** Marks forms in this world alone. Reading a symbol, which no field can shadow, is much faster than `instanceof`. */
export function markForms(): void {
  Object.defineProperty(HTMLFormElement.prototype, isForm, { value: true });
}

/**
 * A form's fields shadow its properties: with <input name="matches">, form.matches is that input. This returns a view
 * of a form that has only its built-in properties, and any other value as it is. Do not call it: the bundler sends
 * every property access of the page script through it (extension/unclobber.go). The document needs no such view,
 * since Chrome gives it named properties only in the page's own world.
 */
export function real<T>(value: T): T {
  try {
    return (value as { [isForm]?: true } | undefined)?.[isForm] ? builtInsOf(value) : value;
  } catch {
    // Another origin's window refuses to be asked.
    return value;
  }
}

function builtInsOf<Form>(form: Form): Form {
  return new Proxy(Object.getPrototypeOf(form), {
    get(prototype, key) {
      const member = Reflect.get(prototype, key, form);
      return typeof member === "function" ? member.bind(form) : member;
    },
    set: (prototype, key, member) => Reflect.set(prototype, key, member, form),
  });
}
