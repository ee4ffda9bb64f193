// What of ferroblas/sparse depends on the host: its streams, its pauses and its compiler. tests/sparse has the rest.

import assert from "node:assert";
import { test } from "node:test";
import { init } from "ferroblas";
import { cg, load } from "ferroblas/sparse";

test("a compressed Matrix Market file is loaded, and solved with a multigrid", async () => {
  await init();
  const n = 30_000;
  const lines = Array.from({ length: n }, (_, at) => `${at + 1} ${at + 1} 3${at > 0 ? `\r\n${at + 1} ${at} -1` : ""}`);
  const text = new Blob([
    `%%MatrixMarket matrix coordinate integer symmetric\r\n${n} ${n} ${2 * n - 1}\r\n`,
    lines.join("\r\n"),
  ]);
  const A = await load(await new Response(text.stream().pipeThrough(new CompressionStream("gzip"))).blob());
  const wanted = Float64Array.from({ length: n }, (_, at) => 1 + (at % 7));
  const b = wanted.map((value, at) => 3 * value - (wanted[at - 1] ?? 0) - (wanted[at + 1] ?? 0));
  const { x } = await cg(A, b, { tolerance: 1e-14, preconditioner: "multigrid" });
  assert.ok((await x.read()).every((value, at) => Math.abs(value - wanted[at]) < 1e-10));
});
