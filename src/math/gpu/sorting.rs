//! Sorts each row of a matrix, and searches a sorted one.

use std::rc::Rc;

use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, integer, read};
use crate::kernels::map::{Map, map};
use crate::kernels::sort::{self, Items};
use crate::math::conventions::not_sorted;
use crate::shaders::formulas::moves::SAME;
use crate::shaders::formulas::{keys, search};

/// Gives the elements in ascending order, with NaN last. Equal ones keep their order.
pub fn sort(work: &mut Work, x: &View, out: &View) -> Result {
    let scalar = x.dtype.computed();
    let (dtype, kind, key, value) = match scalar {
        Dtype::F64 => (Dtype::U32x2, Items::KeysOfFloats, &keys::LONG_KEY, &keys::LONG_KEY_VALUE),
        Dtype::F32 => (Dtype::U32, Items::KeysOfFloats, &keys::SHORT_KEY, &keys::SHORT_KEY_VALUE),
        _ => (Dtype::U32, Items::Integers, &SAME, &SAME),
    };
    let items = View::scratch(work, dtype, x.shape(), out.batch.count)?;
    map(work, scalar, key.writing([read(x)], [&items]))?;
    let sorted = sort::sort(work, items, kind)?;
    map(work, scalar, value.writing([read(&sorted)], [out]))
}

/// Gives where each element of that order was.
pub fn positions(work: &mut Work, x: &View, out: &View) -> Result {
    let scalar = x.dtype.computed();
    let (dtype, item, position) = match scalar.is_double() {
        true => (Dtype::U32x4, &keys::LONG_ITEM, &keys::LONG_ITEM_POSITION),
        false => (Dtype::U32x2, &keys::SHORT_ITEM, &keys::SHORT_ITEM_POSITION),
    };
    let items = View::scratch(work, dtype, x.shape(), out.batch.count)?;
    map(work, scalar, item.writing([read(x), Input::Column], [&items]))?;
    let sorted = sort::sort(work, items, Items::Tagged)?;
    map(work, scalar, position.writing([read(&sorted)], [out]))
}

/// For each of the values, how many elements of the row `sorted` come before it. If `is_right`, so do those that equal it.
pub fn search(work: &mut Work, sorted: &View, values: &View, is_right: bool, out: &View) -> Result {
    let (scalar, count) = (sorted.dtype.computed(), sorted.cols);
    if count > 1 {
        let explain = |[at, ..]: [u32; 3]| not_sorted(at + 1);
        let unused = View::scratch(work, Dtype::U32, (1, count - 1), 1)?;
        let neighbours =
            [read(&sorted.column_range(0..count - 1)), read(&sorted.column_range(1..count)), Input::Column];
        let check = search::CHECKED_ORDER.writing(neighbours, [&unused]).reporting(Rc::new(explain));
        Map { pack: 1, ..Map::new(scalar) }.run(work, check)?;
    }
    let formula = search::PLACE_AMONG.writing([read(values), integer(count), integer(is_right.into())], [out]);
    // Each step of the search takes about this many operations.
    const STEP_COST: u32 = 32;
    Map { table: Some(sorted.clone()), cost: STEP_COST * count.max(1).ilog2(), ..Map::new(scalar) }.run(work, formula)
}
