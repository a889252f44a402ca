// Google Drive, Gmail, Calendar and Tasks.
'use strict';
const assert = require('assert');
const { world, json, failure, refuse, find, page, store, bytesOf, openSession, takePiece } = require('./world');

const route = (method, path, handle) => [new RegExp(`^${method} /${path}$`), handle];
const typeOf = ({ native, target, folder }) =>
  [[native, 'spreadsheet'], [target, 'shortcut'], [folder, 'folder']].find(([is]) => is)?.[1].replace(/^/, 'application/vnd.google-apps.');
const item = (file) => ({
  id: file.id, name: file.name, version: `${file.version}`, webViewLink: `https://files.example/${file.id}`,
  trashed: !!file.trashed, resourceKey: file.key, mimeType: typeOf(file) ?? 'text/plain',
  ...(!typeOf(file) && { size: `${file.content.length}`, headRevisionId: `r${file.version}` }),
  ...(file.target && { shortcutDetails:
    { targetId: file.target, targetMimeType: item(find(file.target)).mimeType, targetResourceKey: find(file.target).key } }),
});
// Drive sends only the fields that a request names.
const named = ({ query }, file) =>
  Object.fromEntries(Object.entries(item(file)).filter(([name]) => query.get('fields').split(/\W/).includes(name)));
// A file that has a resource key is not found without it.
const reach = ({ headers: given }, id) =>
  (!find(id).key || given['x-goog-drive-resource-keys']?.split(',').includes(`${id}/${find(id).key}`) ? find(id) : refuse(failure(404, 404)));
const data = (text, encoding) => Buffer.from(text, encoding).toString('base64url');
const headers = (all) => Object.entries(all).map(([name, value]) => ({ name, value }));
const message = {
  id: 'm1', internalDate: '1772359200000',
  payload: {
    mimeType: 'multipart/mixed', headers: headers({ From: 'ann@example.com', To: 'me@example.com', Subject: 'Figures' }),
    parts: [
      { mimeType: 'text/html', filename: '', headers: headers({ 'Content-Type': 'text/html; charset="ISO-8859-1"' }),
        body: { data: data('<style>p{}</style><p>Café</p>', 'latin1') } },
      ...world.attachments.map(([filename, text], id) => ({ filename, body: { attachmentId: `${id}`, size: text.length } })),
    ],
  },
};

function list({ query }, key, items) {
  const [found, next] = page(items, query.get('pageToken'));
  return json(200, { [key]: found.length ? found : undefined, nextPageToken: next && `${next}` });
}

// It keeps less of a large piece than was sent, as the service may.
function upload(request, number) {
  const session = world.sessions[number], range = request.headers['content-range'];
  if (range.includes('*') ? range === 'bytes */0' : takePiece(session, request, 262144, 4 << 20))
    session.file = store(session, session.content);
  if (session.file) return json(200, item(session.file));
  return { status: 308, headers: session.content.length ? { Range: `bytes=0-${session.content.length - 1}` } : {} };
}

function takeMessage({ body, headers: given }, reply) {
  assert.equal(given['content-type'], 'message/rfc822');
  assert(`${body}`.split('\r\n').every((line) => /^[ -~]{0,998}$/.test(line)), 'a line of the message');
  return json(200, reply);
}

module.exports = [
  route('GET', 'drive/v3/files', (request) => {
    const words = /name contains '(.*?)' or/.exec(request.query.get('q'))?.[1].replace(/\\(.)/g, '$1') ?? '';
    return list(request, 'files', Object.values(world.files).filter(({ name }) => name.includes(words)).map((file) => named(request, file)));
  }),
  route('GET', 'drive/v3/files/([^/]+)', (request, id) => {
    const file = reach(request, id);
    if (!request.query.has('alt')) return json(200, named(request, file));
    return typeOf(file) ? failure(403, 403, 'fileNotDownloadable') : bytesOf(request, file.content);
  }),
  route('GET', 'drive/v3/files/(\\w+)/revisions', (request, id) =>
    list(request, 'revisions', Array.from({ length: reach(request, id).version }, (_, at) => ({ id: `r${at + 1}` })))),
  route('GET', 'drive/v3/files/(\\w+)/export', ({ query }, id) => {
    assert(query.get('mimeType').endsWith('spreadsheetml.sheet'));
    return { status: 200, body: find(id).content };
  }),
  route('POST', 'upload/drive/v3/files', ({ body }) =>
    ({ status: 200, headers: { Location: openSession('drive', JSON.parse(body)) } })),
  route('PATCH', 'upload/drive/v3/files/(\\w+)', (request, id) =>
    ({ status: 200, headers: { Location: openSession('drive', { id: reach(request, id).id }) } })),
  [/^PUT storage:\/drive\/(\d+)$/, upload],
  route('POST', 'drive/v3/files/(\\w+)/permissions', (request, id) => {
    const { query, body } = request;
    reach(request, id);
    assert(JSON.parse(body).type === 'user' || !query.has('sendNotificationEmail'));
    return json(200, { id: 'p1' });
  }),

  route('GET', 'gmail/v1/users/me/messages', (request) => list(request, 'messages', [{ id: 'm1' }])),
  route('GET', 'gmail/v1/users/me/messages/m1', () => json(200, message)),
  route('GET', 'gmail/v1/users/me/messages/m1/attachments/(\\d)', (_, id) => json(200, { data: data(world.attachments[id][1]) })),
  route('POST', 'upload/gmail/v1/users/me/drafts', (request) => takeMessage(request, { id: 'd1', message: { id: 'm2' } })),
  route('POST', 'upload/gmail/v1/users/me/messages/send', (request) => takeMessage(request, { id: 'm2' })),

  route('GET', 'calendar/v3/calendars/primary/events', (request) => list(request, 'items',
    [{ id: 'e1', summary: 'Review', start: { dateTime: '2026-03-02T09:00:00Z' }, end: { dateTime: '2026-03-02T10:00:00Z' } }])),
  route('POST', 'calendar/v3/calendars/primary/events', () => json(200, { id: 'e2' })),
  route('GET', 'tasks/v1/users/@me/lists', (request) => list(request, 'items', [{ id: 'l1', title: 'Tasks' }])),
  route('GET', 'tasks/v1/lists/@default/tasks', (request) =>
    list(request, 'items', world.tasks.filter(({ status, assignmentInfo }) =>
      (request.query.has('showHidden') || status !== 'completed') && (request.query.has('showAssigned') || !assignmentInfo)))),
  route('POST', 'tasks/v1/lists/@default/tasks', ({ body }) =>
    json(200, (world.tasks[0] = { id: 't1', assignmentInfo: { surfaceType: 'DOCUMENT' }, ...JSON.parse(body) }))),
  route('PATCH', 'tasks/v1/lists/@default/tasks/t1', ({ body }) => json(200, Object.assign(world.tasks[0], JSON.parse(body)))),
];
