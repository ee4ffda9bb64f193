//! Sorts each row of a matrix, and searches a sorted one. Every type is compared in f64, which holds them all.

use crate::array::View;
use crate::cpu::{Work, filled};
use crate::error::Result;
use crate::kernels::tiles::{TILE, Tile, run_of};
use crate::math::conventions::not_sorted;

/// An integer that ascends as the numbers do. NaN is last, and −0 is the same as 0.
fn key(number: f64) -> u64 {
    const SIGN: u64 = 1 << (u64::BITS - 1);
    let bits = (number + 0.0).to_bits();
    match number.is_nan() {
        true => u64::MAX,
        false if bits >= SIGN => !bits,
        false => bits | SIGN,
    }
}

/// Gives `values` the first elements of each row in order, and `positions` where those were. Equal ones keep their order.
pub fn ranked(work: &mut Work, x: &View, descends: bool, [values, positions]: [Option<&View>; 2]) -> Result {
    let (source, count) = (x.to_read(work)?, values.or(positions).map_or(0, |out| out.cols as usize));
    let (values, positions) =
        (values.map(|out| out.to_replace(work)).transpose()?, positions.map(|out| out.to_replace(work)).transpose()?);
    let (mut row, mut items, mut found) =
        (source.new_row::<f64>()?, filled(x.cols as usize, (0u64, 0u32))?, filled(count, 0.0)?);
    let flips = if descends { u64::MAX } else { 0 };
    for line in x.all_rows() {
        source.load_row(line, &mut row);
        items.iter_mut().zip(&row).zip(0..).for_each(|((item, &number), at)| *item = (key(number) ^ flips, at));
        if count < items.len() {
            items.select_nth_unstable(count);
        }
        items[..count].sort_unstable();
        for (out, wants_values) in [(values, true), (positions, false)] {
            let Some(out) = out else { continue };
            found
                .iter_mut()
                .zip(&items)
                .for_each(|(found, &(_, at))| *found = if wants_values { row[at as usize] } else { at.into() });
            out.store_row(line, &mut found);
        }
    }
    Ok(())
}

pub fn sort(work: &mut Work, x: &View, out: &View) -> Result {
    ranked(work, x, false, [Some(out), None])
}

pub fn positions(work: &mut Work, x: &View, out: &View) -> Result {
    ranked(work, x, false, [None, Some(out)])
}

pub fn search(work: &mut Work, sorted: &View, values: &View, is_right: bool, out: &View) -> Result {
    let keys: Vec<u64> = sorted.to_read(work)?.to_vec(0)?.into_iter().map(key).collect();
    if let Some(at) = keys.windows(2).position(|pair| pair[1] < pair[0]) {
        work.report(&|| not_sorted(at as u32 + 1));
    }
    let (source, target, mut room) = (values.to_read(work)?, out.to_replace(work)?, vec![0.0; TILE as usize]);
    for tile in Tile::whole(0, out).tiles(false) {
        source.load(tile, run_of(&mut room));
        for value in &mut room[..tile.len()] {
            let own = key(*value);
            *value = keys.partition_point(|&other| other < own || is_right && other == own) as f64;
        }
        target.store(tile, run_of(&mut room));
    }
    Ok(())
}
