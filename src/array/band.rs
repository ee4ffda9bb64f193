//! Says which elements of a matrix count. A triangle or a band is a range of diagonals.

use super::View;

/// The elements (i, j) with `lowest <= j - i <= highest`.
#[derive(Clone, Copy, PartialEq)]
pub struct Band {
    pub lowest: i64,
    pub highest: i64,
}

/// Beyond the last diagonal of any matrix.
const FAR: i64 = 1 << 40;

impl Band {
    pub const ALL: Self = Self { lowest: -FAR, highest: FAR };
    pub const LOWER: Self = Self { lowest: -FAR, highest: 0 };
    pub const UPPER: Self = Self { lowest: 0, highest: FAR };
    /// Without the diagonal.
    pub const BELOW: Self = Self { lowest: -FAR, highest: -1 };
    pub const ABOVE: Self = Self { lowest: 1, highest: FAR };

    /// The main diagonal with `below` and `above` others.
    pub fn around(below: u32, above: u32) -> Self {
        Self { lowest: -i64::from(below), highest: above.into() }
    }

    pub fn transposed(self) -> Self {
        Self { lowest: -self.highest, highest: -self.lowest }
    }

    /// The elements that are in both.
    pub fn within(self, other: Self) -> Self {
        Self { lowest: self.lowest.max(other.lowest), highest: self.highest.min(other.highest) }
    }

    /// What this band and its transpose cover together.
    pub fn mirrored(self) -> Self {
        let reach = self.highest.max(-self.lowest);
        Self { lowest: -reach, highest: reach }
    }

    /// The same elements, counted from the corner of a block that starts at (`row`, `col`).
    pub fn seen_from(self, row: u32, col: u32, (rows, cols): (u32, u32)) -> Self {
        let shift = i64::from(row) - i64::from(col);
        let band = Self { lowest: self.lowest + shift, highest: self.highest + shift };
        if band.lowest <= 1 - i64::from(rows) && band.highest >= i64::from(cols) - 1 { Self::ALL } else { band }
    }

    /// For a band within one triangle: whether that is the lower one.
    pub fn is_lower(self) -> bool {
        self.highest <= 0
    }

    pub fn width(self) -> u64 {
        (self.highest - self.lowest + 1).max(0) as u64
    }
}

/// A matrix of which only a band or a triangle is read or written.
#[derive(Clone)]
pub struct Banded {
    pub view: View,
    pub band: Band,
}

impl Banded {
    pub fn whole(view: &View) -> Self {
        Self { view: view.clone(), band: Band::ALL }
    }

    pub fn transposed(&self) -> Self {
        Self { view: self.view.transposed(), band: self.band.transposed() }
    }
}
