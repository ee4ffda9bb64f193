// The arithmetic of gemm/tiles.wgsl for words of four signed 8-bit digits.

fn sum_add_product(sum: Sum, a: u32, b: u32) -> Sum { return sum + u32(dot4I8Packed(a, b)); }
