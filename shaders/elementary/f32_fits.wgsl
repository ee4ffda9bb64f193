// Constants for f32.wgsl, and Chebyshev fits.
// Written by scripts/constants.py.

// erf(x) / x - 1, of z = x², for x below 1.
fn near_erf(z: f32) -> f32 {
  var sum = 7.875875063e-05f;
  sum = sum * z - 8.016864287e-04;
  sum = sum * z + 5.189087423e-03;
  sum = sum * z - 2.685421201e-02;
  sum = sum * z + 1.128359472e-01;
  sum = sum * z - 3.761262667e-01;
  sum = sum * z + 1.283791658e-01;
  return sum;
}

// erfc(x) · exp(x²), of z = 1 / x, for x from 1 to 4.
fn far_erf(z: f32) -> f32 {
  var sum = -1.960502937e-02f;
  sum = sum * z + 1.284794506e-01;
  sum = sum * z - 3.685625586e-01;
  sum = sum * z + 5.898971730e-01;
  sum = sum * z - 5.138991224e-01;
  sum = sum * z + 5.359949362e-02;
  sum = sum * z + 5.572926350e-01;
  sum = sum * z + 3.815322944e-04;
  return sum;
}

// Φ(−x) · exp(x² / 2) / u, of z = 2u − 1, where u = 3 / (3 + x), for x up to 15.
fn normal_tail(z: f32) -> f32 {
  var sum = -1.324376605e-05f;
  sum = sum * z - 7.304663076e-05;
  sum = sum * z + 3.119572477e-04;
  sum = sum * z + 3.443370354e-04;
  sum = sum * z - 2.311419961e-03;
  sum = sum * z - 3.489231041e-03;
  sum = sum * z + 1.575259705e-02;
  sum = sum * z + 7.667275604e-02;
  sum = sum * z + 1.697773950e-01;
  sum = sum * z + 2.430278941e-01;
  return sum;
}

// erfc(x) · exp(x²) / u, of z = 2u − 1, where u = 2 / (2 + x), for x from ½ to 10.1.
fn scaled_erfc(z: f32) -> f32 {
  var sum = 6.247151565e-05f;
  sum = sum * z - 2.935031408e-05;
  sum = sum * z - 3.286411852e-04;
  sum = sum * z + 4.224162478e-04;
  sum = sum * z + 1.545027769e-03;
  sum = sum * z - 3.240127678e-03;
  sum = sum * z - 1.075533813e-02;
  sum = sum * z + 1.822114719e-02;
  sum = sum * z + 1.397360479e-01;
  sum = sum * z + 3.435803417e-01;
  sum = sum * z + 5.107913526e-01;
  return sum;
}

const REAL_LN2 = 6.931471806e-01f;
const REAL_PI = 3.141592654e+00f;
const HALF_OF_E = 1.359140914e+00f;
const STIRLING_CONSTANT = 4.189385332e-01f;

// Chebyshev fits: log Γ(2 + t) / t, for |t| up to ½; then from STIRLING on, Stirling's series in 1 / x², for x from 8.
const STIRLING = 10u;
const END_OF_LOG_GAMMA = 13u;
const LOG_GAMMA = array(
  4.227843350e-01f, 3.224670335e-01f, -6.735228147e-02f,
  2.058079947e-02f, -7.386174156e-03f, 2.890795322e-03f,
  -1.185860034e-03f, 5.065171430e-04f, -2.538170957e-04f,
  1.134728199e-04f, 8.333333326e-02f, -2.777698545e-03f,
  7.800347190e-04f,
);
