//! Matrix products, in tiles. A formula takes each element of the product.

mod tiles;

use self::tiles::Tile;
use super::binder::{Launch, operation_cost};
use super::map::BAND;
use super::{Formula, Operand};
use crate::array::{Band, Dtype};
use crate::error::Result;
use crate::gpu::{Work, sources};

sources! {
    GEMM = "gemm.wgsl";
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
}

impl Product {
    pub fn new(scalar: Dtype, a: impl Into<Operand>, b: impl Into<Operand>) -> Self {
        Self { scalar, a: a.into(), b: b.into(), band: Band::ALL, a_band: Band::ALL }
    }
}

/// The formula's operands are m × n.
pub fn gemm(work: &mut Work, mut product: Product, mut formula: Formula) -> Result {
    if !formula.output().view.runs_along_rows() && product.a_band == Band::ALL {
        (product.a, product.b, product.band) =
            (product.b.transposed(), product.a.transposed(), product.band.transposed());
        formula.transpose();
    }
    let tile = Tile::choose(work.gpu, product.scalar, formula.output().shape());
    launch(work, tile, product, &formula)
}

fn launch(work: &mut Work, tile: &Tile, Product { scalar, a, b, band, a_band }: Product, formula: &Formula) -> Result {
    let (gpu, shape, depth) = (work.gpu, formula.output().shape(), a.shape().1);
    // Each operand is read in packs along whichever of its sides runs along memory.
    let (a_along_k, b_along_k) = (a.view.runs_along_rows(), !b.view.runs_along_rows());
    let a = if a_along_k { a } else { a.transposed() };
    let b = if b_along_k { b.transposed() } else { b };
    // A product within one small tile gains nothing from wide accesses, so it needs no more pipelines.
    let wide = shape.0.max(shape.1).max(depth) > 16;

    // Padding spreads stores over the banks of workgroup memory, and a second stage saves a barrier.
    let slab_bytes = tile.side() * tile.pack * scalar.bytes() as u32;
    let fits = |stages: u32, padding: u32| {
        stages * 2 * tile.depth * (slab_bytes + padding) <= gpu.limits.max_compute_workgroup_storage_size
    };
    let padding = (128 / tile.depth).max(16);
    let padding = gpu.choose("gemm.padding", if fits(1, padding) { padding } else { 0 });
    let stages = gpu.choose("gemm.stages", 1);
    // A software adapter takes seconds to compile the unrolled loop.
    let unrolled = gpu.choose("gemm.unroll", (!scalar.is_double() && !gpu.is_software).into()) != 0;
    let halved = band != Band::ALL || a_band != Band::ALL;

    Launch::new(tile.name, scalar, tile.pack, &[&BAND, &GEMM])
        .constant("THREADS", tile.seats * tile.seats)
        .constant("SEATS", tile.seats)
        .constant("PACKS", tile.packs)
        .constant("DEPTH", tile.depth)
        .constant("LOADS", 2 * tile.packs * tile.depth / tile.seats)
        .constant("STAGES", stages)
        .constant("SLAB_BYTES", slab_bytes + padding)
        .flag("A_ALONG_K", a_along_k)
        .flag("B_ALONG_K", b_along_k)
        .flag("UNROLLED", unrolled)
        .flag("BANDED", band != Band::ALL)
        .flag("TRIANGULAR", a_band != Band::ALL)
        .region(shape, band)
        .masked(band != Band::ALL)
        .param("depth", depth)
        .param("piece", depth)
        .param("piece_step", 0)
        .param("a_lowest", a_band.lowest.max(-i64::from(depth)) as u32)
        .param("a_highest", a_band.highest.min(depth.into()) as u32)
        .input("a", &a, wide)
        .input("b", &b, wide)
        .formula(formula, scalar, wide)
        .run(
            work,
            tile.count(shape),
            (u64::from(tile.side().pow(2)) * u64::from(depth) * operation_cost(scalar)) >> u32::from(halved),
        )
}
