// Both providers' OAuth endpoints.
'use strict';
const assert = require('assert'), crypto = require('crypto');
const { world, json } = require('./world');

let issued = 0, polls = 0, consent;

function grant({ body }, isMicrosoft) {
  const form = Object.fromEntries(new URLSearchParams(`${body}`)), isRefresh = form.grant_type === 'refresh_token';
  assert.equal(form.client_id, 'app');
  if (isRefresh && form.refresh_token !== world.refresh)
    return json(400, { error: 'invalid_grant', error_description: `${form.refresh_token} is spent` });
  if (form.device_code && !polls++) return json(400, { error: 'authorization_pending' });
  if (form.grant_type === 'authorization_code') {
    assert.equal(form.code, '4/code');
    assert.equal(form.redirect_uri, consent.redirect_uri);
    assert.equal(crypto.createHash('sha256').update(form.code_verifier).digest('base64url'), consent.code_challenge);
  }
  world.token = `access-secret-${++issued}`;
  const refresh_token = isMicrosoft || !isRefresh ? (world.refresh = `refresh-secret-${issued}`) : undefined;
  return json(200, { access_token: world.token, refresh_token, expires_in: isMicrosoft ? '3599' : 3599 });
}

module.exports = [
  [/^POST \/common\/oauth2\/v2.0\/devicecode$/, () =>
    json(200, { device_code: 'device-secret', user_code: 'ABCD', verification_uri: `${world.api}/device`, interval: 0 })],
  [/^POST \/common\/oauth2\/v2.0\/token$/, (request) => grant(request, true)],
  [/^POST \/token$/, (request) => grant(request, false)],
  [/^GET \/(o\/oauth2\/v2\/auth|common\/oauth2\/v2.0\/authorize)$/, ({ query }, path) => {
    consent = Object.fromEntries(query);
    assert.equal(new URL(consent.redirect_uri).hostname, path.startsWith('common') ? 'localhost' : '127.0.0.1');
    assert.equal(consent.code_challenge_method, 'S256');
    return { status: 302, headers: { Location: `${consent.redirect_uri}/?code=4%2Fcode&state=${consent.state}` } };
  }],
];
