// Reductions to the first element of a kind. One of the files first_….wgsl says which kind. The total is that element's
// number from 1, or 0 if there is none, as in LAPACK's `info`.

alias Total = u32;
alias Running = u32;

fn nothing() -> Total { return 0u; }
fn merge(a: Total, b: Total) -> Total { return min(a - 1u, b - 1u) + 1u; }
fn no_terms() -> Running { return nothing(); }
fn fold(running: Running, term: Term) -> Running { return merge(running, select(0u, term.index + 1u, is_sought(term.a))); }
fn settle(running: Running) -> Total { return running; }
