// One pass of a Fourier transform, by Stockham's method, which leaves the results in order.
//
// A long line is dealt out into params.parts *strands*, and a team of threads transforms each in stages. In a stage, a thread
// takes `radix` elements into registers, multiplies them by twiddles and transforms them: a *butterfly*. Between stages they
// change hands through workgroup memory. The passes of a long line fit together just as the stages of a strand do.
//
// If it is UNROLLED, it is compiled for one length. Otherwise its sizes are parameters, and one pipeline serves all lengths.

var<workgroup> strands: array<Scalar, ROOM>;
var<private> held: array<Scalar, HELD>;

fn strand_length() -> u32 { return select(params.length, LENGTH, UNROLLED); }
fn team_size() -> u32 { return select(params.team, TEAM, UNROLLED); }
fn team_count() -> u32 { return select(params.teams, TEAMS, UNROLLED); }

// A thread's team and its place in that, and where the team's strand is.
struct Seat { team: u32, lane: u32, exists: bool, column: u32, part: u32 }

// Neighbouring threads must touch neighbouring memory. So they share a strand, unless memory runs across the strands.
fn take_seat(group: u32, thread: u32, is_across: bool) -> Seat {
  let team = select(thread / team_size(), thread % team_count(), is_across);
  let lane = select(thread % team_size(), thread / team_count(), is_across);
  let wanted = group * team_count() + team;
  let number = min(wanted, params.strands - 1u);
  let rest = number / params.cols;
  batch_index = rest / params.parts;
  let exists = wanted < params.strands && thread < team_size() * team_count();
  return Seat(team, lane, exists, number % params.cols, rest % params.parts);
}

// The gaps spread the elements over the banks of workgroup memory.
fn place_of(seat: Seat, index: u32) -> u32 {
  return select(seat.team * strand_length() + index, seat.team * PITCH + index + index / GAP_EVERY, UNROLLED);
}

// For a stage after `done` elements have been transformed together. With k = done, it is a root of the butterfly itself.
fn twiddle(stage: u32, done: u32, r: u32, k: u32) -> Scalar { return load_twiddles(stage, r * (done + 1u) + k); }

fn taken(seat: Seat, stage: u32, done: u32, index: u32, r: u32, k: u32) -> Scalar {
  var value: Scalar;
  var factor: Scalar;
  if (stage == 0u) {
    value = fetch(seat.column, seat.part + index * params.parts);
    if (!FOLLOWS) { return value; }
    factor = root(index * (seat.part % params.done));
  } else {
    value = strands[place_of(seat, index)];
    if (r == 0u) { return value; }
    factor = twiddle(stage, done, r, k);
  }
  return mul(value, factor);
}

fn give(seat: Seat, is_last: bool, index: u32, value: Scalar) {
  if (is_last) {
    let within = seat.part % params.done;
    put(seat.column, (seat.part - within) * strand_length() + within + index * params.done, value);
  } else {
    strands[place_of(seat, index)] = value;
  }
}

fn to_sum_and_difference(a: u32, b: u32) {
  let difference = add(held[a], neg(held[b]));
  held[a] = add(held[a], held[b]);
  held[b] = difference;
}

fn times_minus_i(value: Scalar) -> Scalar { return from_parts(im(value), real_neg(re(value))); }

// One step of a butterfly whose radix is a power of two. Each level halves the distance between the two of a pair.
fn halve(stage: u32, done: u32, radix: u32, first: u32, level: u32, pair: u32) {
  let distance = radix >> ((level + 1u) & 31u);
  let within = pair & (distance - 1u);
  let other = first + 2u * pair - within + distance;
  to_sum_and_difference(other - distance, other);
  if (2u * within == distance) {
    held[other] = times_minus_i(held[other]);
  } else if (within > 0u) {
    held[other] = mul(held[other], twiddle(stage, done, within << (level & 31u), done));
  }
}

fn run(group: u32, thread: u32) {
  if (is_skipped(0u)) { return; }
  let stages = select(params.stages, STAGES, UNROLLED);
  var seat = take_seat(group, thread, params.reads_across != 0u);
  var done = 1u;
  for (var stage = 0u; stage < stages; stage++) { // unroll if UNROLLED
    let radix = radix_in(select(params.radices, RADICES, UNROLLED), stage);
    let butterflies = strand_length() / radix;
    let each = div_ceil(butterflies, team_size());
    let is_last = stage + 1u == stages;
    // A radix is a power of two, or else an odd prime.
    let levels = countTrailingZeros(radix);
    let pairs = radix / 2u;
    let evens = select(radix, 0u, levels == 0u);
    let odds = select(0u, pairs + 1u, levels == 0u);

    for (var b = 0u; b < each; b++) { // unroll if UNROLLED
      let number = min(seat.lane + b * team_size(), butterflies - 1u);
      for (var r = 0u; r < radix; r++) { // unroll if UNROLLED
        if (UNROLLED || seat.exists) { held[b * radix + r] = taken(seat, stage, done, number + r * butterflies, r, number % done); }
      }
    }
    if (stage > 0u && !is_last) { workgroupBarrier(); }

    for (var b = 0u; b < each; b++) { // unroll if UNROLLED
      let number = seat.lane + b * team_size();
      let first = b * radix;
      let start = number / done * done * radix + number % done;
      if (seat.exists && number < butterflies) {
        for (var level = 0u; level < levels; level++) { // unroll if UNROLLED
          for (var p = 0u; p < pairs; p++) { // unroll if UNROLLED
            halve(stage, done, radix, first, level, p);
          }
        }
        // Halving leaves them in the order of their reversed bits.
        for (var r = 0u; r < evens; r++) { // unroll if UNROLLED
          give(seat, is_last, start + r * done, held[first + (reverseBits(r) >> ((32u - levels) & 31u))]);
        }
        // Results k and radix - k differ only in the sign of their sines, so they share their sums.
        for (var k = 0u; k < odds; k++) { // unroll if UNROLLED
          var cosines = held[first];
          var sines = Scalar();
          for (var p = 0u; p < pairs; p++) { // unroll if UNROLLED
            let both = first + vec2u(p + 1u, radix - 1u - p);
            if (k == 0u) {
              to_sum_and_difference(both.x, both.y);
              cosines = add(cosines, held[both.x]);
            } else {
              let turn = twiddle(stage, done, (p + 1u) * k % radix, done);
              cosines = add(cosines, mul_real(re(turn), held[both.x]));
              sines = add(sines, mul_real(im(turn), held[both.y]));
            }
          }
          for (var side = 0u; side < 2u; side++) { // unroll if UNROLLED
            let change = select(neg(times_minus_i(sines)), times_minus_i(sines), side == 1u);
            if (side <= k) { give(seat, is_last, start + select(k, radix - k, side == 1u) * done, add(cosines, change)); }
          }
        }
      }
    }
    if (!is_last) { workgroupBarrier(); }
    if (stage == 0u && params.writes_across != params.reads_across) { seat = take_seat(group, thread, params.writes_across != 0u); }
    done *= radix;
  }
}
