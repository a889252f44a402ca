// quire in a shell, quire run with a scripted MCP client, and the review page in Chromium. scripts/check-mcp runs this.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const program = process.env.QUIRE;
const home = mkdtempSync(join(tmpdir(), "quire-run-"));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));
const state = ["--state", join(home, "state")];
const quire = (...words) => execFileSync(program, [...state, ...words], { encoding: "utf8" });
const agent = (calls) => ["--", process.execPath, "agent.js", JSON.stringify(calls)];
const replace = (path, find, text) => ["office_edit", { path, ops: [{ op: "replace_text", find, with: text }] }];

function workspace(name, ...files) {
  const root = mkdtempSync(join(home, "root-"));
  for (const file of files) quire("--root", root, "call", "office_generate", JSON.stringify(file));
  quire("workspace", "create", name, "--dir", root);
  return root;
}

test("run streams the files that change while the agent works, and ends with a summary", { timeout: 120000 }, async (t) => {
  const root = workspace("streamed", { path: "terms.docx", markdown: "Pay in thirty days." });
  const calls = [["office_parse", { path: "terms.docx" }], replace("terms.docx", "thirty", "sixty"), ["office_generate", { path: "note.docx", markdown: "Done." }]];
  const run = spawn(program, [...state, "run", "--workspace", "streamed", ...agent(calls)]);
  t.after(() => run.stdin.end());
  let shown = "";
  // The agent ends only once its last file has been shown, so lines held back until the end would never come.
  run.stderr.on("data", (chunk) => (shown += chunk).includes("note.docx") && run.stdin.end());
  assert.equal((await once(run, "close"))[0], 0, shown);
  const [streamed, summary] = shown.split("\n\n");
  assert.match(streamed, /^office_edit +\w+ terms\.docx\noffice_generate +\w+ note\.docx$/);
  assert.match(summary, /^[\d.]+ s, 3 call\(s\), 0 failed, 2 file\(s\) touched\nnew +note\.docx\nchanged +terms\.docx\n$/);
  assert.match(quire("--workspace", "streamed", "read", "terms.docx"), /sixty/);
  assert.match(quire("--root", root, "read", "terms.docx"), /thirty/);
});

test("run -v shows every call, fills in {mcp_config} and passes on the agent's exit status", () => {
  workspace("verbose");
  const calls = [["text_analyze", { text: "one two" }], ["office_parse", { path: "none.docx" }]];
  const run = spawnSync(program, [...state, "run", "-v", "--workspace", "verbose", ...agent(calls), "{mcp_config}"], { encoding: "utf8" });
  assert.equal(run.status, 3, run.stderr);
  assert.match(run.stderr, /text_analyze +\{"text":"one two"\}\ntext_analyze +ok in \d+ ms/);
  assert.match(run.stderr, /office_parse +not_found/);
  assert.match(run.stderr, /2 call\(s\), 1 failed, 0 file\(s\) touched/);
});

test("with no root named, the paths that a command prints are ones that the shell can open", () => {
  const [here, there] = [mkdtempSync(join(home, "here-")), mkdtempSync(join(home, "there-"))];
  const shell = (input, ...words) => JSON.parse(execFileSync(program, [...state, "--json", ...words], { cwd: here, input }));
  const made = shell("Hello", "new", join("..", basename(there), "a.docx"), "-");
  assert.ok(existsSync(resolve(here, made.path)), made.path);
  assert.equal(shell("", "render", made.path).images[0].path, "tmp/render/a.docx-1.png");
  assert.ok(existsSync(join(here, "tmp/render/a.docx-1.png")));
});

test("read works as git's textconv", () => {
  const cwd = workspace("textconv", { path: "terms.docx", markdown: "Pay in thirty days." });
  const git = (...words) => execFileSync("git", words, { cwd, encoding: "utf8" });
  git("init", "--quiet");
  writeFileSync(join(cwd, ".gitattributes"), "*.docx diff=quire\n");
  git("config", "diff.quire.textconv", `'${program}' --state '${state[1]}' read`);
  git("add", "terms.docx");
  quire("--root", cwd, "edit", "terms.docx", "thirty=>sixty");
  assert.match(git("diff"), /^-.*thirty days.*\n\+.*sixty days/m);
});

test("the review page keeps documents' text as text, and its pictures load", async (t) => {
  const marks = ["<script>document.title='ran'</script>", `</td><img src=x onerror="document.title='ran'"> &amp;`];
  const name = "<img src=x onerror=alert(1)>.docx";
  workspace("review", { path: name, markdown: "Pay in thirty days." }, { path: "plan.xlsx", sheets: [{ name: "<b>", rows: [["Rent", 1200]] }] });
  for (const [tool, args] of [replace(name, "thirty", marks[0]), replace("plan.xlsx", "Rent", marks[1])]) quire("--workspace", "review", "call", tool, JSON.stringify(args));
  const file = join(home, "review.html");
  quire("workspace", "diff", "review", "--html", file);

  // Chromium's own sandbox does not start as root or in most containers, and this page is the test's own.
  const browser = await puppeteer.launch({ executablePath: "/usr/bin/chromium", pipe: true, args: ["--no-sandbox"] });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const fetched = [];
  page.on("request", (request) => request.url().startsWith("data:") || fetched.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  if (process.env.QUIRE_SCREENSHOT) await page.screenshot({ path: process.env.QUIRE_SCREENSHOT, fullPage: true });

  const text = await page.$eval("body", (body) => body.innerText);
  for (const expected of [...marks, name, "<b>"]) assert.ok(text.includes(expected), `${expected} is not in: ${text}`);
  assert.equal(await page.title(), "Changes");
  assert.equal((await page.$$("script, b, [onerror]")).length, 0);
  assert.deepEqual(await page.$$eval("img", (images) => images.map((image) => image.naturalWidth > 100)), [true, true]);
  assert.deepEqual(fetched, [pathToFileURL(file).href]);
});
