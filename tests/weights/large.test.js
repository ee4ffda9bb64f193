// Files far larger than the memory that loading them takes.

import assert from "node:assert";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, createReadStream, statSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { folderWith } from "../support/folders.js";
import { gguf, safetensorsHeader } from "../support/model-files.js";

/** A file that is all holes between its header and its last byte, and so takes no room on disk. */
function sparseFile(t, header, bytes) {
  const path = join(folderWith(t, { model: header }), "model");
  truncateSync(path, header.length + bytes - 1);
  appendFileSync(path, Buffer.of(42));
  return path;
}

function halves(t, count, each) {
  const entry = (at) => [
    `t${at}`,
    { dtype: "F16", shape: [each / 2048, 1024], data_offsets: [at * each, (at + 1) * each] },
  ];
  return sparseFile(
    t,
    safetensorsHeader(Object.fromEntries(Array.from({ length: count }, (_, at) => entry(at)))),
    count * each,
  );
}

async function load(t, source, cache = folderWith(t)) {
  const report = JSON.parse((await promisify(execFile)("node", ["tests/weights/large.js", source, cache])).stdout);
  t.diagnostic(`memory grew by ${Math.round(report.growth)} MiB`);
  assert.ok(report.growth < 128, `memory grew by ${report.growth} MiB`);
  return report;
}

test("a file of 4.5 GiB loads to its last byte", async (t) => {
  const { written, last } = await load(t, halves(t, 3, 1.5 * 2 ** 30));
  assert.deepStrictEqual([written, last], [4.5 * 2 ** 30, 42]);
});

test("576 MiB of quantised blocks are regrouped a piece at a time", async (t) => {
  const header = gguf([["a", "Q4_K", [2 ** 18, 4096], new Uint8Array()]]);
  assert.strictEqual((await load(t, sparseFile(t, header, 576 * 2 ** 20))).written, 592 * 2 ** 20);
});

test("a download of 600 MiB passes through, and again from the cache", async (t) => {
  const [path, cache] = [halves(t, 2, 300 * 2 ** 20), folderWith(t)];
  const server = createServer((request, response) => {
    if (request.url === "/") return response.end();
    const start = Number(request.headers.range.match(/\d+/));
    response.writeHead(206, { etag: '"1"', "content-length": statSync(path).size - start });
    createReadStream(path, { start }).pipe(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  for (const _ of [1, 2]) {
    const { written, last } = await load(t, `http://127.0.0.1:${server.address().port}/model`, cache);
    assert.deepStrictEqual([written, last], [600 * 2 ** 20, 42]);
  }
});
