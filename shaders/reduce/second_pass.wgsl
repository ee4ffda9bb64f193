// Joins a kernel to a reduction, for a pass over the partial totals of a first one.

// This pass never makes a Term, but the reduction's functions on one must still compile. So `first` and b
// are empty operands with the types that a and b had in the first pass.
struct Term { a: Element_first, b: Element_b, index: u32 }

alias State = Total;

fn start() -> State { return nothing(); }
fn take(state: State, a: Total, b: Element_b, index: u32) -> State { return merge(state, a); }
fn finish(state: State) -> Total { return state; }
