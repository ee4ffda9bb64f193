//! Finds the outputs that share memory with another operand, since threads would race for it.

use super::{Call, Param, Value};
use crate::array::Tensor;
use crate::error::Result;
use crate::kernels::Factor;

/// What becomes of an output that shares memory with an input. Two outputs never may.
#[derive(Clone, Copy, PartialEq)]
pub enum Overlap {
    /// The plan writes a stand-in, so the call acts as if it had read all its inputs first.
    Avoided,
    /// As wgblas has it.
    Refused,
}

/// An array or a scalar of the call.
struct Operand<'a> {
    param: &'a Param,
    tensor: &'a Tensor,
    /// Its parameter's place, and its own in that one's list.
    place: (usize, usize),
}

impl Call<'_> {
    /// The places of the outputs that are in the way of an input.
    fn outputs_in_the_way(&self, overlap: Overlap) -> Result<Vec<(usize, usize)>> {
        let (params, mut scalars, mut all) = (self.export.params(), Vec::new(), Vec::with_capacity(self.values.len()));
        for (at, value) in self.values.iter().enumerate() {
            if let Value::Scalar(Factor::OnGpu(view)) = value {
                scalars.push((at, Tensor::from(view)));
            }
            for (item, array) in value.arrays().iter().enumerate() {
                all.push(Operand { param: &params[at], tensor: &array.tensor, place: (at, item) });
            }
        }
        for (at, tensor) in &scalars {
            all.push(Operand { param: &params[*at], tensor, place: (*at, 0) });
        }
        let mut found = Vec::new();
        for output in all.iter().filter(|operand| operand.param.is_written()) {
            let name = output.param.name;
            output.tensor.check_writable(name)?;
            for other in all.iter().filter(|other| other.place != output.place && other.tensor.overlaps(output.tensor))
            {
                let is_input = !other.param.is_written();
                if is_input && output.param.may_be_an_input() && other.tensor.coincides(output.tensor) {
                    continue;
                }
                ensure!(
                    is_input && overlap == Overlap::Avoided,
                    "{} and {} must not reference the same GPU buffer elements, since one is written",
                    name.min(other.param.name),
                    name.max(other.param.name)
                );
                found.push(output.place);
            }
        }
        Ok(found)
    }

    pub fn check_overlap(&mut self, overlap: Overlap) -> Result {
        for (at, item) in self.outputs_in_the_way(overlap)? {
            self.values[at].arrays_mut()[item].is_in_the_way = true;
        }
        Ok(())
    }
}
