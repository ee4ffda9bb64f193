// Joins a kernel to a reduction, for a pass over the partial totals of a first one.

// The reduction's own code must still compile, so b and c lend it the types of the first pass.
struct Term { a: Element_b, b: Element_c, c: Element_b, index: u32 }

alias State = Total;

fn start() -> State { return nothing(); }
fn take(state: State, a: Total, b: Element_b, c: Element_c, index: u32) -> State { return merge(state, a); }
fn finish(state: State) -> Total { return state; }
