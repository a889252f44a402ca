// What the browser tests share: a folder with quire in it, a watch on it, and Chromium. Nothing waits for a fixed time.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import puppeteer from "puppeteer-core";

export const PATIENCE = 90000;
export const program = process.env.QUIRE;
const home = mkdtempSync(join(tmpdir(), "quire-preview-"));
export const state = ["--state", join(home, "state")];
process.on("exit", () => rmSync(home, { recursive: true, force: true }));

export function launch() {
  return puppeteer.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    timeout: PATIENCE,
    args: ["--disable-gpu", "--disable-quic", "--disable-component-update", ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
  });
}

/** Asks until the answer is the expected one, or with none expected until it is true. */
export async function until(ask, expected) {
  for (const end = Date.now() + PATIENCE; ; await new Promise((resolve) => setTimeout(resolve, 30))) {
    const found = await ask();
    if (expected === undefined ? found : isDeepStrictEqual(found, expected)) return found;
    if (Date.now() > end) throw new Error(`${ask} gave ${JSON.stringify(found)}, not ${JSON.stringify(expected ?? true)}`);
  }
}

export class Workspace {
  constructor() {
    this.root = join(mkdtempSync(join(home, "case-")), "files");
    mkdirSync(this.root);
  }

  /** The tool's result, whether or not it is ok. */
  attempt(tool, input) {
    return JSON.parse(spawnSync(program, [...state, "--root", this.root, "call", tool, "-"], { input: JSON.stringify(input), encoding: "utf8" }).stdout);
  }

  call(tool, input) {
    const result = this.attempt(tool, input);
    if (!result.ok) throw new Error(`${tool}: ${result.error.message} ${result.error.hint}`);
    return result;
  }

  edit(path, ...ops) {
    return this.call("office_edit", { path, ops });
  }

  /** The selection's address, or the code of the error that an agent gets. */
  selected() {
    const { address, error } = this.attempt("work_info", { selection: true });
    return address ?? error.code;
  }

  deck(path, count) {
    const slides = Array.from({ length: count }, (_, index) => `# Topic ${index + 1}\n\n- Point ${index + 1}a\n- Point ${index + 1}b\n`);
    this.call("office_generate", { path, markdown: slides.join("\n") });
  }

  /** Starts quire watch, which ends with the test. */
  async watch(t, named = ".", words = ["--no-open"], env = process.env) {
    const child = spawn(program, [...state, "watch", join(this.root, named), ...words], { env, stdio: ["ignore", "pipe", "inherit"] });
    const ended = once(child, "exit");
    const stop = (signal = "SIGTERM") => (child.kill(signal), ended);
    t.after(() => stop());
    const [address] = await once(createInterface(child.stdout), "line");
    const ask = async (question) => (await fetch(`${address}ask`, { method: "POST", body: JSON.stringify(question) })).json();
    return { address, ask, stop };
  }
}

/** A tab, whose test fails on an error in its script or a request that leaves its address. */
export async function visit(t, browser, address, viewport = { width: 1280, height: 800 }) {
  const page = await browser.newPage();
  const faults = [];
  page.questions = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => {
    if (![address, "data:", "about:"].some((start) => request.url().startsWith(start))) faults.push(request.url());
    if (request.postData()) page.questions.push(JSON.parse(request.postData()));
  });
  t.after(async () => {
    if (!page.isClosed()) await page.close();
    if (faults.length) throw new Error(faults.join("\n"));
  });
  await page.setViewport(viewport);
  await page.goto(address);
  return page;
}

/** The text, or the label, of each element that a selector finds. */
export function texts(page, selector) {
  return page.evaluate((wanted) => [...document.querySelectorAll(wanted)].map((element) => element.textContent || element.ariaLabel), selector);
}

export function place(start) {
  return `.place[aria-label^=${JSON.stringify(start)}]`;
}

/** The middle of an element, once there is one. The grid makes its elements anew with each frame, so none is held. */
export function middle(page, selector) {
  return until(() => page.evaluate((wanted) => {
    const box = document.querySelector(wanted)?.getBoundingClientRect();
    return box?.width && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }, selector));
}

export async function click(page, selector) {
  const { x, y } = await middle(page, selector);
  await page.mouse.click(x, y);
}

export async function drag(page, from, to) {
  const [start, end] = [await middle(page, from), await middle(page, to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 3 });
  await page.mouse.up();
}
