// Joins a kernel to a reduction, for a pass over the data. A reduction defines:
//
//   Total                            a result, in a type that can be stored
//   nothing(), merge(Total, Total)   the total of no terms, and of two totals in either order
//   Running, no_terms()              one thread's state, which may be wider than a Total
//   fold(Running, Term)              takes in one more term
//   settle(Running)                  its Total

alias State = Running;

fn start() -> State { return no_terms(); }
fn take(state: State, term: Term) -> State { return fold(state, term); }
fn finish(state: State) -> Total { return settle(state); }
