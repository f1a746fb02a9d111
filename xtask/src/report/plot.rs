//! Bar charts in SVG: panels side by side, which share their rows.

use pqmote_checks::text::grouped;

const LABEL_WIDTH: usize = 200;
const PANEL_WIDTH: usize = 220;
/// The rest of a panel is for the number after the longest bar.
const LONGEST_BAR: u64 = 140;
const ROW_HEIGHT: usize = 20;
const MARGIN: usize = 16;

/// Rows under one heading. They share a scale in each panel.
pub struct Group<const PANELS: usize> {
    pub title: String,
    pub rows: Vec<Row<PANELS>>,
}

pub struct Row<const PANELS: usize> {
    pub label: String,
    pub values: [u64; PANELS],
    pub stands_out: bool,
}

/// Whether the panels have one unit, so that their bars can be compared.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    PerPanel,
    Shared,
}

fn text(x: usize, y: usize, style: &str, content: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\"{style}>{content}</text>\n")
}

/// No text may hold `<` or `&`.
pub fn bars<const PANELS: usize>(
    title: &str,
    panels: [&str; PANELS],
    groups: &[Group<PANELS>],
    scale: Scale,
) -> String {
    let left_of = |panel: usize| MARGIN + LABEL_WIDTH + panel * PANEL_WIDTH;
    let mut y = MARGIN + 14;
    let mut body = text(MARGIN, y, r#" font-size="16" font-weight="bold""#, title);
    y += ROW_HEIGHT + 10;
    for (panel, name) in panels.iter().enumerate() {
        body += &text(left_of(panel), y, r#" font-weight="bold""#, name);
    }
    for group in groups {
        if !group.title.is_empty() {
            y += ROW_HEIGHT + 6;
            body += &text(MARGIN, y, r#" font-weight="bold""#, &group.title);
        }
        for row in &group.rows {
            y += ROW_HEIGHT;
            body += &text(MARGIN, y, "", &row.label);
            for (panel, value) in row.values.into_iter().enumerate() {
                let rivals = group.rows.iter().flat_map(|row| match scale {
                    Scale::PerPanel => &row.values[panel..=panel],
                    Scale::Shared => &row.values[..],
                });
                let width = (value * LONGEST_BAR).div_ceil(*rivals.max().unwrap_or(&1)) as usize;
                let (x, fill) =
                    (left_of(panel), if row.stands_out { "#0b6bcb" } else { "#aab2bd" });
                body += &format!(
                    "<rect x=\"{x}\" y=\"{}\" width=\"{width}\" height=\"14\" fill=\"{fill}\"/>\n",
                    y - 12
                );
                body += &text(x + width + 5, y, "", &grouped(value));
            }
        }
    }
    let (width, height) = (left_of(PANELS), y + MARGIN);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"12\" fill=\"#1c2128\">\n\
         <title>{title}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}
