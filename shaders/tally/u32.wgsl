// For cells.wgsl: integers are added as they are, in one word.

fn unit_of(a: u32) -> u32 { return 0u; }
fn in_units(a: u32, unit: u32, headroom: u32) -> vec3u { return vec3u(a, 0u, 0u); }
