//! The parts of a Markdown page that the report writes.

use std::fs;

use anyhow::{Context, Result};

use crate::project::root;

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

/// The first `left` columns are text, and the others numbers.
pub fn table(titles: &[&str], left: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rule = (0..titles.len()).map(|column| if column < left { "---" } else { "---:" });
    let lines = [titles.join(" | "), Vec::from_iter(rule).join(" | ")].into_iter();
    lines
        .chain(rows.into_iter().map(|row| row.join(" | ")))
        .map(|it| format!("| {it} |\n"))
        .collect()
}
