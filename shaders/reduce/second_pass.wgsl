// Joins a kernel to a reduction, for a pass over the partial totals of a first one.

alias State = Total;

fn start() -> State { return nothing(); }
fn take(state: State, term: Term) -> State { return merge(state, term.a); }
fn finish(state: State) -> Total { return state; }
