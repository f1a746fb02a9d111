//! A folder to run the command in, with a ledger outside it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const PQMOTE: &str = env!("CARGO_BIN_EXE_pqmote");

pub struct Sandbox(TempDir);

impl Sandbox {
    /// Holds the file `fw`.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        fs::create_dir(sandbox.path("")).unwrap();
        sandbox.write("fw", b"firmware\r\n\0\xFF");
        sandbox
    }

    /// Also holds the key pair `k`.
    pub fn with_key(levels: &str) -> Self {
        let sandbox = Self::new();
        sandbox.ok(&format!("keygen --out k --levels {levels}"));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn state(&self) -> PathBuf {
        self.0.path().join("state")
    }

    /// The path of the only ledger.
    pub fn ledger(&self) -> PathBuf {
        let ledgers: Vec<_> = fs::read_dir(self.state().join("ledger")).unwrap().collect();
        assert_eq!(ledgers.len(), 1);
        ledgers[0].as_ref().unwrap().path()
    }

    /// Makes this a machine that has never seen a key.
    pub fn forget(&self) {
        fs::remove_dir_all(self.state()).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn copy(&self, from: &str, to: &str) {
        fs::copy(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn mode(&self, name: &str) -> u32 {
        self.path(name).metadata().unwrap().permissions().mode() & 0o777
    }

    pub fn chmod(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }

    pub fn listing(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("")).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("PQMOTE_STATE_DIR", self.state());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(PQMOTE);
        command.args(arguments.split(' '));
        command
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// Everything that the command said, once it has exited with `status`.
    #[track_caller]
    fn expect(&self, status: i32, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(status), "{arguments}: {}", said(&output));
        said(&output)
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.expect(0, arguments)
    }

    #[track_caller]
    pub fn says(&self, status: i32, arguments: &str, words: &str) {
        let said = self.expect(status, arguments);
        assert!(said.contains(words), "{arguments}: expected `{words}` in: {said}");
    }

    /// Fails with status 2 and `cause`, and leaves the key `k` as it was.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, cause: &str) {
        let before = fs::read(self.path("k.key")).ok();
        self.says(2, arguments, cause);
        assert_eq!(fs::read(self.path("k.key")).ok(), before, "{arguments} changed the key");
    }

    #[track_caller]
    pub fn info(&self, name: &str) -> Value {
        let output = self.run(&format!("info --json {name}"));
        assert!(output.status.success(), "{}", said(&output));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    #[track_caller]
    pub fn number(&self, name: &str, field: &str) -> u64 {
        self.info(name)[field].as_u64().unwrap()
    }

    /// The index of `signature`, which must be the key `k`'s signature of `fw`.
    #[track_caller]
    pub fn verified_index(&self, signature: &str) -> u64 {
        self.ok(&format!("verify --pub k.pub fw --sig {signature}"));
        self.number(signature, "index")
    }

    /// Signs `fw` with `key`, and returns the index.
    #[track_caller]
    pub fn sign(&self, key: &str) -> u64 {
        self.ok(&format!("sign --key {key} fw"));
        self.verified_index("fw.sig")
    }
}

pub fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}
