//! LU for square matrices whose rows and columns may be in any units. It scales them as the GPU does, and so picks the same pivots.

use super::matrix::{Field, Matrix};
use super::scaling::{NO_LEVEL, Range, digits_of, is_level, level, scaled};
use super::triangles::{Form, Triangles, exchange};
use super::{Status, lu, trust};
use crate::array::Dtype;
use crate::error::Result;
use crate::kernels::tasks::BALANCING_SWEEPS;

/// These two are those of shaders/linalg/balance.wgsl.
const TAME_SPREAD: i32 = 6;
const EIGHTHS: i32 = 13;

fn evening(levels: Vec<i32>) -> Vec<i32> {
    levels.into_iter().map(|level| Range::Unit.power_for(level)).collect()
}

fn spread(powers: &[i32]) -> i32 {
    powers.iter().max().unwrap_or(&0) - powers.iter().min().unwrap_or(&0)
}

/// Moves each line's power towards making its mean level 0. `level_at` takes the line and a place in it.
fn centre(own: &mut [i32], others: &[i32], level_at: &dyn Fn(usize, usize) -> i32, sweep: u32) {
    for (line, power) in own.iter_mut().enumerate() {
        let levels =
            others.iter().enumerate().map(|(at, other)| level_at(line, at) + other).filter(|&level| is_level(level));
        let (sum, count) = levels.fold((0, 0), |(sum, count), level| (sum + level, count + 1));
        let (count, share) = (i32::max(count, 1), if sweep == 0 { 8 } else { EIGHTHS });
        *power -= (share * (sum / count + *power) + share * (sum % count) / count + 4).div_euclid(8);
    }
}

/// Those of the rows, and those of the columns.
fn choose_powers<T: Field>(a: &Matrix<T>) -> [Vec<i32>; 2] {
    let (order, of_rows) = (a.rows, a.levels_of_rows(&[]));
    let whole = Range::Roomy.power_for(of_rows.iter().copied().fold(NO_LEVEL, i32::max));
    let of_columns = evening(a.levels_of_columns(&[]));
    if spread(&evening(of_rows)).max(spread(&of_columns)) <= TAME_SPREAD {
        return [vec![whole; order], vec![0; order]];
    }
    let (mut centred_rows, mut centred_columns) = (vec![0; order], vec![0; order]);
    for sweep in 0..BALANCING_SWEEPS {
        centre(&mut centred_rows, &centred_columns, &|row, col| level(a[(row, col)]), sweep);
        centre(&mut centred_columns, &centred_rows, &|col, row| level(a[(row, col)]), sweep);
    }
    let evened = |start: &[i32]| {
        let rows = evening(a.levels_of_rows(start));
        [evening(a.levels_of_columns(&rows)), rows]
    };
    let sum = |both: &[Vec<i32>; 2]| both.iter().flatten().sum::<i32>();
    let candidates = [&of_columns[..], &centred_columns].map(evened).into_iter();
    let [columns, rows] = candidates.fold(evened(&[]), |best, next| if sum(&next) > sum(&best) { next } else { best });
    [rows, columns]
}

/// Given the caller's type, a pivot fails that would be only noise in that.
pub fn factor<T: Field>(mut a: Matrix<T>, judged_in: Option<Dtype>) -> Result<(Triangles<T>, Status)> {
    let [of_rows, of_columns] = choose_powers(&a);
    a.scale(&of_rows, &of_columns, 0);
    let (pivots, status) = lu::factor(&mut a)?;
    let status = judged_in.filter(|_| status == 0).map_or(Ok(status), |dtype| trust::check(&a, Form::Lu, dtype))?;
    Ok((Triangles { factors: a, form: Form::Lu, pivots, of_rows, of_columns }, status))
}

/// Makes them the factors of the matrix itself. Says whether a multiplier of L that matters then no longer fits `dtype`.
pub fn restore<T: Field>(
    Triangles { factors, pivots, of_rows, of_columns, .. }: &mut Triangles<T>,
    dtype: Dtype,
) -> bool {
    exchange(of_rows, pivots);
    let (digits, largest) = digits_of(dtype);
    let is_lost = |row: usize, col: usize| {
        let own = level(factors[(row, col)]);
        own > -digits && (own + of_rows[col] - of_rows[row]).abs() >= largest
    };
    let has_lost = (0..factors.cols).any(|col| (col + 1..factors.rows).any(|row| is_lost(row, col)));
    factors.change(|row, col, x| scaled(x, if col < row { of_rows[col] } else { -of_columns[col] } - of_rows[row]));
    has_lost
}
