// The first position of the largest element: (position, rank). NaN ranks below everything.

alias Total = vec2u;

fn nothing() -> Total { return Total(0xffffffffu, 0u); }
fn merge(a: Total, b: Total) -> Total { return select(a, b, b.y > a.y || (b.y == a.y && b.x < a.x)); }
fn single(term: Term) -> Total { return Total(term.index, rank_of(term.a)); }

fn position(total: Total) -> u32 { return total.x; }
