// Σ |re| + |im|

alias Total = Real;
alias Running = RealSum;

fn nothing() -> Total { return Total(); }
fn merge(a: Total, b: Total) -> Total { return real_add(a, b); }
fn no_terms() -> Running { return Running(); }
fn settle(running: Running) -> Total { return real_sum_value(running); }

fn fold(running: Running, term: Term) -> Running {
  let sum = real_sum_add(running, real_abs(re(term.a)));
  if (COMPLEX) { return real_sum_add(sum, real_abs(im(term.a))); }
  return sum;
}
