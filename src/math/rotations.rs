//! Makes rotations. These are a few operations on numbers, so they run on the host, in f64.

use js_sys::Math::hypot;

/// [r, z, c, s], such that the rotation takes (a, b) to (r, 0), and z encodes c and s.
pub fn rotg(a: f64, b: f64) -> [f64; 4] {
    if b == 0.0 {
        return [a, 0.0, 1.0, 0.0];
    }
    let a_leads = a.abs() > b.abs();
    let lead = if a_leads { a } else { b };
    // In units of the larger, so that c and s are right even if r overflows.
    let length = hypot(a / lead, b / lead);
    let (c, s) = (a / lead / length, b / lead / length);
    [
        lead * length,
        if a_leads {
            s
        } else if c == 0.0 {
            1.0
        } else {
            1.0 / c
        },
        c,
        s,
    ]
}

/// [r, r's imaginary part, c, s, s's imaginary part]. r has the phase of a.
pub fn complex_rotg(a: [f64; 2], b: [f64; 2]) -> [f64; 5] {
    // A number's phase, and its length as a unit times a factor from 1 to √2.
    let polar = |[re, im]: [f64; 2]| {
        let unit = re.abs().max(im.abs());
        let factor = hypot(re / unit, im / unit);
        if unit == 0.0 { ([1.0, 0.0], 0.0, 1.0) } else { ([re / unit / factor, im / unit / factor], unit, factor) }
    };
    let ((p, a_unit, a_factor), (q, b_unit, b_factor)) = (polar(a), polar(b));
    if b_unit == 0.0 {
        return [a[0], a[1], 1.0, 0.0, 0.0];
    }
    let unit = a_unit.max(b_unit);
    let (a_length, b_length) = (a_unit / unit * a_factor, b_unit / unit * b_factor);
    let length = hypot(a_length, b_length);
    let sine = b_length / length;
    [
        p[0] * length * unit,
        p[1] * length * unit,
        a_length / length,
        sine * (p[0] * q[0] + p[1] * q[1]),
        sine * (p[1] * q[0] - p[0] * q[1]),
    ]
}

/// The weights are kept between the square of this and its inverse.
const RESCALE: f64 = 4096.0;

/// [d1, d2, x1, flag, h11, h21, h12, h22], such that H zeroes the second of (√d1·x1, √d2·y1).
/// Entries that the flag implies are zero.
pub fn rotmg(d1: f64, d2: f64, x1: f64, y1: f64) -> [f64; 8] {
    let (p1, p2) = (d1 * x1, d2 * y1);
    if d1 >= 0.0 && p2 == 0.0 {
        return [d1, d2, x1, -2.0, 0.0, 0.0, 0.0, 0.0];
    }
    let first_leads = (p1 * x1).abs() > (p2 * y1).abs();
    let (mut flag, mut rows, mut weights, lead) = match first_leads {
        true => (0.0, [[1.0, p2 / p1], [-y1 / x1, 1.0]], [d1, d2], x1),
        false => (1.0, [[p1 / p2, 1.0], [-1.0, x1 / y1]], [d2, d1], y1),
    };
    let determinant = rows[0][0] * rows[1][1] - rows[0][1] * rows[1][0];
    if d1 < 0.0 || weights[0] < 0.0 || determinant <= 0.0 {
        return [0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0];
    }
    let mut leads = [lead * determinant, 0.0];
    for ((weight, row), lead) in weights.iter_mut().zip(&mut rows).zip(&mut leads) {
        *weight /= determinant;
        while *weight != 0.0
            && weight.is_finite()
            && !(weight.abs() > RESCALE.powi(-2) && weight.abs() < RESCALE.powi(2))
        {
            let factor = if weight.abs() < 1.0 { 1.0 / RESCALE } else { RESCALE };
            (flag, *weight, *lead, *row) = (-1.0, *weight / factor / factor, *lead * factor, row.map(|h| h * factor));
        }
    }
    let [[h11, h12], [h21, h22]] = rows;
    let shown = |h: f64, implied_by: f64| if flag == implied_by { 0.0 } else { h };
    [weights[0], weights[1], leads[0], flag, shown(h11, 0.0), shown(h21, 1.0), shown(h12, 1.0), shown(h22, 0.0)]
}
