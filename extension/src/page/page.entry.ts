// Runs in the extension's isolated world of a frame: the page shares its DOM but none of its variables.

import { downloadGlobals, listenForDownloads } from "../shared/download-listener";
import { Failure } from "../shared/failure";
import { RecentMap } from "../shared/recent";
import { noteAction } from "./activity";
import * as api from "./api.gen";
import { hideReconnectionFromFocus } from "./foreign-frames";
import { linkFrame } from "./frame-owners";
import { MaskingNeeded, resumeSearch } from "./masked-search";
import { takeNotices, watchForNotices } from "./notices";
import type { PageCall, PageReply } from "./protocol";
import { matchOtherRealms } from "./realms";
import { forgetRefsFrom, refCounter } from "./refs";
import { reportSecrets, watchPasswordFields } from "./secrets";
import { markForms, real } from "./unclobber";

const actionReplies = new RecentMap<string, Promise<string>>(32);
let latestCommandId: string | undefined;

function answer(json: string): Promise<string> {
  const call: PageCall = JSON.parse(json);
  if (!call.actionId) return run(call);
  noteAction();
  const reply = actionReplies.get(call.actionId) ?? run(call);
  actionReplies.set(call.actionId, reply);
  return reply;
}

async function run(call: PageCall): Promise<string> {
  const { name, args, nextRef, unreadRefsFrom, commandId, bystander, masked, secretsHeard } = call;
  latestCommandId = commandId ?? latestCommandId;
  if (unreadRefsFrom) forgetRefsFrom(unreadRefsFrom);
  refCounter.next = Math.max(refCounter.next, nextRef);
  const reply: Pick<PageReply, "value" | "failure" | "toMask"> = {};
  if (!bystander) resumeSearch(masked);
  try {
    // JSON turns an omitted argument into null.
    const given = args.map((arg) => arg ?? undefined);
    // biome-ignore lint/performance/noDynamicNamespaceImportAccess: every function is wanted in the bundle
    reply.value = await Reflect.apply(api[name], undefined, given);
  } catch (error) {
    if (error instanceof MaskingNeeded) reply.toMask = error.request;
    else reply.failure = Failure.from(error).toJSON();
  }
  const notices = commandId && commandId === latestCommandId ? takeNotices() : [];
  return JSON.stringify({ ...reply, secrets: reportSecrets(secretsHeard), notices, nextRef: refCounter.next });
}

// A second injection, after the worker restarts, must keep the first one's refs. An element
// whose id is "tabwire" also answers to that name, but not as an own property.
if (!Object.hasOwn(globalThis, "tabwire")) {
  markForms();
  matchOtherRealms();
  // Naming `real` keeps it in the bundle, for the calls that the bundler adds.
  Object.defineProperty(globalThis, "tabwire", { value: { real, answer, linkFrame } });
  watchPasswordFields();
  watchForNotices();
  listenForDownloads(downloadGlobals);
  hideReconnectionFromFocus();
}
