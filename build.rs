//! Turns the folder shaders/ into the Rust module `shaders`, so that naming a file or a function that
//! does not exist, or calling one with the wrong number of arguments, is an error when we build.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

#[path = "src/shaders/comments.rs"]
mod comments;
#[path = "src/shaders/signature.rs"]
mod signature;

/// For `name.wgsl`: a `Source` called `NAME`, and a module `name` with each function that returns something.
fn file(name: &str, path: &str) -> io::Result<String> {
    let (text, source) = (comments::without_comments(&fs::read_to_string(path)?), name.to_uppercase());
    // The processor knows a function by its name alone.
    let has_text = env::var_os("CARGO_FEATURE_GPU").is_some();
    let mut functions = String::new();
    for signature::Signature { name, parameters, results } in signature::signatures(&text) {
        if results > 0 {
            functions += &format!(
                "pub static {}: Function<{parameters}, {results}> = Function::new(&super::{source}, {name:?});\n",
                name.to_uppercase()
            );
        }
    }
    let (path, text) = if has_text { (path, text.as_str()) } else { ("", "") };
    let source = format!("pub static {source}: Source = Source {{ path: {path:?}, text: {text:?} }};\n");
    Ok(source + &module(name, &functions))
}

fn module(name: &str, items: &str) -> String {
    format!("pub mod {name} {{\nuse crate::shaders::{{Function, Source}};\n{items}}}\n")
}

fn folder(path: &str) -> io::Result<String> {
    let mut names =
        fs::read_dir(Path::new(path))?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.sort();
    let mut items = String::new();
    for name in names.iter().map(|name| name.to_string_lossy()) {
        let path = format!("{path}/{name}");
        if let Some(name) = name.strip_suffix(".wgsl") {
            items += &file(name, &path)?;
        } else if Path::new(&path).is_dir() {
            items += &module(&name, &folder(&path)?);
        }
    }
    Ok(items)
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("shaders.rs"), module("files", &folder("shaders")?))
}
