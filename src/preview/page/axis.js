// The rows or the columns of a sheet, in whole pixels. A million of them cost no more than the few that differ.

export class Axis {
  /** @param {number} count @param {number} usual @param {number[][]} stretches @param {number} scale Pixels to a point. */
  constructor(count, usual, stretches, scale) {
    this.count = count;
    /** They cover it all, in order. @type {{first: number, size: number, start: number}[]} */
    this.runs = [];
    let [next, start] = [1, 0];
    const add = (/** @type {number} */ last, /** @type {number} */ points) => {
      if (last < next) return;
      const size = points ? Math.max(Math.round(points * scale), 1) : 0;
      this.runs.push({ first: next, size, start });
      start += (last + 1 - next) * size;
      next = last + 1;
    };
    for (const [first, last, points] of [...stretches].sort((a, b) => a[0] - b[0])) {
      add(Math.min(first - 1, count), usual);
      add(Math.min(last, count), points);
    }
    add(count + 1, usual);
  }

  /** The last run whose member is no greater than a value. @param {"first" | "start"} member @param {number} value */
  runBy(member, value) {
    let [low, high] = [0, this.runs.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.runs[middle][member] <= value) low = middle;
      else high = middle - 1;
    }
    return this.runs[low];
  }

  /** Where one begins. @param {number} index */
  start(index) {
    const run = this.runBy("first", index);
    return run.start + (index - run.first) * run.size;
  }

  /** The one that shows at a position. @param {number} position */
  at(position) {
    const run = this.runBy("start", Math.max(position, 0));
    return Math.min(run.first + Math.floor((Math.max(position, 0) - run.start) / (run.size || 1)), this.count);
  }

  /** Those that show between two positions. @param {number} from @param {number} to */
  between(from, to) {
    const indexes = [];
    for (let position = from; position < Math.min(to, this.start(this.count + 1)); position = this.start(indexes[indexes.length - 1] + 1)) {
      indexes.push(this.at(position));
    }
    return indexes;
  }

  /** The next one that shows, in either direction. @param {number} index @param {number} step */
  beside(index, step) {
    if (!step) return index;
    return this.at(step > 0 ? this.start(index + 1) : this.start(index) - 1);
  }
}
