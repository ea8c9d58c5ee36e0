import type { Protocol } from "devtools-protocol";
import { Failure } from "../../../shared/failure";
import type { Frame } from "../../engine/frame";

const documents = new WeakMap<Protocol.Runtime.ExecutionContextDescription, { loaderId?: string; objectId: string }>();

/** Gives the page script the nodes with these debugger ids. One that is gone arrives as undefined. */
export async function passNodes(frame: Frame, nodeIds: number[]): Promise<void> {
  const world = await frame.world();
  const objectGroup = "passed-nodes";
  const resolved = await Promise.allSettled(
    nodeIds.map((backendNodeId) =>
      frame.send("DOM.resolveNode", { backendNodeId, executionContextId: world.id, objectGroup }),
    ),
  );
  await Promise.all([
    frame.send("Runtime.callFunctionOn", {
      functionDeclaration: "(...nodes) => { tabwire.passed = nodes }",
      arguments: resolved.map((node) => (node.status === "fulfilled" ? { objectId: node.value.object.objectId } : {})),
      uniqueContextId: world.uniqueId,
    }),
    frame.send("Runtime.releaseObjectGroup", { objectGroup }),
  ]);
}

/** Lends `use` the debugger's handle on an element, or on the document. */
export async function withHandle<T>(
  frame: Frame,
  ref: string | undefined,
  use: (objectId: string) => Promise<T>,
): Promise<T> {
  if (ref) await frame.call("exposeElement", ref);
  const { uniqueId } = await frame.world();
  const expression = ref ? "tabwire.passed.pop()" : "document";
  const { objectId = "" } = (await frame.send("Runtime.evaluate", { expression, uniqueContextId: uniqueId })).result;
  try {
    return await use(objectId);
  } finally {
    frame.send("Runtime.releaseObject", { objectId }).catch(() => {});
  }
}

/**
 * The same from the page's own world. Given a handle from an isolated world, `DOMDebugger.getEventListeners` with
 * `pierce` corrupts the renderer, which crashes at a later garbage collection (Chromium 156).
 */
export async function withMainWorldHandle<T>(
  frame: Frame,
  ref: string | undefined,
  use: (objectId: string) => Promise<T>,
): Promise<T> {
  const { mainContext } = frame.state;
  if (!ref && mainContext) return withDocument(frame, mainContext, use);
  const { node } = await withHandle(frame, ref, (objectId) => frame.send("DOM.describeNode", { objectId }));
  const { objectId = "" } = (await frame.send("DOM.resolveNode", { backendNodeId: node.backendNodeId })).object;
  try {
    return await use(objectId);
  } finally {
    frame.send("Runtime.releaseObject", { objectId }).catch(() => {});
  }
}

/** A document's handle is kept for the next look. It goes with its context, which holds the document anyway. */
async function withDocument<T>(
  frame: Frame,
  context: Protocol.Runtime.ExecutionContextDescription,
  use: (objectId: string) => Promise<T>,
): Promise<T> {
  const { loaderId } = frame.state;
  const kept = documents.get(context);
  // A frame's first blank document hands its context on to the next.
  if (kept && kept.loaderId === loaderId) {
    try {
      return await use(kept.objectId);
    } catch (error) {
      // A handle does not outlive the debugger's connection.
      if (Failure.from(error).code !== "page_changed") throw error;
    }
  }
  // A page cannot redefine `document`.
  const request = { expression: "document", uniqueContextId: context.uniqueId };
  const { objectId = "" } = (await frame.send("Runtime.evaluate", request)).result;
  documents.set(context, { loaderId, objectId });
  return use(objectId);
}
