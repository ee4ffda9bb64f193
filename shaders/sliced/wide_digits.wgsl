// The arithmetic of gemm/tiles.wgsl for words of one signed digit.

fn sum_add_product(sum: Sum, a: u32, b: u32) -> Sum { return sum + a * b; }
