// For merging.wgsl: an item is a key of one word or two, then a tag that goes with it.

fn is_before(a: Scalar, b: Scalar) -> bool { return (a.x < b.x) | (LONG_KEYS & (a.x == b.x) & (a.y < b.y)); }
