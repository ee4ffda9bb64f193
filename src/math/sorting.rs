//! Sorts each row of a matrix.

use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, read};
use crate::kernels::map::map;
use crate::kernels::sort::{self, Ties};
use crate::shaders::formulas::keys;

/// Gives the elements in ascending order with NaN last, or else where each of those was. Equal ones keep their order.
pub fn sort(work: &mut Work, x: &View, wants_positions: bool, out: &View) -> Result {
    let scalar = x.dtype.computed();
    let (dtype, item, value, position) = match scalar.is_double() {
        true => (Dtype::U32x4, &keys::LONG_ITEM, &keys::LONG_ITEM_VALUE, &keys::LONG_ITEM_POSITION),
        false => (Dtype::U32x2, &keys::SHORT_ITEM, &keys::SHORT_ITEM_VALUE, &keys::SHORT_ITEM_POSITION),
    };
    let items = View::scratch(work, dtype, x.shape(), out.batch.count)?;
    map(work, scalar, item.writing([read(x), Input::Column], [&items]))?;
    let sorted = sort::sort(work, items, Ties::AsGiven)?;
    map(work, scalar, (if wants_positions { position } else { value }).writing([read(&sorted)], [out]))
}
