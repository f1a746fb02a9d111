//! Building a CMake project for a core, and running its programs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pqmote_boards::{Board, Runner};
use pqmote_checks::boards;
use pqmote_runner::project::{self, Captured, build_dir, root};
use pqmote_runner::setup;

/// Where `examples/c/board` has its slot, from the start of the flash.
const SLOT_OFFSET: u32 = 0x2_0000;

#[derive(Clone, Copy)]
pub struct Core {
    /// Its `PQMOTE_CORE`.
    pub name: &'static str,
    /// Its Rust target and its board, unless it is the host.
    pub chip: Option<(&'static str, &'static str)>,
}

const fn chip(name: &'static str, target: &'static str, board: &'static str) -> Core {
    Core { name, chip: Some((target, board)) }
}

pub const M4: Core = chip("cortex-m4-hard", "thumbv7em-none-eabihf", "qemu-m4");

/// Of two for one board, the demo takes the first.
pub const CORES: [Core; 8] = [
    M4,
    chip("cortex-m4-soft", "thumbv7em-none-eabi", "qemu-m4"),
    chip("cortex-m0", "thumbv6m-none-eabi", "qemu-m0"),
    chip("cortex-m3", "thumbv7m-none-eabi", "qemu-m3"),
    chip("cortex-m33-hard", "thumbv8m.main-none-eabihf", "qemu-m33"),
    chip("cortex-m33-soft", "thumbv8m.main-none-eabi", "qemu-m33"),
    chip("rv32imac", "riscv32imac-unknown-none-elf", "qemu-rv32"),
    Core { name: "host", chip: None },
];

pub struct Build {
    core: Core,
    source: PathBuf,
    pub folder: PathBuf,
}

impl Build {
    /// Installs the tools. `name` keeps the steps' folders apart, since they may run at once.
    pub fn new(name: &str, source: &str, core: Core) -> Result<Self> {
        setup::c_tools(core.chip.map(|(target, _)| target))?;
        let folder = build_dir(&format!("c/{name}-{}", core.name))?;
        Ok(Self { core, source: root().join(source), folder })
    }

    pub fn board(&self) -> Result<&'static Board> {
        boards::named(self.core.chip.context("the host is no board")?.1)
    }

    /// Writes `header` into the build folder, and builds the programs.
    pub fn make(&self, (header, text): (&str, &[u8]), programs: &[&str]) -> Result<()> {
        fs::write(self.folder.join(header), text)?;
        let mut configure = project::command("cmake");
        configure.args(["--log-level=ERROR", "-S"]).arg(&self.source).arg("-B").arg(&self.folder);
        configure.arg(format!("-DPQMOTE_CORE={}", self.core.name));
        configure.arg(format!("-DPQMOTE_CARGO_DIR={}", build_dir("c/cargo")?.display()));
        if let Some((target, _)) = self.core.chip {
            let (flag, toolchain) =
                (setup::sysroot_flag(target)?, root().join("examples/c/board/toolchain.cmake"));
            configure.arg(format!("-DPQMOTE_RUSTFLAGS={}", flag.unwrap_or_default()));
            configure.arg(format!("-DCMAKE_TOOLCHAIN_FILE={}", toolchain.display()));
        }
        let mut build = project::command("cmake");
        build.arg("--build").arg(&self.folder).arg("--target").args(programs);
        for mut step in [configure, build] {
            let output = step.output()?;
            let [said, warned] =
                [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
            ensure!(
                output.status.success() && !warned.contains("warning"),
                "{}:\n{said}{warned}",
                self.core.name
            );
        }
        Ok(())
    }

    pub fn read(&self, file: &str) -> Result<Vec<u8>> {
        project::read(&self.folder.join(file))
    }

    /// Runs a program, perhaps with an image in its slot. Returns its exit status and what it printed.
    pub fn run(&self, program: &str, image: Option<&[u8]>) -> Result<(Option<i32>, String)> {
        let mut command = Command::new(self.folder.join(program));
        if self.core.chip.is_some() {
            let board = self.board()?;
            let Runner::Qemu { program: qemu, machine } = board.runner else {
                anyhow::bail!("{} is not emulated", board.name)
            };
            setup::qemu(qemu)?;
            command = Command::new(qemu);
            command.args(machine).args(["-display", "none", "-semihosting", "-kernel", program]);
            if machine.contains(&"microbit") && image.is_none() {
                // The tests of signing need more than the micro:bit has. The demo does not.
                command.args(["-global", "nrf51-soc.sram-size=65536"]);
            }
            if let Some(image) = image {
                fs::write(self.folder.join("slot.bin"), image)?;
                let slot = board.flash.start + SLOT_OFFSET;
                command.args([
                    "-device",
                    &format!("loader,file=slot.bin,addr={slot:#x},force-raw=on"),
                ]);
            }
        }
        let Captured { status, stdout, stderr } =
            project::capture(command.current_dir(&self.folder), Duration::from_secs(120))?;
        // QEMU prints a guest's output on either stream.
        let said = format!("{}{stderr}", String::from_utf8_lossy(&stdout));
        Ok((status.and_then(|it| it.code()), said.trim().into()))
    }
}
