//! Puts the status of a matrix into words.

use crate::array::Dtype;
use crate::error::{Code, Error};
use crate::math::conventions::{LOST_MULTIPLIER, MISSHAPEN};

/// What a status means if it is a column, counted from 1. One past the shorter side means another failure.
#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Singular,
    NotPositiveDefinite,
    NotFinite,
}

const NAME_A_TRIANGLE: &str = "To read only one triangle, pass { lower: true } or { lower: false }";

pub fn subject(index: Option<u32>) -> String {
    index.map_or("the matrix".into(), |index| format!("matrix {index} of the batch"))
}

impl Failure {
    pub fn explain(self, index: Option<u32>, (rows, cols): (u32, u32), dtype: Dtype, info: u32) -> Error {
        let (line, or_double) = (info - 1, if dtype.is_double() { "" } else { ", or Float64Array" });
        let (code, fault) = match (self, info.saturating_sub(rows.min(cols))) {
            (Self::Singular, 0) => (
                Code::Singular,
                format!(
                    "is singular: the pivot in column {line} is zero, or only rounding error. Try lstsq or pinv{or_double}"
                ),
            ),
            (Self::NotPositiveDefinite, 0) => (
                Code::NotPositiveDefinite,
                format!(
                    "is not positive definite: the pivot in column {line} is not positive, or only rounding error. Try \
                     adding a little to the diagonal{or_double}"
                ),
            ),
            (Self::NotFinite, 0) => (
                Code::NotFinite,
                format!("has NaN or infinity in {} {line}", if rows < cols { "row" } else { "column" }),
            ),
            (Self::Singular, MISSHAPEN) => (
                Code::NotTriangular,
                format!("is not triangular: it has numbers on both sides of its diagonal. {NAME_A_TRIANGLE}"),
            ),
            (_, MISSHAPEN) => {
                let kind = if dtype.is_complex() { "Hermitian" } else { "symmetric" };
                (Code::NotSymmetric, format!("is not {kind}. {NAME_A_TRIANGLE}"))
            }
            (_, LOST_MULTIPLIER) => (
                Code::OutOfRange,
                format!("has rows so different in scale that L does not fit its type. Try solve{or_double}"),
            ),
            _ => (Code::NoConvergence, "did not converge".into()),
        };
        Error::new(code, format!("{} {fault}", subject(index)))
    }
}
