//! Writes the WGSL statements that load and store whole words of a binding, whatever its cell is.

use std::fmt::Write;

use super::bindings::Cell;

/// `count` words, from the one that the shader's variable `at` names. That is a multiple of their count.
pub struct Words {
    pub binding: usize,
    pub cell: Cell,
    pub count: u32,
}

impl Words {
    /// The statements that load them, and an expression for each.
    pub fn load(&self) -> (String, Vec<String>) {
        self.load_from("")
    }

    /// The same, where `at` counts from the start of another cell. `start` is its number and a plus sign.
    pub fn load_from(&self, start: &str) -> (String, Vec<String>) {
        let (memory, width) = (format!("memory{}", self.binding), self.cell.words());
        let mut statements = String::new();
        for cell in 0..self.count.div_ceil(width) {
            let place = format!("{memory}[{start}at / {width}u + {cell}u]");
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

    /// WGSL lets a store to part of a cell rewrite all of it. That is safe here, since a cell is wider than
    /// an element only where one thread writes the whole pack.
    pub fn store(&self, words: &[String]) -> String {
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
