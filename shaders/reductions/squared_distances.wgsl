// Σ (a - b)², with means_f64.wgsl.

fn fold(running: Running, term: Term) -> Running {
  // The gap between huge numbers could overflow, so there it is halved, and its square counts four times.
  let is_huge = real_is_huge(term.a) | real_is_huge(term.b);
  let gap = real_add(halved_if(is_huge, term.a), real_neg(halved_if(is_huge, term.b)));
  // Lowering the sum's unit makes it a quarter, and raising it again afterwards leaves only the new square larger.
  let shift = RealSum(0u, 0u, 0u, select(0u, 2u, is_huge & (running.w - 2u < SUM_SPECIAL - 2u)));
  let sum = real_sum_add_product(running - shift, gap, gap);
  return sum + RealSum(0u, 0u, 0u, select(0u, 2u, is_huge & (sum.w < SUM_SPECIAL)));
}

// A number too small to be halved this way does not count beside a huge one.
fn halved_if(is_wanted: bool, a: Real) -> Real {
  return Real(a.x, a.y - select(0u, 1u << 20u, is_wanted & (exponent_field(a) - 2u < 0x7fdu)));
}
