//! Matrix products, in tiles. A formula takes each element of the product.

mod sliced;
mod tiles;

use self::sliced::Digits;
use self::tiles::Tiling;
use super::binder::{Launch, operation_cost};
use super::map::{BAND, duplicate, map_band};
use super::reduce::{Reduction, Terms, reduce};
use super::{Formula, Operand};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::{Choice, Gpu, Work, sources};

sources! {
    GEMM = "gemm.wgsl";
}

/// The largest operand that is worth a copy with aligned lines.
const MAX_REPACKED: u64 = 128 << 20;

/// a (m × k) times b (k × n), for each of their layers.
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
}

impl Product {
    pub fn new(scalar: Dtype, a: impl Into<Operand>, b: impl Into<Operand>) -> Self {
        Self { scalar, a: a.into(), b: b.into(), band: Band::ALL, a_band: Band::ALL, term_cost: operation_cost(scalar) }
    }

    fn describe_a<'a, 'b>(&self, launch: &'b mut Launch<'a>) -> &'b mut Launch<'a> {
        let depth = self.a.shape().1;
        launch
            .param("depth", depth)
            .param("a_lowest", self.a_band.lowest.max(-i64::from(self.a.shape().0)) as u32)
            .param("a_highest", self.a_band.highest.min(depth.into()) as u32)
    }
}

/// The formula's operands are m × n.
pub fn gemm(work: &mut Work, mut product: Product, mut formula: Formula) -> Result {
    let whole_a = product.a_band == Band::ALL;
    if !formula.output().view.runs_along_rows() && whole_a {
        (product.a, product.b, product.band) =
            (product.b.transposed(), product.a.transposed(), product.band.transposed());
        formula.transpose();
    }
    if let Some(digits) = Digits::choose(work.gpu, &product) {
        return digits.product(work, &product, &formula);
    }
    if let Some(parts) = peel(work.gpu, &product, &formula) {
        return parts.into_iter().try_for_each(|(product, formula)| gemm(work, product, formula));
    }
    let (scalar, shape, depth, layers) =
        (product.scalar, formula.output().shape(), product.a.shape().1, product.a.view.layers.0);
    let tiling = Tiling::choose(work.gpu, scalar, shape, depth, layers, layers == 1 && whole_a && scalar != Dtype::U32);
    if layers == 1 {
        repack(work, &mut product.a, shape.1, tiling.tile.pack)?;
        repack(work, &mut product.b, shape.0, tiling.tile.pack)?;
    }
    let pieces = depth.div_ceil(tiling.piece);
    if pieces <= 1 {
        return launch(work, &product, &tiling, &formula, None);
    }
    if !tiling.at_once {
        return in_turn(work, &product, &tiling, &formula);
    }

    // Too few tiles to fill the GPU: pieces of k get their own, and a reduction adds them up.
    let partials = View::scratch(work, scalar, pieces, shape.0 * shape.1)?;
    launch(work, &product, &tiling, &Formula::store(&partials.layered(shape)), None)?;
    let (sum, terms) = (Reduction::elements(scalar), Terms::of(&partials.transposed()));
    if product.band == Band::ALL && formula.flatten() {
        formula.transpose();
        return reduce(work, sum, &terms, &formula);
    }
    let sums = View::scratch(work, scalar, shape.0, shape.1)?;
    reduce(work, sum, &terms, &Formula::store(&sums.arranged((partials.cols, 1), (1, 1))))?;
    map_band(work, scalar, formula.given(&sums), product.band)
}

/// A k too long for one workgroup, piece after piece. Only the last gives its sums to the formula.
fn in_turn(work: &mut Work, product: &Product, tiling: &Tiling, formula: &Formula) -> Result {
    let (shape, depth) = (formula.output().shape(), product.a.shape().1);
    let sums = View::scratch(work, product.scalar, product.a.view.layers.0, shape.0 * shape.1)?.layered(shape);
    let keep = Formula::store(&sums);
    launch(work, product, tiling, &keep, None)?;
    for first in (tiling.piece..depth).step_by(tiling.piece as usize) {
        let is_last = first + tiling.piece >= depth;
        launch(work, product, tiling, if is_last { formula } else { &keep }, Some((first, &sums)))?;
    }
    Ok(())
}

/// Cuts a thin edge off a large product, where it would take a whole row or column of large tiles.
fn peel(gpu: &Gpu, product: &Product, formula: &Formula) -> Option<[(Product, Formula); 2]> {
    let (a, b, (m, n)) = (&product.a.view, &product.b.view, formula.output().shape());
    let thin = |size: u32| size > gpu.choose(Choice::GemmPeel, 2048) && (1..=32).contains(&(size % 128));
    let plain = product.band == Band::ALL && product.a_band == Band::ALL && a.layers.0 == 1;
    let single = || formula.operands().chain([&product.a, &product.b]).all(|operand| operand.rest.is_empty());
    let blocks = match (thin(m), thin(n)) {
        (true, _) => [(0, 0, m - m % 128, n), (m - m % 128, 0, m % 128, n)],
        (_, true) => [(0, 0, m, n - n % 128), (0, n - n % 128, m, n % 128)],
        _ => return None,
    };
    (plain && single()).then(|| {
        blocks.map(|(row, col, rows, cols)| {
            let mut formula = formula.clone();
            formula.rearrange(&|operand| (&operand.view.block(row, col, rows, cols)).into());
            let (a, b) = (a.block(row, 0, rows, a.cols), b.block(0, col, b.rows, cols));
            (Product { a: (&a).into(), b: (&b).into(), ..*product }, formula)
        })
    })
}

/// Copies an operand whose lines are not aligned, if each element has enough `uses` to pay for that.
fn repack(work: &mut Work, operand: &mut Operand, uses: u32, pack: u32) -> Result {
    let view = &operand.view;
    let ragged = pack > 1 && operand.rest.is_empty() && !view.is_packed(pack) && !view.transposed().is_packed(pack);
    let pays = uses >= 1024 && view.len() >= 1 << 20 && view.len() * view.dtype.bytes() < MAX_REPACKED - (1 << 20);
    if ragged && work.gpu.choose(Choice::GemmRepack, pays.into()) != 0 {
        operand.view = duplicate(work, view)?;
    }
    Ok(())
}

/// `carried` has the first value of k, and the sums of the terms before it.
fn launch(
    work: &mut Work,
    product: &Product,
    &Tiling { tile, piece, at_once }: &Tiling,
    formula: &Formula,
    carried: Option<(u32, &View)>,
) -> Result {
    let Product { scalar, band, a_band, .. } = *product;
    let (gpu, shape, depth) = (work.gpu, formula.output().shape(), product.a.shape().1);
    // Each operand is read in packs along whichever of its sides runs along memory.
    let (a_along_k, b_along_k) = (product.a.view.runs_along_rows(), !product.b.view.runs_along_rows());
    let a = if a_along_k { product.a.clone() } else { product.a.transposed() };
    let b = if b_along_k { product.b.transposed() } else { product.b.clone() };
    // A product within one small tile gains nothing from wide accesses, so it needs no more pipelines.
    let wide = shape.0.max(shape.1).max(depth) > 16;

    // Padding spreads stores over the banks of workgroup memory.
    let slab_bytes = tile.side() * tile.pack * scalar.bytes() as u32;
    let padded = slab_bytes + (128 / tile.depth).max(16);
    let slab_bytes =
        if 2 * tile.depth * padded <= gpu.limits.max_compute_workgroup_storage_size { padded } else { slab_bytes };
    let groups = tile.count(shape) * u64::from(formula.output().view.layers.0);
    let cost = u64::from(tile.side().pow(2)) * u64::from(piece) * product.term_cost;
    // A triangle leaves half the work undone, but not in each of several dispatches.
    let triangle = if a_band == Band::ALL {
        shape.0 == shape.1 && [Band::LOWER, Band::UPPER].contains(&band)
    } else {
        piece >= depth
    };
    let cost = if triangle && groups * (cost / 2) <= gpu.submit_cost() { cost / 2 } else { cost };
    let no_sums = View::new(product.a.view.buffer.clone(), scalar, 0, 0);
    let (first_k, sums) = carried.unwrap_or((0, &no_sums));

    product
        .describe_a(&mut Launch::new(tile.name, scalar, tile.pack, &[&BAND, &GEMM]))
        .constant("THREADS", tile.seats * tile.seats)
        .constant("SEATS", tile.seats)
        .constant("PACKS", tile.packs)
        .constant("DEPTH", tile.depth)
        .constant("LOADS", 2 * tile.packs * tile.depth / tile.seats)
        .constant("SLAB_BYTES", slab_bytes)
        .flag("SKIPS", tile.packs == 1)
        .flag("A_ALONG_K", a_along_k)
        .flag("B_ALONG_K", b_along_k)
        .flag("UNROLLED", gpu.unrolls() && !scalar.is_double())
        .flag("BANDED", band != Band::ALL)
        .flag("TRIANGULAR", a_band != Band::ALL)
        .flag("CARRIES", carried.is_some())
        .region(shape, band)
        .masked(band != Band::ALL)
        .param("piece", piece)
        .param("piece_step", if at_once { piece } else { 0 })
        .param("first_k", first_k)
        .read("carried", sums, false)
        .input("a", &a, wide)
        .input("b", &b, wide)
        .formula(formula, scalar, wide)
        .run(work, groups, cost)
}
