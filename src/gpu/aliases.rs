//! Replaces each WGSL `alias` by the type that it names. Firefox's translator makes a new type of
//! every alias, which its back ends then reject, and Safari's has miscompiled arrays built through one.

use super::shader::is_in_name;

type Aliases<'a> = Vec<(&'a str, &'a str)>;

/// Reads a line that is `alias Name = Type;`.
fn declaration(line: &str) -> Option<(&str, &str)> {
    let (name, meaning) = line.strip_prefix("alias ")?.strip_suffix(';')?.split_once('=')?;
    Some((name.trim_ascii(), meaning.trim_ascii()))
}

fn write_expanded(mut text: &str, aliases: &Aliases, out: &mut String) {
    while !text.is_empty() {
        let (word, rest) = text.split_at(text.find(|letter| !is_in_name(letter)).unwrap_or(text.len()));
        match aliases.iter().find(|(name, _)| *name == word) {
            Some((_, meaning)) => write_expanded(meaning, aliases, out),
            None => *out += word,
        }
        let (gap, rest) = rest.split_at(rest.find(is_in_name).unwrap_or(rest.len()));
        *out += gap;
        text = rest;
    }
}

/// A declaration must have a line to itself. That is left blank, so that every line keeps its number.
pub fn expand(text: &str) -> String {
    let aliases = text.lines().filter_map(declaration).collect();
    let mut out = String::with_capacity(text.len());
    for line in text.lines() {
        if declaration(line).is_none() {
            write_expanded(line, &aliases, &mut out);
        }
        out.push('\n');
    }
    out
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    #[wasm_bindgen_test]
    fn replaces_whole_names_in_any_order_and_keeps_the_lines() {
        let text = "alias Row = array<Real, 2>;\nconst no_alias = Row();\nalias Real = f32;\nvar a: RealSum;";
        assert_eq!(super::expand(text), "\nconst no_alias = array<f32, 2>();\n\nvar a: RealSum;\n");
    }
}
