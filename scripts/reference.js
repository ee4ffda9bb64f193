// Writes docs/reference.md from the same declarations as the types.

/** @import { Parameter, Signature, Signatures } from "./generate.js" */

const INTRODUCTION = `# Reference

\`npm run build\` writes this page from the declarations that the types come from.

Every function takes \`device\` first and returns a promise. Arguments in **bold** are written, and those with \`?\` may be left out.
[BLAS](blas.md) has the rules that all routines share, and the six that make rotations on the host.
[Neural networks](nn.md) has those for \`nn\`.
`;

/** @type {Record<string, string>} */
const SHORT = { Float32Array: "f32", Float64Array: "f64", BFloat16Array: "bf16", Uint32Array: "u32" };

/** @type {(param: Parameter) => string} */
function argument({ name, kind, written, optional, named }) {
  if (kind === "answer") return "**out**?";
  return `${written ? `**${name}**` : name}${optional && !named ? "?" : ""}`;
}

/** @type {(header: string[], rows: string[][]) => string} */
const table = (header, rows) =>
  [header, header.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`)
    .join("");

/** @param {Signature[]} routines */
function routineTable(routines) {
  const families = [...new Set(routines.map(({ id }) => id >> 2))].map((family) =>
    routines.filter(({ id }) => id >> 2 === family),
  );
  const rows = families.map((family) => {
    const [{ params, doc }] = family;
    const answer = params.find(({ kind }) => kind === "answer");
    return [
      family.map(({ name }) => `\`${name}\``).join(" "),
      params.map(argument).join(", "),
      doc + (answer ? ` Gives \`{ ${answer.name} }\`.` : ""),
    ];
  });
  return table(["Routines", "Arguments", "Effect"], rows);
}

/** @param {Signature} operation */
function operationRow({ name, doc, params }) {
  /** @type {(param: Parameter) => string} */
  const typed = (param) => {
    const isPlain = !["array", "vector", "matrix"].includes(param.kind) || param.values.join() === "Float32Array";
    return argument(param) + (isPlain ? "" : ` (${param.values.map((value) => SHORT[value] ?? value).join(" ")})`);
  };
  const [leading, options] = [false, true].map((named) =>
    params
      .filter((param) => param.named === named)
      .map(typed)
      .join(", "),
  );
  return [`\`${name}\``, leading + (options && `, { ${options} }`), doc];
}

/** @param {Signatures} signatures */
export function reference({ routines, operations }) {
  const levels = [1, 2, 3].map(
    (level) => `## Level ${level}\n\n${routineTable(routines.filter((routine) => routine.level === level))}`,
  );
  const nn = `## nn\n\nElements are f32 unless others are listed.\n\n${table(["Function", "Arguments", "Effect"], operations.map(operationRow))}`;
  return [INTRODUCTION, ...levels, nn].join("\n");
}
