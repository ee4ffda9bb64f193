// Substitution in real f64, with one row to a thread; see turns.wgsl. Each row waits for the one before, so its time is
// that of the longest chain of instructions. Here a row's sum is rounded only once, and is multiplied by an inverse
// that was found beforehand. That has 63 bits, so a quotient that f64 can hold still comes out exact.

alias Block = Real;

var<private> sum: RealSum;
var<private> diagonal: Real;
// 2^115 over the diagonal's significand, and a little less.
var<private> inverse: vec2u;

fn fetch(i: u32, j: u32) -> Block { return load_a(i, j); }

fn start(row: u32, column: u32) {
  sum = real_sum_add(RealSum(), load_b(row, column));
  diagonal = select(load_a(row, row), REAL_ONE, params.unit == 1u);
  var so_far = Division(vec2u(), vec2u(0u, 0x100000u));
  for (var step = 0u; step < 4u; step++) {
    so_far = with_next_digit(so_far, normal_parts(diagonal).significand, select(16u, 15u, step == 0u));
  }
  inverse = so_far.digits;
}

// A branch holds the chain up, so the usual case is computed first, and is replaced if it did not apply.
fn solve_own(row: u32, unused: Block) -> Pack {
  let field = exponent_field(diagonal);
  let m = sum_magnitude(sum);
  let crossed = add_wide(vec2u(wide_product(m.significand.x, inverse.y).y, 0u), vec2u(wide_product(m.significand.y, inverse.x).y, 0u));
  // Its leading one is at bit 60 or 61, unless truncation has left it just below.
  let product = add_wide(wide_product(m.significand.y, inverse.y), crossed);
  let spare = 9u - u32(product.y < 0x20000000u) - u32(product.y < 0x10000000u);
  let exponent = u32(m.exponent) + spare + 1014u - field;
  let rounded = add_wide(product, vec2u(1u << ((spare - 1u) & 31u), 0u));
  let high = ((exponent - 1u) << 20u) + (rounded.y >> (spare & 31u));
  var x = Real((rounded.x >> (spare & 31u)) | (rounded.y << ((32u - spare) & 31u)), ((sum.z ^ diagonal.y) & SIGN) | high);
  if (!both_normal(field, exponent) | (sum.w >= SUM_SPECIAL) | ((sum.x | sum.y | sum.z) == 0u)) {
    x = real_div(real_sum_value(sum), diagonal);
  }
  return Pack(x);
}

// If WHOLE, a is a full triangle.
fn subtract_solved(row: u32, left: u32, a: Block, known: Pack) {
  if (WHOLE || in_region(row, left)) { sum = real_sum_add_product(sum, real_neg(a), known[0]); }
}
