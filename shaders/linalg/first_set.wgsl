// For first.wgsl, among words.

fn is_sought(a: u32) -> bool { return a != 0u; }
