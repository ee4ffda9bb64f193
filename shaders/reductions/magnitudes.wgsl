// Σ |re| + |im|, with real_sum.wgsl.

fn fold(running: Running, term: Term) -> Running {
  let sum = real_sum_add(running, real_abs(re(term.a)));
  if (COMPLEX) { return real_sum_add(sum, real_abs(im(term.a))); }
  return sum;
}
