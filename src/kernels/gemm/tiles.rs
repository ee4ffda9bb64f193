//! The table of tiles, and the choice among them by shape.

use crate::array::Dtype;
use crate::gpu::Gpu;

/// A workgroup's share of the product: `seats`² threads, each with `packs`² blocks of `pack`² sums.
pub struct Tile {
    pub name: &'static str,
    pub pack: u32,
    pub seats: u32,
    pub packs: u32,
    /// The length of a strip along k, in packs.
    pub depth: u32,
    /// Its rate on a large product, in percent of the best tile's.
    speed: u32,
}

const fn tile(name: &'static str, pack: u32, seats: u32, packs: u32, depth: u32, speed: u32) -> Tile {
    Tile { name, pack, seats, packs, depth, speed }
}

/// Each fits WebGPU's default 16 KiB of workgroup memory.
fn tiles(scalar: Dtype) -> &'static [Tile] {
    static F32: [Tile; 6] = [
        tile("gemm 128", 4, 16, 2, 4, 100),
        tile("gemm 64", 4, 16, 1, 8, 72),
        tile("gemm 32", 4, 8, 1, 4, 50),
        tile("gemm 64 t64", 4, 8, 2, 2, 1),
        tile("gemm 64 t64 d4", 4, 8, 2, 4, 1),
        tile("gemm 32 d8", 4, 8, 1, 8, 1),
    ];
    static C32: [Tile; 4] = [
        tile("gemm 64", 2, 16, 2, 8, 100),
        tile("gemm 16", 2, 8, 1, 8, 40),
        tile("gemm 64 d4", 2, 16, 2, 4, 1),
        tile("gemm 64 p4", 4, 16, 1, 8, 1),
    ];
    // Integer arithmetic outweighs every load, so a thread has one sum.
    static EMULATED: [Tile; 1] = [tile("gemm 16", 1, 16, 1, 8, 100)];
    match scalar {
        Dtype::C32 => &C32,
        Dtype::F64 | Dtype::C64 => &EMULATED,
        _ => &F32,
    }
}

/// About as many as a large GPU has.
const CORES: u64 = 128;

impl Tile {
    pub fn side(&self) -> u32 {
        self.seats * self.packs * self.pack
    }

    pub fn count(&self, (m, n): (u32, u32)) -> u64 {
        u64::from(m.div_ceil(self.side())) * u64::from(n.div_ceil(self.side()))
    }

    pub fn choose(gpu: &Gpu, scalar: Dtype, shape: (u32, u32)) -> &'static Self {
        let tiles = tiles(scalar);
        let time = |tile: &Tile| {
            tile.count(shape).next_multiple_of(CORES) * u64::from(tile.side().pow(2)) / u64::from(tile.speed)
        };
        let quickest = (0..tiles.len()).min_by_key(|&at| time(&tiles[at])).unwrap_or(0);
        &tiles[gpu.choose("gemm.tile", quickest as u32) as usize % tiles.len()]
    }
}
