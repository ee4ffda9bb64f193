// The Euclidean norm. A precision's file defines Total, a sum of squares that cannot overflow or
// underflow, with add_square, merge and root.

alias Running = Total;

fn nothing() -> Total { return Total(); }
fn no_terms() -> Running { return Total(); }
fn settle(running: Running) -> Total { return running; }

fn fold(running: Running, term: Term) -> Running {
  let sum = add_square(running, re(term.a));
  if (COMPLEX) { return add_square(sum, im(term.a)); }
  return sum;
}
