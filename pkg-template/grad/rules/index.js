// The rule of each primitive that has a derivative. Each file here has those that the file of the same name in src/primitives
// declares, but `eigh` and the SVD are in spectra.js. Rules are made of primitives, so they have derivatives too.

import * as checks from "./checks.js";
import * as elementwise from "./elementwise.js";
import * as factorisations from "./factorisations.js";
import * as indexing from "./indexing.js";
import * as lines from "./lines.js";
import * as product from "./product.js";
import * as reduction from "./reduction.js";
import * as signals from "./signals.js";
import * as solvers from "./solvers.js";
import * as sparse from "./sparse.js";
import * as spectra from "./spectra.js";

/**
 * @import { Rule, Tape, Varies } from "../tape.js"
 *
 * @typedef {Record<string, (values: any[], varies: Varies, tape: Tape) => Rule | undefined>} Rules
 *   Each gets the primitive's values in the order of its declaration, with the results among them. It gives nothing if those
 *   are flat.
 * @typedef {Record<string, (values: any[]) => any[] | undefined>} Substitutes
 *   For the uses of a primitive that are better differentiated as other calls: the results of those.
 */

/** @type {Rules} */
export const RULES = Object.assign(
  {},
  ...[elementwise, reduction, lines, indexing, product, sparse, signals, solvers, factorisations, spectra, checks].map(
    (file) => file.RULES,
  ),
);

/** @type {Substitutes} */
export const SUBSTITUTES = { ...solvers.SUBSTITUTES, ...spectra.SUBSTITUTES };

/** Their rules choose between formulas by the gradient that they get, which a derivative of the rule would miss. */
export const ARE_FINAL = Object.keys(spectra.RULES);
