// Σ a·b, with f64_products.wgsl.

fn fold(running: Running, term: Term) -> Running { return add_product(running, term.a, term.b); }
