import type { FailureJSON } from "../shared/failure";
import type * as api from "./api.gen";

/** The functions that the worker can call inside a frame. */
export type PageApi = typeof api;

export interface PageCall {
  name: keyof PageApi;
  args: unknown[];
  nextRef: number;
  /** A call went unread, so another frame may have given out this one's refs from this number on. */
  unreadRefsFrom?: number;
  /** Set by a command that acts. A second call with the same id gets the first one's reply. */
  actionId?: string;
  /** Only the latest command to call gets the notices: a call can outlive its own command, and go unread. */
  commandId?: string;
  /** The call comes between those of a command, and leaves the search to it. */
  bystander?: boolean;
  /** The id of the last report of secrets that the worker has read. */
  secretsHeard?: number;
  /** Answers the `toMask` of this call's last reply. */
  masked?: MaskedTexts;
}

export interface PageReply {
  value?: unknown;
  failure?: FailureJSON;
  /** The call is a search, and must be made again with these texts masked. */
  toMask?: TextsToMask;
  secrets?: SecretsReport;
  /** What the caller should know of the input since the last reply. */
  notices: string[];
  nextRef: number;
}

/** Values of secret fields, for the worker to mask wherever the page repeats them. */
export interface SecretsReport {
  id: number;
  values: string[];
}

export interface TextsToMask {
  searchId: number;
  texts: string[];
}

export interface MaskedTexts {
  searchId: number;
  /** The texts that masking changes, by their index. */
  changed: Record<number, string>;
}
