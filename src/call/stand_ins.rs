//! Gives a plan each array in the form that it needs. Where the array itself will not do, a *stand-in* in scratch memory takes
//! its place: if it has another type, if its axes cannot be merged, or if it is an output that an input overlaps.

use super::{Array, Buffers, Export, Need, Param, Value};
use crate::array::Tensor;
use crate::engine::Work;
use crate::error::Result;

/// A stand-in for an output, and the array that gets its elements once the plan has run.
pub struct Detour {
    pub stand_in: Tensor,
    pub output: Tensor,
}

fn stand_in_for(work: &mut Work, param: &Param, array: &Array) -> Result<Tensor> {
    let (tensor, Need { dtype, cuts }) = (&array.tensor, array.need);
    if param.is_replaced() {
        return Tensor::scratch(work, dtype, &tensor.shape());
    }
    // What an input repeats is converted only once.
    let converted = if tensor.dtype() == dtype { tensor } else { &tensor.converted(work, dtype)? };
    match tensor.dtype() != dtype && cuts.is_none_or(|cuts| converted.grouped(cuts).is_some()) {
        true => Ok(converted.clone()),
        false => converted.copied(work, dtype),
    }
}

pub fn place_stand_ins(
    work: &mut Work,
    export: &Export,
    values: &mut [Value],
    buffers: &Buffers,
) -> Result<Vec<Detour>> {
    let mut detours = Vec::new();
    for (param, value) in export.params().iter().zip(values) {
        for array in value.arrays_mut() {
            let Need { dtype, cuts } = array.need;
            let must_be_replaced = array.tensor.dtype() != dtype || array.is_in_the_way;
            if array.is_cut && !must_be_replaced {
                continue;
            }
            let mut view = cuts.and_then(|cuts| array.tensor.grouped(cuts));
            if view.is_some() != cuts.is_some() || must_be_replaced {
                let stand_in = stand_in_for(work, param, array)?;
                view = cuts.and_then(|cuts| stand_in.grouped(cuts));
                let output = std::mem::replace(&mut array.tensor, stand_in.clone());
                detours.extend(param.is_written().then_some(Detour { stand_in, output }));
            }
            if let Some(view) = view {
                array.view = buffers.as_tried(view);
            }
        }
    }
    Ok(detours)
}
