//! Takes the comments out of a WGSL file, since visitors would download them. build.rs is its only user. All the code
//! keeps its names, lines and columns, so a browser's message or a profiler's listing can be read against the source.

/// This comment stays: it asks src/gpu/shader.rs to write a loop out.
const UNROLL: &str = "// unroll";

pub fn without_comments(text: &str) -> String {
    let code = |line: &str| match line.find("//") {
        Some(start) if !line[start..].starts_with(UNROLL) => line[..start].trim_end().to_owned(),
        _ => line.to_owned(),
    };
    text.lines().map(|line| code(line) + "\n").collect()
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    #[wasm_bindgen_test]
    fn keeps_the_code_its_lines_and_the_marks_to_unroll() {
        let text = "// Why.\n  let half = size / 2u; // Even.\nfor (;;) { // unroll if FLAG\n";
        assert_eq!(super::without_comments(text), "\n  let half = size / 2u;\nfor (;;) { // unroll if FLAG\n");
    }
}
