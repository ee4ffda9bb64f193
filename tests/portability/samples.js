// Modules that some browser gets wrong. A judge that passes them is not looking.

const program = (declarations, value) => `${declarations}
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) i: u32) { out[0] = ${value}; }`;

export const SOUND = { label: "sound", code: program("", "out[1] << (out[2] & 31u)") };

export const ALIASED = {
  label: "aliased",
  code: program(
    `alias A = u32; alias B = u32; alias P = array<u32, 1>;
     fn a() -> u32 { return A(); }
     fn b() -> u32 { return B(); }
     fn both() -> array<u32, 1> { return P(a() + b()); }`,
    "both()[0]",
  ),
};

export const MISTYPED = { label: "mistyped", code: program("", "out[1] + 0.5f") };

export const WRAPPING_SHIFT = { label: "wrapping shift", code: program("", "out[1] << out[2]") };

export const DIVERGENT_BARRIER = {
  label: "divergent barrier",
  code: program("fn wait(i: u32) -> u32 { if (i == 0u) { workgroupBarrier(); } return i; }", "wait(i)"),
};
