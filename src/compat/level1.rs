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
    export!(
        "sscal dscal cscal zscal",
        "Scales a vector: x ← αx. It always multiplies, so α = 0 leaves NaN where x is not finite.",
        [SIZE_N, ALPHA, X.written()],
        |work, [_, alpha, x]| vectors::scale(work, alpha.scalar(), x.view())
    )
    .with(Quirks { is_idle: |call| !call.dtype.is_complex() && alpha_is(call, 1.0), ..FORWARD_ONLY }),
    export!(
        "- - csscal zdscal",
        "Scales a complex vector by a real number: x ← αx.",
        [SIZE_N, ALPHA.of(RealPart), X.written()],
        |work, [_, alpha, x]| vectors::scale_by_real(work, alpha.scalar(), x.view())
    )
    .with(Quirks { is_idle: |call| alpha_is(call, 1.0), ..FORWARD_ONLY }),
    export!(
        "sswap dswap cswap zswap",
        "Exchanges two vectors, bit for bit: x ↔ y.",
        [SIZE_N, X.written(), Y.written()],
        |work, [_, x, y]| vectors::swap(work, x.view(), y.view())
    )
    .with(LEVEL_1),
    export!("scopy dcopy ccopy zcopy", "Copies a vector, bit for bit: y ← x.", [SIZE_N, X, Y.written()], |work,
                                                                                                            [
        _,
        x,
        y,
    ]| copy(
        work,
        x.view(),
        y.view()
    ))
    .with(LEVEL_1),
    export!(
        "saxpy daxpy caxpy zaxpy",
        "Adds a multiple of one vector to another: y ← αx + y.",
        [SIZE_N, ALPHA, X, Y.written()],
        |work, [_, alpha, x, y]| vectors::axpy(work, alpha.scalar(), x.view(), y.view())
    )
    .with(Quirks { is_idle: alpha_is_zero, ..LEVEL_1 }),
    export!(
        "srot drot csrot zdrot",
        "Applies a plane rotation: (x, y) ← (cx + sy, cy − sx).",
        [
            SIZE_N,
            X.written(),
            Y.written(),
            scalar_param("c", Range::Finite).of(RealPart),
            scalar_param("s", Range::Finite).of(RealPart)
        ],
        |work, [_, x, y, c, s]| vectors::rotate(work, x.view(), y.view(), c.scalar(), s.scalar())
    )
    .with(Quirks { nan_subject: Some("c and s"), ..LEVEL_1 }),
    export!(
        "srotm drotm",
        "Applies a modified rotation: (x, y) ← (h11·x + h12·y, h21·x + h22·y), where param is [flag, h11, h21, h12, \
         h22]. Flag −1 uses all four; 0 takes h11 = h22 = 1; 1 takes h12 = 1 and h21 = −1; −2 does nothing.",
        [SIZE_N, X.written(), Y.written(), Param::numbers("param", 5)],
        |work, [_, x, y, param]| rotation(param)?.map_or(Ok(()), |h| vectors::mix(work, x.view(), y.view(), h))
    )
    .with(Quirks { is_void: rotates_by_identity, ..LEVEL_1 }),
    export!("sdot ddot cdotu zdotu", "The dot product Σ xᵢyᵢ.", [SIZE_N, X, Y, answer("dot")], |work,
                                                                                                     [
        _,
        x,
        y,
        out,
    ]| {
        vectors::dot(work, x.view(), y.view(), out.view())
    })
    .with(LEVEL_1),
    export!("- - cdotc zdotc", "The dot product Σ conj(xᵢ)·yᵢ.", [SIZE_N, X, Y, answer("dot")], |work,
                                                                                                       [
        _,
        x,
        y,
        out,
    ]| {
        vectors::dot(work, &x.view().conjugated_if(true), y.view(), out.view())
    })
    .with(LEVEL_1),
    export!(
        "dsdot",
        "The dot product Σ xᵢyᵢ of single-precision vectors, in double precision.",
        [SIZE_N, X, Y, answer("dot").of(Double)],
        |work, [_, x, y, out]| vectors::wide_dot(work, x.view(), y.view(), out.view())
    )
    .with(LEVEL_1),
    export!(
        "sdsdot",
        "sb + Σ xᵢyᵢ, summed in double precision and then rounded to single.",
        [SIZE_N, scalar_param("sb", Range::Finite), X, Y, answer("dot")],
        |work, [_, sb, x, y, out]| vectors::narrowed_dot(work, sb.scalar(), x.view(), y.view(), out.view())
    )
    .with(Quirks { empty_answer: first_term, ..LEVEL_1 }),
    export!(
        "sasum dasum scasum dzasum",
        "The sum of magnitudes Σ |xᵢ|, where that of a complex number is |re| + |im|.",
        [SIZE_N, X, answer("asum").of(RealPart)],
        |work, [_, x, out]| vectors::asum(work, x.view(), out.view())
    )
    .with(FORWARD_ONLY),
    export!(
        "snrm2 dnrm2 scnrm2 dznrm2",
        "The Euclidean norm, with no overflow or underflow on the way. It is NaN if any element is.",
        [SIZE_N, X, answer("nrm2").of(RealPart)],
        |work, [_, x, out]| vectors::nrm2(work, x.view(), out.view())
    )
    .with(LEVEL_1),
    export!(
        "isamax idamax icamax izamax",
        "The first position of the largest magnitude, counting from 0, where that of a complex number is |re| + \
         |im|. NaN is skipped. With no elements it is −1, which is 2³² − 1 in `out`.",
        [SIZE_N, X, answer("index").of(Integers)],
        |work, [_, x, out]| vectors::iamax(work, x.view(), out.view())
    )
    .with(Quirks { empty_answer: |_| Some([u32::MAX; 4]), ..FORWARD_ONLY }),
];
