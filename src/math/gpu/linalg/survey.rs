//! For functions that read one triangle of a matrix, where the caller has not said which. It finds the one that holds the
//! numbers, and makes it a failure if the other holds different ones.

use super::elements::{any_bits, apply, largest_of_rows, room, spread, word, words};
use super::scaling::{Range, powers_of_rows};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, read};
use crate::kernels::linalg::small;
use crate::kernels::reduce::keep;
use crate::shaders::linalg::survey;

#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    /// Symmetric or Hermitian, or one triangle of such a matrix with zeros in the other. The lower one is then read.
    Symmetric,
    /// Cholesky's L, or its adjoint. The lower triangle is then read.
    Factor,
    /// Either triangle. The upper one is then read, so a lower one has its rows and columns put in reverse order.
    Triangular,
}

/// What an asymmetry is measured beside, which is what the errors of the method are too.
#[derive(Clone, Copy, PartialEq)]
pub enum Yardstick {
    LargestElement,
    Diagonal,
}

pub struct Survey {
    /// A copy, with the numbers in the triangle that is read.
    pub matrix: View,
    /// For each matrix; see shaders/linalg/survey.wgsl.
    word: View,
    expected: Expected,
}

impl Survey {
    pub fn of(work: &mut Work, a: &View, expected: Expected, yardstick: Yardstick) -> Result<Self> {
        let this = Self {
            matrix: room(work, a.dtype, a.shape(), a.batch.count)?,
            word: words(work, a.batch.count)?,
            expected,
        };
        let turned = match expected {
            Expected::Triangular => a.upside_down().transposed().upside_down().transposed(),
            _ => a.adjoint(),
        };
        if small::takes(work, a.shape()) {
            small::survey(work, a, &turned, expected as u32, &this.word, &this.matrix)?;
            return Ok(this);
        }
        let sizes = match yardstick {
            Yardstick::LargestElement => largest_of_rows(work, a, Band::ALL)?.transposed(),
            Yardstick::Diagonal => a.diagonal(),
        };
        let powers = View::scratch(work, Dtype::U32, (sizes.rows, 1), a.batch.count)?;
        powers_of_rows(work, &sizes, &a.absent(Dtype::U32), Range::Unit, &powers)?;
        let of_pairs = |flags: &View| {
            let [of_row, of_column] = [spread(&powers, a), spread(&powers.transposed(), a)];
            survey::SURVEYED
                .writing([read(a), read(&a.adjoint()), Input::Row, Input::Column, of_row, of_column], [flags])
        };
        any_bits(work, a, &of_pairs, &keep(&this.word))?;
        this.choose(work, a, &turned, &this.matrix)?;
        Ok(this)
    }

    fn choose(&self, work: &mut Work, plain: &View, turned: &View, out: &View) -> Result {
        let inputs = [read(plain), read(turned), spread(&self.word, out), word(self.expected as i32)];
        apply(work, out.dtype, survey::TURNED_IF_NEEDED.writing(inputs, [out]))
    }

    /// out ← x, upside down for each triangular matrix that was put in reverse order
    pub fn reorder(&self, work: &mut Work, x: &View, out: &View) -> Result {
        self.choose(work, x, &x.upside_down(), out)
    }

    /// To be called last. A matrix that is not as expected fails for that, whatever else `info` had.
    pub fn conclude(&self, work: &mut Work, info: &View) -> Result {
        let inputs = [read(&self.word), word(self.expected as i32), word(self.matrix.rows as i32)];
        apply(work, Dtype::F32, survey::WITH_SURVEY.updating(inputs, [info]))
    }
}
