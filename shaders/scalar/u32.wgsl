// Unsigned integers, which wrap.

alias Real = u32;

fn add(a: Scalar, b: Scalar) -> Scalar { return a + b; }

// f32.wgsl describes these.
fn order_key(a: Scalar) -> vec2u { return vec2u(0u, a); }
fn sign_bit(a: Scalar) -> u32 { return 0u; }
fn roughly(a: Scalar) -> f32 { return f32(a); }
fn reversed(a: Scalar) -> Scalar { return ~a; }
fn from_order_key(key: vec2u, sign: u32) -> Scalar { return key.y; }
