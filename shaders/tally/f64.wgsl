// For floats.wgsl: totals of three words, which with their unit are a RealSum. That has room for any number of terms.

fn infinite_term(is_negative: bool) -> Real { return select(REAL_INFINITY, real_neg(REAL_INFINITY), is_negative); }
fn invalid_term() -> Real { return REAL_NAN; }
fn finite_unit_of(a: Real) -> u32 { return real_sum_add(RealSum(), a).w; }
fn finite_in_units(a: Real, unit: u32, headroom: u32) -> vec3u { return real_sum_add(RealSum(0u, 0u, 0u, unit), a).xyz; }
fn finite_total(words: vec3u, unit: u32, headroom: u32) -> Real { return real_sum_value(RealSum(words, unit)); }
