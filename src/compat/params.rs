//! The parameters that routines have in common, and what their options do to a matrix.

use crate::array::{Band, Banded, View};
use crate::call::prelude::*;
use crate::math::Side;

pub const SIZE_M: Param = size("m", M);
pub const SIZE_N: Param = size("n", N);
pub const SIZE_K: Param = size("k", K);
pub const ALPHA: Param = scalar_param("alpha", Range::Finite);
pub const BETA: Param = scalar_param("beta", Range::Finite);

pub const X: Param = array("x", vector(N)).or_on_host();
pub const Y: Param = array("y", vector(N)).or_on_host();
pub const A: Param = array("A", matrix(M, N)).or_on_host();
pub const B: Param = array("B", matrix(M, N)).or_on_host();
pub const C: Param = array("C", matrix(M, N)).or_on_host().written();

const OPERATIONS: &[Word] = &[Word::NoTranspose, Word::Transpose, Word::ConjugateTranspose];
pub const TRANS: Param = word("trans", OPERATIONS).sets(Switch::TransA);
pub const TRANS_A: Param = word("transA", OPERATIONS).sets(Switch::TransA);
pub const TRANS_B: Param = word("transB", OPERATIONS).sets(Switch::TransB);
pub const UPLO: Param = word("uplo", &[Word::Lower, Word::Upper]).sets(Switch::Upper);
pub const DIAG: Param = word("diag", &[Word::Unit, Word::NonUnit]);
pub const SIDE: Param = word("side", &[Word::Left, Word::Right]).sets(Switch::RightSide);
pub const LAYOUT: &[Word] = &[Word::RowMajor, Word::ColumnMajor];

/// op(A)
pub fn op_view(trans: &Value, a: &View) -> View {
    if trans.is(Word::NoTranspose) {
        a.clone()
    } else {
        a.transposed().conjugated_if(trans.is(Word::ConjugateTranspose))
    }
}

/// op(A) of a band or a triangle
pub fn op(trans: &Value, a: Banded) -> Banded {
    if trans.is(Word::NoTranspose) { a } else { Banded { view: op_view(trans, &a.view), band: a.band.transposed() } }
}

/// The part of a matrix that `uplo` names.
pub fn triangle(uplo: &Value, a: &Value) -> Banded {
    let half = if uplo.is(Word::Lower) { Band::LOWER } else { Band::UPPER };
    Banded { view: a.view().clone(), band: a.array().band.within(half) }
}

/// op(A) of a triangular matrix
pub fn triangular([uplo, trans, diag]: [&Value; 3], a: &Value) -> Banded {
    let a = triangle(uplo, a);
    op(trans, Banded { view: a.view.unit_if(diag.is(Word::Unit)), ..a })
}

pub fn side(side: &Value) -> Side {
    if side.is(Word::Left) { Side::Left } else { Side::Right }
}
