// Calls to the public API.

export class Refusal extends Error {
  // The status is missing if the service did not answer.
  constructor({ detail, columns, bad_rows: badRows }, status) {
    const problems = Array.isArray(detail) ? detail : [{ loc: [], msg: detail }];
    super(problems[0].msg);
    Object.assign(this, { problems, status, columns, badRows });
  }
}

export async function send(path, { token, ...request } = {}) {
  if (/[^ -~\u00a0-\u00ff]/.test(token ?? "")) {
    throw new Refusal({ detail: "The token has a character that no token has." }, 401);
  }
  if (token) request.headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(path, request).catch(() => {
    throw new Refusal({ detail: "The service is not answering. Check the connection." });
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  const detail = `The service answered with status ${response.status}.`;
  throw new Refusal({ detail, ...body }, response.status);
}

export const call = async (path, request) => (await send(path, request)).json();

// For an answer that is due at once. A connection that hangs is given up, so it can be tried again.
export const callBriefly = (path, request) =>
  call(path, { ...request, signal: AbortSignal.timeout(8000) });
