//! Installs what a task needs and the machine lacks, and says so first.

mod packages;
mod targets;

pub use packages::{
    busybox, c_tools, cargo_tool, component, gnutls, go, imgtool, mosquitto, openssl, python_path,
    python_peers, qemu, softhsm, strace, valgrind,
};
pub use targets::{for_target, sysroot_flag, toolchain};

/// Held while something is installed, since steps that run side by side may need the same thing.
fn one_at_a_time() -> impl Sized {
    static INSTALLING: std::sync::Mutex<()> = std::sync::Mutex::new(());
    INSTALLING.lock()
}
