// The page as an MCP App, revision 2026-01-26: JSON-RPC with the chat client that holds its frame.
import { byId } from "./dom.js";
import { Refusal, link } from "./link.js";

const INLINE_HEIGHT = 540;

/** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
const awaited = new Map();
let lastId = 0;
/** @type {any} */
const hostContext = {};

/** @param {object} message */
function post(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/** @param {string} method @param {object} params @returns {Promise<any>} */
function request(method, params) {
  return new Promise((resolve, reject) => {
    awaited.set(++lastId, { resolve, reject });
    post({ id: lastId, method, params });
  });
}

/** @param {any} changes */
function adaptToHost(changes) {
  const root = document.documentElement;
  const { theme, styles, displayMode, availableDisplayModes, containerDimensions: room } = Object.assign(hostContext, changes);
  if (theme) root.style.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) root.style.setProperty(name, value);
  byId("expand").hidden = !availableDisplayModes?.includes("fullscreen");
  if (displayMode !== "fullscreen" && !room?.height) {
    post({ method: "ui/notifications/size-changed", params: { height: Math.min(INLINE_HEIGHT, room?.maxHeight ?? INLINE_HEIGHT) } });
  }
}

/** @param {any} result */
export function textOfResult(result) {
  return (result.content ?? []).flatMap((/** @type {any} */ block) => block.text ?? []).join("\n");
}

/** @param {any} capabilities */
function goThroughHost(capabilities) {
  let isOnScreen = true;
  new IntersectionObserver((entries) => (isOnScreen = entries[entries.length - 1].isIntersecting)).observe(document.body);
  link.pollMs = 400;
  link.isSeen = () => isOnScreen && !document.hidden;
  link.carry = async (question) => {
    const result = await request("tools/call", { name: "preview", arguments: question });
    return result.structuredContent ?? { error: { code: "failed", message: textOfResult(result) } };
  };
  // It is the one thing that writes, so it is a call that the client knows as such and may ask about.
  link.restore = async (path, version) => {
    const result = await request("tools/call", { name: "work_history", arguments: { path, restore: version } });
    if (result.isError) throw new Refusal({ code: "failed", message: textOfResult(result) });
  };
  if (capabilities.updateModelContext) {
    link.tell = (text) => void request("ui/update-model-context", { content: text ? [{ type: "text", text }] : [] }).catch(() => {});
  }
}

/**
 * @param {object} hearers
 * @param {(input: any, result: any, canAsk: boolean) => void} hearers.onResult
 * @param {() => Promise<void>} hearers.onEnd
 */
export async function joinChat({ onResult, onEnd }) {
  let input = {};
  let canAsk = false;
  addEventListener("message", async ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params, result, error } = data;
    if (!method) {
      if (error) awaited.get(id)?.reject(new Refusal({ code: "offline", message: "the chat client did not reach quire", hint: error.message }));
      else awaited.get(id)?.resolve(result);
      awaited.delete(id);
    } else if (method === "ui/notifications/tool-input") {
      input = params.arguments ?? {};
    } else if (method === "ui/notifications/tool-result") {
      onResult(input, params, canAsk);
    } else if (method === "ui/notifications/tool-cancelled") {
      onResult(input, { isError: true, content: [{ text: "The call was cancelled." }] }, canAsk);
    } else if (method === "ui/notifications/host-context-changed") {
      adaptToHost(params);
    } else if (method === "ui/resource-teardown" || method === "ping") {
      if (method !== "ping") await onEnd();
      post({ id, result: {} });
    } else if (id !== undefined) {
      post({ id, error: { code: -32601, message: "Method not found" } });
    }
  });
  const host = await request("ui/initialize", {
    protocolVersion: "2026-01-26",
    appInfo: { name: "quire", version: "1" },
    appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
  });
  canAsk = Boolean(host.hostCapabilities.serverTools);
  goThroughHost(host.hostCapabilities);
  post({ method: "ui/notifications/initialized", params: {} });
  adaptToHost(host.hostContext);
  byId("expand").addEventListener("click", async () => {
    const { mode } = await request("ui/request-display-mode", { mode: hostContext.displayMode === "fullscreen" ? "inline" : "fullscreen" });
    adaptToHost({ displayMode: mode });
  });
}
