// Σ a·b

alias Term = Scalar;

fn fold(running: Running, a: Term, b: Term, index: u32) -> Running {
  return sum_add_product(running, a, b);
}
