import type { Sighting } from "../../page/fingerprint/sighting";
import type { RiskyAct } from "../../shared/risky-act";
import type { Frame } from "./frame";
import type { Page } from "./page";
import type { TabState } from "./tabs";

/** What a `Page` needs to know of the command that uses it. */
export interface PageScope {
  /** Aborts with a Failure at the deadline, on a cancel, a revocation or the kill switch. */
  readonly signal: AbortSignal;
  /** Set while the command has the tab, and is the one that the page's notices are meant for. */
  readonly commandId?: string;
  /** Set for one that only looks on while commands run. */
  readonly bystander?: boolean;
  /** Whether the command may use this URL without anyone being asked: under `ask`, only on an approved site. */
  allows(url: string): boolean;
  /** Hears what secret fields hold, so that results can be masked. */
  onSecrets(values: string[]): void;
  /** A text as the caller would get it. */
  mask(text: string): string;
}

/** Keeps a command as a step of its session's history. */
export interface StepWitness {
  /** `place` is the target or the point by which the element was found. */
  found(place: object, frame: Frame, sighting: Sighting | undefined): void;
  /** Replaces arguments that mean nothing later, such as a screenshot's pixels. */
  restate(args: object): void;
}

/** All that the engine knows of a command and its caller. The pipeline answers for both. */
export interface Scope extends PageScope {
  readonly witness?: StepWitness;
  /** Whether a URL is within the caller's site limits, approved or not. */
  withinLimits(url: string): boolean;
  /** Whether the caller may know that a tab exists. */
  allowsTab(tab: TabState, info: chrome.tabs.Tab): boolean;
  /** Whether the caller opened the tab. */
  opened(tab: TabState): boolean;
  /** Rejects unless the caller may use this URL. Under `ask` the owner approves a new site. */
  authorize(url: string): Promise<void>;
  /** Rejects unless the act may go ahead. Resolves to true if a person was asked: check the target again. */
  confirm(act: RiskyAct): Promise<boolean>;
  /**
   * Call just before each side effect. It throws if the command must stop; after it, no failure is retryable.
   * Returns the function that takes it back, for a side effect that provably did not happen.
   */
  acting(): () => void;
  /** Names the element that the command found, for the audit log. Never pass typed text. */
  noteTarget(label: string): void;
  /** Hears of a tab that the command's input opened. */
  onPopup(tab: TabState): Promise<void>;
}

/** The scope of a command that holds the lock of an attached tab. */
export interface TabScope extends Scope {
  readonly page: Page;
}
