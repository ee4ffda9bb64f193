// A reduction of the pivots a to the greatest `weakness`. b has the sizes of the rows of L, or is absent if those are 1.
// merged.wgsl completes it.

alias Total = u32;

fn nothing() -> Total { return 0u; }
fn merge(a: Total, b: Total) -> Total { return max(a, b); }

fn single(term: Term) -> Total {
  return weakness(term.a, select(exponent_of(term.b), 0, real_is_zero(term.b)), term.index);
}
