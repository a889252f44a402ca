// quire watch from outside: what it serves, what it refuses, and the selection that it hands to work_info.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { Workspace, program, state, until } from "./support.js";

function status(address, headers = {}, method = "GET") {
  return new Promise((resolve, reject) => {
    request(address, { headers, method, agent: false }, (response) => resolve(response.resume().statusCode)).on("error", reject).end(method === "POST" ? "{}" : undefined);
  });
}

const BOOK = { path: "a.xlsx", sheets: [{ name: "Q 1", rows: [["Item", "Cost"], ["Rent", 10], ["Fuel", 20], ["Wages", 30]] }] };

test("only the address with its secret is served, and to no other host or origin", async (t) => {
  const { address } = await new Workspace().watch(t);
  const { origin, host, pathname } = new URL(address);
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  assert.equal(await status(address), 200);
  assert.equal(await status(`${address}ask`, { Origin: origin }, "POST"), 200);
  for (const path of ["/", "/ask", `/${"0".repeat(32)}/`, pathname.slice(0, -2)]) assert.equal(await status(origin + path), 403, path);
  assert.equal(await status(`${address}a.xlsx`), 404);
  assert.equal(await status(`${address}ask`), 405);
  assert.equal(await status(address, { Host: host.replace("127.0.0.1", "example.com") }), 403);
  for (const other of ["http://example.com", "http://127.0.0.1:1", "null"]) assert.equal(await status(`${address}ask`, { Origin: other }, "POST"), 403, other);
});

test("nothing outside what was named is shown, listed or restored", async (t) => {
  const files = new Workspace();
  for (const path of ["a.xlsx", "other.xlsx", "in/b.xlsx", "in/.hidden/c.xlsx", "inner/d.xlsx"]) files.call("office_generate", { ...BOOK, path });
  files.edit("other.xlsx", { op: "set_cells", cells: { B2: 1 } });
  writeFileSync(join(files.root, "in/notes.txt"), "private");
  symlinkSync("../other.xlsx", join(files.root, "in/link.xlsx"));
  const [one, folder] = [await files.watch(t, "a.xlsx"), await files.watch(t, "in", ["--no-open", "--root", files.root])];
  assert.deepEqual((await folder.ask({ ask: "files" })).files.map(({ path }) => path), ["in/b.xlsx"]);
  assert.equal((await one.ask({ ask: "open", path: "a.xlsx" })).kind, "workbook");
  const outside = ["other.xlsx", "../files/other.xlsx", join(files.root, "other.xlsx"), "in/link.xlsx", "in/notes.txt", "in/.hidden/c.xlsx", "inner/d.xlsx"];
  for (const { ask } of [one, folder]) {
    for (const path of outside) {
      for (const name of ["open", "stamp", "history", "restore", "findings", "changes", "cells"]) {
        assert.equal((await ask({ ask: name, path, version: 1 })).error?.code, "outside_workspace", `${name} ${path}`);
      }
    }
  }
  const { sha256 } = files.call("work_history", { path: "other.xlsx" });
  assert.equal((await one.ask({ ask: "open", path: "a.xlsx", sha256 })).error.code, "conflict");
});

test("a finding does not quote a workbook that is not watched", async (t) => {
  const files = new Workspace();
  files.call("office_generate", BOOK);
  files.call("office_generate", { path: "a.pptx", slides: [{ title: "Costs", table: { from: { path: "a.xlsx", range: "A1:B4" } } }] });
  files.edit("a.xlsx", { op: "set_cells", cells: { B2: 777 } });
  const findings = async (named) => JSON.stringify(await (await files.watch(t, named)).ask({ ask: "findings", path: "a.pptx" }));
  assert.match(await findings("."), /stale_figure.*777/);
  assert.doesNotMatch(await findings("a.pptx"), /777/);
});

test("a wrong command line says what is wrong", () => {
  const { root } = new Workspace();
  for (const [words, message] of [[["nowhere"], /no file or folder/], [["a.xlsx", "b.xlsx"], /one file or folder/], [["--port", "x"], /not a port/], [["--no-opn"], /--no-open/]]) {
    const run = spawnSync(program, [...state, "watch", ...words], { cwd: root, encoding: "utf8" });
    assert.equal(run.status, 2);
    assert.match(run.stderr, message);
  }
});

test("the browser is given a private file, and not the secret", async (t) => {
  const files = new Workspace();
  const [browser, told] = [join(files.root, "browser"), join(files.root, "told")];
  writeFileSync(browser, `#!/bin/sh\nprintf %s "$1" >'${told}.new' && mv '${told}.new' '${told}'\n`, { mode: 0o755 });
  const { address, stop } = await files.watch(t, ".", [], { ...process.env, BROWSER: browser });
  await until(() => existsSync(told));
  const lead = readFileSync(told, "utf8");
  assert.equal(statSync(lead).mode & 0o777, 0o600);
  assert.ok(readFileSync(lead, "utf8").includes(address));
  assert.deepEqual(await stop(), [0, null]);
  assert.ok(!existsSync(lead));
});

test("a selection reaches only a workspace that holds its file, and ends with its watch", async (t) => {
  const [files, other] = [new Workspace(), new Workspace()];
  files.call("office_generate", { ...BOOK, path: "in/a.xlsx" });
  const { ask, stop } = await files.watch(t, "in/a.xlsx");
  assert.equal(files.selected(), "not_found");
  await ask({ ask: "select", path: "a.xlsx", sheet: "Q 1", range: "B2:B3" });
  const { path, targets, text, sha256 } = files.call("work_info", { selection: true });
  assert.deepEqual({ path, targets, text }, { path: "in/a.xlsx", targets: [{ sheet: "Q 1", range: "B2:B3" }], text: "10 | 20" });
  files.call("office_edit", { path, if_sha256: sha256, ops: [{ op: "format_cells", ...targets[0], bold: true }] });
  assert.equal(other.selected(), "not_found");
  await stop("SIGKILL");
  assert.equal(files.selected(), "not_found");
});

/** Makes each change to a fresh copy of the file. What is expected is the text then selected, or "conflict". */
function assertFollows(files, path, cases) {
  const [file, original] = [join(files.root, path), join(files.root, "..", "original")];
  copyFileSync(file, original);
  for (const [ops, address, text] of cases) {
    copyFileSync(original, file);
    files.edit(path, ...ops);
    const found = files.attempt("work_info", { selection: true });
    assert.match(found.address ?? found.error.code, address, JSON.stringify(ops));
    assert.equal(found.text, text, JSON.stringify(ops));
  }
  rmSync(file);
  assert.equal(files.selected(), "not_found");
}

test("a selected shape is followed through changes, or refused", async (t) => {
  const files = new Workspace();
  files.deck("a.pptx", 3);
  const { ask } = await files.watch(t);
  await ask({ ask: "select", path: "a.pptx", slide: 3, shapes: [2] });
  assertFollows(files, "a.pptx", [
    [[{ op: "move_slide", slide: 3, to: 1 }], /^slide 1 \[2\]$/, "Topic 3"],
    [[{ op: "set_text", slide: 3, shape: 2, text: "Last" }], /^slide 3 \[2\]$/, "Last"],
    [[{ op: "delete_shape", slide: 3, shape: 2 }], /conflict/],
    [[{ op: "delete_slide", slide: 3 }], /conflict/],
    [[{ op: "delete_slide", slide: 3 }, { op: "add_slide", title: "New", bullets: ["Other"] }], /conflict/],
  ]);
});

test("of two shapes with one id, the second is named so that office_edit takes it", async (t) => {
  const files = new Workspace();
  files.deck("a.pptx", 1);
  files.edit("a.pptx", { op: "add_shape", slide: 1, type: "rectangle", text: "Twin", name: "Box", x: 10, y: 10, width: 90, height: 40 });
  const edit = spawnSync("python3", ["-c", `import re, sys, zipfile
with zipfile.ZipFile(sys.argv[1]) as old: parts = {name: old.read(name) for name in old.namelist()}
with zipfile.ZipFile(sys.argv[1], "w") as new:
    for name, data in parts.items(): new.writestr(name, re.sub(rb'id="\\d+" name="Box"', b'id="2" name="Box"', data))`, join(files.root, "a.pptx")]);
  assert.equal(edit.status, 0);
  const { ask } = await files.watch(t);
  const twin = (await ask({ ask: "places", path: "a.pptx", page: 1 })).places.find(({ text }) => text === "Twin");
  assert.equal(twin.id, "2");
  await ask({ ask: "select", path: "a.pptx", slide: 1, shapes: [twin.shape] });
  files.edit("a.pptx", { op: "set_text", ...files.call("work_info", { selection: true }).targets[0], text: "Changed" });
  assert.match(files.call("office_parse", { path: "a.pptx" }).content, /Topic 1[^]*Changed|Changed[^]*Topic 1/);
});

test("a selected paragraph is followed through changes, or refused", async (t) => {
  const files = new Workspace();
  files.call("office_generate", { path: "a.docx", markdown: "Alpha\n\nBeta\n\nGamma\n\nDelta" });
  const { ask } = await files.watch(t);
  const [, [beta]] = (await ask({ ask: "open", path: "a.docx" })).blocks;
  await ask({ ask: "select", path: "a.docx", blocks: [beta] });
  assertFollows(files, "a.docx", [
    [[{ op: "insert", at: "start", markdown: "Before" }], /^\[\w{5}\]$/, "Beta"],
    [[{ op: "set_text", block: beta, text: "Second" }], /^\[\w{5}\]$/, "Second"],
    [[{ op: "delete", block: beta }], /conflict/],
    [[{ op: "set_text", block: beta, text: "Second" }, { op: "set_text", block: "Delta", text: "Beta" }], /conflict/],
    [[{ op: "insert", before: beta, markdown: "Beta" }], /conflict/],
  ]);
});

test("selected cells are followed through changes, or refused", async (t) => {
  const files = new Workspace();
  files.call("office_generate", BOOK);
  const { ask } = await files.watch(t);
  await ask({ ask: "select", path: "a.xlsx", sheet: "Q 1", range: "B3" });
  assertFollows(files, "a.xlsx", [
    [[{ op: "set_cells", cells: { B3: 25 } }], /^'Q 1'!B3$/, "25"],
    [[{ op: "set_cells", cells: { B2: 11, A5: "Total" } }], /^'Q 1'!B3$/, "20"],
    [[{ op: "rename_sheet", sheet: "Q 1", to: "Plan" }], /^Plan!B3$/, "20"],
    [[{ op: "insert_rows", at: 2 }], /conflict/],
    [[{ op: "delete_rows", rows: [2] }], /conflict/],
    [[{ op: "insert_columns", at: "A" }], /conflict/],
    [[{ op: "sort_range", range: "A1:B4", by: ["A"] }], /conflict/],
  ]);
});

test("a deck that is written anew does not pass the selection to the slide that took its number", async (t) => {
  const files = new Workspace();
  const write = (...titles) => files.call("office_generate", { path: "a.pptx", overwrite: true, markdown: titles.map((title) => `# ${title}\n\n- Draft`).join("\n\n") });
  write("A", "B", "C");
  const { ask } = await files.watch(t);
  await ask({ ask: "select", path: "a.pptx", slide: 2, shapes: [2] });
  for (const [titles, expected] of [[["New", "A", "B", "C"], "conflict"], [["A", "C"], "conflict"], [["A", "New", "B", "C"], "conflict"], [["A", "Better", "C", "D"], "slide 2 [2]"]]) {
    write(...titles);
    assert.equal(files.selected(), expected, String(titles));
  }
});

test("a shape that takes the id and the name of the selected one is not taken for it", async (t) => {
  const files = new Workspace();
  const box = { op: "add_shape", slide: 1, type: "rectangle", name: "Box", text: "One", x: 10, y: 10, width: 90, height: 40 };
  files.deck("a.pptx", 1);
  files.edit("a.pptx", box);
  const { ask } = await files.watch(t);
  const { shape } = (await ask({ ask: "places", path: "a.pptx", page: 1 })).places.find(({ text }) => text === "One");
  await ask({ ask: "select", path: "a.pptx", slide: 1, shapes: [shape] });
  assertFollows(files, "a.pptx", [
    [[{ op: "delete_shape", slide: 1, shape }, { ...box, text: "Two", x: 400 }], /conflict/],
    [[{ op: "set_shape", slide: 1, shape, x: 400 }], /^slide 1/, "One"],
    [[{ op: "set_shape", slide: 1, shape, name: "Renamed" }], /^slide 1/, "One"],
  ]);
});

test("cells are not followed to another row's values, nor to a copy of their sheet", async (t) => {
  const files = new Workspace();
  const { ask } = await files.watch(t);
  const rows = [["Year", "Count"], [2003, 1], [2001, 2], [2002, 3], [2002, 3]];
  const sort = [{ op: "sort_range", range: "A1:B5", by: ["A"] }];
  const swap = [{ op: "copy_sheet", sheet: "S", name: "Copy" }, { op: "rename_sheet", sheet: "S", to: "Old" }, { op: "rename_sheet", sheet: "Copy", to: "S" }];
  for (const [range, ...outcome] of [
    ["A2", sort, /conflict/], ["B3", sort, /conflict/], ["2:2", sort, /conflict/], ["B3", swap, /conflict/],
    ["B:B", sort, /^S!B:B$/, "Count | 2 | 3 | 3 | 1"], ["B4", [{ op: "set_cells", cells: { B4: 9 } }], /^S!B4$/, "9"],
  ]) {
    files.call("office_generate", { path: "a.xlsx", sheets: [{ name: "S", rows }] });
    await ask({ ask: "select", path: "a.xlsx", sheet: "S", range });
    assertFollows(files, "a.xlsx", [outcome]);
  }
});

test("a paragraph that moves into the selected one's place is not taken for it", async (t) => {
  const files = new Workspace();
  files.call("office_generate", { path: "a.docx", markdown: "Alpha\n\nBeta\n\nGamma\n\nDelta" });
  const { ask } = await files.watch(t);
  const [[alpha], [beta], , [delta]] = (await ask({ ask: "open", path: "a.docx" })).blocks;
  await ask({ ask: "select", path: "a.docx", blocks: [beta] });
  assertFollows(files, "a.docx", [[[{ op: "delete", block: beta }, { op: "move", block: delta, after: alpha }], /conflict/]]);
});

test("a selected chart is named so that office_edit takes it, and is followed or refused", async (t) => {
  const files = new Workspace();
  const chart = { op: "add_chart", type: "column", data: "A1:B4", at: "D2" };
  files.call("office_generate", BOOK);
  files.edit("a.xlsx", chart, { ...chart, at: "D30" });
  const { ask } = await files.watch(t);
  const { targets: [target] } = await ask({ ask: "select", path: "a.xlsx", sheet: "Q 1", drawing: 1 });
  assertFollows(files, "a.xlsx", [
    [[{ op: "set_chart", ...target, width: 600, title: "Wider" }], /^'Q 1' chart "Chart 2"$/, "Chart 2 at D30"],
    [[{ op: "insert_rows", at: 20 }], /Chart 2/, "Chart 2 at D31"],
    [[{ op: "delete_chart", name: "D2" }], /Chart 2/, "Chart 2 at D30"],
    [[{ op: "delete_chart", ...target }], /conflict/],
    [[{ op: "delete_chart", ...target }, { ...chart, type: "pie", at: "M2" }], /conflict/],
  ]);
});

test("a chart is made bigger where it stands, and keeps its size when it moves", async (t) => {
  const files = new Workspace();
  const chart = { op: "add_chart", type: "column", data: "A1:B4" };
  files.call("office_generate", BOOK);
  files.edit("a.xlsx", { ...chart, at: "D2", width: 300, height: 200 }, { ...chart, at: "D30:H40" });
  assert.match(files.attempt("office_edit", { path: "a.xlsx", ops: [{ op: "set_chart", name: "D30", width: 500 }] }).error.hint, /both width and height/);
  files.edit("a.xlsx", { op: "set_chart", name: "D30", width: 500, height: 250 }, { op: "set_chart", name: "D2", width: 400 }, { op: "set_chart", name: "D2", at: "F2" });
  const { drawings } = await (await files.watch(t)).ask({ ask: "sheet", path: "a.xlsx", sheet: "Q 1" });
  assert.deepEqual(drawings.map(({ cell, size }) => [cell, size]), [["F2", [400, 200]], ["D30", [500, 250]]]);
});

test("each page keeps the selection that it shows", async (t) => {
  const files = new Workspace();
  files.call("office_generate", BOOK);
  const [one, two] = [await files.watch(t), await files.watch(t)];
  const pages = [[one, "first", "B2"], [two, "second", "B3"], [one, "third", "B4"]];
  for (const [{ ask }, page_id, range] of pages) await ask({ ask: "select", path: "a.xlsx", sheet: "Q 1", range, page_id });
  for (const [{ ask }, page_id, range] of pages.reverse()) {
    assert.equal(files.selected(), `'Q 1'!${range}`);
    assert.equal((await ask({ ask: "selection", path: "a.xlsx", page_id })).address, `'Q 1'!${range}`);
    await ask({ ask: "unselect", page_id });
  }
  assert.equal(files.selected(), "not_found");
});

test("pages and slides are the very pictures that office_render draws", async (t) => {
  const files = new Workspace();
  files.deck("a.pptx", 6);
  files.edit("a.pptx", { op: "set_footer", slide_numbers: true });
  files.call("office_generate", { path: "a.docx", markdown: `# Title\n\n${"A line of **some** words. ".repeat(400)}\n\n|a|b|\n|-|-|\n|1|2|` });
  const { ask } = await files.watch(t);
  for (const [path, page] of [["a.pptx", 4], ["a.docx", 2]]) {
    const { image } = await ask({ ask: "picture", path, page, side: 1280 });
    const [drawn] = files.call("office_render", { path, pages: page }).images;
    assert.ok(image.endsWith(readFileSync(join(files.root, drawn.path), "base64")), path);
  }
});

test("each paragraph is placed where it is: twins, cells, and one that runs over three pages", async (t) => {
  const files = new Workspace();
  files.call("office_generate", { path: "a.docx", markdown: `Same\n\nSame\n\n|Same|Same|\n|-|-|\n|Same|Same|\n\n${"Long words go on and on. ".repeat(430)}\n\nEnd` });
  const { ask } = await files.watch(t);
  const { blocks, pages } = await ask({ ask: "open", path: "a.docx" });
  const placed = await Promise.all(pages.map(async (_, index) => (await ask({ ask: "places", path: "a.docx", page: index + 1 })).places));
  const ids = blocks.map(([id]) => id);
  assert.deepEqual(placed.map((places) => places.map(({ id }) => ids.indexOf(id))), [[0, 1, 2, 3, 4, 5, 6], [6], [6, 7]]);
  const inReadingOrder = [...placed[0]].sort((a, b) => Math.round(a.box[1] - b.box[1]) || a.box[0] - b.box[0]);
  assert.deepEqual(inReadingOrder, placed[0]);
});
