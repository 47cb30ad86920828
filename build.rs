//! Lists the Coq sources for `audit --check-coq`, so that the binary holds every file of the library.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=proofs/coq");
    let folder = env::current_dir()?.join("proofs/coq");
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if let Some(name) = path.file_name().filter(|_| path.extension() == Some("v".as_ref())) {
            entries.push(format!("({name:?}, include_str!({path:?})),"));
        }
    }
    entries.sort();
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&out).join("coq_sources.rs"), format!("&[{}]", entries.concat()))
}
