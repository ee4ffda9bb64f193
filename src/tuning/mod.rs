//! Everything that a planner knows about the GPU, as a plain value. A planner is the code that picks a
//! kernel's variant and cuts up its work. Since it sees only this, it can be tested without a GPU.

mod built_in;
mod choice;
mod profile;

pub use self::choice::Choice;
pub use self::profile::{Profile, VERSION};

/// What the device makes of `dot4I8Packed`. It is no part of a profile, since it decides which shaders compile and
/// what they cost the watchdog.
#[derive(Clone, Copy, PartialEq)]
pub enum PackedDot {
    Missing,
    Emulated,
    Native,
}

#[derive(Clone)]
pub struct Tuning {
    /// The threads in a large workgroup: 256, or the 128 of compatibility mode.
    pub threads: u32,
    pub packed_dot: PackedDot,
    pub profile: Profile,
    forced: [Option<u32>; Choice::NAMES.len()],
}

impl Tuning {
    pub fn new(threads: u32, profile: Profile) -> Self {
        Self { threads, packed_dot: PackedDot::Emulated, profile, forced: [None; Choice::NAMES.len()] }
    }

    /// Whether to write out long inner loops.
    pub fn unrolls(&self) -> bool {
        self.choose(Choice::Unroll, self.profile.unrolls) != 0
    }
}
