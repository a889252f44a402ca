// Microsoft Graph.
'use strict';
const assert = require('assert');
const { world, json, failure, refuse, find, page, store, bytesOf, openSession, takePiece } = require('./world');

const ITEM = '(?:me/drive|drives/d1)/items/([^/:]+)', CONFLICT = '@microsoft.graph.conflictBehavior';
const route = (method, path, handle) => [new RegExp(`^${method} /v1.0/${path}$`), handle];
const item = ({ id, name, content, version, driveType = 'business' }) => ({
  id, name, size: content.length, file: {}, cTag: `"c:${version}"`, parentReference: { driveId: 'd1', driveType },
  webUrl: `https://files.example/${id}`,
});
const message = {
  id: 'm1', subject: 'Figures', from: { emailAddress: { address: 'ann@example.com' } },
  toRecipients: [{ emailAddress: { address: 'me@example.com' } }], receivedDateTime: '2026-03-01T10:00:00Z',
  body: { content: 'Café\n' },
};
const time = (hour) => ({ dateTime: `2026-03-02T${hour}:00:00.0000000`, timeZone: 'UTC' });

function list({ url, query }, items) {
  const [value, next] = page(items, query.get('$skiptoken'));
  query.set('$skiptoken', next);
  return json(200, { value, '@odata.nextLink': next && url.href });
}

function named(name, behaviour) {
  const taken = Object.values(world.files).find((each) => each.name === name);
  return taken && behaviour === 'fail' ? refuse(failure(409, 'nameAlreadyExists')) : taken ?? { name };
}

const unchanged = ({ headers }, id) => (headers['if-match'] === item(find(id)).cTag ? find(id) : refuse(failure(412, 'resourceModified')));

// To Do keeps a due date as midnight where its user lives, here in Berlin, and gives that in UTC.
const task = ({ dueDateTime: due, ...rest }) =>
  ({ ...rest, dueDateTime: due && { dateTime: new Date(`${due.dateTime}+01:00`).toISOString().replace('Z', '0000'), timeZone: 'UTC' } });

const progress = (status, session, dash) => json(status, { nextExpectedRanges: [`${session.content.length}${dash}`] });
const liveSession = (number) => (world.sessions[number].done ? refuse(failure(404, 'itemNotFound')) : world.sessions[number]);

module.exports = [
  route('GET', 'me/drive/root/children', (request) => list(request, Object.values(world.files).map(item))),
  route('GET', "me/drive/search\\(q='(.*)'\\)", (request, words) =>
    list(request, Object.values(world.files).filter(({ name }) => name.includes(words.replaceAll("''", "'"))).map(item))),
  route('GET', 'shares/u!([\\w-]+)/driveItem', (_, link) =>
    json(200, item(find(`${Buffer.from(link, 'base64url')}`.split('/').pop())))),
  route('GET', ITEM, (_, id) => json(200, item(find(id)))),
  route('GET', `${ITEM}/content`, (_, id) => ({ status: 302, headers: { Location: `${world.storage}/bytes/${id}` } })),
  [/^GET storage:\/bytes\/(\w+)$/, (request, id) => bytesOf(request, find(id).content)],
  route('PUT', 'me/drive/root:/([^/]+):/content', ({ query, body }, name) =>
    json(201, item(store(named(name, query.get(CONFLICT)), body)))),
  route('POST', 'me/drive/root:/([^/]+):/createUploadSession', ({ body }, name) =>
    json(200, { uploadUrl: openSession('onedrive', named(name, JSON.parse(body).item[CONFLICT])) })),
  route('POST', `${ITEM}/createUploadSession`, (request, id) =>
    json(200, { uploadUrl: openSession('onedrive', { id: unchanged(request, id).id, isDeferred: JSON.parse(request.body).deferCommit }) })),
  route('PUT', ITEM, (request, id) => {
    assert.equal(find(id).driveType, 'personal');
    const session = world.sessions[JSON.parse(request.body)['@microsoft.graph.sourceUrl'].split('/').pop()];
    assert(session.isDeferred && session.isWhole, 'the session is not ready');
    return json(200, item(store(unchanged(request, id), session.content)));
  }),
  [/^DELETE storage:\/onedrive\/\d+$/, () => ({ status: 204 })],
  [/^GET storage:\/onedrive\/(\d+)$/, (_, number) => progress(200, liveSession(number), '-')],
  [/^PUT storage:\/onedrive\/(\d+)$/, (request, number) => {
    const session = liveSession(number);
    session.isWhole = takePiece(session, request, 327680);
    if (session.isWhole && session.isDeferred) return json(202, { nextExpectedRanges: [] });
    session.done = session.isWhole;
    return session.done ? json(201, item(store(session, session.content))) : progress(202, session, '-');
  }],
  route('POST', `${ITEM}/createLink`, () => json(201, { link: { webUrl: 'https://files.example/link' } })),
  route('POST', `${ITEM}/invite`, () => json(200, { value: [{ id: 'p1' }] })),

  route('GET', 'me/messages', (request) => list(request, [message])),
  route('GET', 'me/messages/m1', () => json(200, message)),
  route('GET', 'me/messages/m1/attachments', (request) =>
    list(request, world.attachments.map(([name, text], id) => ({ id: `${id}`, name, size: text.length })))),
  route('GET', 'me/messages/m1/attachments/(\\d)/\\$value', (_, id) => ({ status: 200, body: world.attachments[id][1] })),
  route('POST', 'me/messages', () => json(201, { id: 'm2' })),
  route('POST', 'me/messages/m2/attachments', ({ body }) => {
    assert(Buffer.from(JSON.parse(body).contentBytes, 'base64').length < 3 << 20, 'too large for one request');
    return json(201, { id: 'a1' });
  }),
  route('POST', 'me/messages/m2/attachments/createUploadSession', ({ body }) => {
    assert(JSON.parse(body).AttachmentItem.size >= 3 << 20, 'too small for a session');
    return json(201, { uploadUrl: openSession('outlook', {}) });
  }),
  [/^PUT storage:\/outlook\/(\d+)$/, (request, number) =>
    takePiece(liveSession(number), request, 1) ? { status: 201 } : progress(200, liveSession(number), '')],
  route('POST', 'me/messages/m2/send', ({ headers }) => {
    assert.equal(headers['content-length'], '0');
    return { status: 202 };
  }),

  route('GET', 'me/calendarView', (request) =>
    list(request, [{ id: 'e1', subject: 'Review', start: time('09'), end: time('10') }])),
  route('POST', 'me/events', () => json(201, { id: 'e2' })),
  route('GET', 'me/todo/lists', (request) =>
    list(request, [{ id: 'l1', displayName: 'Tasks', wellknownListName: 'defaultList' }])),
  route('GET', 'me/todo/lists/l1/tasks', (request) =>
    list(request, world.tasks.filter(({ status }) => !request.query.has('$filter') || status !== 'completed'))),
  route('POST', 'me/todo/lists/l1/tasks', ({ body }) => json(201, (world.tasks[0] = { id: 't1', ...task(JSON.parse(body)) }))),
  route('PATCH', 'me/todo/lists/l1/tasks/t1', ({ body }) => json(200, Object.assign(world.tasks[0], JSON.parse(body)))),
];
