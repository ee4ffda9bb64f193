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
    export!(
        "attention",
        "Row i of q attends to rows 0 to positions[i] of keys and values. Rows hold heads end to end, and consecutive \
         heads of q share each head of the keys. The rows may be several `sequences`, all padded alike, each with its \
         own keys and counting its own positions. With `causal: false`, pass the length of each sequence in place of \
         positions: all its rows attend to that many keys. scale is 1/√headSize by default. A row that sees no key, \
         as with a length of 0 or 4294967295 for none, is NaN.",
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
    ),
    export!(
        "attentionBackward",
        "Adds the gradients of `attention` to qGrad, keysGrad and valuesGrad. It takes the same arguments, with grad, \
         the gradient of the output, in place of out.",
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
    ),
];
