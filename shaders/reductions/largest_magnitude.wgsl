// The first position of the largest |re| + |im|: (position, low and high words of its rank, 0).
// NaN has rank 0, below that of zero.

alias Total = vec4u;

fn nothing() -> Total { return Total(0xffffffffu, 0u, 0u, 0u); }

fn merge(a: Total, b: Total) -> Total {
  return select(a, b, select(b.z > a.z, select(b.y > a.y, a.x > b.x, b.y == a.y), b.z == a.z));
}

fn single(term: Term) -> Total {
  var size = real_abs(re(term.a));
  if (COMPLEX) { size = real_add(size, real_abs(im(term.a))); }
  return Total(term.index, select(magnitude_key(size) + vec2u(0u, 1u), vec2u(), real_is_nan(size)), 0u);
}

fn position(total: Total) -> u32 { return total.x; }
