// Joins a kernel to a reduction, for a pass over the data. A reduction defines:
//
//   Term, Total                      an element of a and b; a result, in a type that can be stored
//   nothing(), merge(Total, Total)   the total of no terms, and of two totals in either order
//   Running, no_terms()              one thread's state, which may be wider than a Total
//   fold(Running, a, b, index)       takes in one more term
//   settle(Running)                  its Total

alias State = Running;

fn start() -> State { return no_terms(); }
fn take(state: State, a: Term, b: Term, index: u32) -> State { return fold(state, a, b, index); }
fn finish(state: State) -> Total { return settle(state); }

// The formula of a pass that leaves its totals to a second one.
fn partial_total(total: Total) -> Total { return total; }
