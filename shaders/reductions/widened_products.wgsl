// Σ a·b of f32 operands, in binary64, with f64_products.wgsl.

fn fold(running: Running, term: Term) -> Running {
  return add_product(running, from_single(term.a), from_single(term.b));
}

fn narrowed_sum(first_term: f32, total: Real) -> f32 { return to_single(add(from_single(first_term), total)); }
