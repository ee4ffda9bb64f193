// A slab of tiles.wgsl, with a gap after it. Workgroup memory has 32 banks, and threads that store to the same bank take
// turns; the gap spreads their stores over the banks. It is a member, since Chrome ignores `@size` in workgroup memory.
struct Slab { packs: Lines, gap: array<Pack, GAP> }
