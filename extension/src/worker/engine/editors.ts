import { installEditorReader } from "../../shared/editor-reader";
import type { Frame } from "./frame";

/** Lets the page script read the whole text of a frame's code editors. A frame without one is left alone. */
export async function linkEditors(frame: Frame): Promise<void> {
  const eventName = await frame.call("editorReaderWanted");
  if (eventName) await installReader(frame, eventName);
}

export async function installReader(frame: Frame, eventName: string): Promise<void> {
  const { mainContext } = frame.state;
  if (!mainContext) return;
  await frame.send("Runtime.callFunctionOn", {
    functionDeclaration: String(installEditorReader),
    arguments: [{ value: eventName }],
    uniqueContextId: mainContext.uniqueId,
  });
}
