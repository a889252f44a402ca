// The page of quire watch in Chromium.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Workspace, click, drag, launch, middle, place, texts, until, visit } from "./support.js";

const browser = await launch();
after(() => browser.close());

const BOOK = { path: "a.xlsx", sheets: [{ name: "Plan", rows: [["Item", "Cost"], ["Rent", 12000], ["Fuel", -20], ["Total", { formula: "SUM(B2:B3)" }]] }, { name: "More", rows: [["Elsewhere"]] }] };
const cell = (name) => `#view [data-cell=${name}]`;
const styleOf = (page, selector, name) => page.evaluate((wanted, key) => [...document.querySelectorAll(wanted)].map((element) => getComputedStyle(element)[key]), selector, name);
const pictureOf = (page, number) => page.evaluate((wanted) => document.querySelector(`.page[data-page="${wanted}"][aria-busy=false] img`)?.src, number);

async function open(t, files, named, viewport) {
  const watch = await files.watch(t, named);
  return Object.assign(await visit(t, browser, watch.address, viewport), { watch });
}

async function withKey(page, held, key) {
  await page.keyboard.down(held);
  await page.keyboard.press(key);
  await page.keyboard.up(held);
}

test("a click selects a shape for the agent, whose edit then shows in place, marked", async (t) => {
  const files = new Workspace();
  files.deck("a.pptx", 3);
  const page = await open(t, files, "a.pptx");
  await page.locator('.thumbnail[data-page="2"]').click();
  await click(page, place("Topic 2"));
  await until(() => files.selected(), "slide 2 [2]");
  const [before, top] = [await until(() => pictureOf(page, 2)), await page.$eval(".stage", (stage) => stage.scrollTop)];
  const { path, targets } = files.call("work_info", { selection: true });
  files.edit(path, { op: "set_text", ...targets[0], text: "Bigger news" });
  await until(() => texts(page, ".place.is-changed.is-selected"), ["Bigger news"]);
  await until(async () => ![before, undefined].includes(await pictureOf(page, 2)));
  assert.deepEqual(await texts(page, ".thumbnail.is-changed"), ["2"]);
  assert.equal(await page.$eval(".stage", (stage) => stage.scrollTop), top);
  assert.equal(files.call("work_info", { selection: true }).changed_since, true);

  await browser.defaultBrowserContext().overridePermissions(new URL(page.url()).origin, ["clipboard-read", "clipboard-sanitized-write"]);
  await page.locator("#copy").click();
  await until(() => page.evaluate(() => navigator.clipboard.readText()), "a.pptx slide 2 [2]");

  files.edit(path, { op: "delete_shape", ...targets[0] });
  await until(async () => /out of date/.test(await texts(page, "#selected")));
  assert.equal(files.selected(), "conflict");
  await page.goto("about:blank");
  await until(() => files.selected(), "not_found");
});

test("a drag selects paragraphs, and a click one of two twins", async (t) => {
  const files = new Workspace();
  files.call("office_generate", { path: "a.docx", markdown: "# Terms\n\nPay now.\n\nSign here.\n\nPay now.\n\nThe end." });
  const page = await open(t, files, "a.docx");
  await drag(page, place("Terms"), place("Sign"));
  await until(() => files.attempt("work_info", { selection: true }).text, "Terms | Pay now. | Sign here.");
  await click(page, `${place("Sign")} + .place`);
  await until(() => files.attempt("work_info", { selection: true }).text, "Pay now.");
  files.edit("a.docx", { op: "set_text", ...files.call("work_info", { selection: true }).targets[0], text: "Pay later." });
  await until(() => texts(page, ".place"), ["Terms", "Pay now.", "Sign here.", "Pay later.", "The end."]);
  await until(() => texts(page, ".place.is-changed.is-selected"), ["Pay later."]);
});

test("a sheet shows its formats, formulas, chart and tabs, and marks a change from outside", async (t) => {
  const files = new Workspace();
  files.call("office_generate", BOOK);
  files.edit("a.xlsx",
    { op: "format_cells", sheet: "Plan", range: "B2:B4", number_format: "$#,##0.00;[Red]-$#,##0.00" },
    { op: "add_conditional_format", sheet: "Plan", range: "A2:A4", formula: "$B2<0", format: { fill: "#00FF00", bold: true } },
    { op: "set_cells", sheet: "Plan", cells: { C2: 123456789 } },
    { op: "format_cells", sheet: "Plan", range: "C2", number_format: "#,##0.00" },
    { op: "set_columns", sheet: "Plan", columns: "C", width: 4 },
    { op: "add_chart", sheet: "Plan", type: "column", data: "A1:B3", at: "E2" });
  const page = await open(t, files, "a.xlsx");
  await until(() => texts(page, cell("B2")), ["$12,000.00"]);
  assert.deepEqual(await styleOf(page, cell("B3"), "color"), ["rgb(255, 0, 0)"]);
  assert.deepEqual(await styleOf(page, `${cell("A2")}, ${cell("A3")}`, "fontWeight"), ["400", "700"]);
  assert.equal((await styleOf(page, ".fill", "backgroundColor")).filter((color) => color === "rgb(0, 255, 0)").length, 1);
  assert.match((await texts(page, cell("C2")))[0], /^#+$/);
  await until(() => page.evaluate(() => document.querySelector(".drawing")?.naturalWidth));
  await click(page, cell("B4"));
  await until(() => texts(page, ".formula"), ["=SUM(B2:B3)"]);
  await drag(page, cell("A2"), cell("B3"));
  await until(() => files.selected(), "Plan!A2:B3");

  files.call("office_edit", { path: "a.xlsx", out: "b.xlsx", ops: [{ op: "set_cells", sheet: "Plan", cells: { B3: 500 } }] });
  copyFileSync(join(files.root, "b.xlsx"), join(files.root, "a.xlsx"));
  await until(() => texts(page, cell("B4")), ["$12,500.00"]);
  await page.locator("#open-changes").click();
  await until(() => texts(page, "#panel code"), ["Plan!B3", "Plan!B4"]);
  await until(async () => (await texts(page, ".changed")).length, 2);
  await page.locator(".tabs button:last-child").click();
  await until(() => texts(page, cell("A1")), ["Elsewhere"]);
});

test("a click or a key selects a sheet's chart, and not the cell beneath it", async (t) => {
  const files = new Workspace();
  files.call("office_generate", BOOK);
  files.edit("a.xlsx", { op: "add_chart", sheet: "Plan", type: "column", data: "A1:B3", at: "E2" });
  const page = await open(t, files, "a.xlsx");
  const width = () => page.evaluate(() => Math.round(document.querySelector(".of-drawing")?.offsetWidth / 40));
  await click(page, ".drawing");
  await until(() => files.selected(), 'Plan chart "Chart 1"');
  files.edit("a.xlsx", { op: "set_chart", ...files.call("work_info", { selection: true }).targets[0], width: 600 });
  await until(width, 20);
  await click(page, cell("A2"));
  await until(() => files.selected(), "Plan!A2");
  await page.keyboard.press("]");
  await until(() => files.selected(), 'Plan chart "Chart 1"');
});

test("an empty cell of a table can be selected and filled", async (t) => {
  const files = new Workspace();
  files.call("office_generate", { path: "a.docx", markdown: "|Name|Left|Right|\n|-|:-:|-:|\n|Ann| | |\n|Bo| | |" });
  const page = await open(t, files, "a.docx");
  await until(() => texts(page, ".place"), ["Name", "Left", "Right", "Ann", "empty cell", "empty cell", "Bo", "empty cell", "empty cell"]);
  const [column, row] = [await middle(page, place("Right")), await middle(page, place("Ann"))];
  await page.mouse.click(column.x, row.y);
  const { targets } = await until(() => ((found) => found.ok && found)(files.attempt("work_info", { selection: true })));
  files.edit("a.docx", { op: "set_text", ...targets[0], text: "Here" });
  await until(() => texts(page, ".place"), ["Name", "Left", "Right", "Ann", "empty cell", "Here", "Bo", "empty cell", "empty cell"]);
  await until(() => texts(page, ".place.is-selected"), ["Here"]);
});

test("400 slides and 200,000 rows load only what is on screen", async (t) => {
  const files = new Workspace();
  files.deck("a.pptx", 400);
  const deck = await open(t, files, "a.pptx");
  await until(() => pictureOf(deck, 1));
  await deck.focus(".stage");
  await deck.keyboard.press("End");
  await deck.waitForSelector(place("Topic 400"));
  assert.deepEqual(deck.questions.filter(({ page }) => page > 30 && page < 370), []);
  await deck.close();

  writeFileSync(join(files.root, "a.csv"), `n,square\n${Array.from({ length: 200000 }, (_, index) => `row ${index + 2},${index}\n`).join("")}`);
  files.call("office_generate", { path: "a.xlsx", sheets: [{ name: "Data", csv: "a.csv" }] });
  const book = await open(t, files, "a.xlsx");
  await until(() => texts(book, cell("A2")), ["row 2"]);
  await book.type(".name-box", "a150000\n");
  await until(() => texts(book, cell("A150000")), ["row 150000"]);
  await withKey(book, "Control", "End");
  await until(() => files.selected(), "Data!B200001");
  await until(() => texts(book, `${cell("A1")}, ${cell("A200001")}`), ["n", "row 200001"]);
  assert.ok(book.questions.filter(({ ask }) => ask === "cells").length < 10);
});

test("history shows before and after, and a restore keeps what it replaces", async (t) => {
  const files = new Workspace();
  files.call("office_generate", BOOK);
  files.edit("a.xlsx", { op: "set_cells", sheet: "Plan", cells: { A2: "Lease" } });
  const page = await open(t, files, "a.xlsx");
  await until(() => texts(page, cell("A2")), ["Lease"]);
  await page.locator("#open-history").click();
  await page.locator(".version").click();
  await until(() => texts(page, "dialog [data-cell=A2]"), ["Rent", "Lease"]);
  await until(async () => (await texts(page, "dialog .changed")).length, 2);

  // Somebody else saves while the comparison is open.
  files.call("office_edit", { path: "a.xlsx", out: "b.xlsx", ops: [{ op: "set_cells", sheet: "Plan", cells: { A2: "Newest" } }] });
  copyFileSync(join(files.root, "b.xlsx"), join(files.root, "a.xlsx"));
  await page.locator("#restore").click();
  await until(() => texts(page, cell("A2")), ["Rent"]);
  files.call("work_history", { path: "a.xlsx", restore: -1 });
  await until(() => texts(page, cell("A2")), ["Newest"]);
});

test("a finding leads to its place", async (t) => {
  const files = new Workspace();
  files.deck("a.pptx", 12);
  files.edit("a.pptx", { op: "set_text", slide: 11, shape: "title", text: "Dear {{name}}" });
  files.call("office_generate", { path: "b.docx", markdown: `${"Filler.\n\n".repeat(90)}Dear {{name}}` });
  files.call("office_generate", { ...BOOK, path: "c.xlsx" });
  files.edit("c.xlsx", { op: "set_cells", sheet: "More", cells: { C900: { formula: "1/0" } } });
  const page = await open(t, files, ".");
  await page.locator("#open-findings").click();
  for (const [path, words, selector, expected] of [["a.pptx", "{{name}}", ".is-sought", "Dear {{name}}"], ["b.docx", "{{name}}", ".is-sought", "Dear {{name}}"], ["c.xlsx", "C900", cell("C900"), "#DIV/0!"]]) {
    await page.locator(`#files [title="${path}"]`).click();
    await until(() => page.evaluate((text) => [...document.querySelectorAll("button.entry")].some((entry) => entry.textContent.includes(text) && !entry.click()), words));
    await until(() => texts(page, selector), [expected]);
  }
});

test("a file that is not there yet, half written, locked or deleted says so, and the page recovers", async (t) => {
  const files = new Workspace();
  const file = join(files.root, "a.xlsx");
  const page = await open(t, files, "a.xlsx");
  await until(() => texts(page, "#state"), ["Missing"]);
  files.call("office_generate", BOOK);
  files.call("office_edit", { path: "a.xlsx", out: "locked.xlsx", new_password: "sesame", ops: [{ op: "set_cells", sheet: "Plan", cells: { A9: 1 } }] });
  const whole = readFileSync(file);
  const mishaps = [
    [() => writeFileSync(file, whole.subarray(0, whole.length / 2)), "Damaged", ["Rent"]],
    [() => writeFileSync(file, ""), "Damaged", ["Rent"]],
    [() => rmSync(file), "Missing", ["Rent"]],
    [() => copyFileSync(join(files.root, "locked.xlsx"), file), "Locked", []],
    [() => rmSync(files.root, { recursive: true }), "Missing", ["Rent"]],
  ];
  for (const [befall, state, stillShown] of mishaps) {
    await until(() => texts(page, `#state, ${cell("A2")}`), ["Live", "Rent"]);
    befall();
    await until(() => texts(page, `#state, ${cell("A2")}`), [state, ...stillShown]);
    assert.match((await texts(page, "#problem:not([hidden])"))[0], /This file is (damaged|not there|locked)/);
    mkdirSync(files.root, { recursive: true });
    writeFileSync(file, whole);
  }
  writeFileSync(join(files.root, "~$a.xlsx"), "");
  await until(() => texts(page, `#state, ${cell("A2")}, #problem:not([hidden])`), ["Open in Office: as last saved", "Rent"]);
  await page.watch.stop();
  await until(() => texts(page, "#state"), ["Stopped"]);
});

test("a file's text stays text", async (t) => {
  const files = new Workspace();
  const markup = "<b id=made>bold</b>";
  const path = "<i id=made>.xlsx";
  files.call("office_generate", { path, sheets: [{ name: "<u id=made>", rows: [[markup]] }] });
  files.edit(path, { op: "format_cells", range: "A1", font: 'x"; color: red; "' }, { op: "add_comment", cell: "A1", text: markup });
  const page = await open(t, files, ".");
  await click(page, cell("A1"));
  await until(() => texts(page, "#selected"), [markup]);
  files.edit(path, { op: "set_cells", cells: { A1: `${markup}{{x}}` } });
  await page.locator("#open-changes").click();
  await until(() => texts(page, "#name, .tabs button, ins"), [path, "<u id=made>", `${markup}{{x}}`]);
  assert.equal(await page.$("#made"), null);
});

test("a folder shows its first file when it is made, and can follow the changes", async (t) => {
  const files = new Workspace();
  const page = await open(t, files, ".");
  await until(async () => /no workbook/.test(await texts(page, "#view")));
  files.call("office_generate", BOOK);
  await until(() => texts(page, cell("A2")), ["Rent"]);
  files.call("office_generate", { ...BOOK, path: "b.xlsx" });
  await until(() => texts(page, "#name, #files .is-changed"), ["a.xlsx", "b.xlsx"]);
  await page.locator("#follow").click();
  files.edit("a.xlsx", { op: "set_cells", sheet: "More", cells: { D500: "Far" } });
  await until(() => texts(page, cell("D500")), ["Far"]);
  files.edit("b.xlsx", { op: "set_cells", sheet: "Plan", cells: { A2: "Lease" } });
  await until(() => texts(page, `#name, ${cell("A2")}`), ["b.xlsx", "Lease"]);
});

test("it works by keyboard, in the dark and in a narrow window", async (t) => {
  const files = new Workspace();
  files.deck("a.pptx", 3);
  const page = await open(t, files, "a.pptx", { width: 360, height: 640 });
  await page.waitForSelector(place("Topic 1"));
  await until(async () => (await page.keyboard.press("Tab"), page.evaluate(() => document.activeElement.className === "stage")));
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await until(() => files.selected(), "slide 2 [2]");
  await withKey(page, "Shift", "ArrowDown");
  await until(() => files.selected(), "slide 2 [2] [3]");
  await page.keyboard.press("Escape");
  await until(() => files.selected(), "not_found");
  const beyond = await page.$$eval("header > *, footer > *, .page", (all) => all.filter((element) => element.getBoundingClientRect().right > innerWidth).length);
  assert.equal(beyond, 0);
  for (const [value, color] of [["light", "rgb(255, 255, 255)"], ["dark", "rgb(29, 32, 37)"]]) {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    await until(() => styleOf(page, "body", "backgroundColor"), [color]);
  }
});
