import type { ActionsArgs, Task } from "../../../shared/catalogue.gen";
import { type ErrorCode, Failure } from "../../../shared/failure";
import type { TabState } from "../../engine/tabs";
import { changesAfter } from "../changes/changes";
import { Settling } from "../changes/settling";
import type { Context } from "../handler";
import type { Step } from "./steps";
import { type Job, taskError } from "./tasks";

/** What the earlier steps did to the page often explains these, and has the refs to go on with. */
const elementFaults = new Set<ErrorCode>([
  "ambiguous_target",
  "element_action_failed",
  "element_disabled",
  "element_not_found",
  "element_not_visible",
  "element_obscured",
  "element_unstable",
  "not_checkable",
  "not_editable",
  "not_multiple_select",
  "not_select",
  "not_uploadable",
  "option_disabled",
  "option_not_found",
  "stale_ref",
  "value_mismatch",
  "wait_timeout",
]);

/** Runs a job under one lock on its tab, so that nothing comes between its steps. Never rejects. */
export async function runJob(job: Job, tab: TabState, steps: Step[], args: ActionsArgs, call: Context): Promise<void> {
  const { task } = job;
  const caller = args.async ? undefined : call;
  const limit = timeLimit(job, args.timeoutMs);
  const stop = (): void => job.stop(call.signal.reason);
  caller?.signal.addEventListener("abort", stop);
  const context = call.fork(job.signal, {
    notify: (event) => caller?.notify(event),
    hold(ms, message) {
      task.waiting = message;
      limit.hold();
      caller?.hold(ms + args.timeoutMs, message);
    },
  });
  const settling = args.observe === "changes" ? new Settling() : undefined;
  try {
    await (settling ? context.withSettling(settling) : context).withTabLock(tab, async (locked) => {
      task.status = "running";
      task.startedAt = Date.now();
      const showChanges = async (): Promise<void> => {
        // Settling has a bound of its own.
        limit.clear();
        task.changes = await changesAfter(locked, tab);
      };
      for (const step of steps) {
        await runStep(task, step, locked).catch(async (error: unknown) => {
          if (settling && task.completedActions > 0 && elementFaults.has(Failure.from(error).code)) await showChanges();
          throw error;
        });
        limit.resume();
      }
      await (settling ? showChanges() : observe(task, args, locked));
    });
    job.finish();
  } catch (error) {
    job.finish(Failure.from(error));
  } finally {
    limit.clear();
    settling?.stop();
    caller?.signal.removeEventListener("abort", stop);
  }
}

/** A step in which a person was asked does not count against the limit. The prompt has a limit of its own. */
function timeLimit(job: Job, limitMs: number): { hold(): void; resume(): void; clear(): void } {
  const expire = (): void =>
    job.stop(new Failure("task_timeout", `The batch passed its ${limitMs} ms. Raise timeoutMs, or split it.`));
  let deadline = Date.now() + limitMs;
  let timer = setTimeout(expire, limitMs);
  let leftMs: number | undefined;
  return {
    hold() {
      leftMs ??= deadline - Date.now();
      clearTimeout(timer);
      timer = setTimeout(expire, maxHeldMs);
    },
    resume() {
      if (leftMs === undefined) return;
      clearTimeout(timer);
      deadline = Date.now() + leftMs;
      timer = setTimeout(expire, leftMs);
      leftMs = undefined;
    },
    clear: () => clearTimeout(timer),
  };
}

const maxHeldMs = 10 * 60_000;
/** Progress is reported after this long, so that a quick batch stays one message each way. */
const quietMs = 1000;

async function runStep(task: Task, { type, command, args }: Step, context: Context): Promise<void> {
  context.signal.throwIfAborted();
  const started = performance.now();
  const index = task.completedActions;
  if (Date.now() - task.createdAt > quietMs) {
    context.notify({ type: "progress", message: type, done: index, total: task.totalActions });
  }
  try {
    const result = await context.run(command, { ...args, tabId: task.tabId });
    task.results.push({ ...result, type, elapsedMs: Math.round(performance.now() - started) });
    task.completedActions++;
    task.waiting = undefined;
  } catch (error) {
    task.interruptedAction = { index, type };
    throw error;
  }
}

/** Every step has run, so a page that cannot be read does not fail the task. */
async function observe(task: Task, { observe: mode, diff, maxLength }: ActionsArgs, context: Context): Promise<void> {
  if (mode === "none" || mode === "changes") return;
  try {
    task.observation = await context.run("observe.page", { tabId: task.tabId, mode, diff, maxLength });
  } catch (error) {
    task.observationError = taskError(Failure.from(error));
  }
}
