//! Lets a user's own code into a module. It can reach the arrays only through its bridge, which checks every index: wherever it
//! says a name that our files declare, that becomes another name. So it may also use those names for things of its own.

use super::shader::is_in_name;

/// What is added to such a name. The bridge calls the user's `main` by it too.
pub const SUFFIX: &str = "_0f_guest";

#[derive(Clone)]
pub struct Guest {
    pub bridge: String,
    pub code: String,
}

/// The name that a line of ours declares for the whole module, if any.
fn declared(line: &str) -> Option<&str> {
    let rest = match line.split_once(' ')? {
        ("fn" | "const" | "struct", rest) => rest,
        (first, _) if first.starts_with("@group") || first.starts_with("var<") => line.split_once("> ")?.1,
        _ => return None,
    };
    rest.split(|letter| !is_in_name(letter)).next()
}

impl Guest {
    /// The code as it may follow our text.
    pub(super) fn hidden_from(&self, ours: &str) -> String {
        // With the attribute `binding`, it could give an array's buffer a name of its own.
        let names: Vec<_> = ours.lines().filter_map(declared).chain(["binding"]).collect();
        let mut text = String::new();
        for piece in self.code.split_inclusive(|letter| !is_in_name(letter)) {
            let (word, gap) = piece.split_at(piece.find(|letter| !is_in_name(letter)).unwrap_or(piece.len()));
            text.extend([word, if names.contains(&word) { SUFFIX } else { "" }, gap]);
        }
        text
    }
}
