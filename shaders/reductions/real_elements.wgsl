// Σ a for a real a, even where the kernel computes in complex numbers. It goes with real_sum.wgsl.

fn fold(running: Running, term: Term) -> Running { return real_sum_add(running, term.a); }
