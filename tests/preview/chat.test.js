// The page as an MCP App: quire serve, the official client, and the official host bridge in Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildSync } from "esbuild";
import { PATIENCE, Workspace, launch, place, program, state, texts, until, visit } from "./support.js";

const TYPE = "text/html;profile=mcp-app";
const APPS = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [TYPE] } } };
const FULL_HOST = { serverTools: {}, updateModelContext: { text: {} } };
const [{ text: hostScript }] = buildSync({ entryPoints: ["host.js"], bundle: true, write: false }).outputFiles;
const browser = await launch();
after(() => browser.close());

async function connect(t, files, capabilities, { words = [], transport } = {}) {
  const client = new Client({ name: "test", version: "1" }, { capabilities });
  await client.connect(transport ?? new StdioClientTransport({ command: program, args: [...state, "--root", files.root, "serve", ...words], env: process.env }));
  t.after(() => client.close());
  return client;
}

/** Calls office_render, and shows its result as a chat client would. */
async function render(t, client, input, capabilities = FULL_HOST) {
  const call = (params) => client.callTool(params, { timeout: PATIENCE });
  const { resourceUri } = (await client.listTools()).tools.find(({ name }) => name === "office_render")._meta.ui;
  const [{ text }] = (await client.readResource({ uri: resourceUri })).contents;
  const host = await visit(t, browser, "about:blank");
  await host.exposeFunction("callTool", (params) => call(params).catch(() => ({ content: [], isError: true })));
  await host.addScriptTag({ content: hostScript });
  await host.evaluate((...all) => window.showApp(...all), text, capabilities, input, await call({ name: "office_render", arguments: input }));
  await until(() => host.$eval("iframe", (frame) => frame.height), "500");
  const view = await (await host.$("iframe")).contentFrame();
  const told = async () => JSON.parse((await host.evaluate(() => window.modelContext?.[0]?.text))?.split("\n")[1] ?? "null");
  return { host, view, told };
}

test("only a client that offers the extension sees the app, on stdio, HTTP and the stateless revision", async (t) => {
  const files = new Workspace();
  const server = spawn(program, [...state, "--root", files.root, "serve", "--http", "0"]);
  t.after(() => server.kill());
  const url = new URL(/http\S+/.exec(await once(createInterface(server.stderr), "line"))[0]);
  for (const transport of [() => undefined, () => new StreamableHTTPClientTransport(url)]) {
    const [app, plain] = [await connect(t, files, APPS, { transport: transport() }), await connect(t, files, {}, { transport: transport() })];
    const { tools } = await app.listTools();
    assert.deepEqual(tools.filter(({ _meta }) => _meta).map(({ name, _meta }) => [name, _meta.ui]), [["office_render", { resourceUri: "ui://quire/preview.html" }], ["preview", { visibility: ["app"] }]]);
    assert.ok(JSON.stringify(tools).length < 18000);
    assert.equal((await app.readResource({ uri: "ui://quire/preview.html" })).contents[0].mimeType, TYPE);
    assert.doesNotMatch(JSON.stringify([await plain.listTools(), await plain.listResources()]), /ui:|"preview"/);
    await assert.rejects(plain.callTool({ name: "preview", arguments: {} }), /Unknown tool/);
  }
  for (const capabilities of [APPS, {}]) {
    const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": capabilities };
    const headers = { "MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/list" };
    const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list", params: { _meta } }) });
    assert.equal((await reply.text()).includes("ui://"), capabilities === APPS);
  }
});

test("the view shows the slide that was drawn, hands the selection to the model, and follows an edit", async (t) => {
  const files = new Workspace();
  files.deck("a.pptx", 5);
  const client = await connect(t, files, APPS);
  const { host, view, told } = await render(t, client, { path: "a.pptx", pages: 4 });
  await until(() => texts(view, ".thumbnail[aria-current=true]"), ["4"]);
  await view.locator(place("Topic 4")).setTimeout(PATIENCE).click();
  const { path, sha256, targets } = await until(told);
  assert.deepEqual(targets, [{ slide: 4, shape: 2 }]);
  assert.equal(files.selected(), "slide 4 [2]");
  const edit = await client.callTool({ name: "office_edit", arguments: { path, if_sha256: sha256, ops: [{ op: "set_text", ...targets[0], text: "News" }] } });
  assert.ok(!edit.isError);
  await until(() => texts(view, ".place.is-changed"), ["News"]);
  await until(async () => (await told()).text, "News");

  assert.equal(await view.evaluate(() => document.documentElement.style.colorScheme), "dark");
  await host.evaluate(() => window.bridge.sendHostContextChange({ theme: "light" }));
  await until(() => view.evaluate(() => document.documentElement.style.colorScheme), "light");
  await view.click("#expand");
  await until(() => host.evaluate(() => window.displayMode), "fullscreen");
  await host.evaluate(() => window.bridge.teardownResource({}));
  assert.equal(files.selected(), "not_found");
});

test("a sheet opens at its range, and a restore goes through work_history", async (t) => {
  const files = new Workspace();
  files.call("office_generate", { path: "a.xlsx", sheets: [{ name: "One", rows: [[1]] }, { name: "Two", rows: [["Old"]] }] });
  files.edit("a.xlsx", { op: "set_cells", sheet: "Two", cells: { B300: "Far" } });
  const client = await connect(t, files, APPS);
  const { view } = await render(t, client, { path: "a.xlsx", sheet: "Two", range: "B300:C301" });
  await until(() => texts(view, "[data-cell=B300]"), ["Far"]);
  const refused = await client.callTool({ name: "preview", arguments: { ask: "restore", path: "a.xlsx", version: 1 } });
  assert.equal(refused.structuredContent.error.code, "refused");
  for (const selector of ["#open-history", ".version", "#restore"]) await view.locator(selector).setTimeout(PATIENCE).click();
  await until(() => /Far/.test(files.call("office_parse", { path: "a.xlsx" }).content), false);
});

test("a host that passes on no calls gets the result's own pictures, and a failed call its message", async (t) => {
  const files = new Workspace();
  files.deck("a.pptx", 2);
  const client = await connect(t, files, APPS, { words: ["--read-only"] });
  const still = await render(t, client, { path: "a.pptx" }, {});
  await until(() => still.view.$$eval("#gallery:not([hidden]) img", (images) => images.map((image) => image.naturalWidth)), [1280, 1280]);
  const failed = await render(t, client, { path: "none.pptx" });
  await until(async () => /there is no file none\.pptx/.test(await texts(failed.view, "#problem")));
});
