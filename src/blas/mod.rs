//! What each BLAS routine means, in terms of kernels. A routine is declared once for all its
//! precisions; argument checks, JavaScript exports and types all come from that declaration.

pub mod call;
mod level1;
mod level2;
mod level3;
pub mod rotations;
pub mod routine;
mod solve;

use self::routine::Routine;

pub fn routines() -> impl Iterator<Item = &'static Routine> {
    [level1::ROUTINES, level2::ROUTINES, level3::ROUTINES].into_iter().flatten()
}
