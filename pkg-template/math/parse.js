// Turns the text of an expression into steps for src/call/operands.rs: each operand, and then what is done to it.

/*! Includes jsep, © 2013 Stephen Oney, under the MIT licence in LICENSE-jsep. */
import jsep from "jsep";
import { failure, invalid } from "../errors.js";
import { STEPS } from "../generated/tables.js";

const MAX_CHARACTERS = 20_000;
/** Numbers, names, holes, signs and brackets. This also bounds how deep the parser's calls go. */
const MAX_TERMS = 500;
/** What stands for each hole: a name for the parser, and as wide as the way that messages show it. */
const [PLACEHOLDER, SHOWN] = ["$___", `\${…}`];

const CONSTANTS = new Map(Object.entries({ PI: Math.PI, E: Math.E, Infinity, NaN }));
const SPELLINGS = new Map(Object.entries({ "===": "==", "!==": "!=", pow: "**" }));
const COMPARISONS = ["<", "<=", ">", ">=", "==", "!=", "===", "!=="];
/** Functions of `ferroblas/math` that take a whole array, which an expression cannot do for one element. */
const OF_ARRAYS = [
  "sum",
  "mean",
  "variance",
  "std",
  "norm",
  "min",
  "max",
  "argmin",
  "argmax",
  "cumsum",
  "sort",
  "matmul",
];
const FUNCTION_NAMES = [
  "pow",
  "index",
  ...STEPS.flatMap(([name, arity]) => (arity > 0 && /^\w+$/.test(name) ? name : [])),
];

export const codeOf = (/** @type {string} */ name) => STEPS.findIndex(([known]) => known === name);

/** @type {(node: any) => boolean} */
const isComparison = (node) => COMPARISONS.includes(node.operator);

/** The start of a statement that names a value. */
const DECLARATION = /^\s*const\s+([A-Za-z_]\w*)\s*=(?!=)/;

/** jsep, but each node knows where it starts and ends, and whether it is in brackets. */
class Parser extends /** @type {any} */ (jsep).Jsep {
  terms = 0;

  /** It also reads numbers in other bases, such as 0xff. */
  gobbleNumericLiteral() {
    const [raw] = /^0(x[\da-f]+|o[0-7]+|b[01]+)\b/i.exec(this.expr.slice(this.index)) ?? [];
    if (!raw) return super.gobbleNumericLiteral();
    this.index += raw.length;
    return { type: "Literal", value: Number(raw), raw };
  }

  gobbleToken() {
    if (++this.terms > MAX_TERMS) throw failure("TOO_LARGE", `it has more than ${MAX_TERMS} terms: split it in two`);
    this.gobbleSpaces();
    const [start, isBracketed] = [this.index, this.char === "("];
    const node = super.gobbleToken();
    if (node) Object.assign(node, { start: node.start ?? start, end: this.index, isBracketed });
    return node;
  }
}

/** @type {(node: any) => number} */
const startOf = (node) => node.start ?? startOf(node.left ?? node.test);
/** @type {(node: any) => number} */
const endOf = (node) => node.end ?? endOf(node.right ?? node.alternate);

/**
 * @param {readonly string[]} parts The text around the holes.
 * @returns {number[]}
 */
export function parse(parts) {
  const text = parts.join(PLACEHOLDER);
  if (text.length > MAX_CHARACTERS)
    throw failure("TOO_LARGE", `it has more than ${MAX_CHARACTERS} characters: split it in two`);
  let length = -PLACEHOLDER.length;
  const holeStarts = parts.slice(0, -1).map((part) => (length += PLACEHOLDER.length + part.length));

  /** @type {(place: number, fault: string) => never} */
  const refuse = (place, fault) => {
    const from = Math.max(place - 40, 0);
    const line = parts
      .join(SHOWN)
      .slice(from, place + 40)
      .replace(/\s/g, " ");
    throw invalid(`at character ${place + 1}: ${fault}\n  ${line}\n  ${" ".repeat(place - from)}^`);
  };
  /** @type {number[]} */
  const steps = [];
  /** @type {(name: string, detail: number) => void} */
  const add = (name, detail) => void steps.push(codeOf(name), detail);

  /**
   * The names that `const` has given. Their values stay at the bottom of the stack, in this order.
   * @type {string[]}
   */
  const names = [];

  /** @type {(node: any) => void} */
  function name({ name, start }) {
    if (name === PLACEHOLDER && holeStarts.includes(start)) return add("hole", holeStarts.indexOf(start));
    if (names.includes(name)) return add("name", names.indexOf(name));
    if (name === "row" || name === "I") return add(name, 0);
    if (name === "col") return add("index", -1);
    if (CONSTANTS.has(name)) return add("number", Number(CONSTANTS.get(name)));
    if (name.includes(PLACEHOLDER)) refuse(start, `an operator is missing beside ${SHOWN}`);
    if (FUNCTION_NAMES.includes(name)) refuse(start, `${name} is a function: write ${name}(…)`);
    const shown = name.slice(0, 40);
    refuse(start, `there is no name '${shown}'. For a variable of yours, write \${${shown}}`);
  }

  /** @type {(given: any[], start: number) => void} */
  function index([axis, ...others], start) {
    const number = axis?.operator === "-" ? -axis.argument?.value : axis?.value;
    if (others.length > 0 || !Number.isInteger(number))
      refuse(start, "index takes the number of an axis, such as index(0) or index(-1)");
    add("index", number);
  }

  /** @type {(node: any) => void} */
  function call({ callee, arguments: given, start }) {
    if (callee.name === "index") return index(given, start);
    if (OF_ARRAYS.includes(callee.name) && (given.length < 2 || !FUNCTION_NAMES.includes(callee.name))) {
      const advice = `For that of a whole array, write \${${callee.name}(x)}`;
      const fault = FUNCTION_NAMES.includes(callee.name)
        ? "takes 2 or more arguments"
        : "is not a function of one element";
      refuse(start, `${callee.name} ${fault}. ${advice}`);
    }
    if (!FUNCTION_NAMES.includes(callee.name)) {
      if (callee.object?.name) refuse(start, `write a function's name by itself, without '${callee.object.name}.'`);
      refuse(start, `there is no such function. There are ${FUNCTION_NAMES.join(", ")}`);
    }
    const operation = SPELLINGS.get(callee.name) ?? callee.name;
    const [, arity] = STEPS[codeOf(operation)];
    const takesMore = ["min", "max", "hypot"].includes(operation);
    if (given.length < arity || (given.length > arity && !takesMore)) {
      refuse(start, `${callee.name} takes ${arity}${takesMore ? " or more" : ""}; received ${given.length} arguments`);
    }
    for (const [at, argument] of given.entries()) {
      if (at > 0) checkComma(given[at - 1], argument);
      visit(argument);
      if (at + 1 >= arity) add(operation, start);
    }
  }

  /**
   * jsep takes a space between arguments for a comma.
   * @type {(before: any, after: any) => void}
   */
  function checkComma(before, after) {
    if (!text.slice(endOf(before), startOf(after)).includes(","))
      refuse(startOf(after), "a comma or an operator is missing");
  }

  /** @type {(node: any) => void} */
  function binary(node) {
    const { left, operator, right } = node;
    const place = text.indexOf(operator, endOf(left));
    const operation = SPELLINGS.get(operator) ?? operator;
    if (codeOf(operation) < 0) refuse(place, `there is no operator ${operator}`);
    // JavaScript would compare the 0 or 1 of the first comparison, which is not what it means in Python or on paper.
    if (isComparison(node) && [left, right].some((side) => isComparison(side) && !side.isBracketed))
      refuse(place, "comparisons cannot be chained: write a < b && b < c, or put brackets around one");
    // JavaScript refuses this too, since readers disagree on what it means.
    if (operator === "**" && left.type === "UnaryExpression" && !left.isBracketed)
      refuse(place, "put brackets around the power or its base: -(a ** b) or (-a) ** b");
    visit(left);
    visit(right);
    add(operation, place);
  }

  /** @type {(node: any) => void} */
  function visit(node) {
    const { type, value, operator } = node;
    if (type === "Identifier") return name(node);
    if (type === "CallExpression") return call(node);
    if (type === "BinaryExpression") return binary(node);
    if (type === "Literal" && (typeof value === "number" || typeof value === "boolean"))
      return add("number", Number(value));
    if (type === "UnaryExpression" && codeOf(`${operator}_`) >= 0) {
      visit(node.argument);
      return add(`${operator}_`, node.start);
    }
    if (type === "ConditionalExpression") {
      [node.test, node.consequent, node.alternate].forEach(visit);
      return add("?:", endOf(node.test));
    }
    const [, second] = node.body ?? node.expressions ?? [node];
    if (second) refuse(startOf(second), "an operator is missing");
    const advice = type === "MemberExpression" ? `. Properties and views go inside ${SHOWN}` : "";
    refuse(node.start, `this has no meaning in an expression${advice}`);
  }

  let terms = 0;
  /** @type {(start: number, end: number) => void} */
  function expression(start, end) {
    // Spaces take the place of what comes before, so that each node knows its place in the whole text.
    const own = " ".repeat(start) + text.slice(start, end);
    let tree;
    try {
      // @ts-expect-error: jsep's types leave its class out
      const parser = Object.assign(new Parser(own), { terms });
      [tree, terms] = [parser.parse(), parser.terms];
    } catch (/** @type {any} */ error) {
      if (error.description === undefined) throw error;
      refuse(Math.min(error.index, end), error.description);
    }
    if (tree.body?.length === 0)
      refuse(
        start,
        `the expression is empty${end === text.length && start > 0 ? ": write the result after the last ';'" : ""}`,
      );
    visit(tree);
    // jsep passes over a separator that separates nothing, and over empty brackets.
    const stray = /(?<=^\s*),|,\s*$|\(\s*,|,\s*\)|\(\s*\)/.exec(own);
    if (stray) refuse(stray.index, `unexpected '${stray[0].replace(/\s/g, "")}'`);
  }

  let start = 0;
  for (let found = DECLARATION.exec(text); found; found = DECLARATION.exec(text.slice(start))) {
    const [[head, name], end] = [found, text.indexOf(";", start)];
    const place = start + head.lastIndexOf(name);
    if (end < 0) refuse(text.length, `a ';' and then the result must follow const ${name} = …`);
    if (names.includes(name)) refuse(place, `${name} has been given a value already`);
    expression(start + head.length, end);
    names.push(name);
    start = end + 1;
  }
  const keyword = /^\s*(?=(let|var|return|const)\s)/.exec(text.slice(start));
  if (keyword)
    refuse(start + keyword[0].length, "name a value with const name = …; and write the result by itself, last");
  if (text.includes(";", start)) refuse(text.indexOf(";", start), "unexpected ';'");
  expression(start, text.length);
  return steps;
}
