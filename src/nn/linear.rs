//! Declares `linear`, with the steps of a decoder that can be folded into it.

use super::params::*;
use crate::call::Array;
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::tasks::{Layer, Projection};
use crate::math::projections::project;

const MAX_PROJECTIONS: usize = 64;

/// The values of `linear`'s parameters, by name.
struct Arguments<'a> {
    x: &'a Value,
    weights: &'a [Array],
    outs: &'a [Array],
    biases: &'a [Array],
    accumulate: bool,
    swiglu: bool,
    norm: &'a Value,
    epsilon: &'a Value,
    rotary: &'a Value,
    rotated: Option<u32>,
    interleaved: bool,
    positions: &'a Value,
    caches: &'a [Array],
}

impl<'a> Arguments<'a> {
    fn of(values: &'a [Value]) -> Self {
        let [
            x,
            weights,
            outs,
            biases,
            accumulate,
            swiglu,
            norm,
            epsilon,
            rotary,
            rotated,
            interleaved,
            positions,
            caches,
        ] = values
        else {
            unreachable!("these are linear's")
        };
        let [weights, outs, biases, caches] = [weights, outs, biases, caches].map(Value::arrays);
        let [accumulate, swiglu, interleaved] = [accumulate, swiglu, interleaved].map(Value::is_set);
        let rotated = (!rotated.is_absent()).then(|| rotated.size());
        Self {
            x,
            weights,
            outs,
            biases,
            accumulate,
            swiglu,
            norm,
            epsilon,
            rotary,
            rotated,
            interleaved,
            positions,
            caches,
        }
    }

    /// How many outputs a projection has. Under swiglu, both have as many as the first.
    fn outputs(&self, item: usize) -> u32 {
        self.weights[if self.swiglu { 0 } else { item }].view.rows
    }

    /// How many of the projections rotary turns.
    fn turned(&self) -> usize {
        if self.rotary.is_absent() { 0 } else { self.rotated.unwrap_or(1) as usize }
    }

    fn check_lists(&self) -> Result {
        let [count, outs, biases, caches] = [self.weights, self.outs, self.biases, self.caches].map(<[_]>::len);
        ensure!(count <= MAX_PROJECTIONS, "weights must be a list of at most {MAX_PROJECTIONS}; received {count}");
        if self.swiglu {
            ensure!((count, outs) == (2, 1), "swiglu needs two weights and one out; received {count} and {outs}");
        } else if caches > 0 {
            ensure!(
                outs + caches == count,
                "out and cache must have {count} arrays between them, to match weights; received {outs} and {caches}"
            );
        } else {
            ensure!(outs == count, "out must be a list of {count}, to match weights; received {outs}");
        }
        ensure!(biases == 0 || biases == count, "bias must be a list of {count}, to match weights; received {biases}");
        Ok(())
    }

    fn check_positions_are_used(&self) -> Result {
        let (turns, count) = (!self.rotary.is_absent(), self.weights.len());
        let is_placed = turns || !self.caches.is_empty();
        ensure!(!is_placed || !self.positions.is_absent(), "rotary and cache need positions");
        ensure!(is_placed || self.positions.is_absent(), "positions needs rotary or cache");
        ensure!(
            !is_placed || !self.accumulate && !self.swiglu,
            "rotary and cache cannot be used with accumulate or swiglu"
        );
        ensure!(turns || self.rotated.is_none() && !self.interleaved, "rotated and interleaved need rotary");
        ensure!(
            !turns || self.rotated.is_some() || count == 1,
            "rotated must say how many of the {count} projections rotary turns: 2 for queries and keys"
        );
        ensure!(
            self.turned() <= count,
            "rotated must be at most {count}, to match weights; received {}",
            self.turned()
        );
        for Array { view, .. } in &self.weights[..self.turned()] {
            let head_size = 2 * self.rotary.view().rows;
            ensure!(
                view.rows.is_multiple_of(head_size),
                "weights must have whole heads of {head_size} rows, to match rotary; received {} rows",
                view.rows
            );
        }
        Ok(())
    }

    fn plan(&self, work: &mut Work) -> Result {
        let projection = |(at, weights): (usize, &Array)| {
            let cache = at.checked_sub(self.outs.len()).and_then(|at| self.caches.get(at));
            Projection {
                weights: weights.view.clone(),
                bias: self.biases.get(at).map(|bias| bias.view.clone()),
                out: cache.unwrap_or_else(|| &self.outs[at % self.outs.len()]).rows(),
                is_turned: at < self.turned(),
                is_cached: cache.is_some(),
            }
        };
        let all: Vec<_> = self.weights.iter().enumerate().map(projection).filter(|one| !one.out.is_empty()).collect();
        let layer = Layer {
            x: &self.x.rows(),
            norm: self.norm.given().map(|weight| (weight, self.epsilon.scalar())),
            positions: self.positions.given(),
            rotary: self.rotary.given().map(|frequencies| (frequencies, self.interleaved)),
            is_gated: self.swiglu,
            accumulates: self.accumulate,
        };
        if all.is_empty() || layer.x.rows == 0 { Ok(()) } else { project(work, &layer, &all) }
    }
}

const WEIGHTS: Shape = Shape::Custom(Classes::Matrix, |values, item| {
    (Dimensions::Matrix(Arguments::of(values).outputs(item), values[0].rows().cols), "x")
});
const OUTS: Shape = Shape::Custom(Classes::Either, |values, item| {
    (values[0].array().with_row_length(Arguments::of(values).outputs(item)), "x and weights")
});
const BIASES: Shape =
    Shape::Custom(Classes::Vector, |values, item| (Dimensions::Vector(Arguments::of(values).outputs(item)), "weights"));
const CACHES: Shape = Shape::Custom(Classes::Matrix, |values, item| {
    let given = Arguments::of(values);
    (Dimensions::Matrix(given.caches[0].view.rows, given.outputs(given.outs.len() + item)), "weights and cache[0]")
});

pub static OPERATIONS: &[Export] = &[export! {
    /// A dense layer, which transformers call a projection: out = weights · x + bias.
    ///
    /// Sums are in f32. For one token and up to three projections, all the steps that the options add are usually a
    /// single pass on the GPU, which is why they are not calls of their own. The result is the same to within rounding.
    /// @param x One token, as a vector of n; or several, as the rows of a matrix.
    /// @param weights A matrix with a row of n for each output. A list of up to 64 makes several projections of x.
    /// @param out The shape of x, with an element for each output in place of its n; or a list with one for each
    ///   projection.
    /// @option bias A vector with an element for each output, or a list with one for each projection. By default there
    ///   is none.
    /// @option swiglu With the weights [gate, up] and one `out`, gives silu(gate · x) · (up · x).
    /// @option rmsNorm The n weights of an `nn.rmsNorm` that x goes through first; x itself is not changed. By default
    ///   there is none.
    /// @option epsilon That norm's, by default 1e-5.
    /// @option rotary The frequencies of an `nn.rotary` that turns the first `rotated` projections. By default there is
    ///   none.
    /// @option rotated How many those are: 2 for queries and keys. With one projection it is 1 by default.
    /// @option positions Each token's position, for `rotary` and `cache`. By default there are none.
    /// @option cache Matrices that take the last projections in place of `out`, each token's in the row of its
    ///   position. `out` may then be `[]`. By default there are none.
    /// @throws `INVALID_ARGUMENT` if `rotary` or `cache` is used with `accumulate` or `swiglu`, or without `positions`.
    /// @throws `OUT_OF_RANGE` if a position is past the rows of `cache`.
    /// @python torch.nn.functional.linear
    /// @see linear
    /// @example
    /// const [weights, out] = [array([[1, 2], [3, 4]], { dtype: Float32Array }), zeros(2)];
    /// await nn.linear(device, array(Float32Array.of(1, 10)), weights, out, { bias: ones(2) });
    /// console.log(await out.toArray()); // → [22, 44]
    "linear",
    [
        X.stored(Dtypes::SINGLES),
        array("weights", WEIGHTS).stored(Dtypes::WEIGHTS).listed(),
        array("out", OUTS).stored(Dtypes::SINGLES).written().listed(),
        array("bias", BIASES).stored(Dtypes::SINGLES).listed().option(),
        flag("accumulate"),
        flag("swiglu"),
        array("rmsNorm", vector(N)).stored(Dtypes::SINGLES).option(),
        EPSILON,
        array("rotary", vector(K)).option(),
        size("rotated", L).option(),
        flag("interleaved"),
        POSITIONS_OF_TOKENS.option(),
        array("cache", CACHES).stored(Dtypes::SINGLES).written().listed().option()
    ],
    |work, values| Arguments::of(values).plan(work),
    |_, values| Arguments::of(values).check_lists().and_then(|()| Arguments::of(values).check_positions_are_used())
}];
