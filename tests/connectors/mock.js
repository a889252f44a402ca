// Microsoft's and Google's services on loopback, as their documentation describes them: node mock.js FOLDER [tls]
//
// FOLDER/port gets the API's port. Storage, which must never see a token, has a second port. Each request is appended
// to FOLDER/requests, and a breach of the services' rules to FOLDER/breaches. Each line of FOLDER/faults is used once,
// on the first request that matches its `on` after `skip` others:
//   {status, headers, body | text | bytes}  answer with this    {drop: "before" | "after" | "half"}  cut the connection
//   {touch: ID}  someone changes that file first                {expire: true}  the token expires first
//   {file: {id, ...}}  that file is made, or given these members, first
'use strict';
const fs = require('fs'), http = require('http'), https = require('https'), { execFileSync } = require('child_process');
const { world, json, failure } = require('./world');
const routes = [...require('./sign_in'), ...require('./microsoft'), ...require('./google')];

const [folder, tls] = process.argv.slice(2);
const note = (name, line) => fs.appendFileSync(`${folder}/${name}`, `${line}\n`);
const faults = [];

function takeFault(line) {
  const written = fs.readFileSync(`${folder}/faults`, 'utf8').split('\n').filter(Boolean);
  faults.push(...written.slice(faults.length).map((text) => JSON.parse(text)));
  const fault = faults.find((each) => !each.used && line.includes(each.on));
  if (!fault || fault.skip-- > 0) return {};
  fault.used = true;
  return fault;
}

function answer(request, isStorage) {
  const { method, headers, path } = request;
  if (isStorage && headers.authorization) note('breaches', `storage saw a token at ${path}`);
  if (!isStorage && !/oauth2|^\/token/.test(path) && headers.authorization !== `Bearer ${world.token}`)
    return failure(401, 'InvalidAuthenticationToken', `rejected: ${headers.authorization}`);
  try {
    for (const [pattern, handle] of routes) {
      const match = pattern.exec(`${method} ${isStorage ? 'storage:' : ''}${path}`);
      if (match) return handle(request, ...match.slice(1).map((part) => part && decodeURIComponent(part)));
    }
    throw new Error('no such route');
  } catch (error) {
    if (error.reply) return error.reply;
    note('breaches', `${method} ${path}: ${error.message}`);
    return failure(400, 'badRequest', error.message);
  }
}

const serve = (isStorage) => (incoming, outgoing) => {
  const pieces = [];
  incoming.on('data', (piece) => pieces.push(piece)).on('end', () => {
    const { method, headers } = incoming, url = new URL(incoming.url, world.api), body = Buffer.concat(pieces);
    const line = `${method} ${incoming.url} ${headers['content-range'] || headers.range || ''}`;
    note('requests', `${line} ${body.length < 100000 && !body.includes(0) ? body : ''}`);
    const fault = takeFault(line);
    if (fault.touch) world.files[fault.touch].version++;
    if (fault.file) world.files[fault.file.id] = { ...(world.files[fault.file.id] ?? world.files.f1), ...fault.file };
    if (fault.expire) world.token = 'nobody-has-this';
    if (fault.drop === 'before') return incoming.socket.destroy();
    const reply = fault.status
      ? { ...fault, body: fault.bytes ? Buffer.alloc(fault.bytes, 32) : fault.text ?? json(0, fault.body).body }
      : answer({ method, headers, url, body, path: url.pathname, query: url.searchParams }, isStorage);
    if (fault.drop === 'after') return incoming.socket.destroy();
    const content = Buffer.from(reply.body ?? '');
    outgoing.writeHead(reply.status, { 'Content-Length': content.length, ...reply.headers });
    if (fault.drop === 'half') outgoing.write(content.subarray(0, content.length >> 1), () => incoming.socket.destroy());
    else outgoing.end(content);
  });
};

function certificate() {
  const [key, cert] = [`${folder}/key.pem`, `${folder}/certificate.pem`];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-subj',
    '/CN=mock', '-addext', 'subjectAltName=IP:127.0.0.1', '-keyout', key, '-out', cert], { stdio: 'ignore' });
  return { key: fs.readFileSync(key), cert: fs.readFileSync(cert) };
}

for (const name of ['faults', 'requests', 'breaches']) fs.writeFileSync(`${folder}/${name}`, '');
const api = tls ? https.createServer(certificate(), serve(false)) : http.createServer(serve(false));
const storage = http.createServer(serve(true));
storage.listen(0, '127.0.0.1', () => api.listen(0, '127.0.0.1', () => {
  world.api = `${tls ? 'https' : 'http'}://127.0.0.1:${api.address().port}`;
  world.storage = `http://127.0.0.1:${storage.address().port}`;
  fs.writeFileSync(`${folder}/port`, `${api.address().port}`);
  console.log('ready');
}));
process.stdin.on('end', () => process.exit()).resume();
