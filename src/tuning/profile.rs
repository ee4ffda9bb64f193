//! The numbers that say what is fast on one GPU. They decide which kernel runs and how its work is
//! shared out, so they change speed and the order of a sum, but never whether a result is right.
//!
//! A profile is stored as a flat object: `version`, the `gpu` that it is for, and each field below under its own name.

use crate::error::Result;

/// Raise this when a field is added, removed or given another meaning, and add a step to pkg-template/profiles.js.
pub const VERSION: u32 = 2;
/// As a threshold, this turns a variant off.
pub const NEVER: u32 = u32::MAX;

/// Each row is a field, the range that it may have, and its value for a large GPU.
macro_rules! profile {
    ($($(#[$doc:meta])* $field:ident: $least:literal..=$most:expr, $large_gpu:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Profile { $($(#[$doc])* pub $field: u32,)+ }

        impl Profile {
            /// Measured on an NVIDIA H100.
            pub const LARGE_GPU: Self = Self { $($field: $large_gpu),+ };
            /// Each field's name, and its least and greatest values.
            pub const FIELDS: &[(&str, u32, u32)] = &[$((stringify!($field), $least, $most)),+];

            fn values_mut(&mut self) -> [&mut u32; Self::FIELDS.len()] {
                [$(&mut self.$field),+]
            }
        }
    };
}

profile! {
    /// How many workgroups of a matrix product run at once.
    cores: 1..=4096, 128;
    /// The f32 operations that one core does in a nanosecond, with the best tile.
    operations_per_core: 1..=100_000, 380;
    /// The least time in which a tile loads and multiplies one strip of its operands.
    strip_latency_ns: 0..=1_000_000, 400;
    /// What adding up the pieces of a split product costs: a fixed time, and a rate for their bytes.
    second_pass_ns: 0..=1_000_000, 5000;
    second_pass_bytes_per_ns: 1..=100_000, 1000;
    /// The rate of each tile in src/kernels/gpu/gemm/tiles.rs on a large product, in percent of the best one's.
    speed_of_tile_128: 1..=100, 100;
    speed_of_tile_64_small_team: 1..=100, 80;
    speed_of_tile_64: 1..=100, 68;
    speed_of_tile_32: 1..=100, 55;
    speed_of_complex_tile_64: 1..=100, 100;
    speed_of_complex_tile_16: 1..=100, 50;
    /// A side of a product that is longer than this has a thin edge cut off, to be done with smaller tiles.
    peel_above: 128..=NEVER, 2048;
    /// An f64 product is cut into integer digits once min(m, n), k and m·n·k all reach these.
    digits_from_side: 1..=NEVER, 16;
    digits_from_depth: 1..=NEVER, 16;
    digits_from_terms: 0..=NEVER, 1 << 24;
    /// 1 for digits that are packed four to a word, where the browser has `dot4I8Packed`.
    packs_digits: 0..=1, 0;
    /// 1 to write out long inner loops, which runs faster but compiles more slowly.
    unrolls: 0..=1, 1;
    /// The workgroups that fill the GPU in a reduction along rows.
    reduce_groups: 1..=16_384, 1024;
    /// The same down columns, or along rows of 8-bit weights, where fewer are quicker.
    reduce_groups_fewer: 1..=16_384, 512;
    /// The loads that a thread of a reduction should have, where there is enough work: in general, and of quantised
    /// weights.
    reduce_loads_each: 1..=256, 8;
    reduce_quantised_loads_each: 1..=256, 16;
    /// In a matrix-vector product with this many elements, a thread takes several rows, which share its loads of
    /// the vector.
    share_vector_from: 0..=NEVER, 1 << 22;
    /// From this order on, a symmetric matrix-vector product reads each stored element only once.
    symv_tiles_from: 0..=NEVER, 1024;
    /// The steps of substitution that one workgroup takes, for one right-hand side and for several.
    substitute_steps_for_vector: 1..=128, 64;
    substitute_steps_for_matrix: 1..=128, 32;
    /// The workgroups that fill the GPU in attention.
    attention_groups: 1..=4096, 512;
}

impl Profile {
    pub fn to_entries(mut self) -> Vec<(&'static str, u32)> {
        Self::FIELDS.iter().zip(self.values_mut()).map(|((name, ..), value)| (*name, *value)).collect()
    }

    /// `entry` gives the number that is stored under a name, if there is one.
    pub fn from_entries(entry: &dyn Fn(&str) -> Option<f64>) -> Result<Self> {
        let mut profile = Self::LARGE_GPU;
        for ((name, least, most), value) in Self::FIELDS.iter().zip(profile.values_mut()) {
            let stored = entry(name).unwrap_or(f64::NAN);
            *value = stored as u32;
            let fits = f64::from(*value) == stored && (*least..=*most).contains(value);
            ensure!(fits, "profile.{name} must be an integer from {least} to {most}");
        }
        Ok(profile)
    }
}

#[cfg(test)]
impl Profile {
    /// The built-in profiles, and those with every field at the same end of its range.
    pub fn extremes() -> [Self; 5] {
        let at = |end: fn(&(&str, u32, u32)) -> u32| {
            let mut profile = Self::LARGE_GPU;
            Self::FIELDS.iter().zip(profile.values_mut()).for_each(|(field, value)| *value = end(field));
            profile
        };
        [Self::LARGE_GPU, Self::MODEST_GPU, Self::SOFTWARE, at(|field| field.1), at(|field| field.2)]
    }
}
