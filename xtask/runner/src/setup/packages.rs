//! Programs and libraries from package managers.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::targets::rustup;
use crate::project::{self, build_dir, is_installed, run};

/// A system package manager, its commands up to the package names, and its packages of QEMU for
/// Arm and RISC-V.
const MANAGERS: &[(&str, &[&str], &str)] = &[
    (
        "apt-get",
        &["update -qq", "install -qq -y --no-install-recommends"],
        "qemu-system-arm qemu-system-misc",
    ),
    ("dnf", &["install -y"], "qemu-system-arm qemu-system-riscv"),
    ("pacman", &["-S --needed --noconfirm"], "qemu-system-arm qemu-system-riscv"),
    ("zypper", &["--non-interactive install"], "qemu-arm qemu-extra"),
    ("apk", &["add"], "qemu-system-arm qemu-system-riscv32"),
    ("brew", &["install"], "qemu"),
];

const PEERS: [&str; 3] = ["pyhsslms==2.0.0", "cbor2==5.6.5", "cryptography==46.0.3"];

/// Makes sure that `program`, one of QEMU's, is on the path.
pub fn qemu(program: &str) -> Result<()> {
    system_package(program, |qemu| qemu)
}

/// The command's tests use strace to stop it at each system call. Only Linux has it.
pub fn strace() -> Result<()> {
    if cfg!(target_os = "linux") { system_package("strace", |_| "strace") } else { Ok(()) }
}

/// The constant-time check follows secrets with Valgrind.
pub fn valgrind() -> Result<()> {
    system_package("valgrind", |_| "valgrind")
}

/// Its web server serves the demonstration of updates.
pub fn busybox() -> Result<()> {
    system_package("busybox", |_| "busybox")
}

/// Its client is the one at hand that has TLS's `record_size_limit`.
pub fn gnutls() -> Result<()> {
    system_package("gnutls-cli", |_| if is_installed("apt-get") { "gnutls-bin" } else { "gnutls" })
}

/// CMake, and GCC with a C library for a Rust `target`, if one is given. The names are Debian's.
pub fn c_tools(target: Option<&str>) -> Result<()> {
    system_package("cmake", |_| "cmake")?;
    system_package("make", |_| "make")?;
    match target {
        Some(target) if target.starts_with("riscv") => system_package(
            "riscv64-unknown-elf-gcc",
            |_| "gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf",
        ),
        Some(_) => {
            system_package("arm-none-eabi-gcc", |_| "gcc-arm-none-eabi libnewlib-arm-none-eabi")
        }
        None => Ok(()),
    }
}

/// The PKCS #11 library of SoftHSM, a token in software.
pub fn softhsm() -> Result<PathBuf> {
    system_package(
        "softhsm2-util",
        |_| if is_installed("apt-get") { "softhsm2" } else { "softhsm" },
    )?;
    let folders = [
        "/usr/lib/softhsm",
        "/usr/lib64/pkcs11",
        "/usr/local/lib/softhsm",
        "/opt/homebrew/lib/softhsm",
    ];
    let libraries = folders.map(|folder| Path::new(folder).join("libsofthsm2.so"));
    libraries
        .into_iter()
        .find(|it| it.exists())
        .with_context(|| format!("libsofthsm2.so is in none of {folders:?}"))
}

/// `packages` is given this system's names for QEMU, and returns the ones to install.
fn system_package(program: &str, packages: fn(&'static str) -> &'static str) -> Result<()> {
    let _turn = super::one_at_a_time();
    if is_installed(program) {
        return Ok(());
    }
    let Some((manager, steps, qemu)) = MANAGERS.iter().find(|row| is_installed(row.0)) else {
        bail!("{program} is missing, and no known package manager is here: put it on PATH")
    };
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let prefix = if is_root || *manager == "brew" { "" } else { "sudo " };
    let mut lines: Vec<_> = steps.iter().map(|step| format!("{prefix}{manager} {step}")).collect();
    lines[steps.len() - 1] += &format!(" {}", packages(qemu));

    eprintln!("{program} is missing. Installing it with:\n  {}", lines.join("\n  "));
    if io::stdin().is_terminal() {
        eprint!("Go ahead? [y/N] ");
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        ensure!(matches!(answer.trim(), "y" | "Y" | "yes"), "{program} was not installed");
    }
    for line in &lines {
        let words: Vec<_> = line.split(' ').collect();
        run(Command::new(words[0])
            .args(&words[1..])
            .env("DEBIAN_FRONTEND", "noninteractive")
            .stdout(io::stderr()))?;
    }
    ensure!(is_installed(program), "the installed packages have no {program}");
    Ok(())
}

/// Makes sure that `cargo SUBCOMMAND` works, which rustup's `component` provides.
pub fn component(subcommand: &str, component: &str) -> Result<()> {
    let _turn = super::one_at_a_time();
    let works = project::cargo(subcommand).arg("--version").output()?.status.success();
    ensure!(works || rustup(&["component", "add", component]), "install {component} for your Rust");
    Ok(())
}

/// A `PYTHONPATH` with these packages, each given as `NAME==VERSION`.
pub fn python_path(packages: &[&str]) -> Result<OsString> {
    let _turn = super::one_at_a_time();
    let install = |package: &&str| {
        let folder = build_dir(&format!("python/{package}"))?;
        if folder.read_dir()?.next().is_none() {
            eprintln!("Installing {package} with pip into {}", folder.display());
            let mut pip = Command::new("python3");
            pip.args(["-m", "pip", "install", "--quiet", package, "--target"]).arg(&folder);
            run(pip.env("PIP_ROOT_USER_ACTION", "ignore"))
                .context("this needs Python 3 with pip")?;
        }
        Ok(folder)
    };
    Ok(std::env::join_paths(packages.iter().map(install).collect::<Result<Vec<_>>>()?)?)
}

/// A `PYTHONPATH` with independent code for LMS, CBOR and AES.
pub fn python_peers() -> Result<OsString> {
    python_path(&PEERS)
}

/// A `PYTHONPATH` with those and `imgtool.main`, which is MCUboot's signing tool.
pub fn imgtool() -> Result<OsString> {
    python_path(&[&["imgtool==2.5.0"], &PEERS[..]].concat())
}

/// The path of a program from the crate registry, such as `cargo-fuzz`.
pub fn cargo_tool(name: &str) -> Result<PathBuf> {
    if is_installed(name) {
        return Ok(name.into());
    }
    let folder = build_dir("tools")?;
    let program = folder.join("bin").join(name);
    if !program.exists() {
        eprintln!("Installing {name} into {}", folder.display());
        let mut install =
            project::cargo(&format!("install --quiet --locked --debug {name} --root"));
        run(install.arg(&folder).env("CARGO_TARGET_DIR", folder.join("build")))?;
    }
    Ok(program)
}

/// Installs `package` from conda-forge into `prefix`, if this machine has a tool for that.
pub(super) fn conda_install(package: &str, options: &[&str], prefix: &Path) -> Result<()> {
    let Some(conda) = ["micromamba", "mamba", "conda"].into_iter().find(|c| is_installed(c)) else {
        return Ok(());
    };
    eprintln!("Installing {package} from conda-forge into {}", prefix.display());
    let mut create = Command::new(conda);
    create.args(["create", "-y", "-q", "--override-channels", "-c", "conda-forge", package]);
    run(create.args(options).arg("-p").arg(prefix).stdout(io::stderr()))
}

/// An OpenSSL that has ML-DSA, which came with 3.5, if one can be had.
pub fn openssl() -> Result<Option<PathBuf>> {
    let _turn = super::one_at_a_time();
    let prefix = build_dir("conda")?.join("openssl");
    let has_ml_dsa = |program: &PathBuf| {
        let listed = Command::new(program).args(["list", "-signature-algorithms"]).output();
        listed.is_ok_and(|list| String::from_utf8_lossy(&list.stdout).contains("ML-DSA-44"))
    };
    let find = || ["openssl".into(), prefix.join("bin/openssl")].into_iter().find(has_ml_dsa);
    if find().is_none() {
        conda_install("openssl>=3.5", &[], &prefix)?;
    }
    Ok(find())
}

/// A mosquitto on an OpenSSL that has ML-DSA, if one can be had. Those of distributions lack that.
pub fn mosquitto() -> Result<Option<PathBuf>> {
    let _turn = super::one_at_a_time();
    let prefix = build_dir("conda")?.join("mosquitto");
    let program = prefix.join("sbin/mosquitto");
    if !program.exists() {
        conda_install("mosquitto", &["openssl>=3.5"], &prefix)?;
    }
    Ok(program.exists().then_some(program))
}

/// A Go whose TLS has X25519MLKEM768, which came with 1.24, if one can be had.
pub fn go() -> Result<Option<PathBuf>> {
    let _turn = super::one_at_a_time();
    let prefix = build_dir("conda")?.join("go");
    let has_ml_kem = |program: &PathBuf| {
        Command::new(program)
            .args(["list", "crypto/mlkem"])
            .output()
            .is_ok_and(|it| it.status.success())
    };
    let find = || ["go".into(), prefix.join("bin/go")].into_iter().find(has_ml_kem);
    if find().is_none() {
        conda_install("go-nocgo>=1.24", &[], &prefix)?;
    }
    Ok(find())
}
