//! The parts of a Markdown page that the report writes.

use std::fs;

use anyhow::{Context, Result};

use pqmote_runner::project::root;

const END: &str = "<!-- End of the report's part. -->\n";

pub fn read(path: &str) -> Result<String> {
    let text = fs::read_to_string(root().join(path));
    Ok(text.with_context(|| format!("cannot read {path}"))?.replace("\r\n", "\n"))
}

/// The path, and the page with these named sections replaced.
pub fn with_sections(
    path: &'static str,
    sections: &[(&str, String)],
) -> Result<(&'static str, String)> {
    let mut page = read(path)?;
    for (name, text) in sections {
        let begin = format!("<!-- Written by `cargo xtask report`: {name}. -->\n");
        let (before, after) = (page.split_once(&begin))
            .and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)))
            .with_context(|| format!("{path} lacks the comments around its {name}"))?;
        page = format!("{before}{begin}\n{text}\n{END}{after}");
    }
    Ok((path, page))
}
