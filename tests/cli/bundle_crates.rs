//! Bundles that take in crates from the registry.
