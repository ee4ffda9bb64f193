// The first of the greatest elements, or of the least, as greatest.wgsl or least.wgsl says. NaN beats
// everything. A total is (the two words of its key, its position, its sign bit).

alias Total = vec4u;
alias Running = Total;

fn nothing() -> Total { return Total(0u, 0u, 0xffffffffu, 0u); }
fn merge(a: Total, b: Total) -> Total { return select(a, b, select(is_below(a.xy, b.xy), b.z < a.z, all(a.xy == b.xy))); }
fn no_terms() -> Running { return nothing(); }
fn settle(running: Running) -> Total { return running; }

fn fold(running: Running, term: Term) -> Running {
  let a = oriented(term.a);
  return merge(running, Total(order_key(a), term.index, sign_bit(a)));
}

fn extreme_position(total: Total) -> u32 { return total.z; }
fn extreme_value(total: Total) -> Real { return oriented(from_order_key(total.xy, total.w)); }
