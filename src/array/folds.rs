//! Sees arrays of any rank as matrices, for the kernels that go through elements or along lines.
//!
//! Several axes are counted together as the rows, and the others as the columns. Where neighbouring axes are evenly
//! spaced in every array, one stride leads through them, and a kernel cannot tell them from one axis. Anywhere else the
//! count has a *fold*: each time that it has gone through the inner axes, the address jumps.

use super::{Tensor, View};

/// Adds ⌊index / `period`⌋ · `jump` to an element's place.
#[derive(Clone, Copy)]
pub struct Fold {
    /// It is the same in all the operands of a launch, which therefore share the division.
    pub period: u32,
    pub jump: i64,
    /// Whether the index is the column, or else the row.
    pub is_of_columns: bool,
}

impl Tensor {
    /// The axes that are longer than 1, from that with the smallest steps. Those that only repeat come last.
    pub fn innermost_first(&self) -> Vec<usize> {
        let step = |axis: usize| self.axes[axis].1.unsigned_abs().wrapping_sub(1);
        let mut order: Vec<usize> = Vec::with_capacity(self.rank());
        for axis in (0..self.rank()).rev().filter(|&axis| self.axes[axis].0 != 1) {
            order.insert(order.partition_point(|&earlier| step(earlier) <= step(axis)), axis);
        }
        order
    }

    /// One row, whose column is an element's distance from the origin, for a kernel that works out its own addresses.
    pub fn as_memory(&self) -> View {
        let (mut view, span) = (self.start.arranged((1, self.len().min(1) as u32), (0, 1)), self.span());
        view.structure.bounds = Some((span.start, span.end));
        view
    }
}

/// What `outer` adds to the place that going on along `inner` would lead to.
fn jump(tensor: &Tensor, inner: usize, outer: usize) -> i64 {
    tensor.axes[outer].1 - i64::from(tensor.axes[inner].0) * tensor.axes[inner].1
}

fn can_merge(tensors: &[Tensor], inner: usize, outer: usize) -> bool {
    tensors.iter().all(|tensor| jump(tensor, inner, outer) == 0)
}

/// `rows` and `cols` list axes from the innermost.
pub fn as_matrices(tensors: &[Tensor], rows: &[usize], cols: &[usize]) -> Vec<View> {
    let count = |axes: &[usize]| axes.iter().fold(1, |count: u32, &axis| count.saturating_mul(tensors[0].axes[axis].0));
    let matrix = |tensor: &Tensor| {
        let stride = |axes: &[usize], of_none: i64| axes.first().map_or(of_none, |&axis| tensor.axes[axis].1);
        let mut view = tensor.start.with_axes([(1, 0), (count(rows), stride(rows, 0)), (count(cols), stride(cols, 1))]);
        let mut folds = Vec::new();
        for (axes, is_of_columns) in [(rows, false), (cols, true)] {
            for at in (1..axes.len()).filter(|&at| !can_merge(tensors, axes[at - 1], axes[at])) {
                let jump = jump(tensor, axes[at - 1], axes[at]);
                folds.push(Fold { period: count(&axes[..at]), jump, is_of_columns });
            }
        }
        if !view.is_empty() && folds.iter().any(|fold| fold.jump != 0) {
            let span = tensor.span();
            (view.folds, view.structure.bounds) = (Some(folds.into()), Some((span.start, span.end)));
        }
        view
    };
    tensors.iter().map(matrix).collect()
}

/// The array whose memory matters most: the one with the most distinct elements, and of those the last.
fn largest(tensors: &[Tensor]) -> Option<usize> {
    let distinct = |tensor: &Tensor| if tensor.start.structure.is_counter { 0 } else { tensor.without_repeats().len() };
    (0..tensors.len()).max_by_key(|&at| distinct(&tensors[at]))
}

/// For a kernel that takes each element of arrays of one shape. Their rows run along the memory of the first.
pub fn for_elements(tensors: &[Tensor]) -> Vec<View> {
    let mut cols = tensors[0].innermost_first();
    let unfolded = (1..cols.len()).find(|&at| !can_merge(tensors, cols[at - 1], cols[at]));
    let mut rows = cols.split_off(unfolded.unwrap_or(cols.len()));
    // `map` reads an operand well that runs down neighbouring rows, so an axis that runs along its memory comes first.
    let crossing = tensors[1..].iter().filter(|_| rows.len() > 1).find_map(|tensor| {
        let nearest = *tensor.innermost_first().first()?;
        rows.iter().position(|&axis| axis == nearest).filter(|_| tensor.axes[cols[0]].1 != 0)
    });
    if let Some(at) = crossing {
        rows[..=at].rotate_right(1);
    }
    as_matrices(tensors, &rows, &cols)
}

/// For a reduction over the axes that `is_reduced`, which become the columns. The first array is its output, spread over
/// the shape of the others. If `keeps_order`, the columns count in row-major order, and not in that of memory.
/// Returns the matrices, and which of them matters most.
pub fn for_lines(tensors: &[Tensor], is_reduced: &dyn Fn(usize) -> bool, keeps_order: bool) -> (Vec<View>, usize) {
    let leader = largest(&tensors[1..]).map_or(0, |at| at + 1);
    let (mut cols, rows): (Vec<usize>, _) = tensors[leader].innermost_first().iter().partition(|&&at| is_reduced(at));
    if keeps_order {
        cols = (0..tensors[0].rank()).rev().filter(|axis| cols.contains(axis)).collect();
    }
    (as_matrices(tensors, &rows, &cols), leader)
}

impl View {
    pub fn folds(&self) -> &[Fold] {
        self.folds.as_deref().unwrap_or_default()
    }

    pub(super) fn change_folds(&mut self, change: &dyn Fn(Fold) -> Fold) {
        if let Some(folds) = &mut self.folds {
            *folds = folds.iter().map(|fold| change(*fold)).collect();
        }
    }

    /// Whether no fold cuts through an aligned pack of a row.
    pub fn has_unbroken_packs(&self, pack: u32) -> bool {
        self.folds().iter().all(|fold| !fold.is_of_columns || fold.jump == 0 || fold.period % pack == 0)
    }

    /// Each row's first element, repeated along it.
    pub fn firsts(&self) -> Self {
        let still = |fold: Fold| Fold { jump: if fold.is_of_columns { 0 } else { fold.jump }, ..fold };
        let mut view = self.arranged(self.shape(), (self.row_stride, 0));
        view.change_folds(&still);
        view
    }
}
