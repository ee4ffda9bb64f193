//! Chooses a product's tile, and whether to cut k into pieces, by estimating the time of each way.

use super::tiles::Tile;
use crate::array::Dtype;
use crate::kernels::gpu::binder::operation_cost;
use crate::tuning::{Choice, Profile, Tuning};

/// The numbers of pieces that are always tried.
const PIECES: [u32; 13] = [1, 2, 3, 4, 6, 8, 16, 32, 64, 128, 256, 512, 1024];
const SHORTEST_PIECE: u32 = 64;
/// The most memory for the sums of pieces that run at once.
const MAX_SCRATCH: u64 = 32 << 20;
/// The estimates are rough, so a way that takes more memory than this must be clearly the quickest: by a tenth.
const MODEST_SCRATCH: u64 = 8 << 20;
/// Starting a tile and storing its sums takes about as long as this many more terms.
const OVERHEAD_IN_TERMS: u64 = 32;

/// What the choice depends on.
#[derive(Clone, Copy)]
pub struct ProductSize {
    pub scalar: Dtype,
    /// m × n, and k.
    pub shape: (u32, u32),
    pub depth: u32,
    pub batch_count: u32,
    /// Whether pieces of k may run at once.
    pub may_split: bool,
}

/// A tile, and the length of the pieces of k that get a workgroup each.
pub struct Tiling {
    pub tile: Tile,
    pub piece: u32,
    /// Whether the pieces run at once, each with sums of its own. Otherwise each starts from the sums of the last.
    pub at_once: bool,
}

impl ProductSize {
    fn output_bytes(&self) -> u64 {
        (u64::from(self.shape.0) * u64::from(self.shape.1) * self.scalar.bytes())
            .saturating_mul(self.batch_count.into())
    }

    /// The workgroups for one piece of k.
    fn groups(&self, tile: &Tile) -> u64 {
        tile.count(self.shape) * u64::from(self.batch_count)
    }

    fn scratch_bytes(&self, pieces: u32) -> u64 {
        if pieces <= 1 { 0 } else { u64::from(pieces).saturating_mul(self.output_bytes()) }
    }

    fn has_room_for(&self, pieces: u32) -> bool {
        self.scratch_bytes(pieces) <= MAX_SCRATCH
    }

    /// The length of each of `pieces`, in whole strips.
    fn piece(&self, tile: &Tile, pieces: u32) -> u32 {
        self.depth.div_ceil(pieces).max(1).next_multiple_of(tile.strip())
    }

    fn nanoseconds(&self, profile: &Profile, tile: &Tile, pieces: u32) -> u64 {
        let piece = self.piece(tile, pieces);
        let groups = self.groups(tile) * u64::from(pieces);
        // A workgroup of 64 threads uses only half a core, so one takes as long as two do.
        let fewest_rounds = if tile.threads() <= 64 { 2 } else { 1 };
        let rounds = groups.div_ceil(profile.cores.into()).max(fewest_rounds);
        let per_term = rounds.saturating_mul(u64::from(tile.side().pow(2)) * operation_cost(self.scalar));
        let rate = (profile.operations_per_core * (tile.speed)(profile) / 100).max(1);
        let computing = per_term.saturating_mul(u64::from(piece) + OVERHEAD_IN_TERMS) / u64::from(rate);
        // Strips go one after another, so even on an idle GPU a long piece takes this long.
        let waiting = u64::from(piece / tile.strip()) * u64::from(profile.strip_latency_ns);
        let adding_up = match pieces {
            1 => 0,
            _ => {
                u64::from(profile.second_pass_ns)
                    + self.scratch_bytes(pieces) / u64::from(profile.second_pass_bytes_per_ns)
            }
        };
        computing.max(waiting).saturating_add(adding_up)
    }
}

impl Tiling {
    pub fn choose(tuning: &Tuning, size: &ProductSize) -> Self {
        let ProductSize { scalar, depth, may_split, .. } = *size;
        let tiles = Tile::all(scalar, tuning.threads);
        let is_possible =
            |&pieces: &u32| pieces == 1 || may_split && depth / pieces >= SHORTEST_PIECE && size.has_room_for(pieces);
        let mut best = (u64::MAX, 0, 1);
        for (at, tile) in tiles.iter().enumerate() {
            // Also tried: the most pieces that give each core one workgroup, or two. One more would cost a further round.
            let groups = size.groups(tile).max(1);
            let filling = [1, 2].map(|rounds| (rounds * u64::from(tuning.profile.cores) / groups).max(1) as u32);
            for pieces in PIECES.into_iter().chain(filling).filter(is_possible) {
                let time = size.nanoseconds(&tuning.profile, tile, pieces);
                let handicap = if size.scratch_bytes(pieces) > MODEST_SCRATCH { time / 10 } else { 0 };
                best = best.min((time.saturating_add(handicap), at as u32, pieces));
            }
        }
        let (_, best_tile, best_pieces) = best;
        let mut tile = *tiles[tuning.choose(Choice::GemmTile, best_tile) as usize % tiles.len()];
        // A small team's long strips hide its waits on a core that has few workgroups. With many, short ones let more run at once.
        if tile.row_seats < tile.seats && size.groups(&tile) > 4 * u64::from(tuning.profile.cores) {
            tile.depth /= 2;
        }

        // However fast it would be, no thread may run too long.
        let fewest = depth.div_ceil(tuning.longest_run());
        let may_run_at_once = may_split && size.has_room_for(fewest);
        let at_once = if may_run_at_once { tuning.choose(Choice::GemmPieces, best_pieces.max(fewest)) } else { 1 };
        let piece = size.piece(&tile, at_once.max(fewest));
        Self { tile, piece, at_once: at_once >= fewest && piece < depth }
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::{Dtype, ProductSize, Profile, Tiling, Tuning};

    fn choose(profile: Profile, side: u32, depth: u32) -> Tiling {
        let size = ProductSize { scalar: Dtype::F32, shape: (side, side), depth, batch_count: 1, may_split: true };
        Tiling::choose(&Tuning::new(256, profile), &size)
    }

    #[wasm_bindgen_test]
    fn follows_the_profile() {
        let large = Profile::LARGE_GPU;
        assert_eq!(choose(large, 4096, 4096).tile.name, "gemm 128");
        assert_eq!(choose(Profile { speed_of_tile_128: 50, ..large }, 4096, 4096).tile.name, "gemm 64 small team");
        // Four large tiles would leave most of a large GPU idle, but they fill a small one.
        assert_eq!(choose(large, 256, 64).tile.name, "gemm 32");
        assert_eq!(choose(Profile { cores: 4, ..large }, 256, 64).tile.name, "gemm 128");
        assert!(choose(large, 128, 8192).at_once);
        assert!(!choose(Profile { cores: 1, strip_latency_ns: 0, ..large }, 128, 8192).at_once);
    }

    #[wasm_bindgen_test]
    fn no_profile_lets_a_thread_run_too_long() {
        for profile in Profile::extremes() {
            for (side, depth) in [(1, 1), (3, 100_000_000), (500, 1_000_000), (40_000, 40_000)] {
                let Tiling { tile, piece, .. } = choose(profile, side, depth);
                assert!(piece <= Tuning::new(256, profile).longest_run() && piece.is_multiple_of(tile.strip()));
            }
        }
    }
}
