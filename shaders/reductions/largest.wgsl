// The first position of the largest element: (position, rank). NaN ranks below everything.

alias Total = vec2u;

fn nothing() -> Total { return Total(0xffffffffu, 0u); }
fn merge(a: Total, b: Total) -> Total { return select(a, b, select(b.y > a.y, a.x > b.x, b.y == a.y)); }
fn single(term: Term) -> Total { return Total(term.index, rank_of(term.a)); }

fn position(total: Total) -> u32 { return total.x; }
