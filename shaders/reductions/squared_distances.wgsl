// Σ (a − mean)² in f64, with means_f64.wgsl. A first pass has found each line's mean and its largest exponent. So the elements
// can be integers of one unit, whose squares are summed exactly, with nothing to align or round.

// A distance fits five signed limbs of this many bits.
const LIMB = 12u;
const LIMB_ONES = (1 << LIMB) - 1;
// No column overflows in this many terms.
const TERMS_BETWEEN_CARRIES = 16u;

// The columns of the squares' long multiplication, and the largest exponent field.
struct Running { columns: array<i32, 10>, count: u32, top: u32 }

fn no_terms() -> Running { return Running(); }

fn with_carries(before: Running) -> Running {
  var running = before;
  for (var at = 0u; at < 9u; at++) { // unroll
    running.columns[at + 1u] += running.columns[at] >> LIMB;
    running.columns[at] &= LIMB_ONES;
  }
  return running;
}

// b is the result of `centre_of`.
fn fold(before: Running, term: Term) -> Running {
  let gap = add_wide(fixed(term.a, term.b.z), term.b.xy);
  let low = vec4i(vec4u(gap.x, gap.x >> LIMB, shift_right(gap, 2u * LIMB).x, gap.y >> (3u * LIMB - 32u))) & vec4i(LIMB_ONES);
  let limbs = array(low.x, low.y, low.z, low.w, i32(gap.y) >> (4u * LIMB - 32u));
  var running = Running(before.columns, before.count + 1u, term.b.z);
  for (var i = 0u; i < 5u; i++) { // unroll
    for (var j = 0u; j < 5u; j++) { // unroll
      if (j >= i) { running.columns[i + j] += limbs[i] * select(2, 1, i == j) * limbs[j]; }
    }
  }
  if (running.count % TERMS_BETWEEN_CARRIES == 0u) { running = with_carries(running); }
  return running;
}

// Keeps the leading 61 to 72 bits, which leaves room to add up the totals of all threads.
fn settle(running: Running) -> Total {
  let columns = with_carries(running).columns;
  var sum = RealSum(0u, 0u, 0u, 2u * running.top + SUM_BIAS - 2u * (1022u + FIXED_BITS));
  for (var at = 0u; at < 10u; at++) { // unroll
    let longer = (sum.xyz << vec3u(LIMB)) | vec3u(u32(columns[9u - at]), sum.xy >> vec2u(32u - LIMB));
    sum = select(RealSum(longer, sum.w), sum + RealSum(0u, 0u, 0u, LIMB), (sum.z | (sum.y >> 28u)) != 0u);
  }
  return select(sum, RealSum(0u, 0u, 0u, SUM_NAN), running.top == 0x7ffu);
}
