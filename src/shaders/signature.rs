//! Finds the functions in WGSL text. build.rs reads the shader files with this.

#[derive(Debug, PartialEq)]
pub struct Signature<'a> {
    pub name: &'a str,
    pub parameters: usize,
    /// A function with several results returns them as an `array` of a literal length.
    pub results: usize,
}

/// `text` is what follows `fn `.
fn signature(text: &str) -> Option<Signature<'_>> {
    let (name, rest) = text.split_once('{')?.0.split_once('(')?;
    let (parameters, returned) = rest.split_once("->").map_or((rest, None), |(left, right)| (left, Some(right)));
    let length = |returned: &str| {
        let inside = returned.trim_ascii().strip_prefix("array<")?.strip_suffix('>')?;
        inside.rsplit_once(',')?.1.trim_ascii().parse().ok()
    };
    // Commas also occur within types, but a colon only follows a parameter's name.
    let parameters = parameters.matches(':').count();
    Some(Signature { name, parameters, results: returned.map_or(0, |returned| length(returned).unwrap_or(1)) })
}

/// The functions whose `fn` starts a line. The text must have no comments within their signatures.
pub fn signatures(text: &str) -> impl Iterator<Item = Signature<'_>> {
    let starts_line = |at: usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
    text.match_indices("fn ").filter(move |(at, _)| starts_line(*at)).filter_map(|(at, _)| signature(&text[at + 3..]))
}
