//! What the methods of both engines agree on: statuses, limits, messages, and when a singular value counts.

use crate::array::View;
use crate::error::{Code, Error, Result};

/// What `info` has beyond the order of the matrix, if that is not as expected.
pub const MISSHAPEN: u32 = 2;

/// What `info` has beyond the order of the matrix, if L does not fit the type.
pub const LOST_MULTIPLIER: u32 = 3;

/// Past these, some GPU thread's loops would run too long.
const MOST_OF_SHORTER_SIDE: u32 = 1 << 15;
const MOST_OF_LONGER_SIDE: u32 = 1 << 25;

/// What is done with a matrix, as far as that decides the largest buffer.
#[derive(Clone, Copy, PartialEq)]
pub enum Job {
    /// It is copied, and perhaps factored.
    Copy,
    Eigen,
    Svd,
}

pub fn check_sides(rows: u32, cols: u32) -> Result {
    let (short, long) = (rows.min(cols), rows.max(cols));
    ensure!(
        short <= MOST_OF_SHORTER_SIDE && long <= MOST_OF_LONGER_SIDE,
        TooLarge,
        "a {rows} × {cols} matrix is too large for this device: its sides may be {MOST_OF_SHORTER_SIDE} and \
         {MOST_OF_LONGER_SIDE} at most"
    );
    Ok(())
}

/// What is asked of a matrix of any rank.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Rank,
    Inverse,
    /// For these right-hand sides.
    Solution(&'a View),
}

/// NumPy's default is ε·max(m, n). But rounding errors grow only as the root of the longer side, and in f32 a million
/// rows would drop a tenth of the range. So that side counts as this many times its root, and never as more than it is.
const ROOTS_OF_LONGER_SIDE: f64 = 2.0;
/// A rank is clear if the bound for the condition number is within this share of what `rcond` allows.
pub const MARGIN: f64 = 0.85;

pub fn default_rcond(a: &View) -> f64 {
    let [short, long] = [a.rows.min(a.cols), a.rows.max(a.cols)].map(f64::from);
    a.dtype.epsilon() * short.max(long.min(ROOTS_OF_LONGER_SIDE * long.sqrt()))
}

/// These two are for finding the shortest solution; see gpu/linalg/shortest.rs.
pub const PROJECTION_ROUNDS: u32 = 3;
/// Times the order of the Gram matrix: the roundings by which its diagonal is raised.
pub const GRAM_RAISE: f64 = 4.0;

pub fn not_sorted(place: u32) -> Error {
    let message = format!("the array to search must be sorted, but its element {place} is less than that before");
    Error::new(Code::InvalidArgument, message)
}
