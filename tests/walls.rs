//! The layers of the source, and its two walls. Unit tests may import anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// From the top. A module imports only from rows below its own.
const LAYERS: [&[&str]; 10] = [
    &["cli"],
    &["report"],
    &["audit"],
    &["partition", "family", "claim"],
    &["reduction", "quadrature", "sat"],
    &["poly", "cnf", "expr", "linalg"],
    &["checker"],
    &["io"],
    &["number", "certificate"],
    &["budget"],
];

type Names = BTreeSet<String>;

/// The words and the punctuation of the code, without comments and the closing test module.
fn tokens(source: &str) -> Vec<&str> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let pieces = lines.flat_map(|line| {
        line.as_bytes().chunk_by(move |a, b| (is_word(a) && is_word(b)) || [a, b] == [&b':'; 2])
    });
    pieces
        .map(|piece| str::from_utf8(piece).unwrap().trim())
        .filter(|token| !token.is_empty())
        .collect()
}

/// The first segment of each path in `name` or `{a::b, c}`.
fn heads(tokens: &[&str]) -> Vec<String> {
    let (mut found, mut depth, mut previous) = (Vec::new(), 0, "::");
    for &token in tokens {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ if depth == 0 || (depth == 1 && ["{", ","].contains(&previous)) => {
                found.push(token.into())
            }
            _ => {}
        }
        if depth == 0 {
            break;
        }
        previous = token;
    }
    found
}

/// The top-level modules and the `crates` that a file `depth` modules below the root names.
fn imports(source: &str, depth: usize, crates: &Names) -> Names {
    let tokens = tokens(source);
    let to_root = ["super", "::"].repeat(depth);
    let mut found = Names::new();
    for start in 0..tokens.len() {
        let rest = &tokens[start..];
        if let Some(path) = rest.strip_prefix(&["crate", "::"]).or(rest.strip_prefix(&to_root[..]))
        {
            found.extend(heads(path));
        } else if crates.contains(rest[0])
            && (tokens[..start].ends_with(&["use"]) || rest.get(1) == Some(&"::"))
        {
            found.insert(rest[0].into());
        }
    }
    found
}

/// What each top-level module imports, other than itself.
fn graph() -> BTreeMap<String, Names> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manifest = fs::read_to_string(root.join("Cargo.toml")).unwrap();
    let tables = manifest.split("\n[").filter(|table| table.starts_with("dependencies]"));
    let crates = tables
        .flat_map(str::lines)
        .filter_map(|line| Some(line.split_once(" =")?.0.replace('-', "_")))
        .collect();
    let mut graph = BTreeMap::<String, Names>::new();
    for entry in walkdir::WalkDir::new(root.join("src")) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(root.join("src")).unwrap().with_extension("");
        let modules: Vec<_> =
            name.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod").collect();
        if path.extension().is_some_and(|extension| extension == "rs")
            && !modules.iter().any(|part| ["tests", "lib", "main"].contains(part))
        {
            let found = imports(
                &fs::read_to_string(&path).unwrap().replace('\r', ""),
                modules.len(),
                &crates,
            );
            graph
                .entry(modules[0].into())
                .or_default()
                .extend(found.into_iter().filter(|name| name != modules[0]));
        }
    }
    graph
}

fn row(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

#[test]
fn modules_import_only_from_below() {
    for (module, imports) in graph() {
        let own = row(&module).unwrap_or_else(|| panic!("{module} has no layer"));
        for import in imports {
            assert!(row(&import).is_none_or(|row| row > own), "{module} imports {import}");
        }
    }
}

#[test]
fn the_partition_function_never_reaches_a_solver() {
    let graph = graph();
    let (mut reached, mut open) = (Names::new(), vec!["partition"]);
    while let Some(module) = open.pop() {
        let new = graph
            .get(module)
            .into_iter()
            .flatten()
            .filter(|&import| reached.insert(import.clone()));
        open.extend(new.map(String::as_str));
    }
    assert!(
        !reached.iter().any(|name| name == "sat" || name.starts_with("varisat")),
        "{reached:?}"
    );
    assert!(graph["sat"].contains("varisat"), "the scan misses imports");
}

#[test]
fn the_checker_stands_apart() {
    let graph = graph();
    let (checker, format) = (&graph["checker"], &graph["certificate"]);
    assert!(checker.contains("certificate"), "the scan misses imports");
    assert!(
        checker.iter().all(|name| name == "certificate" || name.starts_with("num_")),
        "{checker:?}"
    );
    assert!(format.iter().all(|name| name.starts_with("serde")), "{format:?}");
}

#[test]
fn the_scan_sees_every_form_of_import() {
    let source = "//! crate::doc\npub use crate::{a::{X, Y}, b};\nuse super::super::c::Z;\nuse super::near;\n\
                  fn f() { crate::d::g(rayon::join()) }\n#[cfg(test)]\nmod tests { use crate::e; }";
    let found = imports(source, 2, &["rayon".into(), "faer".into()].into());
    assert_eq!(Vec::from_iter(found), ["a", "b", "c", "d", "rayon"]);
}
