//! Limits how much work may go to the GPU at once. An operating system resets a GPU that one submit holds
//! for about two seconds, and nothing can cut a running workgroup short. These are limits of safety,
//! so they are the same for every GPU, and no profile can raise them.

use crate::tuning::{Choice, Tuning};

/// The f32 operations in one submit: under a second on a GPU of 100 GFLOP/s.
const SUBMIT_COST: u64 = 1 << 36;
/// A workgroup runs on one core, and even a slow GPU has about this many. So fewer workgroups than
/// this take just as long.
pub const FEWEST_CORES: u32 = 8;
pub const MAX_GROUP_COST: u64 = SUBMIT_COST / FEWEST_CORES as u64;
/// Mesa's lavapipe silently ends a thread's loops after 65,535 rounds in all. This leaves room for
/// the loops around a sum's own.
const LONGEST_RUN: u32 = 16_384;

impl Tuning {
    pub fn submit_cost(&self) -> u64 {
        1 << self.choose(Choice::SubmitCost, SUBMIT_COST.ilog2())
    }

    /// The most terms that one thread may take in turn. A longer sum goes in pieces.
    pub fn longest_run(&self) -> u32 {
        self.choose(Choice::LongestRun, LONGEST_RUN)
    }
}
