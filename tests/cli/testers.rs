//! A contest's own testing tool.
