//! Triangles and bands, as a range of diagonals.

/// The elements (i, j) with `lowest <= j - i <= highest`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub lowest: i64,
    pub highest: i64,
}

const FAR: i64 = 1 << 40;

impl Band {
    pub const ALL: Self = Self { lowest: -FAR, highest: FAR };

    pub fn transposed(self) -> Self {
        Self { lowest: -self.highest, highest: -self.lowest }
    }

    pub fn width(self) -> u64 {
        (self.highest - self.lowest + 1).max(0) as u64
    }
}
