// quire serve, through the official TypeScript SDK and the conformance suite. scripts/check-mcp runs this.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const quire = process.env.QUIRE;
const home = mkdtempSync(join(tmpdir(), "quire-mcp-"));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));
const place = (root = mkdtempSync(join(home, "root-"))) => ["--root", root, "--state", join(home, "state")];

async function listen(t, env = {}) {
  const server = spawn(quire, [...place(), "serve", "--http", "127.0.0.1:0"], { env: { ...process.env, ...env } });
  t.after(() => server.kill() && once(server, "exit"));
  return /http:\S+/.exec(await once(server.stderr, "data"))[0];
}

async function connect(t, transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  t.after(() => client.close());
  return client;
}

const stdio = (args, env = {}) => new StdioClientTransport({ command: quire, args, env: { ...process.env, ...env } });
const transports = {
  stdio: async () => stdio([...place(), "serve"]),
  http: async (t) => new StreamableHTTPClientTransport(new URL(await listen(t))),
};

for (const [name, open] of Object.entries(transports)) {
  test(`${name}: the main job`, async (t) => {
    const client = await connect(t, await open(t));
    const call = (tool, args, options) => client.callTool({ name: tool, arguments: args }, undefined, options);
    assert.ok(JSON.stringify(await client.listTools()).length < 24000);
    await call("office_generate", { path: "a.xlsx", sheets: [{ name: "S", rows: [[7, { formula: "A1*6" }]] }] });
    assert.match((await call("office_parse", { path: "a.xlsx" })).content[0].text, /\| ?42/);
    const progress = [];
    const rendered = await call("office_render", { path: "a.xlsx" }, { onprogress: (step) => progress.push(step) });
    assert.ok(rendered.content.some((block) => block.type === "image" && block.data.startsWith("iVBOR")));
    assert.ok(progress.length > 0);
    assert.equal((await call("office_parse", { path: "none.xlsx" })).isError, true);
    assert.ok((await client.listResources()).resources.some((resource) => resource.uri === "skill://pdf/SKILL.md"));
    assert.match((await client.readResource({ uri: "skill://xlsx/SKILL.md" })).contents[0].text, /name: xlsx/);
  });

  test(`${name}: a slow call holds up no other, reports progress and can be cancelled`, async (t) => {
    const client = await connect(t, await open(t));
    const stop = new AbortController();
    const progress = new EventEmitter();
    const reported = once(progress, "step");
    const slow = client.callTool({ name: "work_exec", arguments: { file: "sleep", args: ["600"] } }, undefined, { signal: stop.signal, onprogress: () => progress.emit("step") });
    const quick = await client.callTool({ name: "text_analyze", arguments: { text: "one two" } });
    assert.ok(!quick.isError);
    await Promise.race([reported, slow.then(() => assert.fail("no progress came"))]);
    stop.abort();
    await assert.rejects(slow);
    await client.ping();
  });
}

test("a read-only server offers no tool that writes", async (t) => {
  const root = mkdtempSync(join(home, "root-"));
  const client = await connect(t, stdio([...place(root), "serve", "--read-only"]));
  assert.ok((await client.listTools()).tools.every((tool) => tool.annotations.readOnlyHint));
  await assert.rejects(client.callTool({ name: "office_generate", arguments: { path: "a.docx", markdown: "x" } }));
  assert.ok(!existsSync(join(root, "a.docx")));
});

test("with no sandbox built, the server answers and names quire setup", async (t) => {
  const client = await connect(t, stdio([...place(), "serve"], { QUIRE_SANDBOX_ROOT: join(home, "none") }));
  assert.match((await client.callTool({ name: "work_exec", arguments: { file: "true" } })).content[0].text, /quire setup/);
});

test("HTTP checks the token, Origin and Host", async (t) => {
  let url = await listen(t, { QUIRE_HTTP_TOKEN: "a-token-for-this-test" });
  const status = async (more) => {
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream", ...more };
    const [response] = await once(request(url, { method: "POST", headers }).end('{"jsonrpc":"2.0","id":1,"method":"ping"}'), "response");
    return response.resume().statusCode;
  };
  const authorization = "Bearer a-token-for-this-test";
  assert.equal(await status({ authorization }), 200);
  assert.equal(await status({}), 401);
  assert.equal(await status({ authorization, origin: "http://elsewhere.example" }), 403);
  url = await listen(t);
  assert.equal(await status({}), 200);
  assert.equal(await status({ host: "elsewhere.example" }), 403);
});

// The suite's other scenarios need its own fixture tools, or features that quire does not declare.
test("the conformance scenarios that apply", async (t) => {
  const url = await listen(t);
  for (const scenario of ["server-initialize", "ping", "tools-list", "resources-list", "server-sse-multiple-streams", "dns-rebinding-protection"]) {
    const run = spawnSync("node_modules/.bin/conformance", ["server", "--url", url, "--scenario", scenario], { encoding: "utf8" });
    assert.equal(run.status, 0, `${scenario}: ${run.stdout}${run.stderr}`);
  }
});
