//! The manual is true to the checkout: its links lead somewhere, and a test covers each of its
//! blocks. `docs/contributing.md` lists the kinds of block.

mod c;
mod commands;
mod page;
mod shell;
mod workflow;

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use self::page::Block;
pub use self::page::Page;
pub use self::shell::Session;
use crate::report::page::read;
use pqmote_runner::project::{capture, cargo, pqmote_command, root};

/// Pages with one fault each, and a part of the complaint that it must draw.
const FAULTY: &[(&str, &str)] = &[
    ("[a](missing.md)", "no such file"),
    ("[a](lms.md#missing)", "no such heading"),
    ("[a](#missing)", "no such heading"),
    ("```go\nvar a\n```", "no test covers"),
    ("```c\nint a = missing;\n```", "undeclared"),
    ("```cmake\ntarget_link_libraries(missing pqmote)\n```", "CMake Error"),
    ("```rust,ignore\na\n```", "no test covers"),
    ("```text\ncargo xtask demo\n```", "belongs in an `sh` block"),
    ("```text\npqmote sign [--missing]\n```", "has no option --missing"),
    ("```sh\npqmote info missing\ntrue\n```", "a command failed"),
    ("```yaml\njobs: {a: {steps: [{run: pqmote info missing}]}}\n```", "a command failed"),
    ("```sh\ncargo publish\n```", "nothing stands in"),
    ("```sh\necho a\n```\n```text\nb\n```", "gave no `b`"),
    ("```sh\ncargo xtask demo missing\n```", "invalid value"),
    ("`cargo xtask test missing`", "no step"),
    ("`cargo xtask bench --case missing`", "no case"),
    ("`cargo run -p pqmote-lms --example missing`", "no such example"),
    (
        "```toml\n[dependencies]\n\
         pqmote = { path = 'path/to/pqmote/crates/pqmote', features = ['missing'] }\n```",
        "does not have",
    ),
];

pub fn check() -> Result<()> {
    let pqmote = pqmote_command()?;
    for (text, complaint) in FAULTY {
        let outcome = check_page(&Page::parse("docs/faulty.md", text), &pqmote);
        ensure!(
            outcome.as_ref().is_err_and(|error| format!("{error:#}").contains(complaint)),
            "the check should have said `{complaint}` of {text:?}, but gave {outcome:?}"
        );
    }

    let (paths, mut listed) = (paths()?, linked_pages(&load("README.md")?));
    for path in listed.clone().iter().filter(|path| paths.contains(path)) {
        listed.extend(linked_pages(&load(path)?));
    }
    let (mut blocks, mut links, mut faults) = (0, 0, Vec::new());
    for path in &paths {
        let page = load(path)?;
        if !path.ends_with("README.md") && !listed.contains(path) {
            faults.push(format!("{path}: neither the README nor a page that it lists links to it"));
        }
        faults.extend(check_page(&page, &pqmote).err().map(|error| format!("{path}: {error:#}")));
        (blocks, links) = (blocks + page.blocks.len(), links + page.links.len());
    }
    ensure!(faults.is_empty(), "\n{}", faults.join("\n"));
    println!("The manual's {} pages have {blocks} covered blocks and {links} links", paths.len());
    Ok(())
}

/// The pages that `crates/manual` makes doctests of, and the changelog.
fn paths() -> Result<Vec<String>> {
    let mut paths =
        ["README.md", "CHANGELOG.md", "SECURITY.md", "crates/README.md"].map(String::from).to_vec();
    for entry in fs::read_dir(root().join("docs"))? {
        let path = format!("docs/{}", entry?.file_name().display());
        if path != "docs/plots" {
            ensure!(path.ends_with(".md"), "no test covers {path}: pages are `docs/*.md`");
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

/// Where a page's links lead, from the root of the checkout, if they do not go up.
fn linked_pages(page: &Page) -> Vec<String> {
    let folder = page.path.trim_end_matches(|letter| letter != '/');
    let files = page.links.iter().filter_map(|link| link.split('#').next());
    files.map(|file| format!("{folder}{file}")).collect()
}

fn load(path: &str) -> Result<Page> {
    Ok(Page::parse(path, &read(path)?))
}

fn check_page(page: &Page, pqmote: &Path) -> Result<()> {
    for link in &page.links {
        check_link(page, link).with_context(|| format!("the link to {link}"))?;
    }
    for span in &page.spans {
        commands::check_mention(span, pqmote).with_context(|| format!("`{span}`"))?;
    }
    let mut kind_before = "";
    for block in &page.blocks {
        let place = || format!("line {}", block.line);
        match block.kind.as_str() {
            "rust" | "rust,no_run" | "sh" | "yaml" => {}
            "text" if block.is_sequel && kind_before == "sh" => {}
            "text" => check_text(block, pqmote).with_context(place)?,
            "c" => c::compile(&block.text).with_context(place)?,
            "cmake" => c::configure(&block.text).with_context(place)?,
            "toml" => check_dependencies(block).with_context(place)?,
            other => bail!("{}: no test covers a block of the kind `{other}`", place()),
        }
        kind_before = &block.kind;
    }
    if page.path == super::outside::GUIDE {
        // Steps of its own run it, with the real cargo.
        return Ok(());
    }
    Session::of(page)?.run(&page.path, pqmote)
}

fn check_link(page: &Page, link: &str) -> Result<()> {
    if link.contains("://") {
        return Ok(());
    }
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let has_anchor = |page: &Page| page.anchors.iter().any(|it| it == anchor);
    let path = Path::new(&page.path).with_file_name("").join(file);
    ensure!(file.is_empty() || root().join(&path).exists(), "there is no such file");
    let is_found = match file {
        _ if anchor.is_empty() => true,
        "" => has_anchor(page),
        _ => has_anchor(&load(&path.to_string_lossy())?),
    };
    ensure!(is_found, "there is no such heading");
    Ok(())
}

/// A formula, a drawing, or synopses of the command, whose lines continue where they are indented.
fn check_text(block: &Block, pqmote: &Path) -> Result<()> {
    for line in block.text.replace("\n ", " ").lines() {
        let is_command = line.starts_with("cargo ") || line.starts_with("$ ");
        ensure!(!is_command, "`{line}` belongs in an `sh` block");
        commands::check_mention(line, pqmote)?;
    }
    Ok(())
}

/// Cargo must take the block as the end of a new crate's manifest, without a warning.
fn check_dependencies(block: &Block) -> Result<()> {
    let is_known =
        ["[dependencies]", "[profile."].iter().any(|start| block.text.starts_with(start));
    ensure!(is_known, "no test covers TOML but dependencies and profiles");
    let folder = tempfile::tempdir()?;
    let manifest = folder.path().join("Cargo.toml");
    let head = "package = { name = 'reader', edition = '2024' }\nlib.path = 'lib.rs'\n[workspace]";
    let checkout = root().to_string_lossy().replace('\\', "/");
    fs::write(&manifest, format!("{head}\n{}", block.text.replace("path/to/pqmote", &checkout)))?;
    fs::copy(root().join("Cargo.lock"), folder.path().join("Cargo.lock"))?;

    let mut tree = cargo("tree --offline --color never --manifest-path");
    let ran = capture(tree.arg(manifest), Duration::from_secs(600))?;
    let is_taken = ran.status.is_some_and(|status| status.success());
    ensure!(is_taken && !ran.stderr.contains("unused manifest key"), "{}", ran.stderr);
    Ok(())
}
