//! Triangular solves, by halving: most of the work is then a product. Nothing is inverted, so NaN
//! and infinity spread as they do in plain substitution.

use std::ops::Range;

use crate::array::{Band, View};
use crate::error::Result;
use crate::gpu::{Work, check_dispatch_count};
use crate::kernels::formula::{Arg, BLAS, Formula, update};
use crate::kernels::gemm::{Product, gemm};
use crate::kernels::reduce::{Reduction, Terms, reduce};
use crate::kernels::substitute::{largest_order, substitute};

/// b ← a⁻¹b, where `band` is within one triangle.
pub fn solve(work: &mut Work, a: &View, band: Band, unit: bool, b: &View) -> Result {
    let (n, order) = (a.rows, largest_order(work.gpu, b));
    if n <= order {
        return substitute(work, a, band, unit, b);
    }
    // Each block is a dispatch, and so is each product between them. Planning that many would take long.
    check_dispatch_count(2 * u64::from(n.div_ceil(order)) - 1)?;
    let block = |rows: &Range<u32>, cols: &Range<u32>| {
        a.block(rows.start, cols.start, rows.end - rows.start, cols.end - cols.start)
    };
    let middle = n.div_ceil(order) / 2 * order;
    // Only the rows within the band's reach of the middle tie the halves together.
    let reach = (band.width() - 1).min(n.into()) as u32;
    let mut halves = [(0..middle, middle.saturating_sub(reach)..middle), (middle..n, middle..n.min(middle + reach))];
    if !band.is_lower() {
        halves.reverse();
    }
    let [(first, known), (second, unknown)] = halves;

    solve(work, &block(&first, &first), band, unit, &b.row_range(first))?;
    let (tie, solved) = (block(&unknown, &known), b.row_range(known.clone()));
    let formula = Formula::new(&BLAS, "subtract", [update(&b.row_range(unknown.clone())), Arg::Value]);
    if b.cols == 1 {
        let terms = Terms {
            band: band.seen_from(unknown.start, known.start, tie.shape()),
            ..Terms::with_vector(&tie, &solved)
        };
        reduce(work, Reduction::products(b.dtype), &terms, &formula)?;
    } else {
        gemm(work, Product::new(b.dtype, &tie, &solved), formula)?;
    }
    solve(work, &block(&second, &second), band, unit, &b.row_range(second))
}
