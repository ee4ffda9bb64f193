// Makes the same calls here and in SciPy, on random arrays. SciPy makes each in the arrays' own precision and in the processor's
// long doubles, so that both errors are known.

import assert from "node:assert";
import { join } from "node:path";
import { load } from "ferroblas/io";
import { folder, withNumpy } from "../support/numpy.js";

/** NumPy's names. */
export const PRECISIONS = {
  f32: { real: "f4", complex: "c8", epsilon: 2 ** -23, dtype: Float32Array },
  f64: { real: "f8", complex: "c16", epsilon: 2 ** -52, dtype: Float64Array },
};

const SCRIPT = `
from scipy import fft, signal
from scipy.signal import windows
random = np.random.default_rng(1)
def drawn(kind, *shape):
    parts = random.standard_normal((2, *shape))
    return (parts[0] + 1j * parts[1] if kind[0] == "c" else parts[0]).astype(kind)
def flat(x):
    x = np.asarray(x).ravel()
    return np.stack([x.real, x.imag], -1).ravel() if np.iscomplexobj(x) else x
answers = []
for at, (call, forms) in enumerate(cases):
    inputs = {name: drawn(*form) for name, form in forms.items()}
    long = {name: x.astype(np.result_type(x, np.longdouble)) for name, x in inputs.items()}
    own, exact = (eval(call, globals() | given) for given in (inputs, long))
    high = flat(exact).astype("f8")
    np.savez(f"{at}.npz", **inputs, high=high, low=(flat(exact) - high).astype("f8"))
    error = np.linalg.norm(flat(own) - flat(exact)) / np.linalg.norm(flat(exact))
    answers.append({"shape": np.shape(exact), "theirs": float(error)})
print(json.dumps(answers))`;

/** Its numbers, with a complex one as two. */
export function partsOf(x) {
  if (!x.dtype.name.startsWith("Complex")) return x.read();
  return x.read(new (x.dtype.name === "Complex64Array" ? Float64Array : Float32Array)(2 * x.size));
}

/**
 * A case is our call, SciPy's as text, and for each input its type and then its sizes. Gives for each the result, and our error
 * and SciPy's, as norms beside that of the answer.
 */
export async function* besideScipy(cases, device) {
  const answers = withNumpy(`cases = ${JSON.stringify(cases.map((one) => one.slice(1)))}${SCRIPT}`);
  for (const [at, [call, text, forms]] of cases.entries()) {
    const { high, low, ...inputs } = await load(join(folder, `${at}.npz`), { device });
    const [label, result] = [`${text} of ${JSON.stringify(forms)}`, call(inputs)];
    const [found, exact, rest] = [await partsOf(result), await high.read(), await low.read()];
    assert.deepStrictEqual([result.shape, found.length], [answers[at].shape, exact.length], label);
    const norm = (term) => Math.sqrt(exact.reduce((sum, _, i) => sum + term(i) ** 2, 0));
    const ours = norm((i) => found[i] - exact[i] - rest[i]) / norm((i) => exact[i]);
    yield { label, result, ours, theirs: answers[at].theirs };
    for (const array of [high, low, result, ...Object.values(inputs)]) array.destroy();
  }
}

/** Each error is at most `bound`. */
export async function checkBesideScipy(cases, bound, device) {
  for await (const { label, ours } of besideScipy(cases, device)) assert.ok(ours <= bound, `${label}: ${ours}`);
}
