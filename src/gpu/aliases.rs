//! Replaces each WGSL `alias` by the type that it names. Firefox's translator makes a new type of
//! every alias, which its back ends then reject, and Safari's has miscompiled arrays built through one.

type Aliases<'a> = Vec<(&'a str, &'a str)>;

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The text around the declarations, and what they declare.
fn take_declarations(mut text: &str) -> (String, Aliases<'_>) {
    let (mut rest, mut aliases) = (String::new(), Aliases::new());
    while let Some((before, after)) = text.split_once("alias ") {
        rest += before;
        let declaration = after.split_once(';').filter(|_| !before.ends_with(is_in_name));
        match declaration.and_then(|(declared, after)| Some((declared.split_once(" = ")?, after))) {
            Some((alias, after)) => {
                aliases.push(alias);
                text = after;
            }
            None => {
                rest += "alias ";
                text = after;
            }
        }
    }
    (rest + text, aliases)
}

fn substitute(mut text: &str, aliases: &Aliases, out: &mut String) {
    while !text.is_empty() {
        let (word, rest) = text.split_at(text.find(|letter| !is_in_name(letter)).unwrap_or(text.len()));
        match aliases.iter().find(|(name, _)| *name == word) {
            Some((_, meaning)) => substitute(meaning, aliases, out),
            None => *out += word,
        }
        let (gap, rest) = rest.split_at(rest.find(is_in_name).unwrap_or(rest.len()));
        *out += gap;
        text = rest;
    }
}

/// A declaration must be on one line, so that every line keeps its number.
pub fn expand(text: &str) -> String {
    let (rest, aliases) = take_declarations(text);
    let mut out = String::with_capacity(rest.len());
    substitute(&rest, &aliases, &mut out);
    out
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    #[wasm_bindgen_test]
    fn replaces_whole_names_in_any_order_and_keeps_the_lines() {
        let text = "alias Row = array<Real, 2>; const no_alias = Row();\nalias Real = f32;\nvar a: RealSum;";
        assert_eq!(super::expand(text), " const no_alias = array<f32, 2>();\n\nvar a: RealSum;");
    }
}
