//! Sets of element types, by which a declaration says what an argument may be.

use super::Dtype;

/// A bit for each row of the table.
#[derive(Clone, Copy, PartialEq)]
pub struct Dtypes(u32);

impl Dtypes {
    pub const NONE: Self = Self(0);
    pub const FLOATS: Self = Self::NONE.and(Dtype::F32).and(Dtype::F64);
    /// f32, and the narrower floats that can be both read and written as f32.
    pub const SINGLES: Self = Self::stored_f32(false);
    /// Those, and the quantised formats.
    pub const WEIGHTS: Self = Self::stored_f32(true);
    /// Those that are not quantised, with f64 and u32.
    pub const REALS: Self = Self::SINGLES.and(Dtype::F64).and(Dtype::U32);

    const fn stored_f32(with_blocks: bool) -> Self {
        let (mut set, mut at) = (Self::NONE.and(Dtype::F32), 0);
        while at < Dtype::ALL.len() {
            let dtype = Dtype::ALL[at];
            if dtype.is_narrow() && !dtype.is_integer() || with_blocks && dtype.has_blocks() {
                set = set.and(dtype);
            }
            at += 1;
        }
        set
    }

    pub const fn and(self, dtype: Dtype) -> Self {
        Self(self.0 | 1 << dtype as u32)
    }

    pub fn contains(self, dtype: Dtype) -> bool {
        self.and(dtype) == self
    }

    pub fn iter(self) -> impl Iterator<Item = Dtype> {
        Dtype::ALL.iter().copied().filter(move |&dtype| self.contains(dtype))
    }
}
