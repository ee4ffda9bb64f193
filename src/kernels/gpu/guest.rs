//! Launches a kernel that a user has written. pkg-template/math/kernel.js writes the bridge from their names to our accessors.

use std::rc::Rc;

use super::Factor;
use super::binder::Launch;
use crate::array::{Dtype, View};
use crate::error::{Code, Error, Result};
use crate::gpu::{Guest, Work};
use crate::shaders::GUEST;

const THREADS: u32 = 64;
/// Nothing tells how long the code takes, so the watchdog counts this many f32 operations for each call of it.
const ASSUMED_COST: u64 = 1 << 12;

/// The arrays are flat memory, and `words` are the bridge's parameters. `subjects` are what its reports are about.
pub fn run(
    work: &mut Work,
    [bridge, code]: [&str; 2],
    subjects: Vec<String>,
    calls: u32,
    words: &[u32],
    arrays: [&[View]; 2],
) -> Result {
    let words: Vec<_> = words.as_chunks().0.iter().map(|&four| Factor::Known(Dtype::U32x4, four)).collect();
    let explain = move |[subject, index, size]: [u32; 3]| {
        let (subject, index) = (&subjects[subject as usize], index as i32);
        Error::new(
            Code::OutOfRange,
            format!("kernel: index {index} is out of range for {subject}, whose size is {size}"),
        )
    };
    Launch::new("kernel", Dtype::F32, 1, &[&GUEST])
        .constant("THREADS", THREADS)
        .param("calls", calls)
        .masked(true)
        .reporting(Some(Rc::new(explain)))
        .guest(Guest { bridge: bridge.into(), code: code.into() }, &words, arrays)
        .run(work, calls.div_ceil(THREADS).into(), u64::from(THREADS) * ASSUMED_COST)
}
