//! Sorts rows of keys: all of each by merging, or its first few by ranks.

mod merging;
mod ranks;

pub use self::merging::sort_stably;
pub use self::ranks::sort;
