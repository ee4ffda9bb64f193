//! Plans a matrix product, and hands each element of it to a formula. Most products are one launch, of tiles
//! or of a kernel for narrow shapes. The others are first cut up, in the ways that `gemm` tries in turn.

mod launch;
mod sliced;
mod slicing;
mod thin;
mod tiles;
mod tiling;
mod tiny;

use self::launch::launch;
use self::slicing::Slicing;
use self::tiling::{ProductSize, Tiling};
use super::binder::{Launch, operation_cost};
use super::formula::Input;
use super::map::Map;
use super::reduce::{Reduction, Terms, reduce};
use super::{Factor, Formula, Operand};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::Source;
use crate::tuning::{Choice, Tuning};

/// The side of the largest tile, and the most of it that an edge may fill and still be cut off.
const LARGEST_TILE: u32 = 128;
const THIN_EDGE: u32 = 32;

enum Kernel {
    Tiles,
    Tiny,
    Thin,
}

/// a (m × k) times b (k × n).
pub struct Product {
    pub scalar: Dtype,
    pub a: Operand,
    pub b: Operand,
    /// The elements of the product that are wanted.
    pub band: Band,
    /// The elements of `a` that exist: all, or one triangle.
    pub a_band: Band,
    /// What one multiply-add costs, in f32 operations.
    pub term_cost: u64,
    /// The files that the formula calls into, and that define the multiply-add if the scalar has none of its own.
    pub sources: &'static [&'static Source],
    /// Whether an error is small enough if it is so beside the norms of its row of `a` and its column of `b`.
    /// That holds for an orthogonal matrix, whose tiny elements would otherwise send f64 down its slow path.
    pub normwise: bool,
}

impl Product {
    pub fn new(scalar: Dtype, a: impl Into<Operand>, b: impl Into<Operand>) -> Self {
        let (a, b, term_cost) = (a.into(), b.into(), operation_cost(scalar));
        Self { scalar, a, b, band: Band::ALL, a_band: Band::ALL, term_cost, sources: &[], normwise: false }
    }

    fn shape(&self) -> (u32, u32) {
        (self.a.shape().0, self.b.shape().1)
    }

    fn depth(&self) -> u32 {
        self.a.shape().1
    }

    fn is_banded(&self) -> bool {
        self.band != Band::ALL
    }

    /// Only tiles take folds, and such a product cannot be cut into blocks.
    fn has_folds(&self) -> bool {
        !self.a.view.folds().is_empty() || !self.b.view.folds().is_empty()
    }

    /// The kernel that suits its shape, if that can serve it.
    fn kernel(&self, tuning: &Tuning, batch_count: u32) -> Kernel {
        // Whoever forces a choice among tiles wants to see one run.
        let about_tiles = [Choice::GemmTile, Choice::GemmDigits].into_iter().any(|choice| tuning.is_forced(choice));
        let preferred = match (tiny::suits(tuning, self, batch_count), thin::suits(self)) {
            _ if about_tiles => 0,
            (true, _) => 1,
            (_, true) => 2,
            _ => 0,
        };
        let has_terms = self.depth() > 0;
        match tuning.choose(Choice::GemmKernel, preferred) {
            _ if self.has_folds() => Kernel::Tiles,
            1 if has_terms && self.depth() <= tuning.longest_run() => Kernel::Tiny,
            2 if has_terms && self.a_band == Band::ALL => Kernel::Thin,
            _ => Kernel::Tiles,
        }
    }

    fn describe_a<'a, 'b>(&self, launch: &'b mut Launch<'a>) -> &'b mut Launch<'a> {
        launch
            .param("depth", self.depth())
            .param("a_lowest", self.a_band.lowest.max(-i64::from(self.a.shape().0)) as u32)
            .param("a_highest", self.a_band.highest.min(self.depth().into()) as u32)
    }
}

/// The formula's operands are m × n.
pub fn gemm(work: &mut Work, mut product: Product, mut formula: Formula) -> Result {
    // The kernel stores along rows, so a column-major result is computed as its transpose, bᵀ·aᵀ.
    if !formula.output().view.runs_along_rows() && product.a_band == Band::ALL {
        (product.a, product.b, product.band) =
            (product.b.transposed(), product.a.transposed(), product.band.transposed());
        formula.transpose();
    }
    let (scalar, shape, depth, batch_count) = (product.scalar, product.shape(), product.depth(), formula.batch_count());
    if formula.output().parts().all(View::is_empty) {
        return Ok(());
    }
    match product.kernel(&work.tuning, batch_count) {
        Kernel::Tiny => return tiny::launch(work, &product, &formula),
        // A single row is a vector times a matrix.
        Kernel::Thin if shape.0 == 1 && product.a.rest.is_empty() && !product.is_banded() => {
            formula.transpose();
            let terms = Terms::with_vector(product.b.transposed(), &product.a.view.transposed());
            return reduce(work, Reduction::products(scalar), &terms, &formula);
        }
        Kernel::Thin => return thin::multiply(work, &product, formula),
        Kernel::Tiles => {}
    }
    let size = ProductSize { scalar, shape, depth, batch_count, may_split: true };
    match Slicing::choose(&work.tuning, &size).filter(|_| !product.has_folds()) {
        Some(slicing) if slicing.matrices == batch_count => return slicing.multiply(work, &product, formula),
        // Statuses are for the whole batch.
        Some(slicing) if work.status.is_none() => return few_at_a_time(work, &product, &formula, slicing.matrices),
        _ => {}
    }
    if let Some(parts) = peel(&work.tuning, &product, &formula) {
        return parts.into_iter().try_for_each(|(product, formula)| gemm(work, product, formula));
    }
    let tiling = Tiling::choose(&work.tuning, &size);
    match (depth > tiling.piece, tiling.at_once) {
        (false, _) => launch(work, &product, &tiling, &formula, None),
        (true, true) => add_up_pieces(work, &product, depth.div_ceil(tiling.piece), formula, &|work, formula| {
            launch(work, &product, &tiling, formula, None)
        }),
        (true, false) => pieces_in_turn(work, &product, &tiling, &formula),
    }
}

/// A batch of f64 products goes a few matrices at a time, so that they can share the scratch for their slices.
fn few_at_a_time(work: &mut Work, product: &Product, formula: &Formula, few: u32) -> Result {
    (0..formula.batch_count()).step_by(few as usize).try_for_each(|first| {
        let some = |view: &View| view.matrices(first, few.min(formula.batch_count() - first));
        let own = |operand: &Operand| (&some(&operand.view)).into();
        let mut formula = formula.clone();
        formula.rearrange(&|operand| *operand = own(operand));
        for input in &mut formula.inputs {
            if let Input::Scalar(Factor::OnGpu(view)) = input {
                *view = some(view);
            }
        }
        gemm(work, Product { a: own(&product.a), b: own(&product.b), ..*product }, formula)
    })
}

/// Too few workgroups to fill the GPU: each piece of k gets its own from `launch`, and a reduction adds their sums up.
fn add_up_pieces(
    work: &mut Work,
    product: &Product,
    pieces: u32,
    mut formula: Formula,
    launch: &dyn Fn(&mut Work, &Formula) -> Result,
) -> Result {
    let (scalar, (m, n)) = (product.scalar, product.shape());
    let partials = View::scratch(work, scalar, (pieces * m, n), formula.batch_count())?;
    launch(work, &Formula::store(&partials))?;
    let by_element = partials.arranged((m * n, pieces), (1, (m * n).into()));
    let (sum, terms) = (Reduction::elements(scalar), Terms::of(&by_element));
    // A reduction's output is a vector. If the formula's operands cannot be seen as such, it needs its own pass.
    if product.band == Band::ALL && formula.flatten() {
        formula.transpose();
        return reduce(work, sum, &terms, &formula);
    }
    let sums = View::scratch(work, scalar, (m, n), formula.batch_count())?;
    reduce(work, sum, &terms, &Formula::store(&sums.arranged((m * n, 1), (1, 1))))?;
    Map { band: product.band, ..Map::new(scalar) }.run(work, formula.given(&sums))
}

/// A k too long for one workgroup goes piece after piece. Only the last gives its sums to the formula.
fn pieces_in_turn(work: &mut Work, product: &Product, tiling: &Tiling, formula: &Formula) -> Result {
    let sums = View::scratch(work, product.scalar, product.shape(), formula.batch_count())?;
    let keep = Formula::store(&sums);
    launch(work, product, tiling, &keep, None)?;
    for first in (tiling.piece..product.depth()).step_by(tiling.piece as usize) {
        let is_last = first + tiling.piece >= product.depth();
        launch(work, product, tiling, if is_last { formula } else { &keep }, Some((first, &sums)))?;
    }
    Ok(())
}

/// Cuts a thin edge off a large product, where it would take a whole row or column of large tiles.
fn peel(tuning: &Tuning, product: &Product, formula: &Formula) -> Option<[(Product, Formula); 2]> {
    let (a, b, (m, n)) = (&product.a.view, &product.b.view, product.shape());
    let long = tuning.choose(Choice::GemmPeel, tuning.profile.peel_above);
    let edge = |size: u32| Some(size % LARGEST_TILE).filter(|edge| size > long && (1..=THIN_EDGE).contains(edge));
    let blocks = match (edge(m), edge(n)) {
        (Some(edge), _) => [(0, 0, m - edge, n), (m - edge, 0, edge, n)],
        (_, Some(edge)) => [(0, 0, m, n - edge), (0, n - edge, m, edge)],
        _ => return None,
    };
    let plain = product.band == Band::ALL && product.a_band == Band::ALL && formula.batch_count() == 1;
    let unstacked = formula.operands().chain([&product.a, &product.b]).all(|operand| operand.rest.is_empty());
    (plain && unstacked && !product.has_folds() && !formula.is_indexed()).then(|| {
        blocks.map(|(row, col, rows, cols)| {
            let mut formula = formula.clone();
            formula.rearrange(&|operand| *operand = (&operand.view.block(row, col, rows, cols)).into());
            let (a, b) = (a.block(row, 0, rows, a.cols), b.block(0, col, b.rows, cols));
            (Product { a: (&a).into(), b: (&b).into(), ..*product }, formula)
        })
    })
}
