//! The table of tiles. A tile is the square of a product that one workgroup computes. Large ones load
//! each element less often, and small ones give more workgroups; tiling.rs weighs the two.

use crate::array::Dtype;
use crate::tuning::Profile;

#[derive(Clone, Copy)]
pub struct Tile {
    pub name: &'static str,
    /// The elements in one load.
    pub pack: u32,
    /// The threads sit in `row_seats` rows of `seats`.
    pub seats: u32,
    pub row_seats: u32,
    /// The packs of sums that a thread has across. Down, it has as many as make the tile square.
    pub packs: u32,
    /// The packs along k that are staged in workgroup memory at a time: a *strip*.
    pub depth: u32,
    /// Its rate on a large product, in percent of the best tile's.
    pub speed: fn(&Profile) -> u32,
}

/// For f32, and for the digits of f64.
static FOR_WORDS: [Tile; 4] = [
    Tile {
        name: "gemm 128",
        pack: 4,
        seats: 16,
        row_seats: 16,
        packs: 2,
        depth: 4,
        speed: |gpu| gpu.speed_of_tile_128,
    },
    Tile {
        name: "gemm 64 small team",
        pack: 4,
        seats: 16,
        row_seats: 8,
        packs: 1,
        depth: 8,
        speed: |gpu| gpu.speed_of_tile_64_small_team,
    },
    Tile { name: "gemm 64", pack: 4, seats: 16, row_seats: 16, packs: 1, depth: 8, speed: |gpu| gpu.speed_of_tile_64 },
    Tile { name: "gemm 32", pack: 4, seats: 8, row_seats: 8, packs: 1, depth: 4, speed: |gpu| gpu.speed_of_tile_32 },
];
static FOR_C32: [Tile; 2] = [
    Tile {
        name: "gemm 64",
        pack: 2,
        seats: 16,
        row_seats: 16,
        packs: 2,
        depth: 8,
        speed: |gpu| gpu.speed_of_complex_tile_64,
    },
    Tile {
        name: "gemm 16",
        pack: 2,
        seats: 8,
        row_seats: 8,
        packs: 1,
        depth: 8,
        speed: |gpu| gpu.speed_of_complex_tile_16,
    },
];
/// Emulated f64 arithmetic costs far more than any load, so a thread gains nothing from having more than one sum.
static FOR_DOUBLES: [Tile; 1] =
    [Tile { name: "gemm 16", pack: 1, seats: 16, row_seats: 16, packs: 1, depth: 8, speed: |_| 100 }];
static FOR_DOUBLES_WITH_128_THREADS: [Tile; 1] =
    [Tile { name: "gemm 8", pack: 1, seats: 8, row_seats: 8, packs: 1, depth: 4, speed: |_| 100 }];

pub const SPEED_OF_INTERIM: u32 = 10;

impl Tile {
    /// Those whose workgroups have at most `threads`. Each fits WebGPU's default 16 KiB of workgroup memory.
    pub fn all(scalar: Dtype, threads: u32) -> Vec<&'static Self> {
        let all: &[Self] = match scalar {
            Dtype::C32 => &FOR_C32,
            Dtype::F64 | Dtype::C64 if threads < 256 => &FOR_DOUBLES_WITH_128_THREADS,
            Dtype::F64 | Dtype::C64 => &FOR_DOUBLES,
            // Integer products with 8 × 8 sums for each thread take a quarter longer.
            Dtype::U32 => &FOR_WORDS[1..],
            _ => &FOR_WORDS,
        };
        all.iter().filter(|tile| tile.threads() <= threads).collect()
    }

    /// The tile that serves while this one compiles. Each thread has a single sum, so its shader is short. It takes the
    /// same terms in the same order and in strips of the same length, so it gives the same bits.
    pub fn interim(&self, threads: u32) -> Self {
        let seats = if threads < 256 { 8 } else { 16 };
        Self {
            name: "gemm interim",
            pack: 1,
            seats,
            row_seats: seats,
            packs: 1,
            depth: self.strip(),
            speed: |_| SPEED_OF_INTERIM,
        }
    }

    pub fn threads(&self) -> u32 {
        self.seats * self.row_seats
    }

    pub fn side(&self) -> u32 {
        self.seats * self.packs * self.pack
    }

    /// The length of a strip, in elements.
    pub fn strip(&self) -> u32 {
        self.depth * self.pack
    }

    /// How many cover a product of this shape.
    pub fn count(&self, (m, n): (u32, u32)) -> u64 {
        u64::from(m.div_ceil(self.side())) * u64::from(n.div_ceil(self.side()))
    }
}
