// quire serve, through the official TypeScript SDK and the conformance suite. scripts/check-mcp runs this.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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
    assert.ok(JSON.stringify(await client.listTools()).length < 18000);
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

test("a tool that says it only reads saves through office_save alone", async (t) => {
  const root = mkdtempSync(join(home, "root-"));
  const client = await connect(t, stdio([...place(root), "serve"]));
  const call = (name, args) => client.callTool({ name, arguments: args });
  await call("office_generate", { path: "a.xlsx", sheets: [{ name: "S", rows: [["n"], [7]] }] });
  await call("office_generate", { path: "a.docx", markdown: "One" });
  await call("office_generate", { path: "b.docx", markdown: "Two" });
  mkdirSync(join(root, "tmp"));
  writeFileSync(join(root, "tmp/mine.md"), "mine");
  await call("office_generate", { path: "tmp/draft.xlsx", sheets: [{ name: "S", rows: [["n"], [7]] }] });
  await call("work_files", { action: "write", path: "tmp/notes.csv", content: "notes" });
  const read = (path) => existsSync(join(root, path)) && readFileSync(join(root, path), "latin1");
  for (const [tool, args, path] of [
    ["office_parse", { path: "a.docx", out: "a.md" }, "a.md"],
    ["office_parse", { path: "a.docx", out: "tmp/mine.md", overwrite: true }, "tmp/mine.md"],
    ["office_query", { path: "a.xlsx", sql: "select n from S", into: { sheet: "T" } }, "a.xlsx"],
    ["office_query", { path: "a.xlsx", sql: "select n from S", out: "n.csv" }, "n.csv"],
    ["office_query", { path: "a.xlsx", sql: "select n from S", out: "tmp/notes.csv" }, "tmp/notes.csv"],
    ["office_query", { path: "tmp/draft.xlsx", sql: "select n from S", into: '{"sheet":"T"}' }, "tmp/draft.xlsx"],
    ["office_diff", { before: "a.docx", after: "b.docx", redline: "c.docx" }, "c.docx"],
    ["office_render", { path: "a.docx", out_dir: "seen" }, "seen/a.docx-1.png"],
  ]) {
    const before = read(path);
    assert.match((await call(tool, args)).content[0].text, /^refused: .*\n.*office_save/);
    assert.equal(read(path), before);
    const saved = await call("office_save", { tool, arguments: args });
    assert.ok(!saved.isError && read(path) !== before, JSON.stringify(saved).slice(0, 300));
  }
  assert.ok(!(await call("office_parse", { path: "a.docx", out: "tmp/new.md" })).isError);
  assert.match((await call("office_save", { tool: "work_exec", arguments: {} })).content[0].text, /^invalid_argument/);
});

test("the schemas keep to what every model API takes", async (t) => {
  const config = join(home, "cloud.toml");
  writeFileSync(config, "[connectors.google]\n");
  const client = await connect(t, stdio([...place(), "--config", config, "serve"]));
  const keywords = /^(type|description|properties|required|items|enum|(min|max)(imum|Length|Items))$/;
  const check = (schema, path) => {
    if (schema.anyOf && Object.keys(schema).length === 1) return schema.anyOf.forEach((each) => check(each, path));
    assert.equal(typeof schema.type, "string", path);
    assert.equal(schema.type === "array", "items" in schema, path);
    assert.ok(!schema.enum || schema.type === "string", path);
    for (const keyword of Object.keys(schema)) assert.match(keyword, keywords, path);
    for (const name of schema.required ?? []) assert.ok(name in schema.properties, path);
    for (const [name, each] of Object.entries({ ...schema.properties, ...(schema.items && { item: schema.items }) })) check(each, `${path}.${name}`);
  };
  const { tools } = await client.listTools();
  assert.ok(tools.some((tool) => tool.name === "cloud_mail"));
  for (const tool of tools) check(tool.inputSchema, tool.name);
});

test("pictures fit every client, however many and however large", async (t) => {
  const root = mkdtempSync(join(home, "root-"));
  const client = await connect(t, stdio([...place(root), "serve"]));
  const call = (name, args) => client.callTool({ name, arguments: args });
  const noise = createHash("shake128", { outputLength: 160 * 90 * 3 }).digest();
  writeFileSync(join(root, "noise.raw"), noise);
  await call("work_exec", { file: "python3", args: ["-c", "from PIL import Image; Image.frombytes('RGB', (160, 90), open('noise.raw', 'rb').read()).resize((1280, 720)).save('photo.png')"] });
  await call("office_generate", { path: "a.pptx", slides: Array.from({ length: 40 }, (_, at) => ({ title: `Photo ${at}`, image: { path: "photo.png" } })) });
  const pictures = async (args) => {
    const result = await call("office_render", { path: "a.pptx", ...args });
    assert.ok(!result.isError && JSON.stringify(result).length < 1 << 20, result.content[0].text);
    return [result.content.filter((block) => block.type === "image"), result.content.at(-1).text];
  };
  assert.equal((await pictures({}))[0].length, 10);
  const [[large]] = await pictures({ pages: "1", dpi: 300 });
  const jpeg = Buffer.from(large.data, "base64");
  assert.equal(jpeg.readUInt16BE(jpeg.indexOf(Buffer.from([0xff, 0xc0])) + 7), 2000);
  const [shown, rest] = await pictures({ pages: "1-40" });
  assert.match(rest, new RegExp(`Not shown.* ${40 - shown.length} picture.*-${shown.length + 1}.png`));
});

test("a client can start the server from what mcp-config prints", async (t) => {
  const env = { ...process.env, QUIRE_SANDBOX_ROOT: join(home, "it's elsewhere"), GOOGLE_ACCESS_TOKEN: "not-to-be-printed" };
  const { stdout } = spawnSync(quire, [...place(), "mcp-config"], { env, encoding: "utf8" });
  assert.doesNotMatch(stdout, /not-to-be-printed/);
  assert.match(stdout, /tool_timeout_sec = 3600\n(.*\n)*env.QUIRE_SANDBOX_ROOT = /);
  const client = await connect(t, new StdioClientTransport(JSON.parse(/^\{"mcpServers.*/m.exec(stdout)[0]).mcpServers.quire));
  assert.match((await client.callTool({ name: "work_exec", arguments: { file: "true" } })).content[0].text, /has not been built/);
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
