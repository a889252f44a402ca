// quire serve, and clients that speak to it with no SDK.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const STATELESS = "2026-07-28";
export const meta = { "io.modelcontextprotocol/protocolVersion": STATELESS, "io.modelcontextprotocol/clientCapabilities": {} };

// The server has a folder of its own, `home`, for its root, state and temporary files.
export async function serve({ http = true, limits = {} } = {}) {
  const home = mkdtempSync(join(tmpdir(), "quire-wire-"));
  const [root, state, temporary, config] = ["root", "state", "tmp", "config.toml"].map((name) => join(home, name));
  for (const folder of [root, temporary]) mkdirSync(folder);
  writeFileSync(config, ["[limits]", ...Object.entries(limits).map((pair) => pair.join(" = ")), ""].join("\n"));
  const words = ["--root", root, "--state", state, "--config", config, "serve", ...(http ? ["--http", "127.0.0.1:0"] : [])];
  const child = spawn(process.env.QUIRE, words, { env: { ...process.env, TMPDIR: temporary } });
  const ended = once(child, "exit");
  const url = http && /http:\S+/.exec(await once(child.stderr, "data"))[0];
  child.stderr.pipe(process.stderr);
  const stop = async () => {
    child.kill();
    const [status] = await ended;
    rmSync(home, { recursive: true, force: true });
    return status;
  };
  return { child, url, root, state, temporary, stop };
}

// Gives the status and the last message of the reply, whether that is JSON or a stream of events.
export async function post(url, message, headers = {}, options = {}) {
  const sent = request(url, { method: "POST", headers: { "content-type": "application/json", ...headers }, ...options });
  const [response] = await once(sent.end(JSON.stringify({ jsonrpc: "2.0", id: 1, ...message })), "response");
  let text = "";
  for await (const chunk of response.setEncoding("utf8")) text += chunk;
  const last = text.match(/(?<=^|^data: )\{.*$/gm)?.at(-1);
  return { status: response.statusCode, headers: response.headers, ...(last && JSON.parse(last)) };
}

export function postStateless(url, method, params = {}, headers = {}, options = {}) {
  const name = params.name ?? params.uri;
  const own = { "mcp-protocol-version": STATELESS, "mcp-method": method, ...(name && { "mcp-name": name }) };
  return post(url, { method, params: { _meta: meta, ...params } }, { ...own, ...headers }, options);
}

// The names of a process's children, and of theirs.
export function programsBelow(pid) {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? []);
    return children.flatMap((child) => [readFileSync(`/proc/${child}/comm`, "utf8").trim(), ...programsBelow(child)]);
  } catch {
    return []; // It has ended meanwhile.
  }
}

export const textOf = (result) => result.content.map((block) => block.text ?? "").join("\n");
