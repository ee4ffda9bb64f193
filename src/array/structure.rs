//! Symmetric, Hermitian, unit-diagonal, banded and packed matrices. They differ from a plain one
//! only in how an element is found and read, which shaders/structure.wgsl does.

use super::{Band, View};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Structure {
    pub conjugated: bool,
    /// The diagonal counts as ones, whatever is stored.
    pub unit: bool,
    /// The diagonal is real, and a mirrored element is conjugated.
    pub hermitian: bool,
    /// Whether elements below, and above, the diagonal are read from the other side of it.
    pub mirror: (bool, bool),
    /// In packed storage, what each further row, and column, adds to the stride.
    pub curve: (i64, i64),
    /// The bytes that hold the elements, where the strides do not tell: for a band, or a view with folds.
    pub bounds: Option<(u64, u64)>,
    /// Nothing is stored: each element is the number of its own place.
    pub is_counter: bool,
}

impl Structure {
    pub fn transposed(self) -> Self {
        Self { mirror: (self.mirror.1, self.mirror.0), curve: (self.curve.1, self.curve.0), ..self }
    }

    /// Whether the strides alone lead to every element.
    pub fn is_strided(&self) -> bool {
        self.curve == (0, 0) && self.mirror == (false, false)
    }

    /// Whether a kernel needs more than the strides.
    pub fn is_special(&self) -> bool {
        !self.is_strided() || self.conjugated || self.unit || self.hermitian
    }

    pub fn flags(&self) -> u32 {
        [self.mirror.1, self.mirror.0, self.hermitian, self.unit, self.conjugated]
            .iter()
            .fold(0, |flags, &set| flags << 1 | u32::from(set))
    }
}

impl View {
    fn with(&self, change: impl FnOnce(&mut Structure)) -> Self {
        let mut view = self.clone();
        change(&mut view.structure);
        view
    }

    pub fn conjugated_if(&self, wanted: bool) -> Self {
        self.with(|structure| structure.conjugated ^= wanted && self.dtype.is_complex())
    }

    pub fn unit_if(&self, wanted: bool) -> Self {
        self.with(|structure| structure.unit = wanted)
    }

    pub fn hermitian_if(&self, wanted: bool) -> Self {
        self.with(|structure| structure.hermitian = wanted && self.dtype.is_complex())
    }

    /// The whole symmetric matrix, of which one triangle is stored. Its blocks would not know where the diagonal
    /// is, so take none.
    pub fn mirrored(&self, stored: Band) -> Self {
        self.with(|structure| structure.mirror = (!stored.is_lower(), stored.is_lower()))
    }

    /// The matrix whose row i is stored in row i of this one, with its diagonal element at `-band.lowest`.
    pub fn unfolded(&self, cols: u32, band: Band) -> Self {
        let span = self.span();
        let mut view = self.arranged((self.rows, cols), (self.row_stride - self.col_stride, self.col_stride));
        view.origin -= band.lowest * self.col_stride;
        view.structure.bounds = Some((span.start, span.end));
        view
    }

    /// The triangular matrix whose rows lie end to end in this vector.
    pub fn unpacked(&self, n: u32, triangle: Band) -> Self {
        let (span, step) = (self.span(), self.row_stride);
        let (first, growth) = if triangle.is_lower() { (1, 1) } else { (i64::from(n) - 1, -1) };
        let mut view = self.arranged((n, n), (first * step, step));
        view.structure =
            Structure { curve: (growth * step, 0), bounds: Some((span.start, span.end)), ..self.structure };
        view
    }
}
