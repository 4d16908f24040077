//! What source a judge accepts, and how it builds and starts a program.

use crate::model::Bytes;

/// What a judge accepts. `None` means that it is not known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceRules {
    /// The Rust edition that the judge compiles with, as a year.
    pub edition: Option<u16>,
    /// The crates that the judge provides, named as in a `use`.
    pub crates: Vec<String>,
    /// The largest source file.
    pub size_limit: Option<Bytes>,
}

#[derive(Clone, Copy)]
pub struct JudgeCompilers {
    /// What it defines in C and C++ besides `ONLINE_JUDGE`, if that is known.
    pub c_macros: Option<&'static [&'static str]>,
    /// Whether `ONLINE_JUDGE` is a `cfg` in Rust.
    pub has_rust_cfg: bool,
    /// Whether `ONLINE_JUDGE` is a property in Java.
    pub has_java_property: bool,
    pub java_class: JavaClass,
    /// Words of the form `name=version`.
    pub(super) crates: &'static str,
}

/// Which class a judge starts.
#[derive(Clone, Copy, PartialEq)]
pub enum JavaClass {
    /// It saves every file as `Main.java`.
    Main,
    /// The one that the file is named after.
    OfFile,
    Unknown,
}

impl JudgeCompilers {
    pub const UNKNOWN: Self = Self {
        c_macros: None,
        has_rust_cfg: true,
        has_java_property: true,
        java_class: JavaClass::Unknown,
        crates: "",
    };

    /// Most judges define only `ONLINE_JUDGE`, and not for Rust.
    pub(super) const USUAL: Self =
        Self { c_macros: Some(&[]), has_rust_cfg: false, ..Self::UNKNOWN };

    /// The name and version of each crate that it is known to provide.
    pub fn crates(&self) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        self.crates.split_whitespace().filter_map(|entry| entry.split_once('='))
    }
}
