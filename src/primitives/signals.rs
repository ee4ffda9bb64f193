//! Fourier transforms and convolutions.

use super::lines::along;
use super::prelude::*;
use crate::kernels::tasks::{Convolution, Slide, Transform};

fn transform_of([x, _, length, is_inverse, scale, ..]: &[Value; 8]) -> Transform {
    let (scalar, scale) = (x.tensor().dtype().widened(Dtype::C32), scale.number().unwrap_or(1.0));
    Transform { scalar, length: length.size(), is_inverse: is_inverse.is_set(), scale }
}

fn transform_rule(work: &Work, values: &mut [Value; 8]) -> Result {
    let transform = transform_of(values);
    transform.check_length(work)?;
    let [x, axis, _, _, _, kept, is_real, out] = values;
    let (axis, scalar) = (axis.axis().unwrap_or_default(), transform.scalar);
    let shape = shape::replacing(&x.shape(), axis, &[kept.size()]);
    let loaded = Dtype::F32.widened(x.tensor().dtype());
    x.loaded_as(loaded).cut(along(axis));
    out.gives(&shape, if is_real.is_set() { scalar.real() } else { scalar }).map(|out| out.cut(along(axis)))
}

fn convolution_rule(_: &Work, [x, filter, _, sizes, out]: &mut [Value; 5]) -> Result {
    let dtype = Dtype::F32.widened(x.tensor().dtype()).widened(filter.tensor().dtype());
    let (own, sizes) = (x.shape(), sizes.sizes().unwrap_or_default());
    let shape = [own[0], sizes[0], sizes[1], own[3], filter.shape()[0]];
    [x, filter].into_iter().for_each(|array| _ = array.loaded_as(dtype));
    out.gives(&shape, dtype).map(drop)
}

fn convolve(work: &mut Work, [x, filter, slides, _, out]: &[Value; 5]) -> Result {
    let slides = slides.sizes().unwrap_or_default().as_chunks().0;
    let slides = [slides[0], slides[1]].map(|[step, dilation, before]| Slide { step, dilation, before });
    Convolution { x: x.tensor(), filter: filter.tensor(), out: out.tensor(), slides }.run(work)
}

pub static PRIMITIVES: &[Primitive] = &[
    export! {
        /// The first `kept` terms of the Fourier transform along an axis, times `scale`. That axis is not empty, and is
        /// first cut or padded with zeros to `length`. If the result `isReal`, x has only the first half of each line,
        /// which the second mirrors.
        "transform",
        [
            operand("x"),
            AXIS,
            size("length", N),
            flag("isInverse"),
            option("scale", Kind::Number(f64::INFINITY)),
            size("kept", K),
            flag("isReal"),
            OUT
        ],
        |work, values @ [x, .., out]| transform_of(values).run(work, x.view(), out.view()),
        transform_rule
    }
    .primitive(HasRule),
    export! {
        /// Slides filters over pictures; see src/kernels/tasks.rs. Neither is empty, and `out` is not given. `slides`
        /// has the step, the dilation and the padding before, down and then across. `sizes` are the result's rows and
        /// columns.
        "convolution",
        [operand("x"), operand("filter"), size("slides", M).listed(), size("sizes", N).listed(), OUT],
        convolve,
        convolution_rule
    }
    .primitive(HasRule),
];
