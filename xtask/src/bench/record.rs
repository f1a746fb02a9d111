//! The recorded figures. They are the table in `docs/benchmarks.md`, so the docs cannot go stale.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Figures;
use crate::project::{root, rust_version};

const BEGIN: &str = "<!-- Written by `cargo xtask bench --record`. -->\n";
const END: &str = "<!-- End of the record. -->\n";
const HEADER: &str = "| Case | Board | Profile | `opt-level` | Instructions | Stack | Flash |\n\
                      | --- | --- | --- | --- | ---: | ---: | ---: |\n";

fn path() -> PathBuf {
    root().join("docs/benchmarks.md")
}

fn compiler_line() -> Result<String> {
    Ok(format!("Built with Rust {}.\n", rust_version()?))
}

/// The page before the record, the record, and the page after it.
fn split(page: &str) -> Result<[&str; 3]> {
    let parts = page.split_once(BEGIN).and_then(|(before, rest)| {
        let (record, after) = rest.split_once(END)?;
        Some([before, record, after])
    });
    parts.context("docs/benchmarks.md lacks the comments around the record")
}

fn read_page() -> Result<String> {
    Ok(fs::read_to_string(path())?.replace("\r\n", "\n"))
}

pub(super) fn write(all: &[Figures]) -> Result<()> {
    let page = read_page()?;
    let [before, _, after] = split(&page)?;
    let rows: String =
        all.iter().map(|figures| format!("| {} |\n", figures.cells().join(" | "))).collect();
    Ok(fs::write(
        path(),
        format!("{before}{BEGIN}\n{HEADER}{rows}\n{}\n{END}{after}", compiler_line()?),
    )?)
}

/// A complaint for each figure that is worse than its record, or has none.
pub(super) fn regressions(all: &[Figures]) -> Result<Vec<String>> {
    let page = read_page()?;
    let [_, record, _] = split(&page)?;
    if !record.contains(&compiler_line()?) {
        println!("The record is from another Rust release, so only the budgets were checked.");
        return Ok(Vec::new());
    }
    Ok(all.iter().flat_map(|figures| compare(figures, record)).collect())
}

fn compare(figures: &Figures, record: &str) -> Vec<String> {
    let start = format!("| {} |", figures.cells()[..4].join(" | "));
    let recorded = record.lines().find_map(|line| {
        let cells = line.strip_prefix(&start)?.split_terminator('|');
        let numbers: Option<Vec<u64>> =
            cells.map(|cell| cell.trim().replace(',', "").parse().ok()).collect();
        numbers?.try_into().ok()
    });
    match recorded {
        Some(recorded) => figures.above(recorded, "the record"),
        None => vec![format!("{start} has no record: run `cargo xtask bench --record`")],
    }
}

#[cfg(test)]
mod tests {
    use pqmote_boards::Board;

    use super::*;
    use crate::bench::lms::CASES;

    fn figures(values: [u64; 3]) -> Figures {
        Figures { case: &CASES[0], board: Board::named("qemu-m4").unwrap(), values }
    }

    #[test]
    fn only_a_worse_or_missing_figure_is_a_regression() {
        let record = "| lms-verify-h10w4 | qemu-m4 | fast | s | 900,000 | 700 | 4,000 |\n";
        assert!(compare(&figures([900_000, 699, 4_000]), record).is_empty());
        for worse in [[900_001, 700, 4_000], [900_000, 701, 4_000], [900_000, 700, 4_001]] {
            assert_eq!(compare(&figures(worse), record).len(), 1);
        }
        assert!(compare(&figures([1, 1, 1]), "")[0].contains("has no record"));
    }

    #[test]
    fn a_budget_is_a_limit() {
        assert!(figures([1_000_000, 768, 4_608]).over_budget().is_empty());
        assert_eq!(figures([1_000_001, 769, 4_609]).over_budget().len(), 3);
    }
}
