// The inputs of LAPACK's programs, and what each must report. The thresholds are those of LAPACK's own input files. Our
// errors are rejections, not calls of XERBLA, so the tests of error exits are off.

import assert from "node:assert";
import { test } from "node:test";
import { init } from "ferroblas";
import { runProgram } from "./bridge.js";
import { NAMES } from "./conventions.js";

const list = (numbers) => `${numbers.length}\n${numbers.join(" ")}`;

/** `path` is such as "SGE 11": a family of routines, and how many kinds of matrix it has. */
export const linear = (letter, path, sizes) => ({
  program: `xlintst${letter}`,
  input: `\n${list(sizes)}\n${list(sizes)}\n1\n3\n1\n3\n0\n1\n50\n30.0\nT\nT\nF\n${letter.toUpperCase()}${path}\n`,
});

// LAPACK's own input leaves out the ninth kind of matrix.
const KINDS = Array.from({ length: 21 }, (_, at) => at + 1).filter((kind) => kind !== 9);

export const eigen = (letter, sizes) => ({
  program: `xeigtst${letter}`,
  input: `SEP:\n${list(sizes)}\n1\n3\n2\n0\n50.0\nF\nT\nF\n1\nSEP ${list(KINDS)}\n`,
});

const singular = (letter) => ({
  program: `xeigtst${letter}`,
  input: "SVD:\n7\n0 1 3 2 10 21 30\n0 1 2 3 16 21 13\n1\n3\n2\n0\n2\n50.0\nF\nT\nF\n1\nSVD 16\n",
});

export const MIXED = {
  program: "xlintstds",
  input: `\n${list([0, 1, 13, 78])}\n${list([1, 3])}\n30.0\nT\nF\nDGE 11\nDPO 9\n`,
};

/** `summaries` is how many lines must say that all passed, and `routines` matches those that must have been called. */
export function testProgram(name, run, summaries, routines) {
  test(`${run.program}: ${name}`, async () => {
    const passes = ({ report }) => {
      assert.doesNotMatch(report, /fail|error (code|messages)|not tested|invalid/i);
      assert.strictEqual(report.match(/All tests for .* passed the threshold/g)?.length, summaries, report);
    };
    // The reference itself fails at some sizes, such as an eigenproblem of 70, so it goes first.
    passes(await runProgram(undefined, run));
    const ours = await runProgram(await init(), run);
    passes(ours);
    assert.deepStrictEqual(
      NAMES.filter((routine) => routines.test(routine) && !ours.called.has(routine)),
      [],
    );
  });
}

export function testPrograms(letter) {
  const [sizes, own] = [[0, 1, 2, 5, 70], (names) => new RegExp(`^${letter}(${names})$`)];
  testProgram("general matrices", linear(letter, "GE 11", sizes), 2, own("getr.|gesv"));
  testProgram("positive definite matrices", linear(letter, "PO 9", sizes), 2, own("potr.|posv"));
  testProgram("QR", linear(letter, "QR 8", [0, 3, 70]), 1, own("...qr|geqrf"));
  testProgram("least squares", linear(letter, "LS 6", [0, 1, 5, 70]), 1, own("gels"));
  testProgram("eigenproblems", eigen(letter, [0, 1, 2, 5, 20, 67]), 1, own("..evd"));
  testProgram("the SVD", singular(letter), 1, own("gesvd"));
}
