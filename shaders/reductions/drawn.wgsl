// The position of the largest logit + noise, where a is the logit and b a 64th of the noise:
// (position, the bits of a, the bits of b, kind). The two are never added, since a large logit would
// swallow its noise; the gap between two logits is compared with that between their noises.

alias Total = vec4u;

// Between different kinds, the higher one wins whatever the numbers are.
const MASKED = 0u;
const FINITE = 1u;
const CERTAIN = 2u;
const UNDEFINED = 3u;

fn nothing() -> Total { return Total(0xffffffffu, 0u, 0u, MASKED); }

fn single(term: Term) -> Total {
  let infinite = select(CERTAIN, MASKED, bitcast<u32>(term.a) == MINUS_INFINITY_BITS);
  let kind = select(select(infinite, FINITE, is_finite(term.a)), UNDEFINED, real_is_nan(term.a) | !is_finite(term.b));
  return Total(term.index, select(vec2u(), bitcast<vec2u>(vec2f(term.a, term.b)), kind == FINITE), kind);
}

fn merge(a: Total, b: Total) -> Total {
  let p = bitcast<vec2f>(a.yz);
  let q = bitcast<vec2f>(b.yz);
  let lead = q.x / 64.0 - p.x / 64.0;
  let handicap = p.y - q.y;
  // Without noise this is argmax: the larger logit however close, and then the lower position.
  let wins_tie = select(rank_of(q.x) > rank_of(p.x), b.x < a.x, rank_of(q.x) == rank_of(p.x));
  return select(a, b, select(b.w > a.w, select(lead > handicap, wins_tie, lead == handicap), b.w == a.w));
}

fn drawn(total: Total) -> u32 { return select(total.x, 0xffffffffu, (total.w == MASKED) | (total.w == UNDEFINED)); }
