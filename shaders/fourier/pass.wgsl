// One pass of a Fourier transform, by Stockham's method, which leaves the results in order.
//
// A long line is dealt out into several *strands*, and a team of threads transforms each in stages. In a stage, a thread takes
// `radix` elements into registers, multiplies them by twiddles and does a butterfly. Between stages they change hands through
// workgroup memory. The passes of a long line fit together just as the stages of a strand do.
//
// If it is UNROLLED, it is compiled for one length. Otherwise its sizes are parameters, and one pipeline serves all lengths. That
// takes the same steps, so it gives the same bits.

var<workgroup> strands: array<Term, ROOM>;
var<private> early_twiddles: array<Scalar, select(1u, HELD, UNROLLED)>;

fn strand_length() -> u32 { return select(params.length, LENGTH, UNROLLED); }
fn team_size() -> u32 { return select(params.team, TEAM, UNROLLED); }
fn team_count() -> u32 { return select(params.teams, TEAMS, UNROLLED); }
fn strands_in_line() -> u32 { return select(params.parts, 1u, IS_ALONE); }
// The product of the lengths of the passes before.
fn done_before() -> u32 { return select(1u, params.done, FOLLOWS); }

// A thread's team and its place in that, and where the team's strand is.
struct Seat { team: u32, lane: u32, exists: bool, column: u32, part: u32 }

// Neighbouring threads must touch neighbouring memory. So they share a strand, unless memory runs across the strands.
fn take_seat(group: u32, thread: u32, is_across: bool) -> Seat {
  let team = select(thread / team_size(), thread % team_count(), is_across);
  let lane = select(thread % team_size(), thread / team_count(), is_across);
  let wanted = group * team_count() + team;
  let number = min(wanted, params.strands - 1u);
  let cols = select(params.cols, 1u, IS_ALONE && !WRITES_ACROSS);
  batch_index = number / cols / strands_in_line();
  let exists = wanted < params.strands && (UNROLLED || thread < team_size() * team_count());
  return Seat(team, lane, exists, number % cols, number / cols % strands_in_line());
}

// If the first radix is a multiple of 4, its results would crowd into a few banks of workgroup memory. Gaps spread them out.
fn place_of(seat: Seat, index: u32) -> u32 {
  return select(seat.team * strand_length() + index, seat.team * PITCH + index + select(0u, index / GAP_EVERY, RADICES % 4u == 0u), UNROLLED);
}

fn from_memory(seat: Seat, index: u32) -> Term {
  let term = term_of(fetch(seat.column, seat.part + index * strands_in_line()));
  if (FOLLOWS) { return turned(term, root(index * (seat.part % params.done))); }
  return term;
}

fn to_memory(seat: Seat, index: u32, term: Term) {
  let within = seat.part % done_before();
  put(seat.column, (seat.part - within) * strand_length() + within + index * done_before(), value_of(term));
}

fn run(group: u32, thread: u32) {
  if (is_skipped(0u)) { return; }
  let stages = select(params.stages, STAGES, UNROLLED);
  let reads_across = select(params.reads_across != 0u, READS_ACROSS, UNROLLED);
  let writes_across = select(params.writes_across != 0u, WRITES_ACROSS, UNROLLED);
  var seat = take_seat(group, thread, reads_across);
  var done = 1u;
  for (var stage = 0u; stage < stages; stage++) { // unroll if UNROLLED
    let radix = radix_in(select(params.radices, RADICES, UNROLLED), stage);
    let levels = countTrailingZeros(radix);
    let evens = 1u << (levels & 31u);
    let odd = select(radix >> (levels & 31u), 1u, LARGEST == 1u);
    let butterflies = strand_length() / radix;
    // What a stage does not do is a loop of no rounds, so that it is left out of the unrolled text. src/kernels/gpu/fourier/launch.rs
    // has these bounds too.
    let each = div_ceil(butterflies, team_size());
    let pairs = radix / 2u;
    let columns = select(0u, evens, odd > 1u);
    let folds = odd / 2u;
    let fetched = select(0u, radix, stage == 0u);
    let received = radix - fetched;
    let stored = select(0u, radix, stage + 1u == stages);
    let passed = radix - stored;

    // Twiddles are asked for before the barrier, so that the two waits overlap.
    for (var b = 0u; b < each; b++) { // unroll if UNROLLED
      let fly = Butterfly(stage, done, radix, levels, evens, odd, b * radix);
      let k = min(seat.lane + b * team_size(), butterflies - 1u) % done;
      for (var place = 0u; place < received; place++) { // unroll if UNROLLED
        if (UNROLLED) { early_twiddles[fly.first + place] = twiddle(fly, term_at(fly, place), k); }
      }
    }
    if (received > 0u) { workgroupBarrier(); }

    for (var b = 0u; b < each; b++) { // unroll if UNROLLED
      let fly = Butterfly(stage, done, radix, levels, evens, odd, b * radix);
      let number = min(seat.lane + b * team_size(), butterflies - 1u);
      let k = number % done;
      if (UNROLLED || seat.exists) {
        for (var place = 0u; place < fetched; place++) { // unroll if UNROLLED
          held[fly.first + place] = from_memory(seat, number + term_at(fly, place) * butterflies);
        }
        for (var place = 0u; place < received; place++) { // unroll if UNROLLED
          let r = term_at(fly, place);
          var term = strands[place_of(seat, number + r * butterflies)];
          if (place > 0u) { term = turned(term, select(twiddle(fly, r, k), early_twiddles[fly.first + place], UNROLLED)); }
          held[fly.first + place] = term;
        }
      }
    }
    if (received > 0u && passed > 0u) { workgroupBarrier(); }

    for (var b = 0u; b < each; b++) { // unroll if UNROLLED
      let fly = Butterfly(stage, done, radix, levels, evens, odd, b * radix);
      let number = seat.lane + b * team_size();
      if (seat.exists && number < butterflies) {
        for (var level = 0u; level < levels; level++) { // unroll if UNROLLED
          for (var p = 0u; p < pairs; p++) { // unroll if UNROLLED
            halve(fly, level, p);
          }
        }
        for (var column = 0u; column < columns; column++) { // unroll if UNROLLED
          results[column] = held[fly.first + column];
          for (var p = 0u; p < folds; p++) { // unroll if UNROLLED
            fold(fly, column, p + 1u);
          }
          for (var k = 0u; k < folds; k++) { // unroll if UNROLLED
            var sums = array(held[fly.first + column], term_of(Scalar()));
            for (var p = 0u; p < folds; p++) { // unroll if UNROLLED
              sums = with_pair(sums, fly, column, k + 1u, p + 1u);
            }
            keep_results(sums, fly, column, k + 1u);
          }
        }

        let start = number / done * done * radix + number % done;
        for (var r = 0u; r < passed; r++) { // unroll if UNROLLED
          strands[place_of(seat, start + r * done)] = result(fly, r);
        }
        for (var r = 0u; r < stored; r++) { // unroll if UNROLLED
          to_memory(seat, start + r * done, result(fly, r));
        }
      }
    }
    if (stage == 0u && writes_across != reads_across) { seat = take_seat(group, thread, writes_across); }
    done *= radix;
  }
}
