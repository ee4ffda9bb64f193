// Joins a kernel to a reduction, for a pass over the data. A reduction defines:
//
//   Total                            a result, in a type that can be stored
//   nothing(), merge(Total, Total)   the total of no terms, and of two totals in either order
//   Running, no_terms()              one thread's state, which may be wider than a Total
//   fold(Running, Term)              takes in one more term
//   settle(Running)                  its Total

// One place of the operands, and its position along the line. An absent operand gives zeros.
struct Term { a: Element_a, b: Element_b, index: u32 }

alias State = Running;

fn start() -> State { return no_terms(); }
fn take(state: State, a: Element_a, b: Element_b, index: u32) -> State { return fold(state, Term(a, b, index)); }
fn finish(state: State) -> Total { return settle(state); }
