import { Failure } from "../../shared/failure";
import type { Spec } from "../../shared/spec";
import type { Asker } from "../consent/consent";
import { Attachment } from "../engine/attachment";
import { withPage } from "../engine/open";
import type { Page } from "../engine/page";
import type { Scope } from "../engine/scope";
import type { TabState } from "../engine/tabs";
import { notFound, urlOf } from "../engine/tabs";
import type { Context } from "../features/handler";
import { hideCursor, liftCursor } from "../owner/cursor";
import { whereToChange } from "../rules/access";
import { allowsPage, isBlank, originOf } from "../rules/sites";
import type { Trail } from "./trail";

/** The steps around a command that holds a tab's lock: the tab's site and session before it, and its site after. */
export class TabVisit {
  constructor(
    private readonly context: Context & Asker,
    private readonly trail: Trail,
    private readonly spec: Spec,
    private readonly tab: TabState,
  ) {}

  /** `view` decides which of the tab's frames the page shows. */
  async run(view: Scope, handle: (page: Page) => Promise<unknown>): Promise<unknown> {
    const { context, spec, tab } = this;
    const { caller, services } = context;
    if (!Attachment.of(tab) || caller.access === "ask") await this.enter(urlOf(await tab.info()));
    return services.ownership.usingTab(caller, tab, spec, () => {
      // The kill switch may have been thrown since, and must not be followed by a new attachment.
      context.signal.throwIfAborted();
      const setsFramesAside = services.settings.current.setFramesAside && caller.access !== "read";
      return withPage(tab, view, { ...spec.traits, acts: spec.risk !== "observe", setsFramesAside }, async (page) => {
        while (await this.enter(page.url));
        return this.withholdIfStrayed(page, () => this.byRisk(page, () => handle(page)));
      });
    });
  }

  private byRisk(page: Page, work: () => Promise<unknown>): Promise<unknown> {
    const { context, spec } = this;
    if (spec.risk === "observe") {
      if (!spec.traits.leavesCursor) hideCursor(page.attachment);
      return work();
    }
    liftCursor(page.attachment);
    const guarded = (): Promise<unknown> => context.guarding(page, work);
    const mayDownload = spec.risk === "act" || spec.risk === "script";
    return mayDownload ? context.services.downloadClaims.during(context.caller.key, page, guarded) : guarded();
  }

  /** Rejects unless the caller may use the page that the tab shows. Resolves to true if the owner was asked. */
  private async enter(url: string): Promise<boolean> {
    const { context, tab } = this;
    if (!allowsPage(context.caller, tab, url)) throw notFound(tab.id);
    this.trail.at(originOf(url));
    const leavingOwnTab = this.spec.traits.replacesPage && context.opened(tab);
    return isBlank(url) || leavingOwnTab ? false : context.services.consent.authorizeSite(context, url, tab.chromeId);
  }

  /** Withholds what `work` found if the tab ends up where the caller may not look. */
  private async withholdIfStrayed(page: Page, work: () => Promise<unknown>): Promise<unknown> {
    const { context } = this;
    const before = page.url;
    const strayed = (): boolean => page.url !== before && !isBlank(page.url) && !context.allows(page.url);
    const result = await work().catch((error: unknown) => {
      const { code } = Failure.from(error);
      throw strayed() && !context.signal.aborted && code !== "killed" ? this.strayedTo(page.url) : error;
    });
    if (!strayed()) return result;
    if (!allowsPage(context.caller, page.tab, page.url)) throw this.strayedTo(page.url);
    await context.services.consent.authorizeSite(context, page.url, page.tab.chromeId);
    return result;
  }

  private strayedTo(url: string): Failure {
    const reason = this.context.withinLimits(url)
      ? "a site that the owner has not approved. Your next command there will ask them"
      : `a page outside this caller's sites. The owner can add the site ${whereToChange(this.context.caller)}`;
    return new Failure("forbidden", `The tab went to ${reason}.`);
  }
}
