//! What a case takes on a board.

use anyhow::{Context, Result};
use pqmote_boards::Board;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Case;

/// What one case takes on one board.
pub struct Figures {
    pub case: &'static Case,
    pub board: &'static Board,
    pub values: Values,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Values {
    /// Only for the core that the model describes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modelled_cycles: Option<u64>,
    /// Of the board's [`unit()`]. The record has emulated boards only.
    #[serde(rename = "instructions")]
    pub count: u64,
    /// In bytes.
    pub stack: u64,
    pub flash: u64,
}

impl Values {
    pub fn cycles(self) -> Result<u64> {
        self.modelled_cycles.context("no cycles were modelled")
    }
}

/// What a board's counter counts.
pub fn unit(board: &Board) -> &'static str {
    if board.is_emulated() { "instructions" } else { "cycles" }
}

impl Figures {
    pub fn to_json(&self) -> serde_json::Value {
        let Values { modelled_cycles, count, stack, flash } = self.values;
        let mut row = json!({
            "case": self.case.name,
            "board": self.board.name,
            "profile": self.case.profile,
            unit(self.board): count,
            "stack": stack,
            "flash": flash,
        });
        if let Some(cycles) = modelled_cycles {
            row["modelled_cycles"] = cycles.into();
        }
        row
    }

    pub(super) fn over_budget(&self) -> Vec<String> {
        let budgets = self.case.budgets.iter().filter(|budget| budget.board == self.board.name);
        budgets.flat_map(|budget| self.above(budget.limits, "the budget")).collect()
    }

    /// A complaint for each figure that is above its limit.
    pub(super) fn above(&self, limits: Values, what: &str) -> Vec<String> {
        let Case { name, profile, .. } = self.case;
        let names = ["modelled cycles", unit(self.board), "stack", "flash"];
        let each =
            |it: Values| [it.modelled_cycles, Some(it.count), Some(it.stack), Some(it.flash)];
        (names.into_iter().zip(each(self.values)).zip(each(limits)))
            .filter_map(|((figure, value), limit)| Some(((figure, value?), limit?)))
            .filter(|((_, value), limit)| value > limit)
            .map(|((figure, value), limit)| {
                format!(
                    "{name} ({profile}) on {}: {figure} {value} is above {what} of {limit}",
                    self.board.name
                )
            })
            .collect()
    }
}
