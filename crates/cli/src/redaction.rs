//! Keeps a PIN that was given as an argument out of the messages that quote arguments.

use std::env;

/// `text`, without any PIN of a PKCS #11 URI among the arguments.
pub fn without_pins(text: &str) -> String {
    let mut text = text.to_owned();
    for argument in env::args_os().map(|argument| argument.to_string_lossy().into_owned()) {
        for (at, name) in argument.to_ascii_lowercase().match_indices("pin-value=") {
            let pair = argument[at..].split('&').next().unwrap_or_default();
            text = text.replace(pair, &format!("{name}..."));
        }
    }
    text
}
