//! Shapes as NumPy has them: a size for each axis.

use crate::error::Result;

/// As in pkg-template/arrays/shapes.js.
pub const MAX_RANK: usize = 8;

/// How many elements it has.
pub fn count(shape: &[u32]) -> u64 {
    shape.iter().fold(1, |product: u64, &size| product.saturating_mul(size.into()))
}

/// "[2, 3]"
pub fn shown(shape: &[u32]) -> String {
    format!("[{}]", shape.iter().map(u32::to_string).collect::<Vec<_>>().join(", "))
}

/// The shape that both repeat to, if there is one.
pub fn common(a: &[u32], b: &[u32]) -> Option<Vec<u32>> {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let mut both = long.to_vec();
    for (size, &other) in both.iter_mut().rev().zip(short.iter().rev()) {
        if *size == 1 {
            *size = other;
        } else if other != 1 && other != *size {
            return None;
        }
    }
    Some(both)
}

/// The same, or else an error that shows both.
pub fn broadcast(a: &[u32], b: &[u32]) -> Result<Vec<u32>> {
    if let Some(both) = common(a, b) {
        return Ok(both);
    }
    let advice = match (a, b) {
        ([length], [.., rows, _]) | ([.., rows, _], [length]) if length == rows => {
            ". A vector is a row; to make it a column, use slice`:, None`"
        }
        _ => "",
    };
    fail!("shapes {} and {} do not broadcast: from the right, sizes must be equal or 1{advice}", shown(a), shown(b))
}

/// With other sizes, or none, in place of one axis.
pub fn replacing(shape: &[u32], axis: usize, others: &[u32]) -> Vec<u32> {
    [&shape[..axis], others, &shape[axis + 1..]].concat()
}
