//! Shortens a WGSL file for the package, as a minifier does JavaScript. build.rs is its only user. Every line keeps its
//! number and every function its name, so that a compiler's message leads to the right place.

/// Comments go, except the one that asks for a loop to be written out.
const UNROLL: &str = "// unroll";

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Each name or number whole, and every other character alone.
fn tokens(mut line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = line.chars().next() {
        let name = line.find(|letter| !is_in_name(letter)).unwrap_or(line.len());
        let (token, rest) = line.split_at(name.max(first.len_utf8()));
        tokens.push(token);
        line = rest;
    }
    tokens
}

/// The parameters and variables that are visible, each with the depth of its block. Its place here is its new name.
#[derive(Default)]
struct Locals<'a> {
    visible: Vec<(&'a str, usize)>,
    /// Declared, but not visible until its statement ends: in `let x = x + 1`, the second x is another.
    pending: Option<(&'a str, usize)>,
    blocks: usize,
    brackets: usize,
    is_in_function: bool,
}

fn short_name(place: usize) -> String {
    let letter = char::from(b'a' + (place % 26) as u8);
    if place < 26 { letter.into() } else { format!("{letter}{}_", place / 26) }
}

impl<'a> Locals<'a> {
    /// What to write for a token, given those beside it.
    fn rename(&mut self, before: &str, token: &'a str, after: &str) -> String {
        match token {
            "fn" => self.is_in_function = true,
            "(" => self.brackets += 1,
            ")" => self.brackets -= 1,
            "{" => self.blocks += 1,
            "}" => {
                self.blocks -= 1;
                self.visible.retain(|(_, depth)| *depth <= self.blocks);
                self.is_in_function &= self.blocks > 0;
            }
            ";" => self.visible.extend(self.pending.take()),
            _ if !self.is_in_function || before == "." => {}
            _ if self.blocks == 0 && after == ":" => {
                self.visible.push((token, 1));
                return short_name(self.visible.len() - 1);
            }
            // The types and attributes of a signature cannot name a parameter.
            _ if self.blocks == 0 => {}
            _ if ["let", "var"].contains(&before) && token != "<" => {
                // A loop's counter belongs to the block that follows.
                self.pending = Some((token, self.blocks + self.brackets));
                return short_name(self.visible.len());
            }
            _ => {
                if let Some(place) = self.visible.iter().rposition(|(name, _)| *name == token) {
                    return short_name(place);
                }
                assert!(token.len() > 1 || !token.starts_with(char::is_lowercase), "a local could hide {token}");
            }
        }
        token.into()
    }
}

/// Whether two tokens would be read differently without a space between them.
fn need_space(left: &str, right: &str) -> bool {
    let both = |is_of_kind: fn(char) -> bool| left.ends_with(is_of_kind) && right.starts_with(is_of_kind);
    both(is_in_name) || both(|letter| "+-*/&|<>=!".contains(letter))
}

pub fn shorten(text: &str) -> String {
    let (mut out, mut locals) = (String::new(), Locals::default());
    for line in text.lines() {
        let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
        let (tokens, is_unrolled) = (tokens(code.trim()), comment.starts_with(UNROLL));
        let mut before = "";
        for (at, &token) in tokens.iter().enumerate() {
            let after = tokens[at + 1..].iter().find(|next| **next != " ").unwrap_or(&"");
            if token != " " {
                out += &locals.rename(before, token, after);
                before = token;
            } else if is_unrolled || need_space(before, after) {
                // gpu/shader.rs finds the parts of an unrolled loop by their spaces.
                out.push(' ');
            }
        }
        if is_unrolled {
            out += &format!(" {comment}");
        }
        out.push('\n');
    }
    out
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    #[wasm_bindgen_test]
    fn renames_only_what_is_local_where_it_is_visible() {
        let lines = [
            ("struct Pair { size: u32 } // Why.", "struct Pair{size:u32}"),
            ("fn area(size: Pair) -> u32 {", "fn area(a:Pair)->u32{"),
            ("  let width = width(size.size) - -1;", "let b=width(a.size)- -1;"),
            ("  for (var at = 0u; at < N; at++) { // unroll", "for (var c = 0u; c < N; c++) { // unroll"),
            ("    let width = width + at;", "let d=b+c;"),
            ("  }", "}"),
            ("  return width * at;", "return b*at;"),
            ("}", "}"),
            ("const more = size;", "const more=size;"),
        ];
        let [long, short] = [lines.map(|pair| pair.0), lines.map(|pair| pair.1)].map(|all| all.join("\n") + "\n");
        assert_eq!(super::shorten(&long), short);
    }
}
