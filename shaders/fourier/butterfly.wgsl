// The steps of a *butterfly*: a transform of `radix` terms in a thread's registers. The radix is a power of two times an odd
// number. The terms are held as a matrix with a row for each of the odd number. In Good and Thomas's order, transforms of its rows
// and then of its columns make the whole, with no twiddles between.

var<private> held: array<Term, HELD>;
var<private> results: array<Term, LARGEST>;

// It is for a stage after `done` elements have been transformed together, and its terms are held from `first` on.
struct Butterfly { stage: u32, done: u32, radix: u32, levels: u32, evens: u32, odd: u32, first: u32 }

// The turn of term r, for result k of the stages before. With k = done, it is a root of the butterfly itself.
fn twiddle(fly: Butterfly, r: u32, k: u32) -> Scalar { return load_twiddles(fly.stage, r * (fly.done + 1u) + k); }

// Which term is held in a place.
fn term_at(fly: Butterfly, place: u32) -> u32 { return (place % fly.evens * fly.odd + place / fly.evens * fly.evens) % fly.radix; }

fn mix_pair(a: u32, b: u32) {
  let both = sum_and_difference(held[a], held[b]);
  held[a] = both[0];
  held[b] = both[1];
}

// One step of the rows' transforms. Each level halves the distance between the two of a pair.
fn halve(fly: Butterfly, level: u32, pair: u32) {
  let distance = fly.evens >> ((level + 1u) & 31u);
  let within = pair & (distance - 1u);
  let other = fly.first + 2u * pair - within + distance;
  mix_pair(other - distance, other);
  if (2u * within == distance) {
    held[other] = times_minus_i(held[other]);
  } else if (within > 0u) {
    held[other] = turned(held[other], twiddle(fly, (within << (level & 31u)) * fly.odd, fly.done));
  }
}

// In a column, terms p and odd - p have the same cosine and opposite sines. So they are used only as their sum and difference.
fn places_of_pair(fly: Butterfly, column: u32, p: u32) -> vec2u { return column + vec2u(p, fly.odd - p) * fly.evens; }

fn fold(fly: Butterfly, column: u32, p: u32) {
  let both = fly.first + places_of_pair(fly, column, p);
  mix_pair(both.x, both.y);
  results[column] = sum_and_difference(results[column], held[both.x])[0];
}

// Adds pair p to the sums of the cosines and of the sines, which results k and odd - k share.
fn with_pair(sums: array<Term, 2>, fly: Butterfly, column: u32, k: u32, p: u32) -> array<Term, 2> {
  let both = fly.first + places_of_pair(fly, column, p);
  let turn = twiddle(fly, p * k % fly.odd * fly.evens, fly.done);
  return array(plus_product(sums[0], re(turn), held[both.x]), plus_product(sums[1], im(turn), held[both.y]));
}

fn keep_results(sums: array<Term, 2>, fly: Butterfly, column: u32, k: u32) {
  let both = sum_and_difference(sums[0], times_minus_i(sums[1]));
  let places = places_of_pair(fly, column, k);
  results[places.x] = both[1];
  results[places.y] = both[0];
}

// Halving leaves a row in the order of its reversed bits.
fn result(fly: Butterfly, r: u32) -> Term {
  let column = (reverseBits(r) >> 1u) >> (~fly.levels & 31u);
  if (fly.odd == 1u) { return held[fly.first + column]; }
  return results[r % fly.odd * fly.evens + column];
}
