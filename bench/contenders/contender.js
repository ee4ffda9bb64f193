/**
 * @typedef {object} Contender
 * @property {unknown} library What a trial is given.
 * @property {(task: import("../cases/case.js").Case, places: number[], settle: number) => Promise<Run>} run
 */

/**
 * Several times of one call, and the output at the places asked for after one call on fresh operands.
 * `slack` widens the check for a peer that rounds its output to bf16.
 * @typedef {{ seconds: number[], found: number[], slack?: number }} Run
 */

/**
 * Makes each of a case's operands.
 * @template T
 * @param {import("../cases/case.js").Case} task
 * @param {(operand: import("../cases/case.js").Operand, place: number) => T} make
 */
export const operandsOf = (task, make) =>
  Object.fromEntries(
    Object.entries(task.operands).flatMap(([name, operand], place) =>
      name === "result" ? [] : [[name, make(operand, place)]],
    ),
  );
