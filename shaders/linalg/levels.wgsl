// A reduction to the highest level of a · 2^b, less NO_LEVEL. merged.wgsl completes it.

alias Total = u32;

fn nothing() -> Total { return 0u; }
fn merge(a: Total, b: Total) -> Total { return max(a, b); }
fn single(term: Term) -> Total { return u32(max(level_of(term.a) + i32(term.b) - NO_LEVEL, 0)); }

fn power_for_level(total: Total, range: u32) -> u32 {
  let level = i32(total) + NO_LEVEL;
  return u32(select(roomy_power(level), evening_power(level), range == RANGE_UNIT));
}
