//! Facts in a tree, written for people or as JSON. Both forms escape all text from an envelope.

use std::fmt::Write;

use serde_json::Value;

pub enum Outline {
    Null,
    Bool(bool),
    Number(u64),
    /// Something that this program spelled: a name, hex or a UUID.
    Word(String),
    /// Text from an envelope.
    Text(String),
    List(Vec<Self>),
    /// The names are this program's own.
    Fields(Vec<(String, Self)>),
}

impl Outline {
    pub fn word(word: impl ToString) -> Self {
        Self::Word(word.to_string())
    }

    pub fn fields<const N: usize>(fields: [(&str, Self); N]) -> Self {
        Self::Fields(fields.map(|(name, value)| (name.into(), value)).into())
    }

    /// One JSON value, in ASCII.
    pub fn to_json(&self) -> String {
        let mut ascii = String::new();
        // JSON leaves DEL, C1 controls and direction marks as they are, and a terminal obeys them.
        for unit in format!("{:#}\n", self.to_value()).encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ ..0x7F) => ascii.push(byte.into()),
                _ => ascii += &format!("\\u{unit:04x}"),
            }
        }
        ascii
    }

    pub fn to_value(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => (*value).into(),
            Self::Number(number) => (*number).into(),
            Self::Word(text) | Self::Text(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::to_value).collect(),
            Self::Fields(fields) => {
                fields.iter().map(|(name, value)| (name.as_str(), value.to_value())).collect()
            }
        }
    }

    /// Indented lines, with lists marked by dashes.
    pub fn to_text(&self) -> String {
        self.lines().iter().fold(String::new(), |mut text, line| {
            let _ = writeln!(text, "{line}");
            text
        })
    }

    fn lines(&self) -> Vec<String> {
        let under = |first: &'static str, item: &Self| {
            let marks = [first].into_iter().chain(std::iter::repeat("  "));
            marks.zip(item.lines()).map(|(mark, line)| format!("{mark}{line}"))
        };
        match (self.as_line(), self) {
            (None, Self::List(items)) => items.iter().flat_map(|item| under("- ", item)).collect(),
            (None, Self::Fields(fields)) => (fields.iter())
                .flat_map(|(name, value)| match value.as_line() {
                    Some(line) => vec![format!("{name}: {line}")],
                    None => [format!("{name}:")].into_iter().chain(under("  ", value)).collect(),
                })
                .collect(),
            (line, _) => line.into_iter().collect(),
        }
    }

    fn as_line(&self) -> Option<String> {
        Some(match self {
            Self::Null => "none".into(),
            Self::Bool(value) => value.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Word(word) => word.clone(),
            Self::Text(text) => format!("{text:?}"),
            Self::List(items) if items.is_empty() => "none".into(),
            Self::Fields(fields) if fields.is_empty() => "none".into(),
            Self::List(_) | Self::Fields(_) => return None,
        })
    }
}
