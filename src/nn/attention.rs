//! Declares attention and its gradients. Rows hold heads end to end, and sequences lie one below another.

use super::params::*;
use crate::array::Dtype::F32;
use crate::array::{Batch, View};
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::tasks::{Attention, MAX_HEAD_SIZE};

/// The values of the parameters that both exports have: the first five, and the last three.
struct Arguments<'a> {
    q: View,
    keys: &'a View,
    values: &'a View,
    /// Positions, or lengths.
    limits: &'a View,
    head_size: u32,
    scale: &'a Value,
    is_causal: bool,
    sequences: u32,
}

impl<'a> Arguments<'a> {
    fn of(all: &'a [Value]) -> Self {
        let [q, keys, values, limits, head_size, .., scale, causal, sequences] = all else {
            unreachable!("these are attention's")
        };
        let ([keys, values, limits], is_causal) = ([keys, values, limits].map(Value::view), causal.is_set_or(true));
        let sequences = match (sequences.is_absent(), is_causal) {
            (false, _) => sequences.size(),
            (true, true) => 1,
            (true, false) => limits.rows,
        };
        Self { q: q.rows(), keys, values, limits, head_size: head_size.size(), scale, is_causal, sequences }
    }

    fn check(&self) -> Result {
        let Self { ref q, keys, head_size, sequences, .. } = *self;
        let sized = (1..=MAX_HEAD_SIZE).contains(&head_size) && head_size.is_multiple_of(4);
        ensure!(sized, "headSize must be a multiple of 4, up to {MAX_HEAD_SIZE}; received {head_size}");
        let whole_heads = keys.cols > 0 && keys.cols.is_multiple_of(head_size);
        ensure!(whole_heads, "keys must have whole heads of {head_size} in each row; received rows of {}", keys.cols);
        ensure!(
            q.cols.is_multiple_of(keys.cols),
            "q must have a multiple of {} in each row, to match keys; received {}",
            keys.cols,
            q.cols
        );
        for (name, rows) in [("q", q.rows), ("keys", keys.rows)] {
            ensure!(
                rows.is_multiple_of(sequences),
                "{name} must have as many rows for each of {sequences} sequences; received {rows} rows"
            );
        }
        Ok(())
    }

    /// A batch, with a matrix for each sequence.
    fn split(&self, view: &View) -> View {
        let mut one = view.row_range(0..view.rows / self.sequences.max(1));
        if self.sequences > 1 {
            one.batch = Batch::new(self.sequences, i64::from(one.rows) * view.row_stride);
        }
        one
    }

    fn plan(&self, run: &mut dyn FnMut(Attention) -> Result) -> Result {
        let [q, keys, values, limits] = &[&self.q, self.keys, self.values, self.limits].map(|view| self.split(view));
        let Self { head_size, is_causal, .. } = *self;
        let scale = match self.scale.is_absent() {
            true => Factor::real(F32, 1.0 / f64::from(head_size).sqrt()),
            false => self.scale.scalar().clone(),
        };
        let positions = &limits.broadcast((q.rows, 1));
        run(Attention { q, keys, values, positions, is_causal, head_size, scale })
    }
}

fn forward(work: &mut Work, values: &[Value; 9]) -> Result {
    let given = Arguments::of(values);
    given.plan(&mut |attention| attention.run(work, &given.split(&values[5].rows())))
}

fn backward(work: &mut Work, values: &[Value; 12]) -> Result {
    let given = Arguments::of(values);
    let [grad, q_grad, keys_grad, values_grad] = &[5, 6, 7, 8].map(|at| given.split(&values[at].rows()));
    given.plan(&mut |attention| attention.backward(work, grad, [q_grad, keys_grad, values_grad]))
}

const fn cached(name: &'static str) -> Param {
    array(name, matrix(K, L))
}

const POSITIONS: Param = integers(
    "positions",
    Shape::Custom(Classes::Vector, |values, _| match Arguments::of(values) {
        Arguments { is_causal: true, q, .. } => (Dimensions::Vector(q.rows), "q"),
        Arguments { sequences, .. } => (Dimensions::Vector(sequences), "sequences"),
    }),
);
const HEAD_SIZE: Param = size("headSize", Size::Head);
const SCALE: Param = scalar_param("scale", Range::Finite).option();
const SEQUENCES: Param = size("sequences", Size::BatchCount).option();
const SINGLES: Dtypes = Dtypes::SINGLES;

pub static OPERATIONS: &[Export] = &[
    export! {
        /// Scaled dot-product attention: each query gets a mean of the values, weighted by how well their keys match
        /// it.
        ///
        /// It never stores the scores of all pairs of tokens, so long texts take little memory. Keys and values that a
        /// query does not see are never used, even if they are NaN. A query that sees no key, as with a length of 0 or
        /// 2³² − 1 for none, gives NaN. Queries that are padding are computed like any other.
        /// @param out The result, in the shape of q.
        /// @throws `INVALID_ARGUMENT` if a row is not whole heads, or the rows are not whole sequences.
        /// @throws `OUT_OF_RANGE` if a position or a length is past the rows of the keys.
        /// @python torch.nn.functional.scaled_dot_product_attention
        /// @see attention
        /// @example
        /// // Two tokens, whose keys are alike. The first sees itself, and the second both.
        /// const [q, keys, out] = [zeros([2, 4]), zeros([2, 4]), zeros([2, 4])];
        /// const values = array([[1, 0, 0, 0], [3, 0, 0, 0]], { dtype: Float32Array });
        /// await nn.attention(device, q, keys, values, array(Uint32Array.of(0, 1)), 4, out);
        /// console.log(await out.column(0).toArray()); // ≈ [1, 2]
        "attention",
        [
            alike("q").stored(SINGLES),
            cached("keys").stored(SINGLES),
            cached("values").stored(SINGLES),
            POSITIONS,
            HEAD_SIZE,
            alike("out").stored(SINGLES).written(),
            SCALE,
            flag("causal"),
            SEQUENCES
        ],
        forward,
        |_, values| Arguments::of(values).check()
    },
    export! {
        /// The gradients of `nn.attention`, which are added to qGrad, keysGrad and valuesGrad.
        ///
        /// It works the scores out again, so nothing need be kept but the inputs. A NaN that one query sees may reach
        /// its neighbours' gradients.
        /// @param qGrad The gradient of q, in its shape. It is added to.
        /// @param keysGrad The same for the keys.
        /// @param valuesGrad The same for the values.
        /// @throws `INVALID_ARGUMENT` if a row is not whole heads, or the rows are not whole sequences.
        /// @throws `OUT_OF_RANGE` if a position or a length is past the rows of the keys.
        /// @python none
        /// @example
        /// const [q, keys, values, qGrad, keysGrad, valuesGrad] = Array.from({ length: 6 }, () => zeros([2, 4]));
        /// const positions = array(Uint32Array.of(0, 1));
        /// await nn.attentionBackward(
        ///   device, q, keys, values, positions, 4, ones([2, 4]), qGrad, keysGrad, valuesGrad,
        /// );
        /// console.log(await valuesGrad.column(0).toArray()); // ≈ [1.5, 0.5]
        "attentionBackward",
        [
            alike("q"),
            cached("keys"),
            cached("values"),
            POSITIONS,
            HEAD_SIZE,
            GRAD,
            alike("qGrad").written(),
            cached("keysGrad").written(),
            cached("valuesGrad").written(),
            SCALE,
            flag("causal"),
            SEQUENCES
        ],
        backward,
        |_, values| Arguments::of(values).check()
    },
];
