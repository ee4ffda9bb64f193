//! Joins WGSL files into one module and remembers where each line came from.

#[derive(Clone, Default)]
pub struct Shader {
    text: String,
    origins: Vec<(&'static str, u32)>,
}

/// The values of the constants that bound or switch an unrolled loop.
type Constants<'a> = &'a dyn Fn(&str) -> Option<u32>;

pub(super) fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Reads `for (var k = 0u; k < COUNT; k++) { // unroll [if FLAG]` as `k` and the count.
fn unrolled<'a>(line: &'a str, constants: Constants) -> Option<(&'a str, u32)> {
    let words: Vec<&str> = line.split_ascii_whitespace().collect();
    let ["for", "(var", name, "=", "0u;", _, "<", bound, _, "{", "//", "unroll", condition @ ..] = &words[..] else {
        return None;
    };
    if let [_, flag] = condition {
        constants(flag).filter(|&set| set != 0)?;
    }
    let bound = bound.trim_start_matches("rolled(").trim_end_matches([')', ';']);
    Some((name, constants(bound).or_else(|| bound.strip_suffix('u')?.parse().ok())?))
}

/// If the line is `if (FLAG) {` or `if (FLAG && …) {` for a flag that is not set, how many of the rest go with it.
fn switched_off(line: &str, rest: &[(&str, u32)], constants: Constants) -> Option<usize> {
    let (flag, after) = line.trim_start().strip_prefix("if (")?.split_once(|letter| !is_in_name(letter))?;
    let is_off = (after.starts_with("&& ") || after.starts_with(" {")) && constants(flag)? == 0;
    let count = if line.ends_with('{') { end_of_block(rest)? + 1 } else { 0 };
    let has_else = line.contains("else") || rest[..count].iter().any(|(line, _)| line.contains("else"));
    (is_off && !has_else).then_some(count)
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
    /// Appends a file. Drivers leave long loops rolled, which keeps arrays out of registers, so a
    /// loop marked `// unroll` is written out; it is the same WGSL with or without that. A block that a flag switches
    /// off is left out, since a driver would compile its calls before it dropped them.
    pub fn append(&mut self, path: &'static str, text: &str, constants: Constants) {
        self.push(&format!("// {path}"), (path, 0));
        self.append_lines(path, &text.lines().zip(1..).collect::<Vec<_>>(), constants);
    }

    fn append_lines(&mut self, path: &'static str, mut lines: &[(&str, u32)], constants: Constants) {
        while let [(line, number), rest @ ..] = lines {
            lines = rest;
            if let Some(count) = switched_off(line, rest, constants) {
                lines = &rest[count..];
                continue;
            }
            let Some(((name, count), end)) =
                unrolled(line, constants).and_then(|found| Some((found, end_of_block(rest)?)))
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

    pub(super) fn lines(&self) -> usize {
        self.origins.len()
    }

    /// The text that the browser gets.
    pub(super) fn module(&self) -> String {
        super::unused::without_unused_functions(&super::aliases::expand(&self.text))
    }

    /// The file and line behind a line of the module, counting from 1.
    pub(super) fn origin(&self, line: u32) -> Option<(&'static str, u32)> {
        self.origins.get(line.checked_sub(1)? as usize).copied()
    }
}
