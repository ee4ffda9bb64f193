// A stand-in for the Hugging Face Hub, and for any server of files.

import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";

/**
 * The answer to a request, as { status, headers, body }. `state.commits` has each commit's files, and `state.main` names one.
 * That commit's files are also under /files/.
 */
export function answerOfHub(state, url, headers) {
  const path = decodeURIComponent(new URL(url, "http://localhost").pathname);
  const reply = (status, body, own) => ({
    status,
    body: Buffer.from(body),
    headers: {
      "access-control-allow-origin": "*",
      "access-control-allow-headers": "*",
      "content-length": Buffer.byteLength(body),
      ...own,
    },
  });
  if (state.busy?.length > 0) return reply(state.busy.shift(), "", { "retry-after": state.retryAfter });
  const needsToken = state.token && (!state.isListingOpen || path.includes("/resolve/"));
  if (needsToken && headers.authorization !== `Bearer ${state.token}`) return reply(401, "");
  const [, kind, revision, name] = path.match(/\/(revision|tree|resolve)\/(refs\/pr\/\d+|[^/]+)\/?(.*)/) ?? [
    path,
    "",
    "main",
    path.slice(7),
  ];
  const commit = revision === "main" ? state.main : (state.refs?.[revision] ?? revision);
  const files = state.commits[commit];
  if (!files) return reply(404, "");
  if (kind === "revision") return reply(200, JSON.stringify({ sha: commit }));
  if (kind === "tree")
    return reply(
      200,
      JSON.stringify(Object.entries(files).map(([path, { length }]) => ({ type: "file", path, size: length }))),
    );
  const file = state.storesGzip && files[name] ? gzipSync(files[name]) : files[name];
  if (!file) return state.frontPage ? reply(200, "<!doctype html>", { "content-type": "text/html" }) : reply(404, "");
  const version = {
    ...(!state.hasNoVersions && { etag: `"${commit}"` }),
    ...(state.storesGzip && { "content-encoding": "gzip" }),
  };
  if (state.ignoresRanges || !headers.range) return reply(200, file, version);
  const asked = Number(headers.range.match(/\d+/));
  if (asked >= file.length) return reply(416, "");
  const start = asked - (asked % (state.roundsRangesTo ?? 1));
  const end = Math.min(file.length, start + (state.longestRange ?? file.length));
  return reply(206, file.subarray(start, end), {
    ...version,
    "content-range": `bytes ${start}-${end - 1}/${file.length}`,
  });
}

/** `state` may be changed meanwhile. It gets `requests`. With `breaksAfter` a response ends early, and with `stalls` never. */
export async function startHub(t, state) {
  state.requests = [];
  const server = createServer((request, response) => {
    state.requests.push({ url: request.url, range: request.headers.range });
    const { status, headers, body } = answerOfHub(state, request.url, request.headers);
    if (state.hasNoLengths) delete headers["content-length"];
    response.writeHead(status, headers);
    if (!(body.length > state.breaksAfter)) return response.end(body);
    response.write(body.subarray(0, state.breaksAfter), () => state.stalls || response.destroy());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}`, stop });
}
