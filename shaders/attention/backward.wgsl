// The gradients of attention, with no matrix of scores. A workgroup OWNs some queries and goes through the keys, or if
// FOR_KEYS the other way round. For each tile of pairs it makes two small products: the scores, q · key, and the
// gradients of the weights, grad · value. It runs three times:
//
// 1. With TOTALS it leaves what `Totals` holds for each query.
// 2. With those, it adds to the gradient of each query.
// 3. FOR_KEYS, it adds to the gradients of each key and value.
//
// So each element has one writer, and results repeat bit for bit. The threads sit in 8 rows of 16 seats. Each has 4 of the
// others for EACH of its own, and then adds up SHARE packs of its own gradients.

const SEATS = 16u;
const TILE = 4u * SEATS;
const OWN = 8u * EACH;

// First a STRIP of packs of each of the own and of the others. Later the factors of each seat's four others for each of
// the own, followed by some of the others whole. The padding spreads stores over the banks of workgroup memory.
const STRIP_LINE = OWN + TILE + 1u;
const FACTOR_LINE = OWN + 1u;
const OTHERS_START = SEATS * FACTOR_LINE;
const OTHERS = 4u * SCORERS * PACKS;
var<workgroup> staged: array<vec4f, max(STRIP * STRIP_LINE, OTHERS_START + OTHERS)>;

// The largest score, Σ exp(score - largest), the same sum with each term times its weight's gradient, and how many keys
// the query sees.
struct Totals { sums: vec3f, limit: u32 }
var<workgroup> known: array<vec4u, TILE>;
var<workgroup> most: atomic<u32>;
var<workgroup> reach: u32;

alias Pairs = array<vec4f, EACH>;
alias Gradients = array<array<vec4f, SHARE>, EACH>;

var<private> seat: vec2u;
var<private> head: u32;

fn own_one(r: u32) -> u32 { return seat.x + r * 8u; }
fn query_count() -> u32 { return params.rows * params.sharing; }

// The row of a query or a key, and the column where its head starts.
fn place(number: u32, is_key: bool) -> vec2u {
  if (is_key) { return vec2u(number, head * PACKS * PACK); }
  return vec2u(number / params.sharing, (head * params.sharing + number % params.sharing) * PACKS * PACK);
}

// A pack of a query or a key, or if `is_second` of its grad or its value. From `end` on there are zeros, since what lies
// there may be anything, even NaN.
fn load(is_key: bool, is_second: bool, number: u32, pack: u32, end: u32) -> vec4f {
  let at = place(min(number, end - 1u), is_key) + vec2u(0u, pack * PACK);
  var loaded: vec4f;
  if (is_key) {
    if (is_second) { loaded = load_pack_values(at.x, at.y, 1u); } else { loaded = load_pack_keys(at.x, at.y, 1u); }
  } else {
    if (is_second) { loaded = load_pack_grad(at.x, at.y, 1u); } else { loaded = load_pack_q(at.x, at.y, 1u); }
  }
  return select(vec4f(), loaded, number < end);
}

fn totals_at(place: u32) -> Totals { return Totals(bitcast<vec3f>(known[place].xyz), known[place].w); }

// Fills `known` for `count` queries, and gives the most keys that one of them sees.
fn learn_queries(thread: u32, first: u32, count: u32, end: u32) -> u32 {
  if (thread < count) {
    let number = min(first + thread, end - 1u);
    var totals = load_totals(head, number);
    if (TOTALS) {
      let last = load_positions(number / params.sharing, 0u) + params.causal - 1u;
      totals = select(totals, vec4u(bitcast<u32>(LOWEST), 0u, 0u, 0u), params.begin == 0u);
      totals.w = select(0u, last + 1u, last < params.capacity);
    }
    totals.w = select(0u, totals.w, first + thread < end);
    known[thread] = totals;
    atomicMax(&most, totals.w);
  }
  workgroupBarrier();
  if (thread == 0u) { reach = atomicExchange(&most, 0u); }
  return workgroupUniformLoad(&reach);
}

// The dot product of each of the thread's pairs. `firsts` and `ends` are those of the own and of the others.
fn multiply_pairs(thread: u32, is_second: bool, firsts: vec2u, ends: vec2u) -> Pairs {
  var products: Pairs;
  for (var strip = 0u; strip < PACKS; strip += STRIP) {
    var own: array<vec4f, OWN_LOADS>;
    var others: array<vec4f, OTHER_LOADS>;
    for (var l = 0u; l < OTHER_LOADS; l++) { // unroll
      let at = thread + l * THREADS;
      others[l] = load(!FOR_KEYS, is_second, firsts.y + at / STRIP, strip + at % STRIP, ends.y);
      if (l < OWN_LOADS) { own[l % OWN_LOADS] = load(FOR_KEYS, is_second, firsts.x + at / STRIP, strip + at % STRIP, ends.x); }
    }
    workgroupBarrier();
    for (var l = 0u; l < OTHER_LOADS; l++) { // unroll
      let at = thread + l * THREADS;
      if (at < STRIP * TILE) { staged[at % STRIP * STRIP_LINE + OWN + at / STRIP] = others[l]; }
      if (at < STRIP * OWN) { staged[at % STRIP * STRIP_LINE + at / STRIP] = own[l % OWN_LOADS]; }
    }
    workgroupBarrier();
    for (var p = 0u; p < STRIP; p++) { // unroll if UNROLLED
      var four: array<vec4f, 4>;
      for (var c = 0u; c < 4u; c++) { // unroll
        four[c] = staged[p * STRIP_LINE + OWN + c * SEATS + seat.y];
      }
      for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
        let one = staged[p * STRIP_LINE + own_one(r)];
        for (var e = 0u; e < PACK; e++) { // unroll
          products[r] = fma(vec4f(one[e]), vec4f(four[0][e], four[1][e], four[2][e], four[3][e]), products[r]);
        }
      }
    }
  }
  return products;
}

// Adds to the thread's own gradients each of the others, times the factor of that pair.
fn add_others(thread: u32, is_second: bool, first: u32, end: u32, factors: ptr<function, Pairs>, sums: ptr<function, Gradients>) {
  workgroupBarrier();
  for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
    staged[seat.y * FACTOR_LINE + own_one(r)] = (*factors)[r];
  }
  for (var scorer = 0u; scorer < SEATS; scorer += SCORERS) {
    var next: array<vec4f, WHOLE_LOADS>;
    for (var l = 0u; l < WHOLE_LOADS; l++) { // unroll
      let at = thread + l * THREADS;
      next[l] = load(!FOR_KEYS, is_second, first + at / PACKS % 4u * SEATS + scorer + at / PACKS / 4u, at % PACKS, end);
    }
    if (scorer > 0u) { workgroupBarrier(); }
    for (var l = 0u; l < WHOLE_LOADS; l++) { // unroll
      let at = thread + l * THREADS;
      if (at < OTHERS) { staged[OTHERS_START + at] = next[l]; }
    }
    workgroupBarrier();
    for (var offset = 0u; offset < SCORERS; offset++) { // unroll if UNROLLED
      var four: array<array<vec4f, 4>, SHARE>;
      for (var s = 0u; s < SHARE; s++) { // unroll
        for (var c = 0u; c < 4u; c++) { // unroll
          four[s][c] = staged[OTHERS_START + (4u * offset + c) * PACKS + min(s * SEATS + seat.y, PACKS - 1u)];
        }
      }
      for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
        let factor = staged[(scorer + offset) * FACTOR_LINE + own_one(r)];
        for (var s = 0u; s < SHARE; s++) { // unroll
          for (var c = 0u; c < 4u; c++) { // unroll
            (*sums)[r][s] = fma(vec4f(factor[c]), four[s][c], (*sums)[r][s]);
          }
        }
      }
    }
  }
}

fn merge_totals(a: vec3f, b: vec3f) -> vec3f {
  let peak = max(a.x, b.x);
  return vec3f(peak, a.yz * exp_of_difference(a.x, peak) + b.yz * exp_of_difference(b.x, peak));
}

// The totals of one query's four pairs. A key that it does not see, or whose score is -∞, counts for nothing.
fn totals_of_four(scores: vec4f, grads: vec4f, first_key: u32, limit: u32) -> vec3f {
  var terms: array<vec2f, 4>;
  for (var c = 0u; c < 4u; c++) { // unroll
    terms[c] = select(no_exponentials(), exponential(scores[c]), first_key + c * SEATS < limit);
  }
  var sums = vec3f(max(max(terms[0].x, terms[1].x), max(terms[2].x, terms[3].x)), 0.0, 0.0);
  for (var c = 0u; c < 4u; c++) { // unroll
    let weight = terms[c].y * exp_of_difference(terms[c].x, sums.x);
    sums += vec3f(0.0, weight, select(0.0, weight * grads[c], first_key + c * SEATS < limit));
  }
  return sums;
}

// A pair's weight, and the gradient of its score.
fn weigh(score: f32, grad: f32, key: u32, totals: Totals) -> vec2f {
  let inverse = 1.0 / totals.sums.y;
  let weight = exp_of_difference(min(score, totals.sums.x), totals.sums.x) * inverse;
  return select(vec2f(), vec2f(weight, weight * (grad - totals.sums.z * inverse)), key < totals.limit);
}

fn store_merged_totals(thread: u32, first: u32, own: ptr<function, array<vec3f, EACH>>) {
  workgroupBarrier();
  for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
    staged[seat.y * FACTOR_LINE + own_one(r)] = vec4f((*own)[r], 0.0);
  }
  workgroupBarrier();
  if (thread >= OWN || first + thread >= query_count()) { return; }
  var totals = totals_at(thread);
  for (var other = 0u; other < SEATS; other++) { totals.sums = merge_totals(totals.sums, staged[other * FACTOR_LINE + thread].xyz); }
  store_totals(head, first + thread, vec4u(bitcast<vec3u>(totals.sums), totals.limit));
}

fn run(group: u32, thread: u32) {
  head = group % params.heads;
  let own_end = select(query_count(), params.capacity, FOR_KEYS);
  // Late queries and early keys take longest, so they start first.
  let block = group / params.heads;
  let first = select(div_ceil(own_end, OWN) - 1u - block, block, FOR_KEYS) * OWN;
  // GPUs run 32 threads in step. Seated 4 by 8, they need the fewest distinct rows between them.
  seat = vec2u(thread / 64u * 4u + thread / 8u % 4u, thread / 32u % 2u * 8u + thread % 8u);
  var end = params.end;
  if (!FOR_KEYS) { end = min(end, learn_queries(thread, first, OWN, own_end)); }

  let scale = load_scale(0u, 0u);
  var totals: array<vec3f, EACH>;
  var sums: Gradients;
  var value_sums: Gradients;
  for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
    totals[r].x = LOWEST;
  }
  for (var start = params.begin; start < end; start += TILE) {
    if (FOR_KEYS) {
      if (learn_queries(thread, start, TILE, end) <= first) { continue; }
    }
    var scores = multiply_pairs(thread, false, vec2u(first, start), vec2u(own_end, end));
    var grads = multiply_pairs(thread, true, vec2u(first, start), vec2u(own_end, end));
    for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
      if (TOTALS) {
        totals[r] = merge_totals(totals[r], totals_of_four(scores[r] * scale, grads[r], start + seat.y, known[own_one(r)].w));
      } else {
        for (var c = 0u; c < 4u; c++) { // unroll
          let other = c * SEATS + seat.y;
          let key = select(start + other, first + own_one(r), FOR_KEYS);
          let weighed = weigh(scores[r][c] * scale, grads[r][c], key, totals_at(select(own_one(r), other, FOR_KEYS)));
          scores[r][c] = weighed.x;
          grads[r][c] = weighed.y;
        }
      }
    }
    if (!TOTALS) { add_others(thread, false, start, end, &grads, &sums); }
    if (FOR_KEYS) { add_others(thread, true, start, end, &scores, &value_sums); }
  }

  if (TOTALS) {
    store_merged_totals(thread, first, &totals);
    return;
  }
  for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
    // As the output is NaN for a query that sees nothing, so is its gradient.
    let factor = select(scale, not_a_number(), !FOR_KEYS & (known[own_one(r)].w == 0u));
    for (var s = 0u; s < SHARE; s++) { // unroll
      let at = place(first + own_one(r), FOR_KEYS) + vec2u(0u, (s * SEATS + seat.y) * PACK);
      if ((first + own_one(r) < own_end) & (s * SEATS + seat.y < PACKS)) {
        store_pack_own_grad(at.x, at.y, 1u, load_pack_own_grad(at.x, at.y, 1u) + sums[r][s] * factor);
        store_pack_values_grad(at.x, at.y, 1u, load_pack_values_grad(at.x, at.y, 1u) + value_sums[r][s]);
      }
    }
  }
}
