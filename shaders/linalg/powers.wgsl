// A reduction of powers of two to the least, the greatest and their sum. Those of zeros are left out. merged.wgsl completes it.

alias Total = vec4u;

fn nothing() -> Total { return bitcast<vec4u>(vec4i(POWER_OF_ZEROS, -POWER_OF_ZEROS, 0, 0)); }

fn merge(a: Total, b: Total) -> Total {
  return Total(u32(min(i32(a.x), i32(b.x))), u32(max(i32(a.y), i32(b.y))), a.z + b.z, 0u);
}

fn single(term: Term) -> Total { return select(Total(term.a), nothing(), i32(term.a) == POWER_OF_ZEROS); }
