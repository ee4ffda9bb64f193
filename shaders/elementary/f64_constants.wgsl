// Constants for f64.wgsl. SERIES holds several series' coefficients in units of 2^-64, each from the place named.
// Written by scripts/constants.py.

const LN2 = Long(vec3u(0xc9e3b398u, 0xd1cf79abu, 0xb17217f7u), 0, 0u);
const LOG2_E = Long(vec3u(0xbe87fed0u, 0x5c17f0bbu, 0xb8aa3b29u), 1, 0u);
const TURN = Long(vec3u(0xc4c6628cu, 0x2168c234u, 0xc90fdaa2u), 3, 0u);
const NEAR_ERF_LEAD = Long(vec3u(0x71d48a7fu, 0x14db688du, 0x906eba82u), 1, 0u);
const FAR_ERF_LEAD = Long(vec3u(0x3e1c7f10u, 0x963baf62u, 0x82c338dau), -1, 0u);

const FACTORIALS = 0u; // 1/2!, 1/3!, …
const ODD_INVERSES = 16u; // 1/3, 1/5, …
const NEAR_ERF = 36u; // A Chebyshev fit for erf below 1
const FAR_ERF = 48u; // One for erf from 1 to 6

const SERIES = array(
  vec2u(0x00000000u, 0x80000000u), vec2u(0xaaaaaaabu, 0x2aaaaaaau), vec2u(0xaaaaaaabu, 0x0aaaaaaau),
  vec2u(0x22222222u, 0x02222222u), vec2u(0x5b05b05bu, 0x005b05b0u), vec2u(0x0d00d00du, 0x000d00d0u),
  vec2u(0x01a01a02u, 0x0001a01au), vec2u(0xc74aad8eu, 0x00002e3bu), vec2u(0x93edde28u, 0x0000049fu),
  vec2u(0x99159fd5u, 0x0000006bu), vec2u(0xf76c77fcu, 0x00000008u), vec2u(0xb092309du, 0x00000000u),
  vec2u(0x0c9cba54u, 0x00000000u), vec2u(0x00d73f9fu, 0x00000000u), vec2u(0x000d73fau, 0x00000000u),
  vec2u(0x0000ca96u, 0x00000000u), vec2u(0x55555555u, 0x55555555u), vec2u(0x33333333u, 0x33333333u),
  vec2u(0x92492492u, 0x24924924u), vec2u(0x71c71c72u, 0x1c71c71cu), vec2u(0x5d1745d1u, 0x1745d174u),
  vec2u(0xb13b13b1u, 0x13b13b13u), vec2u(0x11111111u, 0x11111111u), vec2u(0x0f0f0f0fu, 0x0f0f0f0fu),
  vec2u(0x50d79436u, 0x0d79435eu), vec2u(0x30c30c31u, 0x0c30c30cu), vec2u(0x8590b216u, 0x0b21642cu),
  vec2u(0xd70a3d71u, 0x0a3d70a3u), vec2u(0xd097b426u, 0x097b425eu), vec2u(0x8d3dcb09u, 0x08d3dcb0u),
  vec2u(0x21084211u, 0x08421084u), vec2u(0x1f07c1f0u, 0x07c1f07cu), vec2u(0x50750750u, 0x07507507u),
  vec2u(0x306eb3e4u, 0x06eb3e45u), vec2u(0x90690690u, 0x06906906u), vec2u(0xe7063e70u, 0x063e7063u),
  vec2u(0x5555554du, 0x55555555u), vec2u(0x99998faeu, 0x19999999u), vec2u(0x185facc1u, 0x06186186u),
  vec2u(0xd9f05f24u, 0x012f684bu), vec2u(0x19117e2bu, 0x0031a603u), vec2u(0xff86f7b8u, 0x0007006fu),
  vec2u(0xa17579a3u, 0x0000ddebu), vec2u(0xbf086df9u, 0x00001879u), vec2u(0x87066267u, 0x0000026eu),
  vec2u(0xec9aae0eu, 0x00000037u), vec2u(0x609d37d3u, 0x00000004u), vec2u(0x3c295435u, 0x00000000u),
  vec2u(0xdc2b8354u, 0xac3258a8u), vec2u(0x664cde8fu, 0x46088967u), vec2u(0x6c5238c3u, 0x0921d252u),
  vec2u(0x9e6dc89eu, 0xfa9c0f62u), vec2u(0x64d9e8a9u, 0xfe6059d8u), vec2u(0xd29c5e5du, 0x00c64467u),
  vec2u(0x1a424ac5u, 0x0035b6b8u), vec2u(0x54235919u, 0xffd5767fu), vec2u(0xb2584b1du, 0xfffdcb86u),
  vec2u(0x1cb0ab75u, 0x0009449cu), vec2u(0xcf6ba7bdu, 0xfffdcf2du), vec2u(0x3da8b9c8u, 0xfffe9bb4u),
  vec2u(0x7638ab33u, 0x000108c3u), vec2u(0xf83f19feu, 0xffffed4cu), vec2u(0xf5b5eecdu, 0xffffc3f3u),
  vec2u(0xe0781d69u, 0x00002210u), vec2u(0x222a0635u, 0x00000199u), vec2u(0x104fd85eu, 0xfffff414u),
  vec2u(0xd97e93dfu, 0x00000074u),
);
