//! Joins WGSL files into one module and tells where each line came from. That waits until the module is compiled, so that a
//! first call with dozens of shaders does not hold up the page.

use std::borrow::Cow;

use super::Guest;

#[derive(Clone, Default)]
pub struct Shader {
    /// The path and the text of each.
    pub files: Vec<(&'static str, Cow<'static, str>)>,
    /// Those that may bound or switch an unrolled loop. A name that comes again has a value for each round of the outermost one.
    pub constants: Vec<(&'static str, u32)>,
    pub guest: Option<Guest>,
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
        let (ours, guest) = (super::aliases::expand(&self.joined().text), self.guest.as_ref());
        let bridge = guest.map_or("", |guest| &guest.bridge);
        let code = guest.map(|guest| guest.hidden_from(&ours)).unwrap_or_default();
        super::unused::without_unused_functions(&ours, bridge) + bridge + &code
    }

    /// The file and line behind a line of the module, counting from 1. A guest's lines have no file.
    pub(super) fn origin(&self, line: u32) -> Option<String> {
        let origins = self.joined().origins;
        if let Some((path, line)) = origins.get(line.checked_sub(1)? as usize) {
            return Some(format!("{path}:{line}"));
        }
        let before = origins.len() + self.guest.as_ref()?.bridge.lines().count();
        Some(match (line as usize).saturating_sub(before) {
            0 => "in the call of main".into(),
            own => format!("line {own} of code"),
        })
    }

    fn joined(&self) -> Joined {
        let mut joined = Joined::default();
        for (path, text) in &self.files {
            joined.push(&format!("// {path}"), (path, 0));
            joined.append_lines(path, &text.lines().zip(1..).collect::<Vec<_>>(), &self.constants, None);
        }
        joined
    }
}

impl Joined {
    /// Drivers leave long loops rolled, which keeps arrays out of registers, so a loop marked `// unroll` is written out; it
    /// is the same WGSL with or without that.
    fn append_lines(
        &mut self,
        path: &'static str,
        mut lines: &[(&str, u32)],
        constants: &[(&str, u32)],
        round: Option<u32>,
    ) {
        let value_of = |name: &str| {
            let values = constants.iter().filter(|known| known.0 == name);
            values.take(round.unwrap_or(0) as usize + 1).last().map(|known| known.1)
        };
        while let [(line, number), rest @ ..] = lines {
            lines = rest;
            let Some(((name, count), end)) =
                unrolled(line.trim_ascii_start(), &value_of).and_then(|found| Some((found, end_of_block(rest)?)))
            else {
                self.push(line, (path, *number));
                continue;
            };
            for index in 0..count {
                self.push(&format!("{{ const {name} = {index}u;"), (path, *number));
                self.append_lines(path, &rest[..=end], constants, round.or(Some(index)));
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
