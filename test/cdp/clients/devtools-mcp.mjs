import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export async function connect(address) {
  const flags = ["--wsEndpoint", address, "--no-usage-statistics", "--no-performance-crux"];
  const env = { ...process.env, CI: "1", CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" };
  const server = spawn(process.execPath, ["node_modules/.bin/chrome-devtools-mcp", ...flags], {
    env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const waiting = [];
  createInterface(server.stdout).on("line", (line) => {
    const { id, result, error } = JSON.parse(line);
    waiting[id]?.(result ?? { isError: true, content: [{ text: error.message }] });
  });
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const ask = (method, params) => new Promise((resolve) => send({ id: waiting.push(resolve) - 1, method, params }));
  await ask("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  });
  send({ method: "notifications/initialized" });

  async function call(name, args) {
    const { isError, content } = await ask("tools/call", { name, arguments: args });
    const text = content.map((block) => block.text ?? block.mimeType).join("\n");
    if (isError) throw new Error(text);
    return text;
  }

  async function newPage() {
    const pageId = Number((await call("new_page", { url: "about:blank" })).match(/(\d+):.*\[selected\]/)[1]);
    const tool = (name, args) => call(name, { pageId, ...args });
    return { tool, goto: (url) => tool("navigate_page", { url }), close: () => tool("close_page").catch(() => {}) };
  }
  return { newPage, close: () => server.kill() };
}

const uidOf = async (page, label) => (await page.tool("take_snapshot")).match(`uid=(\\S+) ${label}`)[1];
const evaluate = async (page, code) =>
  (await page.tool("evaluate_script", { function: `async () => ${code}` })).match(/```json\n(.*)/)[1];

export const scenarios = {
  async "snapshot, fill and click"({ page }) {
    await page.tool("fill", { uid: await uidOf(page, 'textbox "Name'), value: "Ada" });
    await page.tool("click", { uid: await uidOf(page, 'button "Go"') });
    return evaluate(page, "[document.forms[0].name.value, seen.at(-1)]");
  },
  async "console and network"({ page }) {
    await evaluate(page, "(console.warn('careful'), (await fetch('/none')).status)");
    const logs = [await page.tool("list_console_messages"), await page.tool("list_network_requests")];
    return [logs[0].match(/\[warn\] careful/)[0], logs[1].match(/\/none.*404/)[0]];
  },
  screenshot: async ({ page }) => (await page.tool("take_screenshot")).match(/image\/png/)[0],
  async trace({ page }) {
    await page.tool("performance_start_trace", { reload: true, autoStop: false });
    const summary = await page.tool("performance_stop_trace");
    return summary.match(/NAVIGATION_0/)?.[0] ?? Promise.reject(new Error(summary));
  },
};

export const changing = {};
