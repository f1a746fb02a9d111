//! The build script of each board. A program is linked by the script of its own name, which includes
//! the board's `layout.x`.

use std::{env, fs};

fn main() {
    println!("cargo::rustc-link-search={}", env::var("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    println!("cargo::rerun-if-changed=layout.x");
    for folder in fs::read_dir("memory").expect("a folder for each program") {
        let folder = folder.expect("a readable folder").path().canonicalize().expect("a path");
        let program = folder.file_name().expect("a name").display();
        println!("cargo::rustc-link-arg-bin={program}=-L{}", folder.display());
    }
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rerun-if-changed=memory");
}
