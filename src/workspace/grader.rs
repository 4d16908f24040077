//! A contest's grader, which is built together with each solution.
