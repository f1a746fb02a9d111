//! The recorded figures, from which the docs' tables and plots are written.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::measure::Measurements;
use super::{Case, EMULATED, Figures, Values};
use pqmote_runner::project::{root, rust_version};

const PATH: &str = "benches/figures.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// The release of Rust that built all of it.
    pub rust: String,
    /// By `CASE PROFILE BOARD`. `None` is a case that does not fit.
    figures: BTreeMap<String, Option<Values>>,
    /// What is not measured on the boards, by its name.
    #[serde(flatten)]
    sections: BTreeMap<String, Value>,
}

fn key(name: &str, profile: &str, board: &str) -> String {
    format!("{name} {profile} {board}")
}

/// A named object or array, with a line for each row.
fn block(name: &str, brackets: &str, rows: Vec<String>) -> String {
    let (open, close) = brackets.split_at(1);
    format!("{name:?}: {open}\n    {}\n  {close}", rows.join(",\n    "))
}

impl Record {
    pub fn read() -> Result<Self> {
        let text = fs::read_to_string(root().join(PATH));
        serde_json::from_str(&text.with_context(|| format!("cannot read {PATH}"))?).context(PATH)
    }

    /// The file's path and text, with a line for each measurement.
    pub fn to_file(&self) -> Result<(&'static str, String)> {
        let figure = |(key, values)| Ok(format!("{key:?}: {}", serde_json::to_string(values)?));
        let figures = self.figures.iter().map(figure).collect::<Result<_>>()?;
        let mut parts = vec![format!("\"rust\": {:?}", self.rust), block("figures", "{}", figures)];
        parts.extend(self.sections.iter().map(|(name, section)| match section {
            Value::Array(rows) => block(name, "[]", rows.iter().map(Value::to_string).collect()),
            Value::Object(rows) => {
                block(name, "{}", rows.iter().map(|(key, it)| format!("{key:?}: {it}")).collect())
            }
            other => format!("{name:?}: {other}"),
        }));
        Ok((PATH, format!("{{\n  {}\n}}\n", parts.join(",\n  "))))
    }

    pub fn section<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let section = self.sections.get(name).with_context(|| format!("{PATH} has no `{name}`"))?;
        T::deserialize(section).with_context(|| format!("`{name}` in {PATH}"))
    }

    pub fn set_section(&mut self, name: &str, section: impl Serialize) -> Result<()> {
        self.sections.insert(name.into(), serde_json::to_value(section)?);
        Ok(())
    }

    /// With these measurements in the place of all those on boards.
    pub fn replaced(self, measured: &Measurements) -> Result<Self> {
        Self { rust: rust_version()?, figures: BTreeMap::new(), ..self }.updated(measured)
    }

    pub fn updated(mut self, measured: &Measurements) -> Result<Self> {
        ensure!(
            self.rust == rust_version()?,
            "the record is from Rust {}: run `cargo xtask report` to measure all of it again",
            self.rust
        );
        ensure!(!measured.lacks_cycles(), "the record needs modelled cycles");
        let fitting = measured.figures.iter().map(|it| (it.case, it.board, Some(it.values)));
        let others = measured.too_large.iter().map(|&(case, board)| (case, board, None));
        for (case, board, cell) in fitting.chain(others) {
            self.figures.insert(key(case.name, case.profile, board.name), cell);
        }
        Ok(self)
    }

    /// `None` if the case was not measured there, and `Some(None)` if it does not fit.
    pub fn cell(&self, name: &str, profile: &str, board: &str) -> Option<Option<Values>> {
        self.figures.get(&key(name, profile, board)).copied()
    }

    pub fn values(&self, name: &str, profile: &str, board: &str) -> Result<Values> {
        let values = self.cell(name, profile, board).flatten();
        values.with_context(|| format!("{PATH} has no figures for {name} ({profile}) on {board}"))
    }

    pub(super) fn least_stack(&self, case: &Case) -> Option<u64> {
        let recorded =
            EMULATED.iter().flat_map(|board| self.values(case.name, case.profile, board));
        recorded.map(|values| values.stack).min()
    }

    /// A complaint for each figure that is worse than its record, or has none. `None` if the record
    /// is from another release of Rust.
    pub fn regressions(&self, all: &[Figures]) -> Result<Option<Vec<String>>> {
        let complaints = all.iter().flat_map(|figures| self.compare(figures));
        Ok((self.rust == rust_version()?).then(|| complaints.collect()))
    }

    /// How `core` was built and where the checkout lies change the order of code, and some inlining.
    fn compare(&self, figures: &Figures) -> Vec<String> {
        match self.values(figures.case.name, figures.case.profile, figures.board.name) {
            Ok(Values { modelled_cycles, count, stack, flash }) => {
                let limits = Values {
                    modelled_cycles: modelled_cycles.map(|cycles| cycles + cycles / 100),
                    count: count + count / 200,
                    stack: stack + stack / 100,
                    flash: flash + flash / 50,
                };
                figures.above(limits, "the record with its tolerance")
            }
            Err(missing) => vec![format!("{missing}: run `cargo xtask bench --record`")],
        }
    }
}

#[cfg(test)]
mod tests {
    use pqmote_boards::Board;
    use pqmote_runner::program;

    use super::*;
    use crate::bench::Budget;

    const CASE: Case = Case::new(program!("lms-verify-h10w4", "", ()), || unreachable!())
        .within(&[Budget::on("qemu-m4", [1_000_000, 768, 4_608])]);

    const TEXT: &str = r#"{
  "rust": "1.95.0",
  "figures": {
    "lms-verify-h10w4 fast qemu-m0": null,
    "lms-verify-h10w4 fast qemu-m4": {"modelled_cycles":1000000,"instructions":900000,"stack":700,"flash":4000}
  },
  "a list": [
    {"seconds":5.6}
  ],
  "a table": {
    "machine": "ours"
  }
}
"#;

    fn figures([cycles, count, stack, flash]: [u64; 4]) -> Figures {
        let values = Values { modelled_cycles: Some(cycles), count, stack, flash };
        Figures { case: &CASE, board: Board::named("qemu-m4").unwrap(), values }
    }

    #[test]
    fn only_a_worse_or_missing_figure_is_a_regression() {
        let record: Record = serde_json::from_str(TEXT).unwrap();
        let most = [1_010_000, 904_500, 707, 4_080];
        assert!(record.compare(&figures(most)).is_empty());
        for place in 0..4 {
            let mut worse = most;
            worse[place] += 1;
            assert_eq!(record.compare(&figures(worse)).len(), 1);
        }
        assert!(Record::default().compare(&figures([1; 4]))[0].contains("has no figures"));
    }

    #[test]
    fn a_record_is_written_as_it_was_read() {
        assert_eq!(serde_json::from_str::<Record>(TEXT).unwrap().to_file().unwrap().1, TEXT);
    }

    #[test]
    fn a_budget_is_a_limit() {
        assert!(figures([1, 1_000_000, 768, 4_608]).over_budget().is_empty());
        assert_eq!(figures([1, 1_000_001, 769, 4_609]).over_budget().len(), 3);
    }
}
