// A reply from a frame can go unread, as when its command is cancelled or a dialog opens. So each call tells the page
// script what the worker has heard from it.

import type { PageCall, PageReply } from "../../page/protocol";
import type { FrameState } from "./frames";

type Acknowledgement = Pick<PageCall, "secretsHeard" | "unreadRefsFrom">;

interface Heard extends Acknowledgement {
  refsBelow: number;
}

const heardFrom = new WeakMap<FrameState, Heard>();

/** Makes a call to a frame, which may give out refs from `nextRef` on. */
export async function acknowledging(
  frame: FrameState,
  nextRef: number,
  send: (acknowledgement: Acknowledgement) => Promise<string>,
): Promise<PageReply> {
  const heard = heardFrom.get(frame) ?? { refsBelow: 0 };
  heardFrom.set(frame, heard);
  const { secretsHeard, unreadRefsFrom } = heard;
  heard.unreadRefsFrom = undefined;
  try {
    const reply: PageReply = JSON.parse(await send({ secretsHeard, unreadRefsFrom }));
    heard.secretsHeard = reply.secrets?.id ?? heard.secretsHeard;
    heard.refsBelow = Math.max(heard.refsBelow, reply.nextRef);
    return reply;
  } catch (error) {
    // Refs that other calls have brought meanwhile are in use.
    const firstUnread = Math.max(heard.refsBelow, unreadRefsFrom ?? nextRef);
    heard.unreadRefsFrom = Math.min(firstUnread, heard.unreadRefsFrom ?? firstUnread);
    throw error;
  }
}
