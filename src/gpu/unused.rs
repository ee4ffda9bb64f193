//! Leaves out the functions that a shader never calls, which are about half of most. A browser parses a shader on the
//! thread that serves every user of the GPU, and that takes time in step with its length.

use super::shader::is_in_name;

/// Whole lines: either one function, or a line that is in none.
struct Part<'a> {
    text: &'a str,
    /// The name of a function that no kept part has mentioned so far.
    unused: Option<&'a str>,
}

/// A function must start its first line, and end its last.
fn parts(mut text: &str) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    while !text.is_empty() {
        let name = text.strip_prefix("fn ").and_then(|rest| rest.split(|letter| !is_in_name(letter)).next());
        let (mut depth, mut may_end) = (0, name.is_none());
        let last = text.bytes().position(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            may_end |= byte == b'}' && depth == 0;
            may_end && byte == b'\n'
        });
        let (own, rest) = text.split_at(last.map_or(text.len(), |at| at + 1));
        parts.push(Part { text: own, unused: name.filter(|name| *name != "main") });
        text = rest;
    }
    parts
}

/// Their lines are left blank, so that every line keeps its number. Whatever `sequel` calls stays too.
pub fn without_unused_functions(text: &str, sequel: &str) -> String {
    let mut parts = parts(text);
    let mut unread: Vec<&str> = parts.iter().filter(|part| part.unused.is_none()).map(|part| part.text).collect();
    unread.push(sequel);
    let mut functions: Vec<&mut Part> = parts.iter_mut().filter(|part| part.unused.is_some()).collect();
    while let Some(kept) = unread.pop() {
        for word in kept.split('(').filter_map(|before| before.rsplit(|letter| !is_in_name(letter)).next()) {
            while let Some(at) = functions.iter().position(|part| part.unused == Some(word)) {
                let called = functions.swap_remove(at);
                called.unused = None;
                unread.push(called.text);
            }
        }
    }
    let mut out = String::with_capacity(text.len());
    for Part { text, unused } in parts {
        match unused {
            None => out += text,
            Some(_) => text.lines().for_each(|_| out.push('\n')),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    #[wasm_bindgen_test]
    fn keeps_what_main_reaches_and_the_lines() {
        let (kept, main) = ("fn near() { far(); }\nfn far() {}\n", "const N = 1;\nfn main() {\nnear();\n}\n");
        let unused = "fn nearly(\n) {\nif (true) {}\nits_helper();\n}\nfn its_helper() {}\n";
        assert_eq!(
            super::without_unused_functions(&[kept, unused, main].concat(), ""),
            [kept, "\n\n\n\n\n\n", main].concat()
        );
    }
}
