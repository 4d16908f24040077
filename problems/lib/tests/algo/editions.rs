//! Judges compile a bundle with their own edition. DOMjudge sets none by default, so it uses 2015.

use std::process::Command;

#[test]
fn compiles_without_warnings_in_every_edition() {
    for edition in ["2015", "2018", "2021", "2024"] {
        let rustc = Command::new("rustc")
            .args(["--crate-type=lib", "--emit=metadata", "-Dwarnings"])
            .args(["-Dmissing-docs", "--edition", edition])
            .args(["--out-dir", env!("CARGO_TARGET_TMPDIR")])
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/src/lib.rs"))
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&rustc.stderr);
        assert!(rustc.status.success(), "edition {edition}: {errors}");
    }
}
