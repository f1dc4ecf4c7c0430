// Calls to the public API.

export class Refusal extends Error {
  constructor(detail) {
    const problems = Array.isArray(detail) ? detail : [{ loc: [], msg: detail }];
    super(problems[0].msg);
    this.problems = problems;
  }
}

export async function send(path, { token, ...request } = {}) {
  if (/[^ -~\u00a0-\u00ff]/.test(token ?? "")) {
    throw new Refusal("The token has a character that no token has. Paste it again.");
  }
  if (token) request.headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(path, request).catch(() => {
    throw new Refusal("The service is not answering. Check the connection.");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Refusal(body.detail ?? `The service answered with status ${response.status}.`);
}

export const call = async (path, request) => (await send(path, request)).json();

// For an answer that is due at once. A connection that hangs is given up, so it can be tried again.
export const callBriefly = (path, request) =>
  call(path, { ...request, signal: AbortSignal.timeout(8000) });
