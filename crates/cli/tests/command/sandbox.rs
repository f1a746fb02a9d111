//! A folder to run the command in, with a ledger outside it.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::rc::Rc;

use serde_json::Value;
use tempfile::TempDir;

pub const PQMOTE: &str = env!("CARGO_BIN_EXE_pqmote");

pub struct Sandbox {
    root: Rc<TempDir>,
    machine: &'static str,
    variables: Vec<(&'static str, String)>,
}

impl Sandbox {
    /// Holds the file `fw`.
    pub fn new() -> Self {
        let sandbox = Self {
            root: tempfile::tempdir().unwrap().into(),
            machine: "state",
            variables: Vec::new(),
        };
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

    /// The same folder, on a machine with a ledger of its own.
    pub fn on(&self, machine: &'static str) -> Self {
        Self { root: self.root.clone(), machine, variables: self.variables.clone() }
    }

    /// The same folder, with one more variable in the environment.
    pub fn with(&self, variable: &'static str, value: &str) -> Self {
        let mut sandbox = self.on(self.machine);
        sandbox.variables.push((variable, value.into()));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn state(&self) -> PathBuf {
        self.root.path().join(self.machine)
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

    #[cfg(unix)]
    pub fn mode(&self, name: &str) -> u32 {
        std::os::unix::fs::MetadataExt::mode(&self.path(name).metadata().unwrap()) & 0o777
    }

    /// Whether only its owner may use the file, where the system has modes.
    pub fn is_private(&self, name: &str) -> bool {
        cfg_select! {
            unix => { self.mode(name) == 0o600 }
            _ => { self.has(name) }
        }
    }

    /// Where the system has no modes, only the owner's right to write counts.
    pub fn chmod(&self, name: &str, mode: u32) {
        let mut permissions = self.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(mode & 0o200 == 0);
        #[cfg(unix)]
        std::os::unix::fs::PermissionsExt::set_mode(&mut permissions, mode);
        fs::set_permissions(self.path(name), permissions).unwrap();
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
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"PQMOTE_"))
        {
            command.env_remove(name);
        }
        command.envs(self.variables.clone());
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

    /// Runs a shell script, in which `"$0"` is the command, and returns what it said.
    #[cfg(unix)]
    #[track_caller]
    pub fn shell(&self, script: &str) -> String {
        let output = self.program("sh").args(["-ec", script, PQMOTE]).output().unwrap();
        assert!(output.status.success(), "{script}: {}", said(&output));
        said(&output)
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
