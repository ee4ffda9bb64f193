//! Joins WGSL files into one module and tells where each line came from. That waits until the module is compiled, so that a
//! first call with dozens of shaders does not hold up the page.

use std::borrow::Cow;

#[derive(Clone, Default)]
pub struct Shader {
    /// The path and the text of each.
    pub files: Vec<(&'static str, Cow<'static, str>)>,
    /// Those that may bound or switch an unrolled loop.
    pub constants: Vec<(&'static str, u32)>,
}

type Constants<'a> = &'a dyn Fn(&str) -> Option<u32>;

#[derive(Default)]
struct Joined {
    text: String,
    origins: Vec<(&'static str, u32)>,
}

pub(super) fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Reads `for (var k = 0u; k < COUNT; k++) { // unroll [if FLAG]` as `k` and the count.
fn unrolled<'a>(line: &'a str, constants: Constants) -> Option<(&'a str, u32)> {
    let words: Vec<&str> = line.strip_prefix("for ")?.split_ascii_whitespace().collect();
    let ["(var", name, "=", "0u;", _, "<", bound, _, "{", "//", "unroll", condition @ ..] = &words[..] else {
        return None;
    };
    if let [_, flag] = condition {
        constants(flag).filter(|&set| set != 0)?;
    }
    let bound = bound.trim_start_matches("rolled(").trim_end_matches([')', ';']);
    Some((name, constants(bound).or_else(|| bound.strip_suffix('u')?.parse().ok())?))
}

/// Which of the lines closes a block that is open before them.
fn end_of_block(lines: &[(&str, u32)]) -> Option<usize> {
    let mut depth = 1;
    lines.iter().position(|(line, _)| {
        depth += line.bytes().map(|byte| i32::from(byte == b'{') - i32::from(byte == b'}')).sum::<i32>();
        depth == 0
    })
}

impl Shader {
    pub(super) fn length(&self) -> usize {
        self.files.iter().map(|(_, text)| text.len()).sum()
    }

    /// The text that the browser gets.
    pub(super) fn module(&self) -> String {
        super::unused::without_unused_functions(&super::aliases::expand(&self.joined().text))
    }

    /// The file and line behind a line of the module, counting from 1.
    pub(super) fn origin(&self, line: u32) -> Option<(&'static str, u32)> {
        self.joined().origins.get(line.checked_sub(1)? as usize).copied()
    }

    fn joined(&self) -> Joined {
        let mut joined = Joined::default();
        let constants = |name: &str| self.constants.iter().find(|known| known.0 == name).map(|known| known.1);
        for (path, text) in &self.files {
            joined.push(&format!("// {path}"), (path, 0));
            joined.append_lines(path, &text.lines().zip(1..).collect::<Vec<_>>(), &constants);
        }
        joined
    }
}

impl Joined {
    /// Drivers leave long loops rolled, which keeps arrays out of registers, so a loop marked `// unroll` is written out; it
    /// is the same WGSL with or without that.
    fn append_lines(&mut self, path: &'static str, mut lines: &[(&str, u32)], constants: Constants) {
        while let [(line, number), rest @ ..] = lines {
            lines = rest;
            let Some(((name, count), end)) =
                unrolled(line.trim_ascii_start(), constants).and_then(|found| Some((found, end_of_block(rest)?)))
            else {
                self.push(line, (path, *number));
                continue;
            };
            for index in 0..count {
                self.push(&format!("{{ const {name} = {index}u;"), (path, *number));
                self.append_lines(path, &rest[..=end], constants);
            }
            lines = &rest[end + 1..];
        }
    }

    fn push(&mut self, line: &str, origin: (&'static str, u32)) {
        self.text.push_str(line);
        self.text.push('\n');
        self.origins.push(origin);
    }
}
