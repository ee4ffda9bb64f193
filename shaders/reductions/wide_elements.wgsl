// Σ a, with means_f64.wgsl.

alias Running = RealSum;

fn no_terms() -> Running { return Running(); }
fn fold(running: Running, term: Term) -> Running { return real_sum_add(running, term.a); }
fn settle(running: Running) -> Total { return running; }
