// The arithmetic of gemm/tiles.wgsl for words of four signed residues. Sums are in two's complement.

alias Sum = u32;

fn sum_value(sum: Sum) -> Scalar { return sum; }
fn sum_add_product(sum: Sum, a: u32, b: u32) -> Sum { return sum + u32(dot4I8Packed(a, b)); }
