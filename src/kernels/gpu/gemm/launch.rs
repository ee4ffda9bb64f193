//! One dispatch of shaders/gemm/tiles.wgsl.

use super::Product;
use super::tiles::{SPEED_OF_INTERIM, Tile};
use super::tiling::Tiling;
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::gpu::binder::Launch;
use crate::shaders::BAND;
use crate::shaders::gemm::{PADDED, TILES, UNPADDED};
use crate::tuning::{Choice, Tuning};

/// The packs that follow each slab, if the device has room for them; see shaders/gemm/padded.wgsl.
fn gap(tile: &Tile, scalar: Dtype, room: u32) -> u32 {
    let pack_bytes = tile.pack * scalar.bytes() as u32;
    let gap = (128 / tile.depth).div_ceil(pack_bytes);
    if 2 * tile.depth * (tile.side() + gap) * pack_bytes <= room { gap } else { 0 }
}

/// How long the interim kernel would take over a product, if the product is to have one.
fn interim_ns(tuning: &Tuning, product: &Product, batch_count: u32) -> Option<u64> {
    let ((m, n), profile) = (product.shape(), &tuning.profile);
    let operations = f64::from(m) * f64::from(n) * f64::from(product.depth()) * f64::from(batch_count);
    let rate = f64::from(profile.cores * profile.operations_per_core) * f64::from(SPEED_OF_INTERIM) / 100.0;
    // Whoever forces a choice wants to see that very kernel run.
    let is_wanted = tuning.unrolls() && !product.scalar.is_double() && !tuning.has_forced_choices();
    is_wanted.then_some((operations * product.term_cost as f64 / rate) as u64)
}

/// Without `carried`, it does the first piece of k, or all if they run at once. Otherwise that has the
/// first value of k for this piece, and the sums of the terms before it.
pub fn launch(
    work: &mut Work,
    product: &Product,
    tiling: &Tiling,
    formula: &Formula,
    carried: Option<(u32, &View)>,
) -> Result {
    let time = interim_ns(&work.tuning, product, formula.batch_count());
    let is_forced = work.tuning.choose(Choice::GemmInterim, 0) != 0 && !product.scalar.is_double();
    if is_forced || launch_tile(work, product, tiling, formula, carried, time)? {
        let tiling = Tiling { tile: tiling.tile.interim(work.tuning.threads), ..*tiling };
        launch_tile(work, product, &tiling, formula, carried, None)?;
    }
    Ok(())
}

/// Returns true if it has left the work to the interim kernel.
fn launch_tile(
    work: &mut Work,
    product: &Product,
    &Tiling { ref tile, piece, at_once }: &Tiling,
    formula: &Formula,
    carried: Option<(u32, &View)>,
    interim_ns: Option<u64>,
) -> Result<bool> {
    let Product { scalar, band, a_band, .. } = *product;
    let (shape, depth) = (product.shape(), product.depth());
    // Each operand is read in packs along whichever of its sides runs along memory. In f64 the arithmetic takes far
    // longer than any order of loads, so one pipeline serves every transposition.
    let (a_along_k, b_along_k) = match scalar.is_double() {
        true => (true, false),
        false => (product.a.view.runs_along_rows(), !product.b.view.runs_along_rows()),
    };
    let a = if a_along_k { product.a.clone() } else { product.a.transposed() };
    let b = if b_along_k { product.b.transposed() } else { product.b.clone() };
    // Wide accesses need a pipeline of their own, which is not worth compiling for a tiny product.
    let wide = shape.0.max(shape.1).max(depth) > 16;
    let [a_spread, b_spread] =
        [&a, &b].map(|operand| wide && tile.pack > 1 && operand.rest.is_empty() && !operand.view.is_packed(tile.pack));

    let groups = tile.count(shape) * u64::from(if at_once { depth.div_ceil(piece) } else { 1 });
    let cost = u64::from(tile.side().pow(2)) * u64::from(piece) * product.term_cost;
    // An interim kernel spends most of its time on loads, which the watchdog must count too.
    let is_interim = tile.pack == 1 && !scalar.is_double();
    let cost = if is_interim { cost * u64::from(100 / SPEED_OF_INTERIM) } else { cost };
    // With a triangle, the workgroups do half the work on average. That may only be counted on if they all
    // go in one dispatch, since one of several could get all the busy ones.
    let triangle = if a_band == Band::ALL {
        shape.0 == shape.1 && [Band::LOWER, Band::UPPER].contains(&band)
    } else {
        piece >= depth
    };
    let halved = (groups * u64::from(formula.batch_count())).saturating_mul(cost / 2);
    let cost = if triangle && halved <= work.tuning.submit_cost() { cost / 2 } else { cost };
    let gap = gap(tile, scalar, work.engine.limits.max_compute_workgroup_storage_size);
    let no_sums = product.a.view.absent(scalar);
    let (first_k, sums) = carried.unwrap_or((0, &no_sums));

    product
        .describe_a(&mut Launch::new(
            tile.name,
            scalar,
            tile.pack,
            &[&BAND, &TILES, if gap > 0 { &PADDED } else { &UNPADDED }],
        ))
        .include(product.sources)
        .constant("THREADS", tile.threads())
        .constant("ROW_SEATS", tile.row_seats)
        .constant("ROW_PACKS", tile.packs * tile.seats / tile.row_seats)
        .constant("SEATS", tile.seats)
        .constant("PACKS", tile.packs)
        .constant("DEPTH", tile.depth)
        .constant("LOADS", 2 * tile.packs * tile.depth / tile.row_seats)
        .constant("GAP", gap)
        .flag("SKIPS", tile.packs == 1 && tile.row_seats == tile.seats)
        .flag("A_ALONG_K", a_along_k)
        .flag("B_ALONG_K", b_along_k)
        .flag("A_SPREAD", a_spread)
        .flag("B_SPREAD", b_spread)
        .flag("UNROLLED", work.tuning.unrolls() && tile.pack > 1)
        .lean(tile.pack > 1)
        .flag("TRIANGULAR", a_band != Band::ALL)
        .flag("CARRIES", carried.is_some())
        .region(shape, band)
        .masked(band != Band::ALL)
        .param("piece", piece)
        .param("first_k", first_k)
        .read("carried", sums, false)
        .input("a", &a, wide && !a_spread)
        .input("b", &b, wide && !b_spread)
        .formula(formula, scalar, wide && (b_along_k || !b_spread))
        .run_unless_compiling(work, groups, cost, interim_ns)
}
