// What src/math/gpu/linalg/balance.rs does for a large matrix, for a square one in the registers of rows.wgsl.

var<workgroup> row_powers: array<array<i32, SIDE>, THREADS / TEAM>;
var<workgroup> column_powers: array<array<i32, SIDE>, THREADS / TEAM>;

// The powers are those of the thread's row, and of the column with the same number.
struct Balance { is_wild: bool, row_power: i32, column_power: i32 }

fn own_length() -> u32 { return select(0u, params.rows, member < params.rows); }

// For the thread's row or column, given the power of its line the other way: the highest level, and `level_and_count`.
fn levels_of_line(is_row: bool, other_power: i32) -> vec3i {
  workgroupBarrier();
  row_powers[team][member] = other_power;
  workgroupBarrier();
  var levels = vec3i(NO_LEVEL, 0, 0);
  for (var k = 0u; k < own_length(); k++) {
    let element = load_a(select(k, member, is_row), select(member, k, is_row));
    levels = vec3i(max(levels.x, level_of(element) + row_powers[team][k]), levels.yz + level_and_count(element, row_powers[team][k]));
  }
  return levels;
}

// `by_column` evens the thread's column.
fn best_powers(by_column: i32) -> vec2i {
  var best = vec2i();
  var best_sum = -0x7fffffff;
  for (var candidate = 0u; candidate < 3u; candidate++) {
    var powers = vec2i(0, select(0, by_column, candidate == 1u));
    let sweeps = select(0u, SWEEPS, candidate == 2u);
    for (var step = 0u; step < 2u * sweeps + 2u; step++) {
      let side = step % 2u;
      let levels = levels_of_line(side == 0u, powers[1u - side]);
      let centring = i32(centring_power(bitcast<vec2u>(levels.yz), step / 2u, u32(powers[side])));
      powers[side] = select(evening_power(levels.x), centring, step < 2u * sweeps);
    }
    column_powers[team][member] = powers.x + powers.y;
    workgroupBarrier();
    var sum = 0;
    for (var k = 0u; k < params.rows; k++) { sum += column_powers[team][k]; }
    best = select(best, powers, sum > best_sum);
    best_sum = max(best_sum, sum);
  }
  return best;
}

// The power that evens each line of the matrix as it is given: a row, and the column with the same number.
var<workgroup> evening_powers: array<array<vec2i, SIDE>, THREADS / TEAM>;

// `size` is that of the thread's row. It leaves the powers of the columns in `column_powers`.
fn team_balance(size: Real) -> Balance {
  var column_size = Real();
  for (var i = 0u; i < SIDE; i++) { // unroll if UNROLLED
    column_size = greater(column_size, size_of(load_a(min(i, params.rows - 1u), min(member, params.rows - 1u))));
  }
  let by_column = evening_power(level_of(from_real(column_size)));
  evening_powers[team][member] = vec2i(evening_power(level_of(from_real(size))), by_column);
  workgroupBarrier();
  var least = evening_powers[team][0].x;
  var greatest = least;
  for (var i = 0u; i < params.rows; i++) {
    let powers = evening_powers[team][i];
    least = min(least, powers.x);
    greatest = max(greatest, max(powers.x, powers.y));
  }
  let is_wild = greatest - least > TAME_SPREAD;
  var balance = Balance(false, roomy_power(-least), 0);
  if (any_team(is_wild)) {
    let powers = best_powers(by_column);
    if (is_wild) { balance = Balance(true, powers.x, powers.y); }
    workgroupBarrier();
    column_powers[team][member] = balance.column_power;
    workgroupBarrier();
  }
  return balance;
}

// Balances the thread's row, or if `is_back` gives row i of the factors its true scale. For that, `row_powers` must be
// in the order of those. Returns whether a multiplier was lost. The row is turned, which keeps the code short.
fn scale_elements(balance: Balance, is_back: bool, i: u32) -> bool {
  var has_lost = false;
  for (var j = 0u; j < SIDE; j++) {
    var power = balance.row_power + column_powers[team][j];
    if (is_back) { power = select(-power, row_powers[team][j] - balance.row_power, j < i); }
    has_lost |= is_back & (j < i) & is_lost(own[0][0], power);
    turn_row(scaled(own[0][0], power));
  }
  return has_lost;
}
