//! The examples in `--help`, and shell completions.

use std::path::Path;
use std::{env, fs};

use crate::import::with_cisco_key;
use crate::probe;
use crate::sandbox::{PQMOTE, Sandbox, said};

/// What `script` prints, in a bash that has the command on its path and the sandbox as its home.
#[track_caller]
fn bash(s: &Sandbox, script: &str) -> String {
    let folder = Path::new(PQMOTE).parent().unwrap();
    let path = format!("{}:{}", folder.display(), env::var("PATH").unwrap());
    let mut bash = s.program("bash");
    let output = bash.args(["-ec", script]).env("PATH", path).env("HOME", s.path("")).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{script}\n{}", said(&output));
    String::from_utf8(output.stdout).unwrap()
}

/// The indented lines under `heading`.
fn section<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let lines = help.lines().skip_while(|line| *line != heading).skip(1);
    lines.map_while(|line| line.strip_prefix("  ")).collect()
}

/// `command` and every command under it, each with its help.
fn with_subcommands(command: &str) -> Vec<(String, String)> {
    let help = bash(&Sandbox::new(), &format!("{command} --help"));
    let names = section(&help, "Commands:").into_iter().filter_map(|line| line.split(' ').next());
    let below = names.filter(|name| !["", "help"].contains(name));
    let mut all: Vec<_> =
        below.flat_map(|name| with_subcommands(&format!("{command} {name}"))).collect();
    all.push((command.into(), help));
    all
}

/// The files that an example may take for granted, unless it makes keys of its own.
const FILES: &str = "
mv k.prv legacy.prv; mv k.pub legacy.pub; mkdir releases
pqmote keygen --out release --levels 10/2
pqmote key split --key release.key --count 10 --out part
pqmote keygen --out lattice --alg ml-dsa-44
pqmote sign --key release.key firmware.bin
pqmote sign --key release.key firmware.bin --out releases/v1.sig
pqmote suit create --image firmware.bin --sequence 1 --vendor example.com --class lamp \
    --key release.key --out v1.suit";

#[test]
fn every_command_has_examples_that_run() {
    let commands = with_subcommands("pqmote");
    assert!(commands.iter().any(|(command, _)| command == "pqmote suit to-be-signed"));
    for (command, help) in commands {
        let examples = section(&help, "Examples:").join("\n");
        assert!(examples.contains(&format!("{command} ")), "`{command}` has no example");
        let s = with_cisco_key();
        s.copy("fw", "firmware.bin");
        s.write("app.bin", crate::mcuboot::app().unsigned());
        if !examples.contains("pqmote keygen") && !examples.contains("tls probe") {
            bash(&s, FILES);
        }
        let server = examples
            .contains("tls probe")
            .then(|| probe::Server::start(&s, probe::Kind::Open).address);
        bash(&s, &examples.replace("localhost:8883", &server.unwrap_or_default()));
    }
}

/// What bash offers when Tab is pressed at the end of `line`.
fn completions(s: &Sandbox, line: &str) -> Vec<String> {
    let words: Vec<_> = line.split(' ').map(|word| format!("'{word}'")).collect();
    let script = format!(
        r#"eval "$(pqmote completions bash)"
        function=$(complete -p pqmote | sed 's/.*-F \([^ ]*\).*/\1/')
        COMP_WORDS=({}) COMP_CWORD={}
        set +e
        $function pqmote "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
        echo "${{COMPREPLY[@]}}""#,
        words.join(" "),
        words.len() - 1
    );
    bash(s, &script).split_whitespace().map(String::from).collect()
}

#[test]
fn bash_completes_commands_options_values_and_files() {
    let s = Sandbox::with_key("5/4");
    for (line, offered) in [
        ("pqmote ke", &["keygen", "key"][..]),
        ("pqmote key a", &["adopt", "advance", "audit"]),
        ("pqmote sign --f", &["--force", "--fast-verify", "--format"]),
        ("pqmote suit to-be-signed --k", &["--key-id"]),
        ("pqmote keygen --alg falcon", &["falcon-512", "falcon-1024"]),
        ("pqmote keygen --hash shake", &["shake256", "shake256-192"]),
        ("pqmote pubkey k.pub --format r", &["raw", "rust"]),
        ("pqmote sign --key k.k", &["k.key"]),
    ] {
        assert_eq!(completions(&s, line), offered, "{line}");
    }
}

#[test]
fn each_shell_has_a_script() {
    let s = Sandbox::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        s.says(0, &format!("completions {shell}"), "uncached-height");
    }
    s.refuses("completions csh", "possible values");
    if let Ok(full) = fs::OpenOptions::new().write(true).open("/dev/full") {
        let output = s.command("completions bash").stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{}", said(&output));
    }
}
