//! Applies rotary position embedding.

use super::scalar::C64;
use super::tasks::Rotary;
use crate::array::View;
use crate::cpu::Work;
use crate::error::Result;

/// The point on the unit circle at position · frequency radians. With half of the position at a time, that product is exact.
fn turn(position: u32, frequency: f64) -> C64 {
    let low = position & u32::from(u16::MAX);
    let [first, second] = [position - low, low].map(|part| libm::sincos(f64::from(part) * frequency));
    C64::new(first.1, first.0) * C64::new(second.1, second.0)
}

impl Rotary<'_> {
    pub fn run(&self, work: &mut Work, x: &View, out: &View) -> Result {
        if x.is_empty() {
            return Ok(());
        }
        let (frequencies, positions) =
            (self.frequencies.to_read(work)?.to_vec::<f64>(0)?, self.positions.to_read(work)?);
        let source = x.to_read(work)?;
        let target = if self.is_backward { out.to_update(work) } else { out.to_replace(work) }?;
        let (mut given, mut turned, half) = (source.new_row::<f64>()?, source.new_row::<f64>()?, frequencies.len());
        for line @ (matrix, row) in x.all_rows() {
            source.load_row(line, &mut given);
            if self.is_backward {
                target.load_row(line, &mut turned)
            } else {
                turned.fill(0.0)
            }
            let position = positions.at::<f64>(matrix, row, 0) as u32;
            for (pair, &frequency) in frequencies.iter().enumerate() {
                let turn = turn(position, if self.is_backward { -frequency } else { frequency });
                let (first, second) = if self.interleaved { (2 * pair, 2 * pair + 1) } else { (pair, pair + half) };
                for (head, sums) in given.chunks_exact(2 * half).zip(turned.chunks_exact_mut(2 * half)) {
                    let point = C64::new(head[first], head[second]) * turn;
                    sums[first] += point.re;
                    sums[second] += point.im;
                }
            }
            target.store_row(line, &mut turned);
        }
        Ok(())
    }
}
