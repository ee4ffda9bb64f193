// The functions of f32.wgsl, in f64. Most of the cost of emulated f64 is in normalising and rounding, which a transform can do
// without: its error need only be small beside its largest numbers. So within a pass a number is two integers of 64 bits that
// share an exponent, and a turn's parts are each a sign and a fraction of 63 bits.

// x is the real part and y the imaginary one, in two's complement. Together they are less than 2^62.5 in size. The exponent is as
// that of a Real whose leading one is at bit 61.
struct Term { low: vec2u, high: vec2u, exponent: u32 }

// Every sum takes the larger exponent, so this reaches all that a NaN or an infinity does.
const EXPONENT_OF_FAULT = 0x10000u;

fn term_from(real: vec2u, imaginary: vec2u, exponent: u32) -> Term {
  return Term(vec2u(real.x, imaginary.x), vec2u(real.y, imaginary.y), exponent);
}
fn part_of(term: Term, which: u32) -> vec2u { return vec2u(term.low[which], term.high[which]); }
fn with_sign_of(size: vec2u, sign: u32) -> vec2u { return select(size, negate_wide(size), sign >= SIGN); }

fn integer_of(a: Real, exponent: u32) -> vec2u {
  let own = exponent_field(a);
  return with_sign_of(shift_right(widened(a, own), min(exponent - max(own, 1u), 63u)), a.y);
}

fn term_of(value: Scalar) -> Term {
  let exponent = max(max(exponent_field(re(value)), exponent_field(im(value))), 1u);
  return term_from(integer_of(re(value), exponent), integer_of(im(value), exponent), select(exponent, EXPONENT_OF_FAULT, exponent == 0x7ffu));
}

fn real_of(part: vec2u, exponent: u32) -> Real {
  let size = with_sign_of(part, part.y);
  let n = leading_zeros(size) - 1u;
  let finite = select(round_to_real(part.y & SIGN, i32(exponent + 1u - n), shift_left(size, n)), Real(), (size.x | size.y) == 0u);
  return select(finite, REAL_NAN, exponent >= EXPONENT_OF_FAULT);
}

fn value_of(term: Term) -> Scalar { return pair(real_of(part_of(term, 0u), term.exponent), real_of(part_of(term, 1u), term.exponent)); }

// The series of the cosine and the sine, in the fractions of elementary/long.wgsl.
fn turn_of(fraction: vec3u) -> Scalar {
  let quarter = nearest_quarter(fraction.z);
  let rest = vec2u(fraction.y, fraction.z - (quarter << 30u));
  // The digits of a whole TURN are those of π/4.
  let x = shift_left(short_fraction_product(shift_left(with_sign_of(rest, rest.y), 2u), TURN.digits.yz), 1u);
  let z = short_fraction_product(x, x);
  var even = vec2u();
  var odd = vec2u();
  for (var k = 0u; k < 8u; k++) { // unroll
    even = short_fraction_product(z, add_wide(SERIES[FACTORIALS + 14u - 2u * k], negate_wide(even)));
    odd = short_fraction_product(z, add_wide(SERIES[FACTORIALS + 15u - 2u * k], negate_wide(odd)));
  }
  let cosine = shift_right(~even, 1u);
  let sine = shift_right(add_wide(x, negate_wide(short_fraction_product(x, odd))), 1u) | vec2u(0u, rest.y & SIGN);
  let near = select(pair(cosine, sine), pair(real_neg(sine), cosine), quarter % 2u == 1u);
  return select(near, neg(near), quarter >= 2u);
}

fn term_of_turn(turn: Scalar) -> Term { return turned(term_of(from_real(REAL_ONE)), turn); }

// The least exponent at which a term has room to be added to another.
fn roomy_exponent(term: Term) -> u32 {
  let unlike_sign = (term.high ^ (term.high << vec2u(1u))) | (term.high ^ (term.high << vec2u(2u)));
  return term.exponent + ((unlike_sign.x | unlike_sign.y) >> 31u);
}

fn shifted_with_sign(words: vec2u, n: u32) -> vec2u { return vec2u(u32(i32(words.x) >> (n & 31u)), u32(i32(words.y) >> (n & 31u))); }

fn with_exponent(term: Term, exponent: u32) -> Term {
  let n = min(exponent - term.exponent, 63u);
  let low = select(term.low, term.high, n >= 32u);
  let high = shifted_with_sign(term.high, select(0u, 31u, n >= 32u));
  let from_high = (high << vec2u(1u)) << vec2u(~n & 31u);
  return Term((low >> vec2u(n & 31u)) | from_high, shifted_with_sign(high, n), exponent);
}

fn sum_and_difference(first_term: Term, second_term: Term) -> array<Term, 2> {
  let exponent = max(roomy_exponent(first_term), roomy_exponent(second_term));
  let a = with_exponent(first_term, exponent);
  let b = with_exponent(second_term, exponent);
  let low = a.low + b.low;
  return array(
    Term(low, a.high + b.high + vec2u(low < a.low), exponent),
    Term(a.low - b.low, a.high - b.high - vec2u(a.low < b.low), exponent),
  );
}

fn times_minus_i(term: Term) -> Term { return term_from(part_of(term, 1u), negate_wide(part_of(term, 0u)), term.exponent); }

// A fraction cannot be quite 1, so that is told by its bits. Whole numbers then stay whole where no other turn meets them.
fn times_part(integer: vec2u, part: Real) -> vec2u {
  let size = with_sign_of(integer, integer.y);
  let fraction = real_abs(part);
  let product = short_fraction_product(shift_left(size, 1u), fraction);
  return with_sign_of(select(product, size, all(fraction == vec2u(~0u, ~SIGN))), integer.y ^ part.y);
}

fn plus_product(sum: Term, part: Real, term: Term) -> Term {
  return sum_and_difference(sum, term_from(times_part(part_of(term, 0u), part), times_part(part_of(term, 1u), part), term.exponent))[0];
}

fn turned(term: Term, turn: Scalar) -> Term {
  let x = part_of(term, 0u);
  let y = part_of(term, 1u);
  let real = add_wide(times_part(x, re(turn)), times_part(y, real_neg(im(turn))));
  return term_from(real, add_wide(times_part(x, im(turn)), times_part(y, re(turn))), term.exponent);
}
