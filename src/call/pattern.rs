//! Splits a call's arguments into what decides its plan, and what is only put into that.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Arguments, Class};
use crate::engine::Buffer;

/// Where the id of an array's buffer is among its numbers, after its class, their count and its type.
const BUFFER_PLACE: usize = 3;

#[derive(Default)]
pub struct Pattern<'a> {
    /// Those of the arguments, with 0 for each number in `${…}`. A buffer is told by its place in `buffers` and its sizes.
    pub numbers: Cow<'a, [f64]>,
    pub buffers: Vec<Rc<Buffer>>,
    /// The number in each `${…}`, or 0 if it holds something else.
    pub holes: Vec<f64>,
}

impl<'a> Arguments<'a> {
    pub fn pattern(self) -> Pattern<'a> {
        let is = |class: f64, wanted: Class| class == f64::from(wanted as u8);
        // An expression is the first argument: a list of its steps and then its holes.
        let list_length = match self.numbers {
            [class, _, _, length, ..] if is(*class, Class::List) => *length as usize,
            _ => 0,
        };
        let mut numbers = Vec::with_capacity(2 * self.numbers.len());
        numbers.extend_from_slice(self.numbers);
        let (mut buffers, mut holes, mut holes_left, mut at) = (Vec::<Rc<Buffer>>::new(), Vec::new(), 0, 0);
        while at < self.numbers.len() {
            let class = numbers[at];
            if holes_left > 0 {
                holes_left -= 1;
                let is_number = is(class, Class::Number) || is(class, Class::Flag);
                holes.push(if is_number { std::mem::take(&mut numbers[at + 2]) } else { 0.0 });
            }
            if is(class, Class::Steps) {
                holes_left = list_length.saturating_sub(1);
            } else if is(class, Class::Array) {
                // One that is destroyed or foreign has no buffer. Its call will be refused, and NaN matches no other's.
                let place = self.buffers.get(numbers[at + BUFFER_PLACE] as u32).map(|buffer| {
                    buffers.iter().position(|known| known.id == buffer.id).unwrap_or_else(|| {
                        numbers.extend([buffer.size as f64, buffer.used as f64]);
                        buffers.push(buffer);
                        buffers.len() - 1
                    })
                });
                numbers[at + BUFFER_PLACE] = place.map_or(f64::NAN, |place| place as f64);
            }
            at += 2 + numbers[at + 1] as usize;
        }
        Pattern { numbers: Cow::Owned(numbers), buffers, holes }
    }
}
