//! The table of boards.

/// A board that the firmware runs on.
#[derive(Debug)]
pub struct Board {
    /// What `--board` calls it.
    pub name: &'static str,
    /// The Rust target.
    pub target: &'static str,
    /// The value of `cfg(board)`, by which `drivers` picks its file.
    pub module: &'static str,
    /// The SHA-256 kernel that the library must choose there.
    pub kernel: &'static str,
    /// Where the program goes.
    pub flash: Region,
    /// Where its statics and its stack go.
    pub ram: Region,
    /// Where the host puts keys, signatures and images, apart from the program.
    pub input: Region,
    /// What runs it.
    pub runner: Runner,
}

/// A range of addresses.
#[derive(Debug, Clone, Copy)]
pub struct Region {
    /// The first address.
    pub start: u32,
    /// The number of bytes.
    pub len: u32,
}

/// What runs a board's firmware.
#[derive(Debug, Clone, Copy)]
pub enum Runner {
    /// An emulator, which counts instructions. The log goes through semihosting.
    Qemu {
        /// The emulator's command.
        program: &'static str,
        /// Its arguments that choose the machine.
        machine: &'static [&'static str],
    },
    /// A debug probe on a real board, which counts cycles. The log goes through RTT.
    ProbeRs {
        /// probe-rs's name for the chip.
        chip: &'static str,
        /// What its ROM looks for in flash.
        boot: Boot,
    },
}

/// What a chip needs in flash to start a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Boot {
    /// Only the vector table, or the first instruction.
    Plain,
    /// 256 bytes that set up the flash interface, before the vector table.
    Rp2040,
    /// An image definition, within the first 4 KiB.
    Rp2350,
    /// Eight magic bytes. The ROM then maps the flash twice: for code, and at [`ESP32C3_DATA`].
    Esp32c3,
}

/// Where an ESP32-C3 reads its flash as data.
pub const ESP32C3_DATA: u32 = 0x3C00_0000;

const fn kib(start: u32, kib: u32) -> Region {
    Region { start, len: kib * 1024 }
}

/// The boards that the tests and the benchmarks cover.
pub const BOARDS: &[Board] = &[
    Board {
        name: "qemu-m0",
        target: "thumbv6m-none-eabi",
        module: "microbit",
        kernel: "thumb1",
        flash: kib(0, 192),
        ram: kib(0x2000_0000, 16),
        input: kib(0x3_0000, 64),
        runner: Runner::Qemu { program: "qemu-system-arm", machine: &["-M", "microbit"] },
    },
    Board {
        name: "qemu-m3",
        target: "thumbv7m-none-eabi",
        module: "mps2",
        kernel: "thumb2",
        flash: kib(0, 1024),
        ram: kib(0x2000_0000, 256),
        input: kib(0x2100_0000, 16 * 1024),
        runner: Runner::Qemu { program: "qemu-system-arm", machine: &["-M", "mps2-an385"] },
    },
    Board {
        name: "qemu-m4",
        target: "thumbv7em-none-eabihf",
        module: "mps2",
        kernel: "thumb2",
        flash: kib(0, 1024),
        ram: kib(0x2000_0000, 256),
        input: kib(0x2100_0000, 16 * 1024),
        runner: Runner::Qemu { program: "qemu-system-arm", machine: &["-M", "mps2-an386"] },
    },
    // It starts in the secure state, and these are the secure addresses.
    Board {
        name: "qemu-m33",
        target: "thumbv8m.main-none-eabihf",
        module: "mps2_an505",
        kernel: "thumb2",
        flash: kib(0x1000_0000, 1024),
        ram: kib(0x3800_0000, 256),
        input: kib(0x8000_0000, 16 * 1024),
        runner: Runner::Qemu { program: "qemu-system-arm", machine: &["-M", "mps2-an505"] },
    },
    Board {
        name: "qemu-rv32",
        target: "riscv32imac-unknown-none-elf",
        module: "virt",
        kernel: "rv32",
        flash: kib(0x8000_0000, 1024),
        ram: kib(0x8010_0000, 256),
        input: kib(0x8100_0000, 16 * 1024),
        runner: Runner::Qemu {
            program: "qemu-system-riscv32",
            machine: &["-M", "virt", "-bios", "none"],
        },
    },
    Board {
        name: "nrf52840-dk",
        target: "thumbv7em-none-eabihf",
        module: "nrf52840",
        kernel: "thumb2",
        flash: kib(0, 256),
        ram: kib(0x2000_0000, 256),
        input: kib(0x4_0000, 768),
        runner: Runner::ProbeRs { chip: "nRF52840_xxAA", boot: Boot::Plain },
    },
    Board {
        name: "stm32f4-discovery",
        target: "thumbv7em-none-eabihf",
        module: "stm32f407",
        kernel: "thumb2",
        flash: kib(0x0800_0000, 256),
        ram: kib(0x2000_0000, 128),
        input: kib(0x0804_0000, 768),
        runner: Runner::ProbeRs { chip: "STM32F407VG", boot: Boot::Plain },
    },
    Board {
        name: "pico",
        target: "thumbv6m-none-eabi",
        module: "rp2040",
        kernel: "thumb1",
        flash: kib(0x1000_0000, 512),
        ram: kib(0x2000_0000, 256),
        input: kib(0x1008_0000, 1536),
        runner: Runner::ProbeRs { chip: "RP2040", boot: Boot::Rp2040 },
    },
    Board {
        name: "pico2",
        target: "thumbv8m.main-none-eabihf",
        module: "rp2350",
        kernel: "thumb2",
        flash: kib(0x1000_0000, 512),
        ram: kib(0x2000_0000, 512),
        input: kib(0x1008_0000, 1536),
        runner: Runner::ProbeRs { chip: "RP235x", boot: Boot::Rp2350 },
    },
    Board {
        name: "longan-nano",
        target: "riscv32imac-unknown-none-elf",
        module: "gd32vf103",
        kernel: "rv32",
        flash: kib(0x0800_0000, 96),
        ram: kib(0x2000_0000, 32),
        input: kib(0x0801_8000, 32),
        runner: Runner::ProbeRs { chip: "GD32VF103CBT6", boot: Boot::Plain },
    },
    Board {
        name: "esp32c3",
        target: "riscv32imc-unknown-none-elf",
        module: "esp32c3",
        kernel: "rv32",
        flash: kib(0x4200_0000, 512),
        ram: kib(0x3FC8_0000, 312),
        input: kib(ESP32C3_DATA + 0x8_0000, 1536),
        runner: Runner::ProbeRs { chip: "esp32c3", boot: Boot::Esp32c3 },
    },
];

/// An STM32F405, which only the TLS demo runs on.
pub const NETDUINO_PLUS_2: Board = Board {
    name: "netduinoplus2",
    target: "thumbv7em-none-eabihf",
    module: "netduinoplus2",
    kernel: "thumb2",
    flash: kib(0x0800_0000, 768),
    ram: kib(0x2000_0000, 128),
    input: kib(0x080C_0000, 256),
    runner: Runner::Qemu { program: "qemu-system-arm", machine: &["-M", "netduinoplus2"] },
};

impl Board {
    /// Every board that firmware can be built for.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        BOARDS.iter().chain([&NETDUINO_PLUS_2])
    }

    /// The board with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|board| board.name == name)
    }

    /// Whether the firmware has a driver for its UART, and so the feature `host`.
    pub fn has_uart(&self) -> bool {
        ["mps2", "netduinoplus2", "virt"].contains(&self.module)
    }

    /// What its ROM looks for in flash.
    pub fn boot(&self) -> Boot {
        match self.runner {
            Runner::Qemu { .. } => Boot::Plain,
            Runner::ProbeRs { boot, .. } => boot,
        }
    }

    /// Where a probe writes the byte that the core reads at `address`.
    pub fn programming_address(&self, address: u32) -> u32 {
        if self.boot() == Boot::Esp32c3 { address % (4 << 20) } else { address }
    }

    /// Whether it runs under QEMU.
    pub fn is_emulated(&self) -> bool {
        matches!(self.runner, Runner::Qemu { .. })
    }
}
