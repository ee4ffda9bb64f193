//! Writes the WGSL functions through which a kernel reaches one operand.

use std::fmt::Write;

use super::bindings::{Cell, Packing, Slot};
use super::types;
use crate::array::Dtype;

/// Whole words of a binding, from word `at` on, where `at` is a multiple of their count.
struct Words {
    binding: usize,
    cell: Cell,
    count: u32,
}

impl Words {
    /// The statements that load them, and an expression for each.
    fn load(&self) -> (String, Vec<String>) {
        let (memory, width) = (format!("memory{}", self.binding), self.cell.words());
        let mut statements = String::new();
        for cell in 0..self.count.div_ceil(width) {
            let place = format!("{memory}[at / {width}u + {cell}u]");
            _ = match self.cell {
                Cell::Atomic => write!(statements, "let cell{cell} = atomicLoad(&{place}); "),
                _ => write!(statements, "let cell{cell} = {place}; "),
            };
        }
        let word = |word: u32| match width {
            1 => format!("cell{word}"),
            _ if self.count < width => format!("cell0[at % {width}u + {word}u]"),
            _ => format!("cell{}[{}]", word / width, word % width),
        };
        (statements, (0..self.count).map(word).collect())
    }

    /// Writing part of a cell may rewrite all of it, which only the owner of a wide pack does.
    fn store(&self, words: &[String]) -> String {
        let (memory, width) = (format!("memory{}", self.binding), self.cell.words());
        let mut statements = String::new();
        if self.count < width {
            for (word, value) in words.iter().enumerate() {
                _ = write!(statements, "{memory}[at / {width}u][at % {width}u + {word}u] = {value}; ");
            }
            return statements;
        }
        for (cell, values) in words.chunks(width as usize).enumerate() {
            let (place, values) = (format!("{memory}[at / {width}u + {cell}u]"), values.join(", "));
            _ = match self.cell {
                Cell::Atomic => write!(statements, "atomicStore(&{place}, {values}); "),
                _ => write!(statements, "{place} = {}({values}); ", self.cell.name()),
            };
        }
        statements
    }
}

/// The bodies of `load` and `store`. `through` applies a function of shaders/structure.wgsl, if there is a structure.
fn element_bodies(
    name: &str,
    dtype: Dtype,
    binding: usize,
    cell: Cell,
    through: &dyn Fn(&str, String) -> String,
) -> (String, String) {
    let words = Words { binding, cell, count: (dtype.bytes() as u32 / 4).max(1) };
    let (loads, loaded) = words.load();
    if dtype != Dtype::Bf16 {
        let at = format!("let at = index_{name}(i, j) * {}u;", words.count);
        let stores = words.store(&types::encode(dtype, &[through("to_stored", "value".into())]));
        return (
            format!("{at} {loads}return {};", through("from_stored", types::decode(dtype, &loaded, 0))),
            format!("{at} {stores}"),
        );
    }
    let at = format!("let index = index_{name}(i, j); let at = index / 2u; let shift = (index * 16u) & 31u;");
    let (keep, put) = ("~(0xffffu << shift)", "(bf16_bits(value) << shift)");
    let stores = match cell {
        Cell::Atomic => format!("atomicAnd(&memory{binding}[at], {keep}); atomicOr(&memory{binding}[at], {put});"),
        _ => loads.clone() + &words.store(&[format!("({} & {keep}) | {put}", loaded[0])]),
    };
    (format!("{at} {loads}return bitcast<f32>(({} >> shift) << 16u);", loaded[0]), format!("{at} {stores}"))
}

/// The body that loads `count` neighbouring weights; see shaders/quantised.wgsl.
fn quantised_load(name: &str, bits: u32, (binding, cell): (usize, Cell), transposed: bool, count: u32) -> String {
    // Which index picks a stored row, the stride between those, and which index runs along one.
    let (line, stride, along) = if transposed { ("j", "z", "i") } else { ("i", "y", "j") };
    let per_word = 32 / bits;
    let (load_scale, scale) = Words { binding, cell, count: 1 }.load();
    let (load_digits, digits) = Words { binding, cell, count: count.div_ceil(per_word) }.load();
    let first = if count < per_word { format!("{along} % {per_word}u + ") } else { String::new() };
    let values = each(count, &|k| {
        format!("dequantised({}, {first}{}u, {bits}u, scale)", digits[k / per_word as usize], k as u32 % per_word)
    });
    format!(
        "let row = params.{name}.x + {line} * params.{name}.{stride}; var scale: f32; \
         {{ let at = row - 1u - {along} / 64u; {load_scale}scale = block_scale({}, {along}); }} \
         let at = row + {along} / {per_word}u; {load_digits}return {}_{name}({});",
        scale[0],
        if count > 1 { "Pack" } else { "Element" },
        values.join(", ")
    )
}

/// The bodies of the four accessors.
#[derive(Default)]
struct Bodies {
    load: String,
    store: String,
    load_pack: String,
    store_pack: String,
}

fn each(pack: u32, item: &dyn Fn(usize) -> String) -> Vec<String> {
    (0..pack as usize).map(item).collect()
}

impl Bodies {
    /// With packs that go element by element.
    fn new(name: &str, pack: u32, load: String, store: String) -> Self {
        let loads = each(pack, &|k| format!("load_{name}(i, j + {k}u * gap)")).join(", ");
        let store_pack = each(pack, &|k| format!("store_{name}(i, j + {k}u * gap, values[{k}]);")).join(" ");
        Self { load, store, load_pack: format!("return Pack_{name}({loads});"), store_pack }
    }

    fn declare(&self, name: &str, slot: &Slot, pack: u32, wide: bool) -> String {
        let Self { load, store, load_pack, store_pack } = self;
        let (one, many) = (types::name(slot.view.dtype), types::pack(slot.view.dtype, pack));
        let mut text = format!(
            "alias Element_{name} = {one};\nalias Pack_{name} = {many};\nconst WIDE_{name} = {wide};\n\
             fn load_{name}(i: u32, j: u32) -> {one} {{ {load} }}\n\
             fn load_pack_{name}(i: u32, j: u32, gap: u32) -> {many} {{ {load_pack} }}\n"
        );
        if slot.writes {
            _ = write!(
                text,
                "fn store_{name}(i: u32, j: u32, value: {one}) {{ {store} }}\n\
                 fn store_pack_{name}(i: u32, j: u32, gap: u32, values: {many}) {{ {store_pack} }}\n"
            );
        }
        text
    }
}

/// The accessors of one view. Its parameters are `name` and, if it has one, `name_form`.
fn of_view(name: &str, slot: &Slot, pack: u32) -> String {
    let dtype = slot.view.dtype;
    let Some((binding, cell)) = slot.place else {
        return Bodies::new(name, pack, format!("return Element_{name}();"), String::new())
            .declare(name, slot, pack, false);
    };
    let (special, wide) = (slot.view.structure.is_special(), slot.packing == Packing::Wide);
    if let Some(bits) = dtype.digit_bits() {
        let loading = |count| quantised_load(name, bits, (binding, cell), slot.has_blocks_in_columns(), count);
        let mut bodies = Bodies::new(name, pack, loading(1), String::new());
        if wide {
            bodies.load_pack = loading(pack);
        }
        return bodies.declare(name, slot, pack, wide);
    }
    let through = |function: &str, k: usize, value: String| match special {
        true => format!("{function}(params.{name}_form, i, j + {k}u, {value})"),
        false => value,
    };
    let (load, store) = element_bodies(name, dtype, binding, cell, &|function, value| through(function, 0, value));
    let mut bodies = Bodies::new(name, pack, load, store);
    let returning = |item: &dyn Fn(usize) -> String| format!("return Pack_{name}({});", each(pack, item).join(", "));
    if wide {
        let words = Words { binding, cell, count: pack * dtype.bytes() as u32 / 4 };
        let at = format!("let at = index_{name}(i, j) / {pack}u * {}u;", words.count);
        let (loads, loaded) = words.load();
        let values = each(pack, &|k| through("to_stored", k, format!("values[{k}]")));
        bodies.store_pack = format!("{at} {}", words.store(&types::encode(dtype, &values)));
        bodies.load_pack =
            format!("{at} {loads}{}", returning(&|k| through("from_stored", k, types::decode(dtype, &loaded, k))));
    } else if slot.packing == Packing::Repeated {
        bodies.load_pack = format!("let one = load_{name}(i, j); {}", returning(&|_| "one".into()));
    }
    let offset = match slot.packing {
        Packing::Strided if special => format!("structured_offset(view, params.{name}_form, i, j)"),
        packing => format!("i * view.y + {}", ["j * view.z", "0u", "j"][packing as usize]),
    };
    format!(
        "fn index_{name}(i: u32, j: u32) -> u32 {{ let view = params.{name}; return view.x + layer * view.w + {offset}; }}\n{}",
        bodies.declare(name, slot, pack, wide)
    )
}

/// The name of a slot's parameter: a part of a stack has its number added.
pub fn name_of(slot: &Slot, part: usize) -> String {
    if slot.joint.is_some() { format!("{}_{part}", slot.name) } else { slot.name.into() }
}

/// The accessors of an operand, from the slots of its parts.
pub fn of(parts: &[Slot], pack: u32) -> String {
    let mut text = String::new();
    for (part, slot) in parts.iter().enumerate() {
        text += &of_view(&name_of(slot, part), slot, pack);
    }
    let (name, Some(joint)) = (parts[0].name, parts[0].joint) else { return text };
    let choose = |call: &str, rest: &str| {
        let mut body = String::new();
        for part in (1..parts.len()).rev() {
            let start = format!("params.{name}_{part}_form.w");
            let (axis, at) =
                if joint.beside { ("j", format!("i, j - {start}")) } else { ("i", format!("i - {start}, j")) };
            _ = write!(body, "if ({axis} >= {start}) {{ {call}_{name}_{part}({at}{rest}); }} else ");
        }
        body + &format!("{{ {call}_{name}_0(i, j{rest}); }}")
    };
    let mut bodies = Bodies::new(name, pack, choose("return load", ""), choose("store", ", value"));
    if joint.whole_packs {
        (bodies.load_pack, bodies.store_pack) =
            (choose("return load_pack", ", gap"), choose("store_pack", ", gap, values"));
    }
    text + &bodies.declare(name, &parts[0], pack, parts.iter().all(|slot| slot.packing == Packing::Wide))
}

/// A scalar in the parameters looks to a kernel like one in memory.
pub fn known(name: &str, dtype: Dtype) -> String {
    let words: Vec<_> = (0..4).map(|word| format!("params.{name}[{word}]")).collect();
    format!(
        "fn load_{name}(i: u32, j: u32) -> {} {{ return {}; }}\n",
        types::name(dtype),
        types::decode(dtype, &words, 0)
    )
}
