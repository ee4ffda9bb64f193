//! Whether two views have a byte in common. Interleaved views, such as two columns, do not.

use super::View;

/// `count` runs of `length` bytes, `step` apart.
#[derive(Clone, Copy, Debug)]
struct Runs {
    start: i64,
    length: i64,
    step: i64,
    count: i64,
}

impl Runs {
    /// Operands are vectors, or matrices whose lines are contiguous.
    fn of(view: &View) -> Self {
        // A batch counts as all that it spans.
        if view.layers.0 > 1 || view.col_stride.abs().min(view.row_stride.abs()) > 1 && view.rows.min(view.cols) > 1 {
            let (span, length) = (view.span(), (view.span().end - view.span().start) as i64);
            return Self { start: span.start as i64, length, step: length, count: 1 };
        }
        let lines = if view.runs_along_rows() { view.clone() } else { view.transposed() };
        let bytes = view.dtype.bytes() as i64;
        let (length, step, count) = if lines.col_stride.abs() == 1 || lines.cols == 1 {
            (i64::from(lines.cols), lines.row_stride, lines.rows)
        } else {
            (1, lines.col_stride, lines.cols)
        };
        let step = step.abs().max(length) * bytes;
        Self { start: view.span().start as i64, length: length * bytes, step, count: count.into() }
    }

    /// The first run that ends after `byte`.
    fn first_past(self, byte: i64) -> i64 {
        ((byte - self.start - self.length).div_euclid(self.step) + 1).max(0)
    }

    fn meets(self, other: Self) -> bool {
        let (sparse, dense) = if self.step >= other.step { (self, other) } else { (other, self) };
        // After the run at the edge, the pattern repeats within `dense.step` runs.
        let first = sparse.first_past(dense.start);
        (first..sparse.count.min(first + dense.step + 1)).any(|run| {
            let start = sparse.start + run * sparse.step;
            let next = dense.first_past(start);
            next < dense.count && dense.start + next * dense.step < start + sparse.length
        })
    }
}

impl View {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.buffer.id == other.buffer.id
            && !self.is_empty()
            && !other.is_empty()
            && Runs::of(self).meets(Runs::of(other))
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::Runs;

    #[wasm_bindgen_test]
    fn agrees_with_listing_every_byte() {
        let mut all = Vec::new();
        for start in [0, 1, 2, 5, 13] {
            for (length, step) in [(1, 1), (1, 2), (1, 3), (2, 4), (1, 5), (3, 5), (2, 7), (9, 9)] {
                all.extend([1, 2, 5, 11].map(|count| Runs { start, length, step, count }));
            }
        }
        let bytes = |runs: &Runs| {
            (0..runs.count).fold(0u128, |set, run| set | ((1 << runs.length) - 1) << (runs.start + run * runs.step))
        };
        for a in &all {
            for b in &all {
                assert_eq!(a.meets(*b), bytes(a) & bytes(b) != 0, "{a:?} and {b:?}");
            }
        }
    }
}
