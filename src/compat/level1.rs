//! Declares the routines on vectors.

use super::params::*;
use super::quick_return::{alpha_is, alpha_is_zero, scalars};
use super::routine::{LEVEL_1, Quirks, Routine};
use crate::call::Call;
use crate::call::prelude::*;
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::map::copy;
use crate::math::vectors;

const FORWARD_ONLY: Quirks = Quirks { allows_negative_increments: false, ..LEVEL_1 };

/// A number that is returned under `key`, unless the caller passes a GPU vector for it.
const fn answer(key: &'static str) -> Param {
    array("out", Shape::Single("one number")).or_returned(key)
}

/// The matrix that rotm's `param` stands for, column by column, or nothing for the identity.
fn rotation(param: &Value) -> Result<Option<[f64; 4]>> {
    match *param.numbers() {
        [-2.0, ..] => Ok(None),
        [-1.0, h11, h21, h12, h22] => Ok(Some([h11, h21, h12, h22])),
        [0.0, _, h21, h12, _] => Ok(Some([1.0, h21, h12, 1.0])),
        [1.0, h11, _, _, h22] => Ok(Some([h11, -1.0, 1.0, h22])),
        _ => fail!("param[0] (flag) must be one of -2, -1, 0, or 1"),
    }
}

fn rotates_by_identity(call: &Call) -> Result<bool> {
    call.values.last().map_or(Ok(false), |param| Ok(rotation(param)?.is_none()))
}

fn first_term(call: &Call) -> Option<[u32; 4]> {
    if let Factor::Known(_, bits) = scalars(call).next()? { Some(*bits) } else { None }
}

pub static ROUTINES: &[Routine] = &[
    export! {
        /// Scales a vector: x ← αx.
        ///
        /// It always multiplies, so α = 0 leaves NaN where x is not finite.
        /// @throws `INVALID_ARGUMENT` if `incx` is negative.
        /// @python scipy.linalg.blas.sscal
        /// @see expr.into
        /// @example
        /// const { x } = await sscal(device, 2, 10, Float32Array.of(1, 2), 1);
        /// console.log(x); // → [10, 20]
        "sscal dscal cscal zscal",
        [SIZE_N, ALPHA, X.written()],
        |work, [_, alpha, x]| vectors::scale(work, alpha.scalar(), x.view())
    }
    .with(Quirks { is_idle: |call| !call.dtype.is_complex() && alpha_is(call, 1.0), ..FORWARD_ONLY }),
    export! {
        /// Scales a complex vector by a real number: x ← αx.
        /// @throws `INVALID_ARGUMENT` if `incx` is negative.
        /// @python scipy.linalg.blas.csscal
        /// @see expr.into
        /// @example
        /// const { x } = await csscal(device, 1, 10, new Complex32Array([1, 2]), 1);
        /// console.log(x[0].re, x[0].im); // → 10 20
        "- - csscal zdscal",
        [SIZE_N, ALPHA.of(RealPart), X.written()],
        |work, [_, alpha, x]| vectors::scale_by_real(work, alpha.scalar(), x.view())
    }
    .with(Quirks { is_idle: |call| alpha_is(call, 1.0), ..FORWARD_ONLY }),
    export! {
        /// Exchanges two vectors, bit for bit: x ↔ y.
        /// @python scipy.linalg.blas.sswap
        /// @example
        /// const { x, y } = await sswap(device, 2, Float32Array.of(1, 2), 1, Float32Array.of(3, 4), 1);
        /// console.log(x, y); // → [3, 4] [1, 2]
        "sswap dswap cswap zswap",
        [SIZE_N, X.written(), Y.written()],
        |work, [_, x, y]| vectors::swap(work, x.view(), y.view())
    }
    .with(LEVEL_1),
    export! {
        /// Copies a vector, bit for bit: y ← x.
        /// @python np.copyto, scipy.linalg.blas.scopy
        /// @see astype
        /// @example
        /// // Every second element of x.
        /// const { y } = await scopy(device, 2, Float32Array.of(1, 2, 3), 2, new Float32Array(2), 1);
        /// console.log(y); // → [1, 3]
        "scopy dcopy ccopy zcopy",
        [SIZE_N, X, Y.written()],
        |work, [_, x, y]| copy(work, x.view(), y.view())
    }
    .with(LEVEL_1),
    export! {
        /// Adds a multiple of one vector to another: y ← αx + y.
        /// @python scipy.linalg.blas.saxpy
        /// @see expr.into
        /// @example
        /// const { y } = await saxpy(device, 2, 10, Float32Array.of(1, 2), 1, Float32Array.of(3, 4), 1);
        /// console.log(y); // → [13, 24]
        "saxpy daxpy caxpy zaxpy",
        [SIZE_N, ALPHA, X, Y.written()],
        |work, [_, alpha, x, y]| vectors::axpy(work, alpha.scalar(), x.view(), y.view())
    }
    .with(Quirks { is_idle: alpha_is_zero, ..LEVEL_1 }),
    export! {
        /// Turns each point (xᵢ, yᵢ) about the origin: (x, y) ← (cx + sy, cy − sx).
        /// @param c The cosine of the angle.
        /// @param s Its sine.
        /// @python scipy.linalg.blas.srot
        /// @see srotg
        /// @example
        /// const { x, y } = await srot(device, 1, Float32Array.of(3), 1, Float32Array.of(4), 1, 0.6, 0.8);
        /// console.log(x, y); // ≈ [5] [0]
        "srot drot csrot zdrot",
        [
            SIZE_N,
            X.written(),
            Y.written(),
            scalar_param("c", Range::Finite).of(RealPart),
            scalar_param("s", Range::Finite).of(RealPart)
        ],
        |work, [_, x, y, c, s]| vectors::rotate(work, x.view(), y.view(), c.scalar(), s.scalar())
    }
    .with(Quirks { nan_subject: Some("c and s"), ..LEVEL_1 }),
    export! {
        /// Applies a modified rotation to each point (xᵢ, yᵢ): (x, y) ← (h11·x + h12·y, h21·x + h22·y).
        /// @param param The typed array [flag, h11, h21, h12, h22], as `srotmg` gives it. Flag −1 uses all four; 0
        ///   takes h11 = h22 = 1; 1 takes h12 = 1 and h21 = −1; −2 does nothing.
        /// @throws `INVALID_ARGUMENT` for any other flag.
        /// @python scipy.linalg.blas.srotm
        /// @example
        /// const param = Float32Array.of(-1, 1, 3, 2, 4);
        /// const { x, y } = await srotm(device, 1, Float32Array.of(1), 1, Float32Array.of(10), 1, param);
        /// console.log(x, y); // → [21] [43]
        "srotm drotm",
        [SIZE_N, X.written(), Y.written(), Param::numbers("param", 5)],
        |work, [_, x, y, param]| rotation(param)?.map_or(Ok(()), |h| vectors::mix(work, x.view(), y.view(), h))
    }
    .with(Quirks { is_void: rotates_by_identity, ..LEVEL_1 }),
    export! {
        /// The dot product Σ xᵢyᵢ.
        /// @python np.dot, scipy.linalg.blas.sdot
        /// @see matmul
        /// @example
        /// const { dot } = await sdot(device, 3, Float32Array.of(1, 2, 3), 1, Float32Array.of(1, 0, 2), 1);
        /// console.log(dot); // → 7
        "sdot ddot cdotu zdotu",
        [SIZE_N, X, Y, answer("dot")],
        |work, [_, x, y, out]| { vectors::dot(work, x.view(), y.view(), out.view()) }
    }
    .with(LEVEL_1),
    export! {
        /// The dot product of complex vectors, with the first conjugated: Σ conj(xᵢ)·yᵢ.
        /// @python np.vdot, scipy.linalg.blas.cdotc
        /// @see expr.sum
        /// @example
        /// const x = new Complex32Array([3, 4]);
        /// const { dot } = await cdotc(device, 1, x, 1, x, 1);
        /// console.log(dot.re, dot.im); // → 25 0
        "- - cdotc zdotc",
        [SIZE_N, X, Y, answer("dot")],
        |work, [_, x, y, out]| { vectors::dot(work, &x.view().conjugated_if(true), y.view(), out.view()) }
    }
    .with(LEVEL_1),
    export! {
        /// The dot product Σ xᵢyᵢ of f32 vectors, in f64.
        /// @python none
        /// @example
        /// const { dot } = await dsdot(device, 2, Float32Array.of(2 ** 24, 1), 1, Float32Array.of(1, 1), 1);
        /// console.log(dot); // → 16777217
        "dsdot",
        [SIZE_N, X, Y, answer("dot").of(Double)],
        |work, [_, x, y, out]| vectors::wide_dot(work, x.view(), y.view(), out.view())
    }
    .with(LEVEL_1),
    export! {
        /// A number plus a dot product, sb + Σ xᵢyᵢ, summed in f64 and then rounded to f32.
        /// @param sb What the sum starts from.
        /// @python none
        /// @example
        /// const { dot } = await sdsdot(device, 2, 100, Float32Array.of(1, 2), 1, Float32Array.of(3, 4), 1);
        /// console.log(dot); // → 111
        "sdsdot",
        [SIZE_N, scalar_param("sb", Range::Finite), X, Y, answer("dot")],
        |work, [_, sb, x, y, out]| vectors::narrowed_dot(work, sb.scalar(), x.view(), y.view(), out.view())
    }
    .with(Quirks { empty_answer: first_term, ..LEVEL_1 }),
    export! {
        /// The sum of a vector's magnitudes, Σ |xᵢ|.
        ///
        /// Here that of a complex number is |re| + |im|.
        /// @throws `INVALID_ARGUMENT` if `incx` is negative.
        /// @python scipy.linalg.blas.sasum
        /// @see norm
        /// @example
        /// const { asum } = await sasum(device, 3, Float32Array.of(1, -2, 3), 1);
        /// console.log(asum); // → 6
        "sasum dasum scasum dzasum",
        [SIZE_N, X, answer("asum").of(RealPart)],
        |work, [_, x, out]| vectors::asum(work, x.view(), out.view())
    }
    .with(FORWARD_ONLY),
    export! {
        /// The Euclidean length of a vector, with no overflow or underflow on the way.
        ///
        /// It is NaN if any element is.
        /// @python np.linalg.norm, scipy.linalg.blas.snrm2
        /// @see norm
        /// @example
        /// const { nrm2 } = await snrm2(device, 2, Float32Array.of(3, 4), 1);
        /// console.log(nrm2); // ≈ 5
        "snrm2 dnrm2 scnrm2 dznrm2",
        [SIZE_N, X, answer("nrm2").of(RealPart)],
        |work, [_, x, out]| vectors::nrm2(work, x.view(), out.view())
    }
    .with(LEVEL_1),
    export! {
        /// The first position of a vector's largest magnitude, counting from 0.
        ///
        /// Here that of a complex number is |re| + |im|. NaN is skipped. With no elements it is −1, which is 2³² − 1 in
        /// `out`.
        /// @throws `INVALID_ARGUMENT` if `incx` is negative.
        /// @python scipy.linalg.blas.isamax
        /// @see expr.argmax
        /// @example
        /// const { index } = await isamax(device, 3, Float32Array.of(1, -5, 3), 1);
        /// console.log(index); // → 1
        "isamax idamax icamax izamax",
        [SIZE_N, X, answer("index").of(Integers)],
        |work, [_, x, out]| vectors::iamax(work, x.view(), out.view())
    }
    .with(Quirks { empty_answer: |_| Some([u32::MAX; 4]), ..FORWARD_ONLY }),
];
