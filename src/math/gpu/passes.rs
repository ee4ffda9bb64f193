//! Evaluates an expression in one kernel, or in several if it is too much for one.

use crate::array::{Dtype, Tensor, View, for_elements, for_lines, shape};
use crate::error::Result;
use crate::gpu::{MAX_PARAMS, Work};
use crate::kernels::formula::read;
use crate::kernels::map::Map;
use crate::kernels::reduce::{Computed, Terms};
use crate::kernels::{Formula, status};
use crate::math::expression::wgsl::{self, ARGUMENT, CONSTANT, FIRST_OPERATION, sources};
use crate::math::expression::{Content, Expression, OPERATIONS, Weight, assign};
use crate::shaders::Source;

/// A kernel's parameters come in cells of four words. It needs up to this many besides those of arrays and numbers.
const OWN_CELLS: usize = 9;
/// The most work for an element in one kernel. More would take drivers seconds to compile.
const MAX_COST: u32 = 1 << 14;

/// Arithmetic on complex numbers takes about this many times that on real ones.
const COMPLEX_COST: u32 = 4;
/// In choosing what to set aside, an operand counts as this much work: a kernel can bind only about eight arrays.
const COST_OF_AN_OPERAND: u32 = MAX_COST / 8;

/// An operand is worth copying to save a binding if each of its elements is read at least this often.
const MANY_REPEATS: u64 = 8;
/// Copies start at multiples of this many elements, so that kernels can load them in packs.
const WIDEST_PACK: u64 = 4;

/// What it takes to compute one node.
struct Pass {
    /// The nodes that it depends on, in order, ending with itself.
    nodes: Vec<usize>,
    cost: u32,
    is_elementary: bool,
    /// How many are arrays or indices, and how many are parameters.
    arrays: usize,
    parameters: usize,
}

impl Expression {
    fn pass(&self, root: usize) -> Pass {
        let mut is_needed = vec![false; root + 1];
        is_needed[root] = true;
        let mut pass =
            Pass { nodes: Vec::with_capacity(root + 1), cost: 0, is_elementary: false, arrays: 0, parameters: 0 };
        for (at, node) in self.nodes[..=root].iter().enumerate().rev() {
            if !is_needed[at] {
                continue;
            }
            node.operands().iter().for_each(|&operand| is_needed[operand] = true);
            pass.nodes.push(at);
            match node.content {
                Content::Operation(code, _) => {
                    let has_complex = node.operands().iter().any(|&operand| self.nodes[operand].is_complex);
                    let weight = OPERATIONS[code].weight_for(has_complex);
                    pass.cost += weight.cost(self.scalar.is_double()) * if node.is_complex { COMPLEX_COST } else { 1 };
                    pass.is_elementary |= matches!(weight, Weight::Elementary | Weight::Special);
                }
                Content::Array(_) | Content::Index(_) => pass.arrays += 1,
                Content::Parameter(_) => pass.parameters += 1,
                Content::Constant(_) => {}
            }
        }
        pass.nodes.reverse();
        pass
    }

    fn fits_a_kernel(&self, work: &Work, pass: &Pass) -> bool {
        let long_axes = self.shape.iter().filter(|&&size| size > 1).count();
        // The periods of the folds take as many cells as each array's jumps. One array is the output.
        let for_folds = long_axes.saturating_sub(1).div_ceil(4);
        let cells = OWN_CELLS + for_folds + (pass.arrays + 1) * (1 + for_folds) + pass.parameters;
        let free = work.engine.limits.max_storage_buffers_per_shader_stage as usize - 1 - status::bindings(work);
        let has_bindings = pass.arrays <= free || {
            let mut buffers = Vec::new();
            for &at in &pass.nodes {
                if let Content::Array(Tensor { start, .. }) = &self.nodes[at].content {
                    // Views share a binding only if that can hold their whole buffer.
                    let is_shared = start.buffer.size <= work.engine.limits.max_storage_buffer_binding_size;
                    if !is_shared || !buffers.contains(&start.buffer.id) {
                        buffers.push(start.buffer.id);
                    }
                }
            }
            buffers.len() <= free
        };
        has_bindings && cells * size_of::<[u32; 4]>() <= MAX_PARAMS as usize && pass.cost <= MAX_COST
    }

    /// Gives a node a kernel of its own, so that what follows only loads it. It is stored only along the axes where it varies.
    fn set_aside(&mut self, work: &mut Work, node: usize) -> Result {
        let pass = self.pass(node);
        let varies = |axis: usize| {
            pass.nodes.iter().any(|&at| match &self.nodes[at].content {
                Content::Array(tensor) => tensor.axes[axis].1 != 0,
                Content::Index(own) => *own == axis,
                _ => false,
            })
        };
        let shape: Vec<u32> =
            self.shape.iter().enumerate().map(|(axis, &size)| if varies(axis) { size } else { 1 }).collect();
        let values = Tensor::scratch(work, self.dtype_of(node), &shape)?;
        self.run(work, &pass, &values)?;
        self.nodes[node].content = Content::Array(values.spread_over(&self.shape));
        // This lets the scratch memory of an earlier value serve a later one.
        let needed = self.pass(self.root()).nodes;
        for at in pass.nodes.into_iter().filter(|at| !needed.contains(at)) {
            self.nodes[at].content = Content::Constant(0.0);
        }
        Ok(())
    }

    /// Copies the operands that broadcasting repeats into one buffer, so that they need only one binding. That takes far
    /// less memory than to set aside what is computed from them.
    fn pool_repeated(&mut self, work: &mut Work) -> Result {
        let (dtype, count) = (self.scalar.real(), shape::count(&self.shape));
        let mut repeated = Vec::new();
        for (at, node) in self.nodes.iter().enumerate().filter(|(_, node)| !node.is_complex) {
            if let Content::Array(tensor) = &node.content
                && tensor.without_repeats().len() * MANY_REPEATS <= count
            {
                repeated.push((at, tensor.without_repeats()));
            }
        }
        let room = |tensor: &Tensor| tensor.len().next_multiple_of(WIDEST_PACK);
        let total: u64 = repeated.iter().map(|(_, tensor)| room(tensor)).sum();
        if repeated.len() < 2 || total * dtype.bytes() > work.engine.limits.max_storage_buffer_binding_size {
            return Ok(());
        }
        let mut free = Tensor::scratch(work, dtype, &[total as u32])?.start;
        for (at, tensor) in repeated {
            let copy = Tensor::dense(&free, &tensor.shape());
            assign(work, &tensor, &copy)?;
            self.nodes[at].content = Content::Array(copy.spread_over(&self.shape));
            free.origin += room(&tensor) as i64;
        }
        Ok(())
    }

    /// Sets aside what would take the last kernel past its limits, and returns what is left for that.
    fn last_pass(&mut self, work: &mut Work) -> Result<Pass> {
        for node in &mut self.nodes {
            if let Content::Array(weights) = &mut node.content
                && weights.dtype().has_blocks()
            {
                *weights = weights.converted(work, Dtype::F32)?;
            }
        }
        let whole = self.pass(self.root());
        if self.fits_a_kernel(work, &whole) {
            return Ok(whole);
        }
        self.pool_repeated(work)?;
        for node in whole.nodes {
            while !self.fits_a_kernel(work, &self.pass(node)) {
                let size = |operand: &usize| {
                    let Pass { arrays, parameters, cost, .. } = self.pass(*operand);
                    (arrays + parameters) as u32 * COST_OF_AN_OPERAND + cost
                };
                let operands = self.nodes[node].operands().iter().copied();
                let Some(largest) = operands.filter(|&at| !self.nodes[at].operands().is_empty()).max_by_key(size)
                else {
                    break;
                };
                self.set_aside(work, largest)?;
            }
        }
        Ok(self.pass(self.root()))
    }

    /// `out`, and then the arrays and indices that the pass reads, all with the shape of `out`.
    fn tensors(&self, pass: &Pass, out: &Tensor) -> Vec<Tensor> {
        let mut tensors = Vec::with_capacity(pass.arrays + 1);
        tensors.push(out.clone());
        for &at in &pass.nodes {
            let mut tensor = match &self.nodes[at].content {
                Content::Array(tensor) => tensor.clone(),
                Content::Index(axis) => Tensor::counting(&out.start, &self.shape, *axis),
                _ => continue,
            };
            tensor.axes.iter_mut().zip(&out.axes).for_each(|(axis, wanted)| axis.0 = wanted.0);
            tensors.push(tensor);
        }
        tensors
    }

    /// `views` are those of the arrays and indices. The function returns a `dtype`.
    fn formula(&self, pass: &Pass, views: &[View], dtype: Dtype, out: Option<&View>) -> Formula {
        let (mut inputs, mut views) = (Vec::with_capacity(pass.arrays + pass.parameters), views.iter());
        let mut recipe = Vec::with_capacity(2 + 4 * pass.nodes.len());
        recipe.extend([self.scalar as u32, dtype as u32]);
        let step_of = |node: usize| pass.nodes.partition_point(|&earlier| earlier < node) as u32;
        for &at in &pass.nodes {
            recipe.extend(match &self.nodes[at].content {
                Content::Operation(code, [a, b, c]) => {
                    [FIRST_OPERATION + *code as u32, step_of(*a), step_of(*b), step_of(*c)]
                }
                Content::Constant(number) => {
                    let [low, high, ..] = self.scalar.real().encode(*number, 0.0);
                    [CONSTANT, low, high, 0]
                }
                Content::Parameter(input) => {
                    inputs.push(input.clone());
                    [ARGUMENT, self.dtype_of(at) as u32, 0, 0]
                }
                Content::Array(_) | Content::Index(_) => {
                    let view = views.next().expect("each has a view");
                    inputs.push(read(view));
                    [ARGUMENT, view.dtype.computed() as u32, 0, 0]
                }
            });
        }
        Formula::generated(recipe, wgsl::function, inputs, out)
    }

    fn sources(&self, pass: &Pass) -> &'static [&'static Source] {
        sources(self.scalar, pass.is_elementary)
    }

    fn run(&self, work: &mut Work, pass: &Pass, out: &Tensor) -> Result {
        let views = for_elements(&self.tensors(pass, out));
        let map = Map::of_cost(self.scalar, pass.cost, self.sources(pass));
        // Neighbouring threads' stores combine only if each thread makes one, of 16 bytes at most.
        let pack = map.pack.min(16 / out.dtype().bytes() as u32);
        Map { pack, ..map }.run(work, self.formula(pass, &views[1..], out.dtype(), Some(&views[0])))
    }

    /// `out` has the expression's shape, with some elements, and may be exactly one of the operands.
    pub fn store(mut self, work: &mut Work, out: &Tensor) -> Result {
        let pass = self.last_pass(work)?;
        match self.only_array() {
            Some(x) => assign(work, x, out),
            None => self.run(work, &pass, out),
        }
    }

    /// The same for one that is a single array, of another type than `out`.
    pub fn convert_into(self, work: &mut Work, out: &Tensor) -> Result {
        self.run(work, &self.pass(0), out)
    }

    /// Makes it a single array that loads as the type that it computes in.
    pub fn stored(mut self, work: &mut Work) -> Result<Self> {
        self.last_pass(work)?;
        if self.only_array().is_none_or(|x| x.dtype().computed() != self.dtype()) {
            self.set_aside(work, self.root())?;
        }
        Ok(self)
    }

    /// Its elements as the terms of a reduction, of type `dtype`, and the vector that takes their totals. `out` has a
    /// size of 1 along the axes to reduce. For `keeps_order`, see `for_lines`. There must be some elements.
    pub fn terms(mut self, work: &mut Work, dtype: Dtype, out: &Tensor, keeps_order: bool) -> Result<(Terms, View)> {
        let pass = self.last_pass(work)?;
        let tensors = self.tensors(&pass, &out.spread_over(&self.shape));
        let (views, leader) = for_lines(&tensors, &|axis| out.axes[axis].0 == 1, keeps_order);
        let mut terms = Terms::of(&views[leader]);
        if self.only_array().is_none_or(|x| x.dtype().computed() != dtype) {
            let (formula, sources) = (self.formula(&pass, &views[1..], dtype, None), self.sources(&pass));
            terms.computed = Some(Computed { formula, scalar: self.scalar, dtype, sources, cost: pass.cost });
        }
        Ok((terms, views[0].column_range(0..1)))
    }
}
