//! Each triangular system is halved until one workgroup can substitute, so most of the work is in the products between the halves.

use std::ops::Range;

use crate::array::{Banded, View};
use crate::error::Result;
use crate::gpu::{Work, check_dispatch_count};
use crate::kernels::formula::Input;
use crate::kernels::gemm::{Product, gemm};
use crate::kernels::matvec::multiply;
use crate::kernels::substitute::{largest_order, substitute};
use crate::shaders::formulas::arithmetic;

/// b ← A⁻¹b, where A's band is within one triangle. b is a vector or a matrix, and only a vector for a narrower band.
pub fn solve(work: &mut Work, Banded { view: a, band }: &Banded, b: &View) -> Result {
    let (n, order, band) = (a.rows, largest_order(&work.tuning, b), *band);
    if n <= order {
        return substitute(work, a, band, b);
    }
    // Each block is a dispatch, and so is each product between them. Too many are refused now, since planning
    // up to the limit would take seconds.
    check_dispatch_count(2 * u64::from(n.div_ceil(order)) - 1)?;
    let block = |rows: &Range<u32>, cols: &Range<u32>| {
        a.block(rows.start, cols.start, rows.end - rows.start, cols.end - cols.start)
    };
    let middle = n.div_ceil(order) / 2 * order;
    // Each half, and the part of it that lies within the band's reach of the other half.
    let reach = (band.width() - 1).min(n.into()) as u32;
    let mut halves = [(0..middle, middle.saturating_sub(reach)..middle), (middle..n, middle..n.min(middle + reach))];
    if !band.is_lower() {
        halves.reverse();
    }
    let [(first, known), (second, unknown)] = halves;

    solve(work, &Banded { view: block(&first, &first), band }, &b.row_range(first))?;
    let (coupling, solved) = (block(&unknown, &known), b.row_range(known.clone()));
    let formula = arithmetic::TAKEN_FROM.updating([Input::Value], [&b.row_range(unknown.clone())]);
    if b.cols == 1 {
        let band = band.seen_from(unknown.start, known.start, coupling.shape());
        multiply(work, &Banded { view: coupling, band }, &solved, &formula)?;
    } else {
        gemm(work, Product::new(b.dtype, &coupling, &solved), formula)?;
    }
    solve(work, &Banded { view: block(&second, &second), band }, &b.row_range(second))
}
