//! Keeps a secret that was given as an argument out of the messages that quote arguments.

use std::env;

const PIN: &str = "pin-value=";

fn arguments() -> impl Iterator<Item = String> {
    env::args_os().map(|argument| argument.to_string_lossy().into_owned())
}

/// `text`, without any PIN of a PKCS #11 URI among the arguments.
pub fn without_pins(text: &str) -> String {
    let hide = |text: String, argument: String| {
        let pins = argument.split(PIN).skip(1).filter_map(|rest| rest.split('&').next());
        pins.fold(text, |text, pin| text.replace(&format!("{PIN}{pin}"), &format!("{PIN}...")))
    };
    arguments().fold(text.into(), hide)
}

/// Whether an argument is itself a private key, as after `--key "$KEY"`.
pub fn is_a_key_among_the_arguments() -> bool {
    arguments().any(|argument| argument.contains("PRIVATE KEY"))
}
