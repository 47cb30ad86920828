//! Lists the files of the Coq library, so that the binary holds them all.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=library");
    let mut entries = Vec::new();
    for entry in fs::read_dir("library")? {
        let path = entry?.path();
        if let Some(name) = path.file_name().filter(|_| path.extension() == Some("v".as_ref())) {
            // The list names no absolute path, so it stays right if the checkout moves.
            let file = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/library/", {name:?})"#);
            entries.push(format!("({name:?}, include_str!({file})),"));
        }
    }
    entries.sort();
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&out).join("library.rs"), format!("&[{}]", entries.concat()))
}
