//! Declares arithmetic and copies.

use super::params::*;
use crate::array::Dtype;
use crate::kernels::Factor;
use crate::kernels::map::{copy, fill};
use crate::shaders::formulas::arithmetic::{DIFFERENCE, PRODUCT, QUOTIENT};
use crate::shaders::formulas::sum::SUM_OF;

const FLOATS: Dtypes = Dtypes::FLOATS;
const REALS: Dtypes = Dtypes::REALS;

const fn binary(types: Dtypes) -> [Param; 3] {
    [alike("a").stored(types), alike("b").stored(types), OUT.stored(types)]
}

pub static OPERATIONS: &[Export] = &[
    export! {
        /// Adds two arrays: out = a + b.
        ///
        /// Integers wrap around.
        /// @python np.add
        /// @see expr
        /// @example
        /// const out = zeros(2);
        /// await nn.add(device, array(Float32Array.of(1, 2)), array(Float32Array.of(10, 20)), out);
        /// console.log(await out.toArray()); // → [11, 22]
        "add",
        binary(FLOATS.and(Dtype::U32)),
        |work, [a, b, out]| set(work, out, &SUM_OF, [a, b])
    },
    export! {
        /// Subtracts one array from another: out = a − b.
        /// @python np.subtract
        /// @see expr
        /// @example
        /// const out = zeros(2);
        /// await nn.subtract(device, array(Float32Array.of(10, 20)), array(Float32Array.of(1, 2)), out);
        /// console.log(await out.toArray()); // → [9, 18]
        "subtract",
        binary(FLOATS),
        |work, [a, b, out]| set(work, out, &DIFFERENCE, [a, b])
    },
    export! {
        /// Multiplies two arrays, element by element: out = a · b.
        /// @python np.multiply
        /// @see expr
        /// @example
        /// const out = zeros(2);
        /// await nn.multiply(device, array(Float32Array.of(1, 2)), array(Float32Array.of(10, 20)), out);
        /// console.log(await out.toArray()); // → [10, 40]
        "multiply",
        binary(FLOATS),
        |work, [a, b, out]| set(work, out, &PRODUCT, [a, b])
    },
    export! {
        /// Divides one array by another, element by element: out = a / b.
        /// @python np.divide
        /// @see expr
        /// @example
        /// const out = zeros(2);
        /// await nn.divide(device, array(Float32Array.of(1, 6)), array(Float32Array.of(4, 2)), out);
        /// console.log(await out.toArray()); // ≈ [0.25, 3]
        "divide",
        binary(FLOATS),
        |work, [a, b, out]| set(work, out, &QUOTIENT, [a, b])
    },
    export! {
        /// Multiplies an array by a number: out = factor · x.
        /// @param factor A finite number.
        /// @python torch.Tensor.mul_
        /// @see expr
        /// @example
        /// const x = array([1, 2]);
        /// await nn.scale(device, x, 10);
        /// console.log(await x.toArray()); // → [10, 20]
        "scale",
        [X.stored(FLOATS), scalar_param("factor", Range::Finite), OUT.stored(FLOATS).or_first()],
        |work, [x, factor, out]| set(work, out, &PRODUCT, [x, factor])
    },
    export! {
        /// Adds one array to another, in place: out += x.
        /// @param out What is added to, in the shape of x.
        /// @python torch.Tensor.add_
        /// @see expr.into
        /// @example
        /// const total = array([10, 20]);
        /// await nn.accumulate(device, array([1, 2]), total);
        /// console.log(await total.toArray()); // → [11, 22]
        "accumulate",
        [X.stored(FLOATS), OUT.stored(FLOATS)],
        |work, [x, out]| update(work, [out], &SUM_OF, [x])
    },
    export! {
        /// Sets every element of an array to one value.
        /// @param value It may be infinite or NaN.
        /// @python np.ndarray.fill
        /// @see full
        /// @example
        /// const x = zeros(2);
        /// await nn.fill(device, x, 7);
        /// console.log(await x.toArray()); // → [7, 7]
        "fill",
        [X.stored(REALS).written(), scalar_param("value", Range::Any)],
        |work, [x, value]| fill(work, x.view(), value.scalar())
    },
    export! {
        /// Sets every element of an array to zero.
        /// @python torch.Tensor.zero_
        /// @see zeros
        /// @example
        /// const x = array([1, 2]);
        /// await nn.clear(device, x);
        /// console.log(await x.toArray()); // → [0, 0]
        "clear",
        [X.stored(REALS).written()],
        |work, [x]| fill(work, x.view(), &Factor::real(x.dtype(), 0.0))
    },
    export! {
        /// Copies one array into another: out = x.
        ///
        /// It converts between layouts, and between f32, f16 and bf16, rounding to nearest even.
        /// @python np.copyto
        /// @see astype
        /// @example
        /// const out = zeros(2, { dtype: BFloat16Array });
        /// await nn.copy(device, array(Float32Array.of(1, 257)), out);
        /// console.log(await out.toArray()); // → [1, 256]
        "copy",
        [X.stored(REALS), OUT.stored(REALS)],
        |work, [x, out]| copy(work, x.view(), out.view())
    },
];
