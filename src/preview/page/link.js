// The way to quire. By itself it goes over HTTP, and chat.js puts a chat client in its place.

export class Refusal extends Error {
  /** @param {{code: string, message: string, hint?: string}} error */
  constructor({ code, message, hint = "" }) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/** @param {unknown} error */
export function refusalOf(error) {
  return error instanceof Refusal ? error : new Refusal({ code: "failed", message: String(error) });
}

export const link = {
  pollMs: 100,
  isSeen: () => !document.hidden,

  /** @param {{ask: string}} question @returns {Promise<any>} */
  async carry(question) {
    try {
      const response = await fetch("ask", { method: "POST", body: JSON.stringify(question), keepalive: question.ask === "unselect" });
      return await response.json();
    } catch {
      return { error: { code: "offline", message: "quire watch has stopped", hint: "Start it again, and open the address that it prints." } };
    }
  },

  /** @param {string} path @param {number} version @returns {Promise<unknown>} */
  restore: (path, version) => ask("restore", { path, version }),

  /** Hears what is selected, in words for a model. @type {(text: string) => void} */
  tell: () => {},
};

/** types.js lists the questions. @param {string} name @param {object} [details] */
export async function ask(name, details) {
  const answer = await link.carry({ ask: name, ...details });
  if (answer.error) throw new Refusal(answer.error);
  return answer;
}

/** @param {import("./types.js").Edition} edition @param {string} name @param {object} [details] */
export function askAbout({ path, sha256 }, name, details) {
  return ask(name, { path, sha256, ...details });
}
