// What the page asks, and what it is told. Lengths are in points, and pages, rows and columns count from 1.
//
//   ask        with                                 gives
//   files                                           {is_folder, files: [{path, stamp}]}
//   stamp      path                                 {stamp, is_open_in_office}; the stamp changes with the file
//   open       path, sha256?                        an Edition
//   picture    path, sha256, side, and page, with   {image}; or for a workbook sheet, drawing?, width, height
//   places     path, sha256, page                   {places: [Place]}
//   sheet      path, sha256, sheet                  a Layout
//   cells      path, sha256, sheet, range           {cells: [Cell], looks: {style: Look}}
//   changes    path, sha256, before                 {changes: [Change], total}
//   history    path                                 {versions: [Version], can_restore}
//   restore    path, version                        what work_history gives
//   findings   path                                 {findings: [Finding], findings_total}
//   select     path, sha256, page_id, a Choice      a Selected
//   selection  path, sha256, page_id                the same, found again in that version
//   unselect   page_id

/**
 * @typedef {object} Edition One version of a file.
 * @property {string} path
 * @property {string} sha256
 * @property {"deck" | "document" | "workbook"} kind
 * @property {boolean} is_editable
 * @property {{width: number, height: number, key: string, title?: string, hidden?: boolean}[]} [pages]
 * @property {[id: string, first: number, last: number, row?: string][]} [blocks]
 * @property {{name: string, hidden?: boolean, is_chart?: boolean, is_active?: boolean}[]} [sheets]
 *
 * @typedef {{id: string, shape?: number | string, name?: string, kind: string, text: string, box: number[], turn?: number, groups?: string[]}} Place
 * @typedef {[top: number, left: number, bottom: number, right: number]} Area
 * @typedef {{page?: number, ids?: string[], sheet?: string, area?: Area}} Spot Where something is in an edition.
 * @typedef {{slide?: number, shapes?: (number | string)[], blocks?: string[], sheet?: string, range?: string, drawing?: number}} Choice
 * @typedef {{slide?: number, shape?: number | string, block?: string, sheet?: string, range?: string, name?: string}} Target
 * @typedef {{address: string, text: string, targets: Target[], kinds?: string[], changed_since?: boolean}} Selected
 * @typedef {{kind: string, where: string, before: string | null, after: string | null, also?: string[]}} Change
 * @typedef {{version: number, sha256: string, time: string, tool: string}} Version
 * @typedef {{severity: string, code: string, where: string, message: string, hint: string}} Finding
 *
 * @typedef {object} Table
 * @property {Area} range
 * @property {boolean} [has_header]
 * @property {boolean} [has_totals]
 * @property {boolean} [has_stripes]
 * @property {string} [head]
 * @property {string} [head_text]
 * @property {string} [band]
 * @property {string} [body]
 * @property {string} [text]
 * @property {string} [line]
 *
 * @typedef {object} Layout
 * @property {Area} used
 * @property {number} row_height
 * @property {number} column_width
 * @property {number[][]} rows Each is [first, last, size].
 * @property {number[][]} columns
 * @property {number} frozen_rows
 * @property {number} frozen_columns
 * @property {boolean} has_lines
 * @property {Area[]} merges
 * @property {Table[]} tables
 * @property {Record<string, string>} notes
 * @property {{name: string, kind?: string, handle?: string, is_shape?: boolean, from: number[], to?: number[], size?: number[]}[]} drawings A corner is [row, column, down, across].
 *
 * @typedef {{style: string, color?: string}} Line
 * @typedef {object} Look
 * @property {string} [font]
 * @property {number} [size]
 * @property {boolean} [bold]
 * @property {boolean} [italic]
 * @property {boolean} [underline]
 * @property {boolean} [strike]
 * @property {string} [color]
 * @property {string} [fill]
 * @property {Line} [top]
 * @property {Line} [right]
 * @property {Line} [bottom]
 * @property {Line} [left]
 * @property {string} [align]
 * @property {string} [valign]
 * @property {boolean} [wrap]
 * @property {boolean} [shrink]
 * @property {number} [indent]
 * @property {number} [rotate]
 * @property {boolean} [is_general]
 * @property {number} [bar]
 * @property {string} [bar_color]
 * @property {{set: string, level: number, of: number}} [icon]
 * @property {boolean} [hides_value]
 *
 * @typedef {{row: number, column: number, style: number, over?: Look, look: Look, kind?: string, text?: string, typed?: string}} Cell
 * @typedef {{x: number, y: number, width: number, height: number}} Box In pixels.
 *
 * @typedef {object} View What shows an edition.
 * @property {HTMLElement} scroller
 * @property {(edition: Edition) => Promise<void>} show Puts another edition in the place of the one that is shown.
 * @property {(spots: Spot[]) => void} mark
 * @property {(spot: Spot) => Promise<void>} reveal
 * @property {(spot: Spot) => boolean} isShowing
 * @property {(targets: Target[], kinds?: string[]) => void} showSelection
 * @property {(zoom: number) => void} setZoom
 * @property {() => void} close
 *
 * @typedef {(choice: Choice | null) => void} Chooser Told of what the person selects.
 */
export {};
