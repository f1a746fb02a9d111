//! Finds symbols and memory regions in a linker script (the manual of GNU ld, "MEMORY Command").

use core::ops::Range;

use super::{LayoutError, or_return};

/// What is left of a script.
#[derive(Clone, Copy)]
pub(super) struct Script<'a>(&'a [u8]);

impl<'a> Script<'a> {
    pub(super) const fn new(text: &'a str) -> Self {
        Self(text.as_bytes())
    }

    /// The value in `NAME = value;`.
    pub(super) const fn symbol(
        self,
        name: &'static str,
        default: Option<u32>,
    ) -> Result<u32, LayoutError> {
        match (or_return!(self.definition(name, b"=")), default) {
            (None, Some(default)) => Ok(default),
            (None, None) => LayoutError::of(name, "is missing", ""),
            (Some(mut rest), _) => match rest.sum() {
                Some(value) if rest.take(b";") => Ok(value),
                _ => LayoutError::of(name, "is not a number and a semicolon", ""),
            },
        }
    }

    /// The addresses of `NAME : ORIGIN = value, LENGTH = value`.
    pub(super) const fn region(
        self,
        name: &'static str,
    ) -> Result<Option<Range<u32>>, LayoutError> {
        let Some(mut rest) = or_return!(self.definition(name, b":")) else { return Ok(None) };
        let origin = rest.field([b"ORIGIN", b"org", b"o"]);
        rest.take(b",");
        let (Some(start), Some(len)) = (origin, rest.field([b"LENGTH", b"len", b"l"])) else {
            return LayoutError::of(name, "is not `ORIGIN = number, LENGTH = number`", "");
        };
        match start.checked_add(len) {
            Some(end) if len > 0 => Ok(Some(start..end)),
            _ => LayoutError::of(name, "is empty, or ends past 4 GiB", ""),
        }
    }

    /// What follows `name` and `sign`, which may have attributes in parentheses between them.
    const fn definition(
        mut self,
        name: &'static str,
        sign: &[u8],
    ) -> Result<Option<Self>, LayoutError> {
        let mut found = None;
        while let token @ [_, ..] = self.token() {
            if !equal(token, name.as_bytes()) {
                continue;
            }
            self.take(b"\"");
            let mut rest = self;
            if let ([b'+' | b'-' | b'*' | b'/' | b'&' | b'|' | b'^'], [b'='], _)
            | ([b'<' | b'>'], [b'<' | b'>'], [b'=']) = (rest.token(), rest.token(), rest.token())
            {
                return LayoutError::of(name, "is changed after it is set", "");
            }
            if self.take(b"(") {
                while !matches!(self.token(), [] | [b')']) {}
            }
            if self.take(sign) && found.replace(self).is_some() {
                return LayoutError::of(name, "is defined twice", "");
            }
        }
        Ok(found)
    }

    const fn field(&mut self, [a, b, c]: [&[u8]; 3]) -> Option<u32> {
        let is_named = self.take(a) || self.take(b) || self.take(c);
        if is_named && self.take(b"=") { self.sum() } else { None }
    }

    /// `None` for any expression that the linker would take further.
    const fn sum(&mut self) -> Option<u32> {
        let mut total = number(self.token());
        while let Some(so_far) = total {
            let mut rest = *self;
            total = match (rest.token(), number(rest.token())) {
                ([b'+'], Some(term)) => so_far.checked_add(term),
                ([b'-'], Some(term)) => so_far.checked_sub(term),
                ([] | [b',' | b';' | b'}'], _) => break,
                ([first, ..], _) if is_in_word(*first) && !first.is_ascii_digit() => break,
                _ => None,
            };
            *self = rest;
        }
        total
    }

    const fn take(&mut self, wanted: &[u8]) -> bool {
        let mut rest = *self;
        let is_next = equal(rest.token(), wanted);
        if is_next {
            *self = rest;
        }
        is_next
    }

    /// A word or one other byte. It is empty at the end.
    const fn token(&mut self) -> &'a [u8] {
        // What ends the comment under way.
        let mut end = None;
        loop {
            (self.0, end) = match (self.0, end) {
                ([b'/', b'*', rest @ ..], None) => (rest, Some(b'/')),
                ([b'#', rest @ ..], None) => (rest, Some(b'\n')),
                ([b'*', b'/', rest @ ..], Some(b'/')) | ([b'\n', rest @ ..], Some(b'\n')) => {
                    (rest, None)
                }
                ([_, rest @ ..], Some(_)) => (rest, end),
                ([first, rest @ ..], None) if first.is_ascii_whitespace() => (rest, None),
                _ => break,
            };
        }
        let mut len = 0;
        while len < self.0.len() && (len == 0 || is_in_word(self.0[0]) && is_in_word(self.0[len])) {
            len += 1;
        }
        let token;
        (token, self.0) = self.0.split_at(len);
        token
    }
}

const fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$')
}

const fn equal(mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([x, rest_of_a @ ..], [y, rest_of_b @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (rest_of_a, rest_of_b);
    }
    a.is_empty() && b.is_empty()
}

const fn number(word: &[u8]) -> Option<u32> {
    let (word, unit) = match word {
        [digits @ .., b'K' | b'k'] => (digits, 1 << 10),
        [digits @ .., b'M' | b'm'] => (digits, 1 << 20),
        _ => (word, 1),
    };
    let (digits, radix) = match word {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        // GNU ld reads it as octal, and lld as decimal.
        [b'0', _, ..] => return None,
        _ => (word, 10),
    };
    let Ok(digits) = str::from_utf8(digits) else { return None };
    match u32::from_str_radix(digits, radix) {
        Ok(value) => value.checked_mul(unit),
        Err(_) => None,
    }
}
