// The moduli, which are coprime. A number is Σ residue · weight, less a multiple of their product. Limbs are signed, low first.
// Written by scripts/constants.py.

const MODULI = array(256u, 255u, 253u, 251u, 247u, 241u, 239u, 233u, 229u, 227u, 223u, 217u, 211u, 199u, 197u);
// There is one more slice than there are moduli, for the magnitudes.
const SLICES = 16u;
// How far each is below 256, four to a word.
const SHORTFALLS = vec4u(0x05030100u, 0x17110f09u, 0x27211d1bu, 0x003b392du);
const LIMB_BITS = 20u;
const PRODUCT_OF_MODULI = array(-384768, 512354, 19659, -511951, 297707, 225564);
const WEIGHTS = array(
  array(185857, 376229, 67251, -417238, -445650, -27314),
  array(79360, 104212, -111899, -412803, 244660, -104379),
  array(305664, -167003, 239712, -450637, 395381, -55277),
  array(249344, 312470, 240995, 368365, -392168, -62906),
  array(411648, -307211, -393747, 451745, -118571, 109586),
  array(-249600, 15179, 39240, 45736, -50976, 936),
  array(299776, 349350, -174863, 40957, 442650, -93435),
  array(380928, -4098, 33752, -297286, -37293, 77447),
  array(-13056, 278217, -278314, 111107, -213129, 64025),
  array(-92928, -176535, -133122, -488529, -480928, 62602),
  array(-352000, 302906, 154141, 266224, 427762, 96092),
  array(-339968, 10097, 442141, 77030, 356193, 83157),
  array(200704, -37502, 19381, -225793, 211842, 51313),
  array(89856, 507469, 451408, -270498, 304783, -80478),
  array(-491776, -2851, 472158, -358908, -346848, 104195),
);
