//! Matrix products, in tiles. A formula takes each element of the product.

use super::binder::{Launch, operation_cost};
use super::map::BAND;
use super::{Formula, Operand};
use crate::array::{Band, Dtype};
use crate::error::Result;
use crate::gpu::{Gpu, Work, sources};

sources! {
    GEMM = "gemm.wgsl";
}

/// A workgroup's share of the product. Pairs are (down, across); lengths are in packs.
struct Tile {
    name: &'static str,
    pack: u32,
    threads: (u32, u32),
    per_thread: (u32, u32),
    depth: u32,
    /// The share of the GPU's arithmetic that it reaches on a large product, in percent.
    speed: u32,
}

const fn tile(
    name: &'static str,
    pack: u32,
    threads: (u32, u32),
    per_thread: (u32, u32),
    depth: u32,
    speed: u32,
) -> Tile {
    Tile { name, pack, threads, per_thread, depth, speed }
}

/// Each fits WebGPU's default 16 KiB of workgroup memory.
fn tiles(scalar: Dtype) -> &'static [Tile] {
    static F32: [Tile; 8] = [
        tile("gemm 128x128", 4, (16, 16), (2, 2), 4, 100),
        tile("gemm 64x64", 4, (16, 16), (1, 1), 4, 70),
        tile("gemm 32x32", 4, (8, 8), (1, 1), 8, 50),
        tile("gemm 128x128x8", 4, (16, 16), (2, 2), 2, 1),
        tile("gemm 64x64 t64", 4, (8, 8), (2, 2), 4, 1),
        tile("gemm 128x64", 4, (16, 8), (2, 2), 4, 1),
        tile("gemm 64x128", 4, (8, 16), (2, 2), 4, 1),
        tile("gemm 128x128 t128", 4, (8, 16), (4, 2), 2, 1),
    ];
    static C32: [Tile; 1] = [tile("gemm 64x64", 2, (16, 16), (2, 2), 8, 100)];
    static F64: [Tile; 1] = [tile("gemm 32x32", 1, (16, 16), (2, 2), 16, 100)];
    static C64: [Tile; 1] = [tile("gemm 16x16", 1, (16, 16), (1, 1), 16, 100)];
    match scalar {
        Dtype::C32 => &C32,
        Dtype::F64 => &F64,
        Dtype::C64 => &C64,
        _ => &F32,
    }
}

impl Tile {
    fn shape(&self) -> (u32, u32) {
        (self.threads.0 * self.per_thread.0 * self.pack, self.threads.1 * self.per_thread.1 * self.pack)
    }

    fn count(&self, (m, n): (u32, u32)) -> u64 {
        u64::from(m.div_ceil(self.shape().0)) * u64::from(n.div_ceil(self.shape().1))
    }

    fn area(&self) -> u64 {
        u64::from(self.shape().0 * self.shape().1)
    }

    /// The quickest, supposing that a GPU has about 128 cores to share the tiles between.
    fn choose(gpu: &Gpu, scalar: Dtype, shape: (u32, u32)) -> &'static Self {
        let tiles = tiles(scalar);
        let time = |tile: &Tile| tile.count(shape).next_multiple_of(128) * tile.area() / u64::from(tile.speed);
        let quickest = (0..tiles.len()).min_by_key(|&at| time(&tiles[at])).unwrap_or(0);
        &tiles[gpu.choose("gemm.tile", quickest as u32) as usize % tiles.len()]
    }
}

/// a (m × k) times b (k × n).
pub struct Product {
    pub scalar: Dtype,
    pub a: Operand,
    pub b: Operand,
    /// The elements of the product that are wanted.
    pub band: Band,
}

impl Product {
    pub fn new(scalar: Dtype, a: impl Into<Operand>, b: impl Into<Operand>) -> Self {
        Self { scalar, a: a.into(), b: b.into(), band: Band::ALL }
    }

    fn transposed(&self) -> Self {
        Self { scalar: self.scalar, a: self.b.transposed(), b: self.a.transposed(), band: self.band.transposed() }
    }
}

/// The formula's operands are m × n.
pub fn gemm(work: &mut Work, mut product: Product, mut formula: Formula) -> Result {
    if !formula.output().view.runs_along_rows() {
        product = product.transposed();
        formula.transpose();
    }
    let Product { scalar, a, b, band } = product;
    let (shape, depth) = (formula.output().shape(), a.shape().1);
    let tile = Tile::choose(work.gpu, scalar, shape);
    // Each operand is read in packs along whichever of its sides runs along memory.
    let (a_along_k, b_along_k) = (a.view.runs_along_rows(), !b.view.runs_along_rows());
    let a = if a_along_k { a } else { a.transposed() };
    let b = if b_along_k { b.transposed() } else { b };

    // Padding spreads stores over the banks of workgroup memory, where there is room for it.
    let pack_bytes = tile.pack * scalar.bytes() as u32;
    let slab_bytes = |side: u32, padding: u32| side * pack_bytes + padding;
    let stages = work.gpu.choose("gemm.stages", 1);
    let memory =
        |padding| stages * tile.depth * (slab_bytes(tile.shape().0, padding) + slab_bytes(tile.shape().1, padding));
    let padding = (128 / tile.depth).max(16);
    let padding = if memory(padding) <= work.gpu.limits.max_compute_workgroup_storage_size { padding } else { 0 };
    let padding = work.gpu.choose("gemm.padding", padding);
    let threads = tile.threads.0 * tile.threads.1;
    let loads = |side: u32| (side * tile.depth).div_ceil(threads);

    Launch::new(tile.name, scalar, tile.pack, &[&BAND, &GEMM])
        .constant("THREADS", threads)
        .constant("THREADS_M", tile.threads.0)
        .constant("THREADS_N", tile.threads.1)
        .constant("PACKS_M", tile.per_thread.0)
        .constant("PACKS_N", tile.per_thread.1)
        .constant("DEPTH", tile.depth)
        .constant("STAGES", stages)
        .constant("LOADS_A", loads(tile.shape().0))
        .constant("LOADS_B", loads(tile.shape().1))
        .constant("SLAB_BYTES_A", slab_bytes(tile.shape().0, padding))
        .constant("SLAB_BYTES_B", slab_bytes(tile.shape().1, padding))
        .flag("A_ALONG_K", a_along_k)
        .flag("B_ALONG_K", b_along_k)
        .flag("NATIVE", work.gpu.choose("gemm.unroll", (!scalar.is_double()).into()) != 0)
        .flag("BANDED", band != Band::ALL)
        .region(shape, band)
        .masked(band != Band::ALL)
        .param("depth", depth)
        .input("a", &a, true)
        .input("b", &b, true)
        .formula(&formula, scalar, true)
        .run(work, tile.count(shape), tile.area() * u64::from(depth) * operation_cost(scalar))
}
