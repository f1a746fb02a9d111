//! Numbers and tables as the docs print them.

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// In Markdown. The first `left` columns are text, and the others numbers.
pub fn table(titles: &[&str], left: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rule = (0..titles.len()).map(|column| if column < left { "---" } else { "---:" });
    let lines = [titles.join(" | "), Vec::from_iter(rule).join(" | ")].into_iter();
    lines
        .chain(rows.into_iter().map(|row| row.join(" | ")))
        .map(|it| format!("| {it} |\n"))
        .collect()
}
