// Σ |a - b|², with real_sum.wgsl.

fn fold(running: Running, term: Term) -> Running {
  let gap = add(term.a, neg(term.b));
  let sum = real_sum_add_product(running, re(gap), re(gap));
  if (COMPLEX) { return real_sum_add_product(sum, im(gap), im(gap)); }
  return sum;
}

fn divided_total(total: Real, count: Real) -> Real { return real_div(total, count); }
