//! Grouped-query attention and its gradients, one query at a time. A key that a query does not see is never computed with.

use super::elements::Elements;
use super::tasks::Attention;
use super::tiles::{Tile, run_of};
use crate::array::View;
use crate::cpu::{Work, filled};
use crate::error::Result;

/// Heads are made of such packs.
const PACK: usize = 4;

fn dot(a: &[f32], b: &[f32]) -> f32 {
    let packs = a.as_chunks::<PACK>().0.iter().zip(b.as_chunks::<PACK>().0);
    packs.fold([0.0; PACK], |sums, (a, b)| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane])).iter().sum()
}

fn add_multiple(sums: &mut [f64], factor: f64, x: &[f32]) {
    sums.iter_mut().zip(x).for_each(|(sum, &term)| *sum += factor * f64::from(term));
}

/// One head of the keys and values of one sequence, as far as any query sees them.
struct Head {
    tile: Tile,
    keys: Vec<f32>,
    values: Vec<f32>,
    /// How many keys each row of the queries sees.
    limits: Vec<u32>,
    scale: f64,
}

/// A query with the weight that it gives to each key that it sees.
struct Query<'a> {
    tile: Tile,
    q: &'a [f32],
    weights: &'a [f64],
}

impl Head {
    fn key(&self, at: usize) -> &[f32] {
        &self.keys[at * self.tile.cols as usize..][..self.tile.cols as usize]
    }

    fn values(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.tile.cols as usize)
    }

    fn for_each_query(&self, queries: Elements, sharing: u32, visit: &mut dyn FnMut(Query)) -> Result {
        let size = self.tile.cols;
        let (mut q, mut room) = (vec![0.0; size as usize], filled(self.tile.rows as usize, 0.0)?);
        let own =
            Tile { col: self.tile.col * sharing, cols: size * sharing, ..Tile::whole(self.tile.matrix, queries.view) };
        for tile in own.cut(1, size) {
            queries.load(tile, run_of(&mut q));
            let weights = &mut room[..self.limits[tile.row as usize] as usize];
            weights
                .iter_mut()
                .enumerate()
                .for_each(|(at, score)| *score = f64::from(dot(&q, self.key(at))) * self.scale);
            super::softmax::softmax(weights);
            visit(Query { tile, q: &q, weights });
        }
        Ok(())
    }
}

impl Attention<'_> {
    fn for_each_head(&self, work: &mut Work, visit: &mut dyn FnMut(&Head) -> Result) -> Result {
        let (keys, values, positions) =
            (self.keys.to_read(work)?, self.values.to_read(work)?, self.positions.to_read(work)?);
        let (scale, bounds) = (self.scale.value(work)?.re, self.bounds());
        for matrix in 0..self.q.batch.count {
            let limit = |given: f64| bounds.checked(work, given).map_or(0, |given| given + u32::from(self.is_causal));
            let limits: Vec<u32> = positions.to_vec(matrix)?.into_iter().map(limit).collect();
            let tile =
                Tile { matrix, row: 0, col: 0, rows: limits.iter().copied().max().unwrap_or(0), cols: self.head_size };
            let mut head =
                Head { tile, keys: filled(tile.len(), 0.0)?, values: filled(tile.len(), 0.0)?, limits, scale };
            for col in (0..self.keys.cols).step_by(self.head_size as usize) {
                head.tile.col = col;
                keys.load(head.tile, run_of(&mut head.keys));
                values.load(head.tile, run_of(&mut head.values));
                visit(&head)?;
            }
        }
        Ok(())
    }

    pub fn run(&self, work: &mut Work, out: &View) -> Result {
        if out.is_empty() {
            return Ok(());
        }
        let (queries, mut sums) = (self.q.to_read(work)?, vec![0.0; self.head_size as usize]);
        // The keys are read later, and may be in the same buffer.
        let target = out.to_write(work)?;
        self.for_each_head(work, &mut |head| {
            head.for_each_query(queries, self.sharing(), &mut |Query { tile, weights, .. }| {
                sums.fill(if weights.is_empty() { f64::NAN } else { 0.0 });
                weights.iter().zip(head.values()).for_each(|(&weight, value)| add_multiple(&mut sums, weight, value));
                target.store(tile, run_of(&mut sums));
            })
        })?;
        out.to_replace(work).map(drop)
    }

    /// Adds to the gradients of q, the keys and the values. `grad` is that of the output.
    pub fn backward(&self, work: &mut Work, grad: &View, [q_grad, keys_grad, values_grad]: [&View; 3]) -> Result {
        if q_grad.is_empty() {
            return Ok(());
        }
        let (queries, grads, size) = (self.q.to_read(work)?, grad.to_read(work)?, self.head_size as usize);
        let (of_q, of_keys, of_values) =
            (q_grad.to_update(work)?, keys_grad.to_update(work)?, values_grad.to_update(work)?);
        let (mut grad, mut q_sums) = (vec![0.0f32; size], vec![0.0; size]);
        self.for_each_head(work, &mut |head| {
            let (mut key_sums, mut value_sums) = (filled(head.tile.len(), 0.0)?, filled(head.tile.len(), 0.0)?);
            let mut of_weights = filled(head.tile.rows as usize, 0.0)?;
            of_keys.load(head.tile, run_of(&mut key_sums));
            of_values.load(head.tile, run_of(&mut value_sums));
            head.for_each_query(queries, self.sharing(), &mut |Query { tile, q, weights }| {
                grads.load(tile, run_of(&mut grad));
                of_q.load(tile, run_of(&mut q_sums));
                if weights.is_empty() {
                    q_sums.fill(f64::NAN);
                }
                let own = &mut of_weights[..weights.len()];
                own.iter_mut()
                    .zip(head.values())
                    .for_each(|(of_weight, value)| *of_weight = f64::from(dot(&grad, value)));
                let mean: f64 = weights.iter().zip(&*own).map(|(weight, of_weight)| weight * of_weight).sum();
                for (at, (&weight, of_weight)) in weights.iter().zip(own).enumerate() {
                    let of_product = weight * (*of_weight - mean) * head.scale;
                    add_multiple(&mut q_sums, of_product, head.key(at));
                    add_multiple(&mut key_sums[at * size..], of_product, q);
                    add_multiple(&mut value_sums[at * size..], weight, &grad);
                }
                of_q.store(tile, run_of(&mut q_sums));
            })?;
            of_keys.store(head.tile, run_of(&mut key_sums));
            of_values.store(head.tile, run_of(&mut value_sums));
            Ok(())
        })
    }
}
