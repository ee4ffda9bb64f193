//! What a kernel takes as a matrix.

use crate::array::View;

#[derive(Clone)]
pub struct Operand {
    pub view: View,
}

impl From<&View> for Operand {
    fn from(view: &View) -> Self {
        Self { view: view.clone() }
    }
}

impl Operand {
    pub fn shape(&self) -> (u32, u32) {
        self.view.shape()
    }

    pub fn transposed(&self) -> Self {
        Self { view: self.view.transposed() }
    }
}
