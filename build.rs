//! Lists the Coq sources for `audit --check-coq`, so that the binary holds every file of the library.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=proofs/coq");
    let mut entries = Vec::new();
    for entry in fs::read_dir("proofs/coq")? {
        let path = entry?.path();
        if let Some(name) = path.file_name().filter(|_| path.extension() == Some("v".as_ref())) {
            // The list names no absolute path, so it stays right if the checkout moves.
            let file = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/proofs/coq/", {name:?})"#);
            entries.push(format!("({name:?}, include_str!({file})),"));
        }
    }
    entries.sort();
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&out).join("coq_sources.rs"), format!("&[{}]", entries.concat()))
}
