// The arithmetic of a transform in f32. A `Term` is a number on its way through a pass, and a *turn* is a root of unity.
// Here both are plain complex numbers. Products are fused by name, or compilers would choose, and not the same way each time.

alias Term = Scalar;

// A compiler that could see a part to be zero would drop its sum, and fuse the product that is left into the next one.
fn term_of(value: Scalar) -> Term { return Term(opaque(value.x), opaque(value.y)); }
fn value_of(term: Term) -> Scalar { return term; }

// For a fraction of a whole turn, in units of 2^-96.
fn turn_of(fraction: vec3u) -> Scalar { return on_circle(fraction); }
fn term_of_turn(turn: Scalar) -> Term { return turn; }

fn sum_and_difference(a: Term, b: Term) -> array<Term, 2> { return array(a + b, a - b); }
fn times_minus_i(term: Term) -> Term { return Term(term.y, -term.x); }

// `part` is the real or the imaginary one of a turn.
fn plus_product(sum: Term, part: Real, term: Term) -> Term { return fma(vec2f(part), term, sum); }
fn turned(term: Term, turn: Scalar) -> Term { return plus_product(-turn.y * times_minus_i(term), turn.x, term); }
