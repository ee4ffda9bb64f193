//! Refuses a call whose output shares memory with another operand, since threads would race for it.

use super::declaration::Access;
use super::{Call, Param, Value};
use crate::array::View;
use crate::error::Result;
use crate::kernels::Factor;

impl Call<'_> {
    pub fn check_overlap(&self) -> Result {
        let mut operands: Vec<(&Param, &View)> = Vec::with_capacity(self.values.len());
        for (param, value) in self.params() {
            match value {
                Value::Scalar(Factor::OnGpu(view)) => operands.push((param, view)),
                Value::Array(array) => operands.push((param, &array.view)),
                Value::List(arrays) => operands.extend(arrays.iter().map(|array| (param, &array.view))),
                _ => {}
            }
        }
        for (at, (param, view)) in operands.iter().enumerate() {
            for (other_param, other) in &operands[at + 1..] {
                let harmless = match (param.access, other_param.access) {
                    (Access::Read, Access::Read) => true,
                    (Access::Read, Access::WrittenInPlace) | (Access::WrittenInPlace, Access::Read) => {
                        view.coincides(other)
                    }
                    _ => false,
                };
                ensure!(
                    harmless || !view.overlaps(other),
                    "{} and {} must not reference the same GPU buffer elements, since one is written",
                    param.name.min(other_param.name),
                    param.name.max(other_param.name)
                );
            }
        }
        Ok(())
    }
}
