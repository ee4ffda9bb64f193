// One layer of the encoder in examples/semantic-search, with all-MiniLM-L6-v2's shapes, and the same layer in each peer.

import { GpuMatrix, GpuVector, nn, record } from "ferroblas";
import { layer, layerShapes } from "../../examples/semantic-search/bert.js";
import { create, finish } from "../contenders/ferroblas.js";
import { timeGraph } from "../contenders/onnxruntime.js";
import { hostArray, startOf } from "../inputs.js";
import { measure, median } from "../measure.js";
import { check, f32 } from "./case.js";

/** @import { Graph } from "../contenders/onnxruntime.js" */

const CONFIG = { width: 384, hidden: 1536, heads: 12, layers: 1, epsilon: 1e-12 };
const [SENTENCES, TOKENS] = [64, 128];
const [ROWS, { width, hidden, heads, epsilon }] = [SENTENCES * TOKENS, CONFIG];

/** @type {[string, import("./case.js").Operand][]} */
const OPERANDS = [["x", f32(ROWS, width)]];
for (const [name, shape] of layerShapes(CONFIG))
  OPERANDS.push([name, { ...f32(...shape), scale: 0.08, shift: name.endsWith("Norm.weight") ? 1 : 0 }]);

/** The first token's output and the last one's, as ferroblas gives them. Each peer must agree. */
let ours = /** @type {number[]} */ ([]);
const ends = (/** @type {Float32Array} */ all) => [...all.subarray(0, width), ...all.subarray(-width)];

/** @type {(run: { seconds: number[], found: number[] }) => number[]} */
function checked({ seconds, found }) {
  const error = Math.max(...ours.map((value, at) => Math.abs(value - found[at])));
  check(error < 1e-3 && ours.some((value) => Math.abs(value) > 1), `the outputs differ by ${error}`);
  return seconds.map((time) => time * 1e6);
}

/**
 * The layer as onnxruntime's optimiser for transformers leaves it: with its projections inside the attention, or outside.
 * @returns {Graph[]}
 */
function graphs() {
  const values = new Map(OPERANDS.map(([name, operand], place) => [name, hostArray(operand, place)]));
  /** @type {Graph["constants"]} */
  const constants = {};
  /** Several tensors end to end, and transposed as ONNX wants. */
  const joined = (/** @type {string} */ kind, /** @type {string[]} */ ...names) => {
    const [all, key] = [
      Float32Array.from(names.flatMap((name) => [...(values.get(`${name}.${kind}`) ?? [])])),
      `${names}.${kind}`,
    ];
    const outputs = names.length * (values.get(`${names[0]}.bias`)?.length ?? 0);
    const inputs = all.length / outputs;
    const turned = all.map((_, at) => all[(at % outputs) * inputs + Math.floor(at / outputs)]);
    constants[key] = { dims: inputs > 1 ? [inputs, outputs] : [outputs], values: turned };
    return key;
  };
  const qkv = ["query", "key", "value"].map((name) => `attention.self.${name}`);
  /** @type {(from: string, skip: string, name: string, to: string) => Graph["nodes"]} */
  const output = (from, skip, name, to) => [
    ["MatMul", [from, joined("weight", `${name}.dense`)], name],
    [
      ".SkipLayerNormalization",
      [
        name,
        skip,
        joined("weight", `${name}.LayerNorm`),
        joined("bias", `${name}.LayerNorm`),
        joined("bias", `${name}.dense`),
      ],
      to,
      { epsilon },
    ],
  ];
  /** @type {Graph["nodes"][]} */
  const attentions = [
    [[".Attention", ["x", joined("weight", ...qkv), joined("bias", ...qkv)], "attended", { num_heads: heads }]],
    [
      ...qkv.map((name) => /** @type {Graph["nodes"][0]} */ (["MatMul", ["x", joined("weight", name)], name])),
      [".MultiHeadAttention", [...qkv, joined("bias", ...qkv)], "attended", { num_heads: heads }],
    ],
  ];
  return attentions.map((attention) => {
    /** @type {Graph["nodes"]} */
    const nodes = [
      ...attention,
      ...output("attended", "x", "attention.output", "normed"),
      ["MatMul", ["normed", joined("weight", "intermediate.dense")], "wide"],
      [".BiasGelu", ["wide", joined("bias", "intermediate.dense")], "active"],
      ...output("active", "normed", "output", "y"),
    ];
    const used = Object.entries(constants).filter(([name]) => nodes.some(([, inputs]) => inputs.includes(name)));
    return { shape: [SENTENCES, TOKENS, width], constants: Object.fromEntries(used), nodes };
  });
}

/** @type {import("./case.js").Trial[]} */
export const ENCODER = [
  {
    name: "One layer of MiniLM, 64 sentences of 128 tokens",
    unit: "µs",
    targets: [
      { least: 0.6, of: "torch" },
      { least: 1, of: "ort" },
    ],
    figures: {
      async ferroblas(device, settle) {
        const tensors = new Map(OPERANDS.map(([name, operand], place) => [name, create(device, operand, place)]));
        const matrices = [width, width, width, width, width, hidden].map((cols) => GpuMatrix.zeros(device, ROWS, cols));
        const [[x, q, keys, values, attended, wide], lengths] = [
          matrices,
          GpuVector.from(device, new Uint32Array(SENTENCES).fill(TOKENS)),
        ];
        const program = await record(device, () =>
          layer(device, CONFIG, (name) => tensors.get(name), lengths, { x, q, keys, values, attended, wide }),
        );
        await nn.copy(device, tensors.get("x"), x);
        await program.run();
        ours = ends(await x.read());
        const seconds = await measure(
          () => program.run(),
          () => finish(device),
          settle,
        );
        for (const resource of [program, lengths, ...matrices, ...tensors.values()]) resource.destroy();
        return checked({ seconds, found: ours });
      },
      async torch(ask, settle) {
        const operands = Object.fromEntries(
          OPERANDS.map(([name, operand], place) => [name, { ...operand, start: startOf(place) }]),
        );
        return checked(await ask("encode", { config: CONFIG, operands, sentences: SENTENCES, settle }));
      },
      async ort(ort, settle) {
        const runs = [];
        for (const graph of graphs()) {
          const { seconds, found } = await timeGraph(ort, graph, hostArray(OPERANDS[0][1], 0), settle);
          runs.push(checked({ seconds, found: ends(found) }));
        }
        return runs.sort((a, b) => median(a) - median(b))[0];
      },
    },
  },
];
