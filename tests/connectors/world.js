// What the mock services hold, and what their routes share.
'use strict';
const assert = require('assert');

const file = (id, name, content, more) => ({ id, name, content: Buffer.from(content), version: 1, ...more });
const world = {
  token: 'access-secret-0',
  refresh: 'refresh-secret-0',
  files: {
    f1: file('f1', 'notes.txt', 'first notes'),
    f2: file('f2', '../odd/name.txt', 'odd'),
    f3: file('f3', 'Plan', 'exported', { native: true }),
  },
  attachments: [['a.txt', 'one?>>'], ['a.txt', 'two'], ['../up.txt', 'three']],
  tasks: [],
  sessions: [],
};

const json = (status, value, headers) => ({ status, headers, body: JSON.stringify(value) });
const failure = (status, code, message = code) => json(status, { error: { code, message } });
const refuse = (reply) => { throw Object.assign(new Error(), { reply }); };
const find = (id) => world.files[id] ?? refuse(failure(404, 'itemNotFound'));

// Two items a page, with an empty page after each. Gives the items and the next cursor.
function page(items, cursor) {
  const at = Number(cursor ?? 0);
  return at % 2 ? [[], at + 1] : [items.slice(at, at + 2), at + 2 < items.length ? at + 1 : undefined];
}

function store({ id, name }, content) {
  if (id) return Object.assign(find(id), { content, version: find(id).version + 1 });
  const made = file(`f${Object.keys(world.files).length + 1}`, name, content);
  return (world.files[made.id] = made);
}

function bytesOf({ headers }, content) {
  const start = Number(/bytes=(\d+)-/.exec(headers.range ?? '')?.[1] ?? 0);
  const range = { 'Content-Range': `bytes ${start}-${content.length - 1}/${content.length}` };
  return start ? { status: 206, headers: range, body: content.subarray(start) } : { status: 200, body: content };
}

const openSession = (kind, target) =>
  `${world.storage}/${kind}/${world.sessions.push({ ...target, content: Buffer.alloc(0) }) - 1}`;

// Keeps at most `most` bytes of a piece, and says whether the file is whole.
function takePiece(session, { headers, body }, unit, most = Infinity) {
  const [, first, last, total] = /^bytes (\d+)-(\d+)\/(\d+)$/.exec(headers['content-range']).map(Number);
  if (first !== session.content.length) refuse(failure(416, 'invalidRange'));
  assert(body.length === last - first + 1 && (last + 1 === total || body.length % unit === 0), 'size of a piece');
  session.content = Buffer.concat([session.content, body.subarray(0, most)]);
  return session.content.length === total;
}

module.exports = { world, json, failure, refuse, find, page, store, bytesOf, openSession, takePiece };
