//! The command's modules do not import each other in a circle.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

#[test]
fn a_module_uses_only_those_that_the_library_lists_above_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let library = fs::read_to_string(source.join("lib.rs")).unwrap();
    let layers: Vec<_> = library
        .lines()
        .filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'))
        .collect();

    let mut imports = 0;
    for entry in WalkDir::new(&source).into_iter().map(Result::unwrap) {
        let top = entry.path().strip_prefix(&source).unwrap().iter().next().map(Path::new);
        let own =
            layers.iter().position(|it| top.is_some_and(|top| top.with_extension("") == **it));
        let (Some(own), true) = (own, entry.file_type().is_file()) else { continue };
        for path in fs::read_to_string(entry.path()).unwrap().split("crate::").skip(1) {
            let ends = |c: char| !c.is_alphanumeric();
            let names: Vec<_> = match path.strip_prefix('{') {
                Some(list) => list.split('}').next().unwrap().split(ends).collect(),
                None => path.split(ends).take(1).collect(),
            };
            let below = names.iter().find(|name| layers[own + 1..].contains(name));
            assert_eq!(below, None, "in {}", entry.path().display());
            imports += names.len();
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}
