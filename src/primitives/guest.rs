//! A user's own kernel.

use super::prelude::*;
use crate::kernels::guest;

fn plan(work: &mut Work, [bridge, code, subjects, calls, words, inputs, outputs]: &[Value; 7]) -> Result {
    let subjects = subjects.text().lines().map(String::from).collect();
    let [inputs, outputs] =
        [inputs, outputs].map(|list| list.arrays().iter().map(|array| array.tensor.as_memory()).collect::<Vec<_>>());
    guest::run(
        work,
        [bridge.text(), code.text()],
        subjects,
        calls.size(),
        words.sizes().unwrap_or_default(),
        [&inputs, &outputs],
    )
}

pub static PRIMITIVES: &[Primitive] = &[export! {
    /// Calls WGSL so many times; see src/kernels/gpu/guest.rs. `subjects` has one to a line.
    "guest",
    [
        option("bridge", Kind::Text),
        option("code", Kind::Text),
        option("subjects", Kind::Text),
        size("calls", N),
        size("words", K).listed(),
        operand("inputs").listed(),
        operand("outputs").listed().written()
    ],
    plan
}
.primitive(Derivative::None("it is the user's own code"))];
