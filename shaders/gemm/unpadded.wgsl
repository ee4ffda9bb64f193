// A slab of tiles.wgsl, where the device has no room for the gap of padded.wgsl.
struct Slab { packs: Lines }
