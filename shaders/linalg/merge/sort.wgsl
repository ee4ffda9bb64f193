// Puts the eigenvalues of both halves in order, each with its element of u: the three rows of `poles` are the pole, u,
// and u². `halves` has the eigenvectors of the first half above those of the second.

const FAINTEST = -DIGITS - 8;

fn run(group: u32, thread: u32) {
  let i = group * THREADS + thread;
  if (i >= params.size) { return; }
  let half = params.size / 2u;
  let is_second = i >= half;
  let value = load_values(i, 0u);
  let others = select(half, 0u, is_second);
  var range = vec2u(0u, half);
  while (range.x < range.y) {
    let middle = (range.x + range.y) / 2u;
    let other = order_key(load_values(others + middle, 0u));
    let comes_first = select(is_below(other, order_key(value)), !is_below(order_key(value), other), is_second);
    range = select(vec2u(range.x, middle), vec2u(middle + 1u, range.y), comes_first);
  }
  let place = i % half + range.x;
  let coupling = load_coupling(0u, 0u);
  let size = root_of(real_abs(coupling));
  let edge = load_halves(half - u32(!is_second), i % half);
  let u = real_mul(edge, select(size, with_sign_of(coupling, size), is_second));
  let felt = greater(u, power_of_two(FAINTEST));
  store_poles(0u, place, value);
  store_poles(1u, place, with_sign_of(u, felt));
  store_poles(2u, place, real_mul(felt, felt));
  store_places(i, 0u, place);
}
