// The first position of the largest |re| + |im|: (position, low and high words of its rank, 0).
// NaN has rank 0, below that of zero.

alias Total = vec4u;

fn nothing() -> Total { return Total(0xffffffffu, 0u, 0u, 0u); }

fn merge(a: Total, b: Total) -> Total {
  return select(a, b, select(b.z > a.z, select(b.y > a.y, a.x > b.x, b.y == a.y), b.z == a.z));
}

fn single(term: Term) -> Total {
  var size = real_abs(re(term.a));
  var boost = 1u;
  if (COMPLEX) {
    let other = real_abs(im(term.a));
    let sum = real_add(size, other);
    // Where the sum may overflow, its half ranks it, above all the others.
    if (real_is_huge(sum)) {
      size = real_add(real_half(size), real_half(other));
      boost = 0x80000000u;
    } else {
      size = sum;
    }
  }
  return Total(term.index, select(magnitude_key(size) + vec2u(0u, boost), vec2u(), real_is_nan(size)), 0u);
}

fn position(total: Total) -> u32 { return total.x; }
