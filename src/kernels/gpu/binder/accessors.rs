//! Writes the WGSL functions through which a shader reaches one operand.

use std::fmt::Write;

use super::bindings::Cell;
use super::memory::Words;
use super::slot::{Name, Packing, Slot};
use super::types;
use crate::array::{Dtype, Storage};

/// The bodies of `load` and `store`. `through` applies a function of shaders/structure.wgsl, if there is a structure.
fn element_bodies(
    name: &str,
    dtype: Dtype,
    (binding, cell): (usize, Cell),
    through: &dyn Fn(&str, String) -> String,
) -> (String, String) {
    let bits = dtype.format().bits;
    let words = Words { binding, cell, count: bits.div_ceil(32) };
    let (loads, loaded) = words.load();
    let Storage::Narrow { decode, encode } = dtype.format().storage else {
        let at = format!("let at = index_{name}(i, j) * {}u;", words.count);
        let stores = words.store(&types::encode(dtype, &[through("to_stored", "value".into())]));
        let value = through("from_stored", types::decode(dtype, &loaded, 0));
        return (format!("{at} {loads}return {value};"), format!("{at} {stores}"));
    };
    // The element shares its word, so a store must keep the other bits.
    let (per_word, mask, word) = (32 / bits, (1u32 << bits) - 1, &loaded[0]);
    let at = format!("let index = index_{name}(i, j); let at = index / {per_word}u;");
    let (keep, put) = (format!("~({mask}u << shift)"), format!("({}(value) << shift)", encode.0.name));
    let stores = match cell {
        Cell::Atomic => format!("atomicAnd(&memory{binding}[at], {keep}); atomicOr(&memory{binding}[at], {put});"),
        _ => loads.clone() + &words.store(&[format!("({word} & {keep}) | {put}")]),
    };
    (
        format!("{at} {loads}return {}({word}, index % {per_word}u);", decode.0.name),
        format!("{at} let shift = (index * {bits}u) & 31u; {stores}"),
    )
}

/// The body that loads `count` neighbouring weights of one block; see `Storage::Blocks`.
fn block_load(name: &str, slot: &Slot, (binding, cell): (usize, Cell), count: u32) -> String {
    let format = slot.view.dtype.format();
    let Storage::Blocks { places, scale, decode, .. } = format.storage else { return String::new() };
    // Which index picks a stored row, the stride between those, and which index runs along one.
    let (line, stride, along) = if slot.has_blocks_in_columns() { ("j", "z", "i") } else { ("i", "y", "j") };
    // Rows start on whole cells, so a word's place in its cell depends only on the column. A kernel that reads several rows
    // then works that out once.
    let (width, per_word) = (cell.words(), 32 / format.bits);
    let mut body = format!(
        "let view = params.{name}; let row = (view.x + batch_index * view.w + {line} * view.{stride}) / {width}u; \
         let places = {}({along}); var words: array<u32, {}>; ",
        places.name, places.results
    );
    for k in 0..places.results {
        _ = write!(body, "words[{k}] = memory{binding}[row - (places[{k}] + {width}u - 1u) / {width}u]");
        _ = if width > 1 { write!(body, "[(0u - places[{k}]) % {width}u]; ") } else { write!(body, "; ") };
    }
    let (load_digits, digits) = Words { binding, cell, count: count.div_ceil(per_word) }.load_from("row + ");
    let first = if count < per_word { format!("{along} % {per_word}u + ") } else { String::new() };
    let values = each(count, &|k| format!("{}({}, {first}{k}u, scale)", decode.0.name, digits[k / per_word as usize]));
    format!(
        "{body}let scale = {}(words, {along}); let at = {along} / {per_word}u; {load_digits}return {}_{name}({});",
        scale.0.name,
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
    fn new(name: &str, slot: &Slot, pack: u32, load: String, store: String) -> Self {
        let column = |k: usize| match format!("j + {k}u * gap") {
            column if slot.is_ragged => format!("select({column}, j, params.cols <= {column})"),
            column => column,
        };
        let loads = each(pack, &|k| format!("load_{name}(i, {})", column(k))).join(", ");
        let store_pack = each(pack, &|k| format!("store_{name}(i, {}, values[{k}]);", column(k))).join(" ");
        Self { load, store, load_pack: format!("return Pack_{name}({loads});"), store_pack }
    }

    fn declare(&self, name: &str, slot: &Slot, pack: u32, wide: bool) -> String {
        let Self { load, store, load_pack, store_pack } = self;
        let (one, many) = (slot.view.dtype.format().wgsl, types::pack(slot.view.dtype, pack));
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

/// The function that gives an element's place in the binding.
fn index_function(name: &str, slot: &Slot) -> String {
    let mut offset = match slot.packing {
        Packing::Strided if slot.view.structure.is_special() => {
            format!("structured_offset(view, params.{name}_form, i, j)")
        }
        packing => format!("i * view.y + {}", ["j * view.z", "0u", "j"][packing as usize]),
    };
    for (at, fold) in slot.view.folds().iter().enumerate() {
        let (index, place) = (if fold.is_of_columns { "j" } else { "i" }, format!("[{}][{}]", at / 4, at % 4));
        _ = write!(offset, " + {index} / params.periods{place} * params.{name}_jumps{place}");
    }
    format!(
        "fn index_{name}(i: u32, j: u32) -> u32 {{ let view = params.{name}; return view.x + batch_index * view.w + {offset}; }}\n"
    )
}

/// For words that many threads change; see `Launch::tallied`.
fn atomic_functions(name: &str, binding: usize) -> String {
    let function = |(own, builtin)| {
        format!(
            "fn {own}_{name}(i: u32, j: u32, value: u32) -> u32 {{ return {builtin}(&memory{binding}[index_{name}(i, j)], value); }}\n"
        )
    };
    [("add_to", "atomicAdd"), ("raise", "atomicMax")].map(function).concat()
}

/// The accessors of one view. Its parameters are `name` and, if it has them, `name_form` and `name_jumps`.
fn of_view(name: &str, slot: &Slot, pack: u32) -> String {
    let dtype = slot.view.dtype;
    let Some((binding, cell)) = slot.place else {
        let (index, element) = match slot.view.is_empty() {
            true => (String::new(), format!("return Element_{name}();")),
            false => (index_function(name, slot), format!("return index_{name}(i, j);")),
        };
        return index + &Bodies::new(name, slot, pack, element, String::new()).declare(name, slot, pack, false);
    };
    let (special, wide) = (slot.view.structure.is_special(), slot.packing == Packing::Wide);
    if dtype.has_blocks() {
        let loading = |count| block_load(name, slot, (binding, cell), count);
        let mut bodies = Bodies::new(name, slot, pack, loading(1), String::new());
        if wide {
            bodies.load_pack = loading(pack);
        }
        return bodies.declare(name, slot, pack, wide);
    }
    let through = |function: &str, k: usize, value: String| match special {
        true => format!("{function}(params.{name}_form, i, j + {k}u, {value})"),
        false => value,
    };
    let (load, store) = element_bodies(name, dtype, (binding, cell), &|function, value| through(function, 0, value));
    let mut bodies = Bodies::new(name, slot, pack, load, store);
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
    let atomics = if slot.cell == Cell::Atomic && dtype == Dtype::U32 { &atomic_functions(name, binding) } else { "" };
    index_function(name, slot) + atomics + &bodies.declare(name, slot, pack, wide)
}

/// The accessors of an operand, from the slots of its parts.
pub fn of(parts: &[Slot], pack: u32) -> String {
    let mut text = String::new();
    for (part, slot) in parts.iter().enumerate() {
        text += &of_view(&slot.name_as_part(part), slot, pack);
    }
    let (name, Some(joint)) = (&parts[0].name.to_string(), parts[0].joint) else { return text };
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
    let mut bodies = Bodies::new(name, &parts[0], pack, choose("return load", ""), choose("store", ", value"));
    if joint.whole_packs {
        (bodies.load_pack, bodies.store_pack) =
            (choose("return load_pack", ", gap"), choose("store_pack", ", gap, values"));
    }
    text + &bodies.declare(name, &parts[0], pack, parts.iter().all(|slot| slot.packing == Packing::Wide))
}

/// A scalar in the parameters looks to a shader like one in memory.
pub fn of_known(name: Name, dtype: Dtype) -> String {
    let words: Vec<_> = (0..4).map(|word| format!("params.{name}[{word}]")).collect();
    let value = types::decode(dtype, &words, 0);
    format!("fn load_{name}(i: u32, j: u32) -> {} {{ return {value}; }}\n", dtype.format().wgsl)
}

/// For shaders/grid.wgsl. It takes the matrix as an argument, since WGSL assumes that a variable such as
/// `batch_index` differs between threads, and would then forbid every barrier that follows.
pub fn is_skipped(slots: &[Slot]) -> String {
    let test = |slot: &Slot| {
        let (name, (binding, _)) = (slot.name, slot.place?);
        Some(format!("(memory{binding}[params.{name}.x + matrix * params.{name}.w] != 0u)"))
    };
    let tests: Vec<_> = slots.iter().filter(|slot| slot.name.can_skip()).filter_map(test).collect();
    let test = if tests.is_empty() { "false" } else { &tests.join(" | ") };
    format!("fn is_skipped(matrix: u32) -> bool {{ return {test}; }}\n")
}
