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

/// The bodies of the four accessors.
#[derive(Default)]
struct Bodies {
    load: String,
    store: String,
    load_pack: String,
    store_pack: String,
}

fn element_bodies(name: &str, dtype: Dtype, binding: usize, cell: Cell) -> (String, String) {
    let words = Words { binding, cell, count: (dtype.bytes() as u32 / 4).max(1) };
    let (loads, loaded) = words.load();
    if dtype != Dtype::Bf16 {
        let at = format!("let at = index_{name}(i, j) * {}u;", words.count);
        let stores = words.store(&types::encode(dtype, &["value".into()]));
        return (format!("{at} {loads}return {};", types::decode(dtype, &loaded, 0)), format!("{at} {stores}"));
    }
    let at = format!("let index = index_{name}(i, j); let at = index / 2u; let shift = index % 2u * 16u;");
    let (keep, put) = ("~(0xffffu << shift)", "(bf16_bits(value) << shift)");
    let stores = match cell {
        Cell::Atomic => format!("atomicAnd(&memory{binding}[at], {keep}); atomicOr(&memory{binding}[at], {put});"),
        _ => loads.clone() + &words.store(&[format!("({} & {keep}) | {put}", loaded[0])]),
    };
    (format!("{at} {loads}return bitcast<f32>(({} >> shift) << 16u);", loaded[0]), format!("{at} {stores}"))
}

fn bodies(slot: &Slot, pack: u32) -> Bodies {
    let (name, dtype) = (slot.name, slot.view.dtype);
    let each = |item: &dyn Fn(usize) -> String| (0..pack as usize).map(item).collect::<Vec<_>>();
    let returning = |items: Vec<String>| format!("return {}({});", types::pack(dtype, pack), items.join(", "));
    let Some((binding, cell)) = slot.place else {
        return Bodies {
            load: format!("return {}();", types::name(dtype)),
            load_pack: returning(Vec::new()),
            ..Bodies::default()
        };
    };
    let (load, store) = element_bodies(name, dtype, binding, cell);
    let mut store_pack = each(&|k| format!("store_{name}(i, j + {k}u * gap, values[{k}]);")).join(" ");
    let load_pack = match slot.packing {
        Packing::Strided => returning(each(&|k| format!("load_{name}(i, j + {k}u * gap)"))),
        Packing::Repeated => format!("let one = load_{name}(i, j); {}", returning(each(&|_| "one".into()))),
        Packing::Wide => {
            let words = Words { binding, cell, count: pack * dtype.bytes() as u32 / 4 };
            let at = format!("let at = index_{name}(i, j) / {pack}u * {}u;", words.count);
            let (loads, loaded) = words.load();
            store_pack = format!("{at} {}", words.store(&types::encode(dtype, &each(&|k| format!("values[{k}]")))));
            format!("{at} {loads}{}", returning(each(&|k| types::decode(dtype, &loaded, k))))
        }
    };
    Bodies { load, store, load_pack, store_pack }
}

pub fn of(slot: &Slot, pack: u32) -> String {
    let name = slot.name;
    let (one, many) = (types::name(slot.view.dtype), types::pack(slot.view.dtype, pack));
    let Bodies { load, store, load_pack, store_pack } = bodies(slot, pack);
    let along = ["j * view.z", "0u", "j"][slot.packing as usize];
    let mut text = format!(
        "fn index_{name}(i: u32, j: u32) -> u32 {{ let view = params.{name}; return view.x + i * view.y + {along}; }}\n\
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

/// A scalar in the parameters looks to a kernel like one in memory.
pub fn known(name: &str, dtype: Dtype) -> String {
    let words: Vec<_> = (0..4).map(|word| format!("params.{name}[{word}]")).collect();
    format!(
        "fn load_{name}(i: u32, j: u32) -> {} {{ return {}; }}\n",
        types::name(dtype),
        types::decode(dtype, &words, 0)
    )
}
