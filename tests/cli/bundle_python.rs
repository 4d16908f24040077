//! Bundles of Python solutions and their modules.
