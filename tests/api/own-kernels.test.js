// `kernel`: the user's own WGSL.

import assert from "node:assert";
import { test } from "node:test";
import { BFloat16Array, Complex32Array, HalfArray, init, record } from "ferroblas";
import { customGrad, grad } from "ferroblas/grad";
import { arange, array, astype, expr, full, iterate, kernel, sum, zeros } from "ferroblas/math";
import { f32, holds, rejects, SINGLE, throws } from "../support/expect.js";

await init();

const scaled = kernel({
  inputs: ["x", "gain"],
  outputs: ["y"],
  code: "fn main(i: i32, j: i32) { set_y(i, j, get_gain() * get_x(i, j)); }",
});
const counted = (...shape) =>
  arange(
    shape.reduce((a, b) => a * b),
    SINGLE,
  ).reshape(shape);

test("it reads any view by index, and writes a new array or out", async () => {
  const x = counted(3, 4);
  assert.deepStrictEqual(await scaled(x.T.slice`::-2, 1:`, 2).toArray(), [
    [14, 22],
    [10, 18],
  ]);
  await holds(scaled(x.at(2).slice`:2`.broadcastTo([2, 2]), 0.5), [4, 4.5, 4, 4.5]);
  await holds(scaled(counted(7, 67), 3).slice`-1, -2:`, [1401, 1404]);
  scaled(x.slice`:2, :2`, -1, { out: x.slice`1:, 1:3` });
  await holds(x, [0, 1, 2, 3, 4, -0, -1, 7, 8, -4, -5, 11]);
  assert.deepStrictEqual(scaled(zeros([0, 3]), 1).shape, [0, 3]);
  for (const dtype of [HalfArray, BFloat16Array, Uint8Array])
    await holds(scaled(astype(counted(1, 3), dtype), 2), [0, 2, 4]);
});

test("several outputs, of their own shapes and types; what is not written is 0, and main may take fewer indices", async () => {
  const rows = kernel({
    inputs: ["x"],
    outputs: {
      totals: { shape: (x) => [x.shape[0], 2], dtype: Int32Array },
      bytes: { dtype: Uint8Array },
      pair: { shape: 1, dtype: Complex32Array },
    },
    // Our own shaders have functions and variables of these names too.
    code: `
      struct Params { first: i32 }
      fn add(a: i32, b: i32) -> i32 { return a + b; }
      @must_use
      fn run (params: Params) -> i32 { return params.first; }
      fn main(row: i32) {
        var total = run (Params(0));
        for (var j = 0; j < shape_x(1); j++) {
          total = add(total, get_x(row, j));
          set_bytes(row, j, f32(get_x(row, j)));
        }
        set_totals(row, 1, total);
        if (row == 0) { set_pair(0, vec2f(1, 2)); }
      }`,
  });
  const { totals, bytes, pair } = rows(array(Int32Array.of(-5, 2, 1, 7, 300, 2 ** 30), { shape: [2, 3] }));
  await holds(totals, [0, -2, 0, 2 ** 30 + 307]);
  await holds(bytes, [0, 2, 1, 7, 255, 255]);
  assert.deepStrictEqual([...(await pair.read(new Float32Array(2)))], [1, 2]);
});

test("an index out of range reaches nothing, and spoils the result with its place", async () => {
  const shifted = kernel({
    inputs: ["x", "from", "to"],
    outputs: ["y"],
    code: "fn main() { set_y(i32(get_to()), get_x(i32(get_from()))); }",
  });
  const around = counted(6);
  const x = around.slice`2:4`;
  await holds(shifted(x, 1, 0), [3, 0]);
  await rejects(shifted(x, -1, 0).read(), "index -1 is out of range for axis 0 of x, whose size is 2", "OUT_OF_RANGE");
  await rejects(shifted(x, 0, 2).read(), "index 2 is out of range for axis 0 of y", "OUT_OF_RANGE");
  await holds(around, [0, 1, 2, 3, 4, 5]);
});

test("a compile error is a rejection with the user's line, and the arrays' memory has no name there", async () => {
  const broken = (...lines) => kernel({ inputs: ["x"], outputs: ["y"], code: lines.join("\r\n") })(zeros(2)).read();
  const good = scaled(counted(1, 2), 2);
  const failures = [
    [broken("// é", "fn main(i: i32) {", "  set_y(i, missing);", "}"), /line 3 of code: .*missing/s],
    [broken("fn main(i: i32) {", "", "", "  let a = 1 +;", "}"), /line 4 of code/],
    [broken("fn main(i: i32) {", "  set_y(i, f32(memory0[99]));", "}"), /line 2 of code: .*memory0\b/s],
    [broken("fn main(i: i32) { set_y(i, load_input0(0u, 99u)); }"), /line 1 of code: .*load_input0\b/s],
    [
      broken("@group(0) @binding(1) var<storage> all: array<f32>;", "fn main(i: i32) { set_y(i, all[99]); }"),
      /line 1 of code/,
    ],
  ];
  await Promise.all(failures.map(([read, message]) => assert.rejects(read, { code: "SHADER", message })));
  await holds(good, [0, 2]);
});

test("it can be recorded and iterated, and has a gradient only through customGrad", async () => {
  const x = array([[1, 2]], SINGLE);
  const program = await record(x.device, () => void scaled(x, 3, { out: x }));
  await Promise.all([program.run(), program.run()]);
  await holds(x, [9, 18]);
  await holds((await iterate(x, (x) => scaled(x, 2), { max: 40, until: (x) => expr.max`${x} > 50` })).state, [36, 72]);
  throws(() => grad((x) => sum(scaled(x, 2)))(x), "kernel: it has no gradient", "NOT_DIFFERENTIABLE");
  const doubled = customGrad(
    (x) => scaled(x, 2),
    (given) => scaled(given, 2),
  );
  await holds(grad((x) => sum(doubled(x)))(x), [2, 2]);
});

test("mistakes name their cause", () => {
  const made = (changes) => kernel({ inputs: ["x"], outputs: ["y"], code: "fn main(i: i32) {}", ...changes });
  const mistakes = [
    [() => made({ inputs: ["x) {}"] }), "each name of an input or output must be a letter"],
    [() => made({ inputs: ["y"] }), "the name 'y' comes twice"],
    [() => made({ outputs: [] }), "outputs must be a list of names"],
    [() => made({ outputs: { y: { size: 2 } } }), "there is no option 'size'"],
    [() => made({ code: "// fn main(i: i32) {}" }), "code must have a function main"],
    [() => made({ code: "fn main(@builtin(global_invocation_id) id: vec3u) {}" }), "whose parameters are the indices"],
    [() => made({})(3), "no input is an array, so y needs a shape"],
    [() => scaled(full([1, 1], 2), 1), "x is a Float64Array, and WGSL has no f64"],
    [() => scaled(zeros(3), 1), "main takes 2 indices, but y has shape [3]"],
    [() => scaled(zeros([1, 1])), "it takes 2 arguments (x, gain)"],
    [() => scaled(zeros([1, 1]), f32(1)), "gain must be a GPU array"],
    [() => scaled(zeros([1, 1]), 1e40), "gain"],
  ];
  for (const [mistake, phrase] of mistakes) throws(mistake, phrase, "INVALID_ARGUMENT");
});
