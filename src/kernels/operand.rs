//! What a kernel takes as a matrix: one view, or a *stack* of them that acts as one. A stack lets a single
//! dispatch multiply by several weight matrices that lie in different buffers.

use crate::array::View;

#[derive(Clone)]
pub struct Operand {
    /// The first part, by whose layout a kernel is chosen.
    pub view: View,
    pub rest: Vec<View>,
    /// Whether the parts lie side by side, or else one below the other.
    pub beside: bool,
}

impl From<&View> for Operand {
    fn from(view: &View) -> Self {
        Self { view: view.clone(), rest: Vec::new(), beside: false }
    }
}

impl Operand {
    /// One below the other. There is at least one.
    pub fn stack(views: &[View]) -> Self {
        Self { view: views[0].clone(), rest: views[1..].to_vec(), beside: false }
    }

    pub fn parts(&self) -> impl Iterator<Item = &View> {
        std::iter::once(&self.view).chain(&self.rest)
    }

    pub fn shape(&self) -> (u32, u32) {
        let grow =
            |(rows, cols), part: &View| if self.beside { (rows, cols + part.cols) } else { (rows + part.rows, cols) };
        self.rest.iter().fold(self.view.shape(), grow)
    }

    pub fn transpose(&mut self) {
        self.view.transpose();
        self.rest.iter_mut().for_each(View::transpose);
        self.beside = !self.beside;
    }

    pub fn transposed(&self) -> Self {
        let mut operand = self.clone();
        operand.transpose();
        operand
    }
}
