// What the SDK's client cannot show: the stateless revision, and the server past its limits.
import assert from "node:assert/strict";
import { once, setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { STATELESS, meta, post, postStateless, programsBelow, serve, textOf } from "./wire.js";

async function started(t, options) {
  const server = await serve(options);
  t.after(async () => assert.equal(await server.stop(), 0));
  return server;
}

function onStdio({ child }) {
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message, id: message.id ?? 1 })}\n`);
  const ask = async (message) => (send(message), JSON.parse((await lines.next()).value));
  return { send, ask };
}

const count = { name: "text_analyze", arguments: { text: "one two three" } };
const wait = { name: "work_exec", arguments: { file: "sleep", args: ["600"], timeout_s: 600 } };
const events = { accept: "application/json, text/event-stream" };

for (const http of [true, false]) {
  test(`stateless, ${http ? "HTTP" : "stdio"}: each request stands alone`, async (t) => {
    const server = await started(t, { http });
    const stdio = !http && onStdio(server);
    const ask = (method, params) => (http ? postStateless(server.url, method, params) : stdio.ask({ method, params: { _meta: meta, ...params } }));
    const { result: called } = await ask("tools/call", count);
    assert.match(textOf(called), /"words":3/);
    assert.equal(called.resultType, "complete");
    assert.equal(called._meta["io.modelcontextprotocol/serverInfo"].name, "quire");
    assert.ok((await ask("server/discover")).result.supportedVersions.includes(STATELESS));
    const { result: listed } = await ask("tools/list");
    assert.ok(listed.tools.some((tool) => tool.name === "office_edit") && listed.ttlMs > 0 && listed.cacheScope === "private");
    assert.match((await ask("resources/read", { uri: "skill://xlsx/SKILL.md" })).result.contents[0].text, /name: xlsx/);
    assert.equal((await ask("resources/read", { uri: "skill://none" })).error.code, -32602);
    assert.equal((await ask("ping")).error.code, -32601);
    assert.equal((await ask("tools/list", { _meta: { "io.modelcontextprotocol/protocolVersion": STATELESS } })).error.code, -32602);
  });
}

test("stateless, HTTP: the headers agree with the body, and errors have their statuses", async (t) => {
  const { url } = await started(t);
  const outcome = async (...words) => postStateless(url, ...words).then((reply) => [reply.status, reply.error?.code]);
  assert.deepEqual(await outcome("tools/call", count, events), [200, undefined]);
  assert.deepEqual(await outcome("tools/call", count, { "mcp-name": `=?base64?${btoa(count.name)}?=` }), [200, undefined]);
  for (const header of ["mcp-name", "mcp-method", "mcp-protocol-version"])
    assert.deepEqual(await outcome("tools/call", count, { [header]: "other" }), [400, -32020]);
  assert.deepEqual(await outcome("none/such"), [404, -32601]);
  const later = { _meta: { ...meta, "io.modelcontextprotocol/protocolVersion": "2099-01-01" } };
  const refused = await postStateless(url, "tools/list", later, { "mcp-protocol-version": "2099-01-01" });
  assert.deepEqual([refused.status, refused.error.code, refused.error.data.requested], [400, -32022, "2099-01-01"]);
  assert.ok(refused.error.data.supported.includes(STATELESS));
  assert.equal((await postStateless(url, "server/discover")).headers["mcp-session-id"], undefined);
});

// The calls that hold the places never end by themselves, so an answer shows that the refusal did not wait for them.
test("HTTP: calls past the queue are refused at once, and a closed stream gives its place up", async (t) => {
  const { url, root } = await started(t, { limits: { running_calls: 1, waiting_calls: 2 } });
  const leave = new AbortController();
  setMaxListeners(20, leave.signal);
  const calls = Array.from({ length: 12 }, () => postStateless(url, "tools/call", wait, events, { signal: leave.signal }));
  const refusals = [];
  await new Promise((resolve) => calls.forEach((call) => call.then((reply) => refusals.push(reply) === 9 && resolve(), () => {})));
  for (const reply of refusals) assert.match(reply.error?.message ?? textOf(reply.result), /limits\.waiting_calls/);
  const write = { name: "office_generate", arguments: { path: "a.docx" } };
  const succeeds = async () => postStateless(url, "tools/call", write).then(({ result }) => !!result && !result.isError);
  assert.equal(await succeeds(), false);
  assert.ok(!existsSync(join(root, "a.docx")));
  assert.equal((await post(url, { method: "ping" })).status, 200);
  leave.abort();
  while (!(await succeeds())) await sleep(50);
});

test("HTTP: a body past the limit is refused before it is sent", async (t) => {
  const { url } = await started(t);
  const sent = request(url, { method: "POST", headers: { "content-length": 2 ** 30 } }).on("error", () => {});
  sent.flushHeaders();
  assert.equal((await once(sent, "response"))[0].statusCode, 413);
  sent.destroy();
  assert.equal((await post(url, { method: "ping" })).status, 200);
});

test("stdio: each limit has its refusal, and the next message is answered", async (t) => {
  const { send, ask } = onStdio(await started(t, { http: false, limits: { running_calls: 1, waiting_calls: 1, request_bytes: 4096 } }));
  // The id comes last, as the SDK writes it. Without it in the refusal, a client would go on waiting.
  const refusal = async (params) => {
    const reply = await ask({ method: "tools/call", params, id: 'a"}' });
    assert.equal(reply.id, 'a"}');
    return reply.error?.message ?? textOf(reply.result);
  };
  for (const size of [5000, 500000]) assert.match(await refusal({ ...count, arguments: { text: '\\"{['.repeat(size) } }), /limits\.request_bytes/);
  for (const depth of [100, 1000])
    assert.match(await refusal({ ...count, arguments: JSON.parse("[".repeat(depth) + "]".repeat(depth)) }), /limits\.request_depth/);
  for (const id of [2, 3]) send({ id, method: "tools/call", params: wait });
  // These three race for two places, so any may be the one refused. After that, the places are known to be taken.
  const lost = await ask({ id: 4, method: "tools/call", params: wait });
  assert.ok([2, 3, 4].includes(lost.id));
  assert.match(lost.error?.message ?? textOf(lost.result), /limits\.waiting_calls/);
  assert.match(await refusal(wait), /limits\.waiting_calls/);
  assert.deepEqual((await ask({ method: "ping" })).result, {});
});

test("HTTP: a connection past the limit is closed at once, and there is room again afterwards", async (t) => {
  const { url } = await started(t);
  const links = [];
  t.after(() => links.forEach((link) => link.destroy()));
  while (links.length <= 256) {
    links.push(connect(new URL(url).port, "127.0.0.1").on("error", () => {}).resume());
    await once(links.at(-1), "connect");
  }
  await new Promise((resolve) => (links.at(-1).closed ? resolve() : links.at(-1).on("close", resolve)));
  assert.equal(links.filter((link) => link.closed).length, 1);
  links.forEach((link) => link.destroy());
  while (!(await post(url, { method: "ping" }).catch(() => false))) await sleep(50);
});

const untilRunning = async ({ child }) => {
  while (!programsBelow(child.pid).includes("sleep")) await sleep(20);
};

test("HTTP: a client with no session cannot cancel another's call", async (t) => {
  const server = await started(t);
  const reply = postStateless(server.url, "tools/call", { ...wait, arguments: { file: "sleep", args: ["2"] } });
  await Promise.race([untilRunning(server), reply]);
  await post(server.url, { id: undefined, method: "notifications/cancelled", params: { requestId: 1 } });
  assert.match(textOf((await reply).result), /"exit_code":0/);
});

// This is how the protocol has a client end its server.
test("stdio: after the end of input, a signal still cancels what is running", async (t) => {
  const server = await started(t, { http: false });
  const reply = onStdio(server).ask({ method: "tools/call", params: wait });
  server.child.stdin.end();
  await untilRunning(server);
  server.child.kill();
  assert.match(textOf((await reply).result), /^cancelled/);
});

test("HTTP: a server that is stopped takes no call for done", async (t) => {
  const server = await started(t);
  const reply = postStateless(server.url, "tools/call", wait).then(({ result }) => textOf(result), (error) => error.code);
  await untilRunning(server);
  server.child.kill();
  assert.match(await reply, /^cancelled|ECONNRESET/);
});
