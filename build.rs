//! Copies shaders/ without its comments and indentation, which would be a fifth of the package.
//! Every line keeps its number, so that a compiler's message leads to the right place.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn strip(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        fs::create_dir_all(to)?;
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            strip(&from.join(&name), &to.join(&name))?;
        }
        return Ok(());
    }
    let mut text = String::new();
    for line in fs::read_to_string(from)?.lines() {
        let code =
            line.split_once("//").filter(|(_, comment)| !comment.starts_with(" unroll")).map_or(line, |(code, _)| code);
        text += code.trim();
        text += "\n";
    }
    fs::write(to, text)
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    strip(Path::new("shaders"), &PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("shaders"))
}
