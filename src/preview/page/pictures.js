// The work that needs LibreOffice or poppler. One job runs at a time, and it is always the most urgent of what is on
// screen now, so scrolling past 400 slides asks for none of them.
import { askAbout, refusalOf } from "./link.js";

/** @typedef {{urgency: number, run: () => Promise<unknown>}} Job The lowest urgency goes first. It must not fail. */
/** @typedef {{side: number, image?: string, problem?: string}} Picture */

const MOST_KEPT_CHARACTERS = 64e6;

/** Each tells what it wants done now. @type {Set<() => Job[]>} */
export const jobSources = new Set();
/** By key, the latest to be drawn last. @type {Map<string, Picture>} */
const drawn = new Map();
let keptCharacters = 0;
let isWorking = false;

export async function work() {
  if (isWorking) return;
  isWorking = true;
  try {
    for (;;) {
      const [job] = [...jobSources].flatMap((source) => source()).sort((a, b) => a.urgency - b.urgency);
      if (!job) break;
      await job.run();
    }
  } finally {
    isWorking = false;
  }
}

/** Runs something as a job. @template Result @param {number} urgency @param {() => Promise<Result>} run @returns {Promise<Result>} */
export function inTurn(urgency, run) {
  return new Promise((resolve, reject) => {
    const start = () => {
      jobSources.delete(source);
      return run().then(resolve, reject);
    };
    const source = () => [{ urgency, run: start }];
    jobSources.add(source);
    void work();
  });
}

/** @param {string} key */
export function pictureOf(key) {
  return drawn.get(key);
}

/** One that failed is not asked for again until its file changes. @param {string} key @param {number} side */
export function needsDrawing(key, side) {
  const picture = drawn.get(key);
  return !picture || (picture.side < side && !picture.problem);
}

export function forgetFailedPictures() {
  for (const [key, picture] of drawn) if (picture.problem) drawn.delete(key);
}

/** @param {string} key */
function forgetPicture(key) {
  keptCharacters -= drawn.get(key)?.image?.length ?? 0;
  drawn.delete(key);
}

/** @param {string} key @param {import("./types.js").Edition} edition @param {{side: number} & Record<string, unknown>} details */
export async function draw(key, edition, details) {
  /** @type {Picture} */
  const picture = { side: details.side };
  try {
    picture.image = (await askAbout(edition, "picture", details)).image;
  } catch (error) {
    picture.problem = `${refusalOf(error).message}. ${refusalOf(error).hint}`;
  }
  forgetPicture(key);
  drawn.set(key, picture);
  keptCharacters += picture.image?.length ?? 0;
  for (const old of drawn.keys()) if (keptCharacters > MOST_KEPT_CHARACTERS) forgetPicture(old);
}

/** The pixels to ask for, in steps so that a small change of size draws nothing anew. @param {number} length */
export function sideFor(length) {
  return Math.min(Math.ceil((length * devicePixelRatio) / 200) * 200, 3200);
}
