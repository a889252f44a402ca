// The figures of docs/preview.md: scripts/check-preview --measure. It asserts nothing.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Workspace, launch, visit } from "./support.js";

const RUNS = 7;
const browser = await launch();
const files = new Workspace();
const endings = [];
const t = { after: (end) => endings.unshift(end) };
const end = async () => {
  for (const each of endings.splice(0)) await each();
};
const rest = () => new Promise((resolve) => setTimeout(resolve, 2500));

function report(name, times) {
  times.sort((a, b) => a - b);
  console.log(`| ${name} | ${(times[times.length >> 1] / 1000).toFixed(2)} s | ${(times.at(-1) / 1000).toFixed(2)} s |`);
}

/** When the page has an element of this text and one for a second selector. A place comes only after its picture. */
async function shownAt(page, text, also = "body") {
  const found = await page.waitForFunction((wanted, other) => document.querySelector(other) &&
    [...document.querySelectorAll(".place, .text")].some((element) => (element.textContent || element.ariaLabel) === wanted) && Date.now(), { polling: 10 }, text, also);
  return found.jsonValue();
}

function book(path, rows) {
  const line = (_, row) => `Item ${row},${Array.from({ length: 9 }, (_, column) => (row * 31 + column * 17) % 9973)}\n`;
  writeFileSync(join(files.root, "rows.csv"), `Name,a,b,c,d,e,f,g,h,i\n${Array.from({ length: rows }, line).join("")}`);
  files.call("office_generate", { path, sheets: [{ name: "Data", csv: "rows.csv" }] });
}

files.deck("12.pptx", 12);
files.deck("400.pptx", 400);
files.edit("400.pptx", { op: "set_footer", slide_numbers: true });
files.call("office_generate", { path: "10.docx", markdown: `# Topic 1\n\n${Array.from({ length: 100 }, (_, index) => `Clause ${index}. ${"The parties agree to these words. ".repeat(11)}`).join("\n\n")}` });
book("1000.xlsx", 1000);
book("200000.xlsx", 200000);

for (const path of ["12.pptx", "400.pptx", "10.docx", "1000.xlsx", "200000.xlsx"]) {
  const [opening, changing] = [[], []];
  let text = path.endsWith("xlsx") ? "Item 0" : "Topic 1";
  // Each run has a text that no conversion in the cache has.
  const prepare = () => {
    const next = `Run ${Math.random().toFixed(6)}`;
    const op = path.endsWith("xlsx") ? { op: "set_cells", cells: { A2: next } } : { op: "set_text", text: next, ...(path.endsWith("docx") ? { block: text } : { slide: 1, shape: "title" }) };
    files.call("office_edit", { path, out: `next-${path}`, ops: [op] });
    text = next;
    return () => renameSync(join(files.root, `next-${path}`), join(files.root, path));
  };
  for (let run = 0; run < RUNS; run++) {
    prepare()();
    const page = await visit(t, browser, "about:blank");
    page.removeAllListeners("request");
    let start = Date.now();
    await page.goto((await files.watch(t, path)).address);
    opening.push((await shownAt(page, text)) - start);
    const save = prepare();
    await rest();
    start = Date.now();
    save();
    changing.push((await shownAt(page, text, ".place.is-changed, .changed")) - start);
    if (path === "400.pptx" && run === RUNS - 1) {
      await page.focus(".stage");
      start = Date.now();
      await page.keyboard.press("End");
      report("400.pptx: going to the last slide, once", [(await shownAt(page, "Topic 400")) - start]);
    }
    await end();
  }
  report(`${path}: opening`, opening);
  report(`${path}: a change, shown and marked`, changing);
}
await browser.close();
