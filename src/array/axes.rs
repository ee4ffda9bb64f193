//! A batch of matrices as three axes, which can be put in any order.

use super::{Batch, View};

/// A length, and the distance between neighbours.
pub type Axis = (u32, i64);

/// A matrix with fewer elements than this leaves much of a workgroup idle.
const SMALL_MATRIX: u64 = 4096;

impl View {
    pub fn axes(&self) -> [Axis; 3] {
        [(self.batch.count, self.batch.stride), (self.rows, self.row_stride), (self.cols, self.col_stride)]
    }

    pub fn with_axes(&self, [(count, stride), rows, cols]: [Axis; 3]) -> Self {
        let mut view = self.arranged((rows.0, cols.0), (rows.1, cols.1));
        view.batch = Batch::new(count, stride);
        view
    }

    /// The rows of all its matrices as one matrix, if they are evenly spaced.
    pub fn stacked(&self) -> Option<Self> {
        let [(count, stride), (rows, row_stride), cols] = self.axes();
        let step = if rows == 1 { stride } else { row_stride };
        let is_even = count == 1 || stride == i64::from(rows) * step;
        is_even.then_some(count.checked_mul(rows)?).map(|all| self.with_axes([(1, 0), (all, step), cols]))
    }
}

/// Kernels give each matrix of a batch its own workgroups, which is slow for many small ones. This rearranges views
/// with the same numbers of matrices and rows into fewer and larger matrices. Each row stays with its counterparts.
pub fn regroup(views: &mut [&mut View]) {
    let (count, rows, size) = (views[0].batch.count, views[0].rows, views[0].len());
    if count == 1 {
        return;
    }
    let all_stack = views.iter().all(|view| view.stacked().is_some());
    for view in views {
        if let Some(stacked) = view.stacked().filter(|_| all_stack) {
            **view = stacked;
        } else if count > rows && size < SMALL_MATRIX {
            let [matrices, rows, cols] = view.axes();
            **view = view.with_axes([rows, matrices, cols]);
        }
    }
}
