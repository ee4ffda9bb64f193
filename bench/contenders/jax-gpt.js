// The training step of examples/gpt in jax-js, with its own gradients. Each use of an array consumes it, unless that is of its `ref`.

/** @typedef {Parameters<typeof import("../../examples/gpt/gpt.js").createGpt>[1]} Config */

/** @type {(jax: any, config: Config, matrices: Float32Array) => any} */
function firstParameters({ numpy: np }, { vocabulary, context, width, layers }, matrices) {
  let used = 0;
  /** @type {(rows: number, cols: number) => any} */
  const matrix = (rows, cols) => {
    used += rows * cols;
    return np.array(matrices.slice(used - rows * cols, used), { shape: [rows, cols] });
  };
  const vector = (/** @type {number} */ length, value = 0) => np.array(new Float32Array(length).fill(value));
  /** @type {(outputs: number, inputs: number) => any[]} */
  const linear = (outputs, inputs) => [matrix(outputs, inputs), vector(outputs)];
  const norm = () => [vector(width, 1), vector(width)];
  return {
    tokens: matrix(vocabulary, width),
    positions: matrix(context, width),
    layers: Array.from({ length: layers }, () => ({
      norms: [norm(), norm()],
      // Three products spare it the slices of one, and their gradients.
      qkv: [0, 1, 2].map(() => linear(width, width)),
      output: linear(width, width),
      up: linear(4 * width, width),
      down: linear(width, 4 * width),
    })),
    lastNorm: norm(),
    head: matrix(vocabulary, width),
  };
}

/** @type {(jax: any, config: Config) => (parameters: any, tokens: any, labels: any) => any} */
const lossOf =
  ({ numpy: np, nn }, { vocabulary, context, width, heads, sequences }) =>
  (parameters, tokens, labels) => {
    /** @type {(x: any, pair: any[]) => any} */
    const linear = (x, [weight, bias]) => np.matmul(x, weight.transpose()).add(bias);
    /** @type {(x: any, pair: any[]) => any} */
    const norm = (x, [weight, bias]) => nn.standardize(x, -1, { epsilon: 1e-5 }).mul(weight).add(bias);
    // With so few letters, a product costs next to nothing, and so does its gradient.
    const embedded = np.matmul(nn.oneHot(tokens, vocabulary), parameters.tokens);
    let x = embedded.reshape([sequences, context, width]).add(parameters.positions).reshape([-1, width]);
    for (const { norms, qkv, output, up, down } of parameters.layers) {
      const normed = norm(x.ref, norms[0]);
      const parts = [normed.ref, normed.ref, normed].map((input, at) =>
        linear(input, qkv[at]).reshape([sequences, context, heads, -1]),
      );
      x = x.add(linear(nn.dotProductAttention(...parts, { isCausal: true }).reshape([-1, width]), output));
      x = x.ref.add(linear(nn.gelu(linear(norm(x, norms[1]), up), { approximate: false }), down));
    }
    const logits = np.matmul(norm(x, parameters.lastNorm), parameters.head.transpose());
    return nn.logSoftmax(logits).mul(nn.oneHot(labels, vocabulary)).sum(1).mean().neg();
  };

/**
 * Returns what takes a step, and gives its loss.
 * @type {(jax: any, config: Config, text: Uint32Array, matrices: Float32Array) => () => any}
 */
export function jaxGpt(jax, config, text, matrices) {
  const [{ numpy: np, tree }, { sequences, context }] = [jax, config];
  const gradient = jax.valueAndGrad(lossOf(jax, config));
  const step = jax.jit(
    (/** @type {any} */ { parameters, means, squares, steps, places }, /** @type {any} */ letters) => {
      const [tokens, labels] = [letters.ref, letters].map((table, shift) =>
        np.take(table, np.remainder(places.ref.add(shift), text.length), 0),
      );
      const [loss, grads] = gradient(tree.ref(parameters), tokens, labels);
      const sums = tree.leaves(grads).map((/** @type {any} */ grad) => np.square(grad.ref).sum(-1).sum());
      const factor = np.minimum(1, np.reciprocal(np.sqrt(np.stack(sums).sum())));
      const clipped = tree.map((/** @type {any} */ grad) => grad.mul(factor.ref), grads);
      /** @type {(moments: any, decay: number, of: (grad: any) => any, from: any) => any} */
      const blend = (moments, decay, of, from) =>
        tree.map(
          (/** @type {any} */ moment, /** @type {any} */ grad) => moment.mul(decay).add(of(grad).mul(1 - decay)),
          moments,
          from,
        );
      const next = {
        means: blend(means, 0.9, (grad) => grad, tree.ref(clipped)),
        squares: blend(squares, 0.99, np.square, clipped),
        steps: steps.add(1),
        places: np.remainder(places.add(context + 1), text.length),
      };
      /** @type {(moment: any, decay: number) => any} */
      const unbiased = (moment, decay) => moment.ref.div(np.subtract(1, np.exp(next.steps.ref.mul(Math.log(decay)))));
      /** @type {(parameter: any, mean: any, square: any) => any} */
      const move = (parameter, mean, square) => {
        const change = unbiased(mean, 0.9).div(np.sqrt(unbiased(square, 0.99)).add(1e-8));
        return parameter.mul(parameter.ndim > 1 ? 1 - 1e-4 : 1).sub(change.mul(1e-3));
      };
      const moved = tree.map(move, parameters, next.means, next.squares);
      factor.dispose();
      return [{ ...next, parameters: moved }, loss];
    },
  );

  const [parameters, letters] = [firstParameters(jax, config, matrices), np.array(Int32Array.from(text))];
  const zeros = () =>
    tree.map((/** @type {any} */ { shape, size }) => np.array(new Float32Array(size), { shape }), parameters);
  const spread = Math.floor(text.length / sequences);
  const places = Int32Array.from(
    { length: sequences * context },
    (_, row) => Math.floor(row / context) * spread + (row % context),
  );
  let state = { parameters, means: zeros(), squares: zeros(), steps: np.array(0), places: np.array(places) };
  return () => {
    const [next, loss] = step(state, letters.ref);
    state = next;
    return loss;
  };
}
