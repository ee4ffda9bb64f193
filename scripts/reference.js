// Writes docs/reference.md from the same declarations as the types.

/** @import { ElementType, Parameter, Signature, Signatures } from "./signatures.js" */

const INTRODUCTION = `# Reference

\`npm run build\` writes this page from the declarations that the types come from.

Every function takes \`device\` first and returns a promise. Arguments in **bold** are written, and those with \`?\` may be left out.
[BLAS in one page](blas-primer.md) says what the arguments mean.
[The rules of BLAS](blas.md) has those that all routines share, and the six that make rotations on the host.
[Linear algebra](linalg.md) has the rules for LAPACK's.
[Neural networks](nn.md) has those for \`nn\`.
The functions of \`ferroblas/math\` are in [Numerical code](math.md).
`;

/** @type {(param: Parameter) => string} */
function argument({ name, written, optional, named }) {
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
    const answer = params.flatMap(({ result }) => result ?? []).join(", ");
    return [
      family.map(({ name }) => `\`${name}\``).join(" "),
      params.map(argument).join(", "),
      doc + (answer ? ` Gives \`{ ${answer} }\`.` : ""),
    ];
  });
  return table(["Routines", "Arguments", "Effect"], rows);
}

/** @type {(operation: Signature, elementTypes: ElementType[]) => string[]} */
function operationRow({ name, doc, params }, elementTypes) {
  const short = (/** @type {string} */ value) => elementTypes.find(({ name }) => name === value)?.shortName;
  /** @type {(param: Parameter) => string} */
  const typed = (param) => {
    const isPlain = !["array", "vector", "matrix"].includes(param.kind) || param.values.join() === "Float32Array";
    return argument(param) + (isPlain ? "" : ` (${param.values.map(short).join(" ")})`);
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
export function reference({ routines, lapack, operations, elementTypes }) {
  const levels = [1, 2, 3].map(
    (level) => `## Level ${level}\n\n${routineTable(routines.filter((routine) => routine.level === level))}`,
  );
  const rows = operations.map((operation) => operationRow(operation, elementTypes));
  const nn = `## nn\n\nElements are f32 unless others are listed.\n\n${table(["Function", "Arguments", "Effect"], rows)}`;
  return [INTRODUCTION, ...levels, `## LAPACK\n\n${routineTable(lapack)}`, nn].join("\n");
}
