//! A user's own kernel is WGSL, which only a GPU runs.

use crate::array::View;
use crate::cpu::Work;
use crate::error::Result;

pub fn run(_: &mut Work, _: [&str; 2], _: Vec<String>, _: u32, _: &[u32], _: [&[View]; 2]) -> Result {
    unreachable!("JavaScript refuses it")
}
