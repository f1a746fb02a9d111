use std::fs;
use std::path::Path;

#[test]
fn the_header_is_what_cbindgen_writes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    let (fresh, ours) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join("pqmote.h"), folder.join("include/pqmote.h"));
    builder.generate().unwrap().write_to_file(&fresh);
    let is_fresh = fs::read(&fresh).unwrap() == fs::read(&ours).unwrap_or_default();
    assert!(is_fresh, "the header is stale: cp {} {}", fresh.display(), ours.display());
}
