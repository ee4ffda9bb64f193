//! The primitives that move elements by indices, or by a mask.

use super::lines::{along, as_rows};
use super::prelude::*;
use crate::kernels::Bounds;
use crate::kernels::Factor;
use crate::kernels::compact::compact;
use crate::kernels::indexed::{gather, scatter};
use crate::kernels::map::fill;

/// Has the plan get them as numbers that `Bounds::indices_of` takes.
fn as_indices<'a>(name: &str, indices: &'a mut Value) -> Result<&'a mut Value> {
    let dtype = indices.tensor().dtype();
    ensure!(!dtype.is_complex(), "{name} must be whole numbers; received a {}", dtype.name());
    Ok(indices.loaded_as(dtype.compared()))
}

fn gather_rule(_: &Work, [x, indices, axis, is_along, out]: &mut [Value; 5]) -> Result {
    let (own, picks, dtype) = (x.shape(), indices.shape(), x.tensor().dtype().moved());
    as_indices("indices", indices)?;
    // Without an axis, x counts as one line.
    let (first, end) = axis.axis().map_or((0, own.len()), |axis| (axis, axis + 1));
    let mut shape = [&own[..first], &picks, &own[end..]].concat();
    if is_along.is_set() {
        let others = |shape: &[u32]| (shape.len() == own.len()).then(|| shape::replacing(shape, first, &[1]));
        let Some(both) = others(&own).zip(others(&picks)).and_then(|(own, picks)| shape::common(&own, &picks)) else {
            let (own, picks) = (shape::shown(&own), shape::shown(&picks));
            fail!("shapes {own} and {picks} must have as many axes, and broadcast along all but axis {first}");
        };
        shape = shape::replacing(&both, first, &[picks[first]]);
        x.spread_over(&shape::replacing(&both, first, &[own[first]]));
        indices.spread_over(&shape).cut(along(first));
    } else {
        indices.cut([0, picks.len()]);
    }
    let has_choices = shape::count(&shape) == 0 || shape::count(&own[first..end]) > 0;
    ensure!(has_choices, "there are no elements to take, in shape {}", shape::shown(&own));
    x.loaded_as(dtype.computed()).cut([first, end]);
    out.gives(&shape, dtype).map(|out| out.cut([first, shape.len() - (own.len() - end)]))
}

fn gather_plan(work: &mut Work, [x, indices, _, is_along, out]: &[Value; 5]) -> Result {
    let ([out, table, indices], subject) = match is_along.is_set() {
        true => (as_rows([out, x, indices]), "takeAlong: the index"),
        false => {
            let [out, table] = as_rows([out, x]);
            ([out, table, indices.view().transposed()], "take: the index")
        }
    };
    let bounds = Bounds { subject, count: table.cols, allows_none: false };
    let indices = bounds.indices_of(work, &indices, true)?;
    gather(work, &table.transposed(), &indices.transposed(), bounds, &out.transposed())
}

fn scatter_rule(_: &Work, [ids, count, x, out]: &mut [Value; 4]) -> Result {
    let leading = ids.shape();
    as_indices("ids", ids)?.cut([0, leading.len()]);
    let (shape, dtype) =
        if x.is_absent() { (leading.clone(), Dtype::U32) } else { (x.shape(), x.tensor().dtype().summed()) };
    ensure!(
        shape.starts_with(&leading),
        "the shape of the values, {}, must start with that of ids, {}",
        shape::shown(&shape),
        shape::shown(&leading)
    );
    x.loaded_as(dtype).cut([0, leading.len()]);
    out.gives(&[&[count.size()], &shape[leading.len()..]].concat(), dtype).map(|out| out.cut([0, 1]))
}

fn scatter_plan(work: &mut Work, [ids, count, x, out]: &[Value; 4]) -> Result {
    let (ids, out) = (ids.view(), out.view());
    fill(work, out, &Factor::real(out.dtype, 0.0))?;
    if ids.is_empty() {
        return Ok(());
    }
    let subject = if x.is_absent() { "bincount: the value" } else { "segmentSum: the id" };
    let bounds = Bounds { subject, count: count.size(), allows_none: false };
    let indices = &bounds.indices_of(work, ids, false)?;
    let ones = out.counter(1, ids.shape(), (0, 0));
    match x.given().unwrap_or(&ones) {
        x if x.dtype.is_complex() => {
            x.parts().iter().zip(&out.parts()).try_for_each(|(x, out)| scatter(work, x, indices, bounds, out, true))
        }
        x => scatter(work, x, indices, bounds, out, true),
    }
}

fn compact_rule(_: &Work, [mask, x, out, count]: &mut [Value; 4]) -> Result {
    let (shape, own) = (mask.shape(), mask.tensor().dtype());
    ensure!(!own.is_complex(), "mask must be real; received a {}", own.name());
    mask.loaded_as(own.compared()).cut([0, 0]);
    let dtype = if x.is_absent() { Dtype::U32 } else { x.tensor().dtype().moved() };
    x.loaded_as(dtype.computed()).cut([0, 0]);
    out.gives(&[shape::count(&shape).min(u32::MAX.into()) as u32], dtype)?.cut([0, 0]);
    count.gives(&[], Dtype::U32).map(|count| count.cut([0, 0]))
}

fn compact_plan(work: &mut Work, [mask, x, out, count]: &[Value; 4]) -> Result {
    let (mask, count) = (mask.view(), count.view());
    if mask.is_empty() {
        return fill(work, count, &Factor::real(Dtype::U32, 0.0));
    }
    compact(work, x.given().unwrap_or(&mask.counter(0, mask.shape(), (0, 1))), mask, out.view(), count)
}

pub static PRIMITIVES: &[Primitive] = &[
    export! {
        /// The elements at some indices along an axis. All lines share those, or if it `isAlong`, each has its own.
        "gather",
        [operand("x"), operand("indices"), AXIS, flag("isAlong"), OUT],
        gather_plan,
        gather_rule
    }
    .primitive(HasRule),
    export! {
        /// For each id below `count`, the sum of the values that have it; or without values, how often it occurs.
        "scatter",
        [operand("ids"), size("count", K), operand("x").option(), OUT],
        scatter_plan,
        scatter_rule
    }
    .primitive(HasRule),
    export! {
        /// A vector that starts with the elements of x, which has the mask's shape, where the mask is not 0; and how
        /// many those are. Without x, they are the positions.
        "compact",
        [operand("mask"), operand("x").option(), OUT, result("count")],
        compact_plan,
        compact_rule
    }
    .primitive(Derivative::None("the size of what it keeps depends on the data")),
];
