//! The profile that a device starts with. Only that of NVIDIA was measured. The others are estimates from the size of
//! each vendor's common GPUs, which `tune` replaces.

use super::profile::NEVER;
use super::{PackedDot, Profile};

impl Profile {
    /// For a phone, or any GPU of which nothing is known. Its threads have few registers, so the tiles whose threads
    /// keep 16 sums are preferred to those with 64.
    pub const MODEST_GPU: Self = Self {
        speed_of_tile_128: 80,
        speed_of_tile_64_small_team: 80,
        speed_of_tile_64: 100,
        speed_of_tile_32: 80,
        ..Self::with_cores(8, 60)
    };

    /// For a processor that stands in for a GPU. It has few cores, pays dearly for each barrier, and
    /// takes seconds to compile a long loop that is written out.
    pub const SOFTWARE: Self = Self {
        cores: 4,
        digits_from_side: NEVER,
        unrolls: 0,
        reduce_groups: 4,
        reduce_groups_fewer: 4,
        reduce_loads_each: 64,
        reduce_quantised_loads_each: 64,
        attention_groups: 1,
        ..Self::LARGE_GPU
    };

    /// A smaller GPU of the measured kind. Too many workgroups cost a reduction far less than too few do, so it gets
    /// as many as twice its cores would need.
    const fn with_cores(cores: u32, operations_per_core: u32) -> Self {
        let large = Self::LARGE_GPU;
        Self {
            cores,
            operations_per_core,
            second_pass_bytes_per_ns: large.second_pass_bytes_per_ns * cores / large.cores / 2,
            reduce_groups: 2 * large.reduce_groups * cores / large.cores,
            reduce_groups_fewer: 2 * large.reduce_groups_fewer * cores / large.cores,
            attention_groups: 2 * large.attention_groups * cores / large.cores,
            ..large
        }
    }

    /// By WebGPU's name for the vendor, which a browser may leave empty.
    pub fn of_vendor(vendor: &str, packed_dot: PackedDot) -> Self {
        let profile = match vendor {
            "nvidia" => Self::LARGE_GPU,
            "amd" => const { Self::with_cores(32, 200) },
            "apple" => const { Self::with_cores(16, 200) },
            "intel" => const { Self { operations_per_core: 120, ..Self::MODEST_GPU } },
            _ => Self::MODEST_GPU,
        };
        // Where `dot4I8Packed` is emulated, unpacking its bytes takes longer than multiplying them as f32.
        Self { packs_digits: (packed_dot == PackedDot::Native).into(), ..profile }
    }
}
