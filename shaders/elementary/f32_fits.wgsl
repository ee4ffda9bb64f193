// Chebyshev fits for the error function.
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
