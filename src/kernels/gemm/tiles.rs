//! The table of tiles, and the choice among them by shape.

use crate::array::Dtype;
use crate::gpu::{Choice, Gpu};
use crate::kernels::binder::operation_cost;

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

/// Those whose workgroups have at most `threads`. Each fits WebGPU's default 16 KiB of workgroup memory.
fn tiles(scalar: Dtype, threads: u32) -> Vec<&'static Tile> {
    static WORDS: [Tile; 4] = [
        tile("gemm 128", 4, 16, 2, 4, 100),
        tile("gemm 64 small team", 4, 8, 2, 4, 85),
        tile("gemm 64", 4, 16, 1, 8, 68),
        tile("gemm 32", 4, 8, 1, 4, 55),
    ];
    static C32: [Tile; 2] = [tile("gemm 64", 2, 16, 2, 8, 100), tile("gemm 16", 2, 8, 1, 8, 50)];
    // Integer arithmetic outweighs every load, so a thread has one sum.
    static EMULATED: [Tile; 1] = [tile("gemm 16", 1, 16, 1, 8, 100)];
    static EMULATED_BY_FEW: [Tile; 1] = [tile("gemm 8", 1, 8, 1, 4, 100)];
    let all: &[Tile] = match scalar {
        Dtype::C32 => &C32,
        Dtype::F64 | Dtype::C64 if threads < 256 => &EMULATED_BY_FEW,
        Dtype::F64 | Dtype::C64 => &EMULATED,
        _ => &WORDS,
    };
    all.iter().filter(|tile| tile.seats.pow(2) <= threads).collect()
}

// A model of a large GPU, in nanoseconds. A small one has enough tiles at any size that matters.
const CORES: u64 = 128;
const OPERATIONS_PER_CORE: u64 = 380;
const STRIP_LATENCY: u64 = 400;
const SECOND_PASS: u64 = 5000;
const SCRATCH_RATE: u64 = 1000;
const MAX_SCRATCH: u64 = 32 << 20;

/// A tile, and the length of the pieces of k that get a workgroup each.
pub struct Tiling {
    pub tile: &'static Tile,
    pub piece: u32,
    /// Whether the pieces run at once, each with sums of its own, or else in turn, carrying theirs on.
    pub at_once: bool,
}

impl Tile {
    pub fn side(&self) -> u32 {
        self.seats * self.packs * self.pack
    }

    /// The length of each of `pieces`, in whole strips.
    fn piece(&self, depth: u32, pieces: u32) -> u32 {
        depth.div_ceil(pieces).max(1).next_multiple_of(self.depth * self.pack)
    }

    pub fn count(&self, (m, n): (u32, u32)) -> u64 {
        u64::from(m.div_ceil(self.side())) * u64::from(n.div_ceil(self.side()))
    }
}

impl Tiling {
    /// The quickest by the model, for `layers` products of this shape.
    pub fn choose(gpu: &Gpu, scalar: Dtype, shape: (u32, u32), depth: u32, layers: u32, may_split: bool) -> Self {
        let (tiles, cores) = (tiles(scalar, gpu.limits.threads), if gpu.is_software() { 4 } else { CORES });
        let bytes = u64::from(shape.0) * u64::from(shape.1) * scalar.bytes();
        let mut best = (u64::MAX, 0, 1);
        for (at, tile) in tiles.iter().enumerate() {
            let worthwhile = |&pieces: &u32| {
                pieces == 1 || may_split && depth / pieces >= 64 && u64::from(pieces) * bytes <= MAX_SCRATCH
            };
            for pieces in [1, 2, 3, 4, 6, 8, 16, 32, 64, 128, 256, 512, 1024].into_iter().take_while(worthwhile) {
                let piece = u64::from(tile.piece(depth, pieces));
                // A core takes as long over one workgroup of 64 threads as over two.
                let rounds =
                    (tile.count(shape) * u64::from(layers * pieces)).div_ceil(cores).max((16 / tile.seats).into());
                let operations =
                    (rounds * u64::from(tile.side().pow(2)) * operation_cost(scalar)).saturating_mul(piece + 32);
                let busy = operations / (OPERATIONS_PER_CORE * u64::from(tile.speed) / 100);
                let waiting = piece / u64::from(tile.depth * tile.pack) * STRIP_LATENCY;
                let adding = if pieces > 1 { SECOND_PASS + u64::from(pieces) * bytes / SCRATCH_RATE } else { 0 };
                best = best.min((busy.max(waiting) + adding, at as u32, pieces));
            }
        }
        // Products of digits come already cut along k; see sliced.rs.
        let fewest = if scalar == Dtype::U32 { 1 } else { depth.div_ceil(gpu.longest_run()) };
        let has_room = may_split && (fewest <= 1 || u64::from(fewest) * bytes <= MAX_SCRATCH);
        let at_once = if has_room { gpu.choose(Choice::GemmPieces, best.2.max(fewest)) } else { 1 };
        let tile = tiles[gpu.choose(Choice::GemmTile, best.1) as usize % tiles.len()];
        let piece = tile.piece(depth, at_once.max(fewest));
        Self { tile, piece, at_once: at_once >= fewest && piece < depth }
    }
}
