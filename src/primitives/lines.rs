//! The primitives that work along one axis: running totals, sorts and searches.

use super::prelude::*;
use crate::array::{Cuts, regroup};
use crate::call::check_size;
use crate::kernels::scan::scan;
use crate::math::{choosing, sorting};

/// Makes the lines along an axis the columns of a batch.
pub const fn along(axis: usize) -> Cuts {
    [axis, axis + 1]
}

/// Arrays that were cut `along` an axis, with their lines as the rows of few and large matrices.
pub fn as_rows<const COUNT: usize>(arrays: [&Value; COUNT]) -> [View; COUNT] {
    let mut views = arrays.map(|array| array.view().transposed());
    regroup(&mut views.each_mut());
    views
}

fn scan_rule(_: &Work, [x, axis, _, out]: &mut [Value; 4]) -> Result {
    let (dtype, shape) = (x.tensor().dtype().summed(), x.shape());
    match axis.axis() {
        Some(axis) => {
            x.loaded_as(dtype).cut(along(axis));
            out.gives(&shape, dtype)?.cut(along(axis));
        }
        None => {
            x.loaded_as(dtype).cut([0, shape.len()]);
            out.gives(&[shape::count(&shape).min(u32::MAX.into()) as u32], dtype)?.cut(along(0));
        }
    }
    Ok(())
}

fn sort_rule(work: &Work, [x, axis, wants_positions, out]: &mut [Value; 4]) -> Result {
    let (own, shape) = (x.tensor().dtype(), x.shape());
    let cuts = along(axis.axis().unwrap_or(shape.len() - 1));
    check_ordered(own)?;
    // A position is sorted together with its element.
    let bytes_each = own.compared().bytes() * if wants_positions.is_set() { 2 } else { 1 };
    check_size(work.engine, "the working copy of x", shape::count(&shape).saturating_mul(bytes_each))?;
    x.loaded_as(own.compared()).cut(cuts);
    let (dtype, needed) =
        if wants_positions.is_set() { (Dtype::U32, Dtype::U32) } else { (own.moved(), own.compared()) };
    out.gives(&shape, dtype).map(|out| out.loaded_as(needed).cut(cuts))
}

fn largest_rule(_: &Work, [x, k, axis, values, indices]: &mut [Value; 5]) -> Result {
    let axis = axis.axis().unwrap_or(x.tensor().rank() - 1);
    let shape = shape::replacing(&x.shape(), axis, &[k.size()]);
    x.stored_as(Dtype::F32).cut(along(axis));
    values.gives(&shape, Dtype::F32)?.cut(along(axis));
    indices.gives(&shape, Dtype::U32).map(|indices| indices.cut(along(axis)))
}

fn search_rule(_: &Work, [sorted, values, _, out]: &mut [Value; 4]) -> Result {
    ensure!(sorted.tensor().rank() == 1, "sorted must be a vector; received shape {}", shape::shown(&sorted.shape()));
    let [own, other] = [&sorted, &values].map(|array| array.tensor().dtype().compared());
    let dtype = if own == other { own } else { own.widened(other) };
    check_ordered(dtype)?;
    out.gives(&values.shape(), Dtype::U32)?.cut([0, 0]);
    [sorted, values].into_iter().for_each(|array| array.loaded_as(dtype).cut([0, 0]));
    Ok(())
}

pub static PRIMITIVES: &[Primitive] = &[
    export! {
        /// Running sums along an axis, or through the whole array. If it `multiplies`, they are products, and that of
        /// no stretch may be out of range.
        "scan",
        [operand("x"), AXIS, flag("multiplies"), OUT.in_place()],
        |work, [x, _, multiplies, out]| {
            let [x, out] = &as_rows([x, out]);
            scan(work, x, multiplies.is_set(), out)
        },
        scan_rule
    }
    .primitive(HasRule),
    export! {
        /// Each line along an axis in ascending order, or else the positions of its elements in that order.
        "sort",
        [operand("x"), AXIS, flag("wantsPositions"), OUT.in_place()],
        |work, [x, _, wants_positions, out]| {
            let [x, out] = &as_rows([x, out]);
            if wants_positions.is_set() { sorting::positions(work, x, out) } else { sorting::sort(work, x, out) }
        },
        sort_rule
    }
    .primitive(HasRule),
    export! {
        /// The k largest f32 of each line along an axis, which has that many, and their positions.
        "largest",
        [operand("x"), size("k", K), AXIS, result("values"), result("indices")],
        |work, [x, _, _, values, indices]| {
            let [x, values, indices] = &as_rows([x, values, indices]);
            choosing::top_k(work, x, values, indices)
        },
        largest_rule
    }
    .primitive(HasRule),
    export! {
        /// Where each value would go in a sorted vector: before the elements that equal it, or if `isRight` after them.
        "search",
        [operand("sorted"), operand("values"), flag("isRight"), OUT],
        |work, [sorted, values, is_right, out]| sorting::search(
            work,
            sorted.view(),
            values.view(),
            is_right.is_set(),
            out.view()
        ),
        search_rule
    }
    .primitive(Derivative::None("its results are whole numbers")),
];
