// One server, eight clients and CALLS mixed calls, each with a known answer. scripts/check-load runs this.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { Agent } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { post, postStateless, programsBelow, serve, textOf } from "./wire.js";

const [CLIENTS, ROUNDS, LARGE_ROWS, CALLS] = [8, 10, 8000, Number(process.env.CALLS)];
// The history and the cache grow until their limits, so these are small enough to be reached early.
const limits = { history_bytes: 1 << 20, history_versions: 20, cache_bytes: 128 << 10 };
const server = await serve({ limits });
const tally = {};
let made = 0;

class Client {
  constructor(index) {
    Object.assign(this, { index, name: `c${index}`, seed: index + 1, value: { xlsx: 0, docx: 0, pptx: 0 }, added: { xlsx: [], docx: [], txt: [] } });
    this.agent = new Agent({ keepAlive: true });
  }

  random(below) {
    this.seed = (this.seed * 48271) % 2147483647;
    return this.seed % below;
  }

  // Between them the clients use both kinds of revision and both kinds of reply.
  async call(name, given, expected = /^/, fails = false) {
    made++;
    tally[name] = (tally[name] ?? 0) + 1;
    const params = { name, arguments: given };
    const headers = this.index & 1 ? { accept: "application/json, text/event-stream" } : {};
    const options = { agent: this.agent };
    const reply = await (this.index & 2 ? postStateless(server.url, "tools/call", params, headers, options) : post(server.url, { method: "tools/call", params }, headers, options));
    const text = reply.result ? textOf(reply.result) : JSON.stringify(reply);
    assert.ok(reply.result && !!reply.result.isError === fails && expected.test(text), `${name} ${JSON.stringify(given)} should give ${expected}: ${text}`);
    return text;
  }

  async prepare() {
    await this.call("office_generate", { path: `${this.name}.xlsx`, sheets: [{ name: "S", rows: [["v0."]] }] });
    await this.call("office_generate", { path: `${this.name}-sum.xlsx`, sheets: [{ name: "S", rows: [[0, { formula: "A1*3" }]] }] });
    await this.call("office_generate", { path: `${this.name}.docx`, markdown: "# Notes\n\nv0." });
    await this.call("office_generate", { path: `${this.name}.pptx`, markdown: "# Deck\n\n## Slide\n\n- v0." });
    await this.render();
    await this.exec();
    await this.editLarge();
  }

  ownFile() {
    const format = ["xlsx", "docx", "pptx"][this.random(3)];
    return [`${this.name}.${format}`, format];
  }

  async editOwn() {
    const [path, format] = this.ownFile();
    await this.call("office_edit", { path, ops: [{ op: "replace_text", find: `v${this.value[format]}.`, with: `v${++this.value[format]}.` }] });
    if (!this.random(8)) await this.call("office_diff", { before: path }, new RegExp(`v${this.value[format] - 1}\\b`));
  }

  async readOwn() {
    const [path, format] = this.ownFile();
    await this.call("office_parse", { path, view: this.random(2) ? "markdown" : "json" }, new RegExp(`v${this.value[format]}\\.`));
  }

  async addToShared() {
    const format = ["xlsx", "docx", "txt"][this.random(3)];
    const [path, mark] = [`shared.${format}`, `${this.name}n${this.added[format].length}`];
    const op = format === "xlsx" ? { op: "append_rows", rows: [[mark]] } : { op: "insert", markdown: mark };
    await (format === "txt" ? this.call("work_files", { action: "write", path, content: `${mark}\n`, append: true }) : this.call("office_edit", { path, ops: [op] }));
    this.added[format].push(mark);
  }

  // Every addition of this client's is there, once, in order.
  async readShared(format = ["xlsx", "docx", "txt"][this.random(3)]) {
    const text = await this.call("office_parse", { path: `shared.${format}`, max_bytes: 1 << 20 });
    assert.deepEqual(text.match(new RegExp(`\\b${this.name}n\\d+\\b`, "g")) ?? [], this.added[format]);
  }

  async query() {
    const sql = `select 'total ' || count(*) || '.' from S where mark like '${this.name}n%'`;
    await this.call("office_query", { path: "shared.xlsx", sql }, new RegExp(`total ${this.added.xlsx.length}\\.`));
  }

  async count() {
    const words = 1 + this.random(50);
    await this.call("text_analyze", { text: "word ".repeat(words) }, new RegExp(`"words":${words}\\b`));
  }

  async fail() {
    const [path] = this.ownFile();
    const ops = [{ op: "replace_text", find: "v", with: "lost" }, { op: "replace_text", find: "absent", with: "" }];
    await this.call("office_edit", this.random(2) ? { path, ops } : { path, ops, if_sha256: "0".repeat(64) }, /^(no_match|conflict)/, true);
  }

  async check() {
    await this.call("office_check", { path: this.ownFile()[0] });
  }

  async exec() {
    await this.call("work_exec", { file: "echo", args: [`${this.seed}`], inputs: [`${this.name}.docx`] }, new RegExp(`stdout:\n${this.seed}\n`));
  }

  async recalculate() {
    const value = 1 + this.random(1e6);
    await this.call("office_edit", { path: `${this.name}-sum.xlsx`, ops: [{ op: "set_cells", cells: { A1: value } }] }, new RegExp(`"value":${value * 3}\\b`));
  }

  async render() {
    await this.call("office_render", { path: `${this.name}.docx`, dpi: 20 }, /"pages":1\b/);
  }

  // Large enough for other threads to inflate, deflate and hash it.
  async editLarge() {
    const [cell, value] = [`${"ABCDEFGH"[this.index]}${2 + this.random(LARGE_ROWS)}`, 1e9 + this.random(1e6)];
    await this.call("office_edit", { path: "large.xlsx", out: `tmp/${this.name}.xlsx`, overwrite: true, ops: [{ op: "set_cells", cells: { [cell]: value } }] });
    await this.call("office_parse", { path: `tmp/${this.name}.xlsx`, find: `${value}` }, new RegExp(`\\b${cell}\\b`));
  }

  // The client leaves while its program waits or runs. The count of processes shows whether that was ended.
  async leave() {
    made++;
    const params = { name: "work_exec", arguments: { file: "sleep", args: ["600"], timeout_s: 600, inputs: [`${this.name}.docx`] } };
    await assert.rejects(postStateless(server.url, "tools/call", params, { accept: "text/event-stream" }, { signal: AbortSignal.timeout(this.random(200)) }), /aborted/);
  }

  async workUntil(total) {
    const mix = Object.entries({ editOwn: 250, readOwn: 300, addToShared: 120, readShared: 80, query: 50, count: 70, fail: 60, check: 45, exec: 20, leave: 3, editLarge: 5, recalculate: 4, render: 1 });
    const deck = mix.flatMap(([step, share]) => Array(share).fill(step));
    while (made < total) await this[deck[this.random(deck.length)]]();
    this.agent.destroy();
  }
}

function measure() {
  const { pid } = server.child;
  const status = (label) => Number(new RegExp(`${label}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  const sizes = execFileSync("du", ["-sbc", server.state, server.temporary], { encoding: "utf8" });
  const diskKiB = Math.round(Number(/(\d+)\s+total/.exec(sizes)[1]) / 1024);
  return { calls: made, memoryKiB: status("RssAnon"), descriptors: readdirSync(`/proc/${pid}/fd`).length, threads: status("Threads"), processes: programsBelow(pid).length, diskKiB };
}

try {
  const clients = Array.from({ length: CLIENTS }, (_, index) => new Client(index));
  await clients[0].call("office_generate", { path: "shared.xlsx", sheets: [{ name: "S", rows: [["mark"], ["first"]] }] });
  await clients[0].call("office_generate", { path: "shared.docx", markdown: "first" });
  await clients[0].call("work_files", { action: "write", path: "shared.txt", content: "first\n" });
  const rows = Array.from({ length: LARGE_ROWS + 1 }, () => clients.map((client) => client.random(1e8)));
  await clients[0].call("office_generate", { path: "large.xlsx", sheets: [{ name: "S", rows }] });
  await Promise.all(clients.map((client) => client.prepare()));
  const rounds = [];
  for (let round = 1; round <= ROUNDS; round++) {
    await Promise.all(clients.map((client) => client.workUntil((CALLS * round) / ROUNDS)));
    await sleep(1500); // For the server to notice closed streams, and then to give memory back.
    rounds.push(measure());
  }
  for (const client of clients) for (const format of ["xlsx", "docx", "txt"]) await client.readShared(format);
  console.table(rounds);
  console.log(tally, "additions to shared files:", clients.flatMap((client) => Object.values(client.added).flat()).length);
  assert.deepEqual(readdirSync(server.root).filter((name) => name.startsWith(".")), []);
  // A leak raises the least of the last rounds over the most of the first. The sanitizer's own memory always grows.
  const slack = { descriptors: 0, threads: 0, processes: 0, diskKiB: (limits.history_bytes + limits.cache_bytes) / 1024, memoryKiB: process.env.SANITIZED ? Infinity : 4096 };
  for (const [name, allowed] of Object.entries(slack)) {
    const values = rounds.map((round) => round[name]);
    assert.ok(Math.min(...values.slice(-3)) <= Math.max(...values.slice(0, 3)) + allowed, `${name} grew: ${values}`);
  }
} finally {
  assert.equal(await server.stop(), 0, "the server ended badly");
}
