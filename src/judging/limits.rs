//! How far a program may go before it is stopped, given the limits that it is judged by.

use std::ffi::OsString;
use std::time::Duration;

use crate::model::{Bytes, Limits, Program, Rules};
use crate::process::HardLimits;

/// A run goes on to this multiple of its limits, so that a near miss has a real figure.
pub const OVERRUN: f64 = 1.5;
/// Starting up can involve waiting for a disk or a virus scanner, however low the limit is.
const IDLE_GRACE: Duration = Duration::from_millis(500);
const LARGEST_MEMORY_OVERRUN: Bytes = Bytes::mib(256);
/// What a virtual machine needs beside its heap.
const RUNTIME_MEMORY: Bytes = Bytes::mib(48);
/// Neither Java nor the address sanitizer accepts more.
const LARGEST_SPECIAL_STACK: Bytes = Bytes::mib(1024);

/// A program made ready for one problem's limits.
pub struct LimitedProgram {
    pub program: Program,
    pub limits: Limits,
    pub hard_limits: HardLimits,
}

impl LimitedProgram {
    /// A checked build gets more, because the checks themselves must not cost a verdict.
    pub fn limits_of(program: &Program, rules: &Rules) -> Limits {
        let mut limits = rules.limits;
        if program.is_debug {
            limits.time *= 5;
            limits.memory = Bytes(4 * limits.memory.0 + Bytes::mib(256).0);
        }
        limits
    }

    pub fn of_solution(program: &Program, rules: &Rules) -> Self {
        let limits = Self::limits_of(program, rules);
        let stack = match program.is_debug {
            true => Bytes(3 * rules.limits.memory.0).min(LARGEST_SPECIAL_STACK),
            false => limits.memory,
        };
        let cpu = limits.time.mul_f64(OVERRUN);
        let memory = Bytes(limits.memory.0 + (limits.memory.0 / 2).min(LARGEST_MEMORY_OVERRUN.0));
        Self::new(
            program,
            limits,
            HardLimits { cpu, idle: cpu + IDLE_GRACE, memory, stack, output: limits.output },
        )
    }

    /// For a checker, interactor, validator or generator.
    pub fn of_jury(program: &Program, rules: &Rules) -> Self {
        let time = rules.jury_time.max(5 * rules.limits.time);
        let limits = Limits {
            time,
            memory: rules.limits.memory.max(Bytes::mib(2048)),
            output: rules.limits.output.max(Bytes::mib(256)),
        };
        let idle = rules
            .limits
            .time
            .clamp(Duration::from_secs(2), Duration::from_secs(10))
            .mul_f64(OVERRUN);
        Self::new(
            program,
            limits,
            HardLimits {
                cpu: time,
                idle,
                memory: limits.memory,
                stack: Bytes::mib(512),
                output: limits.output,
            },
        )
    }

    fn new(program: &Program, limits: Limits, hard_limits: HardLimits) -> Self {
        let memory = limits.memory.as_mib().max(8).to_string();
        let heap =
            limits.memory.as_mib().saturating_sub(RUNTIME_MEMORY.as_mib()).max(16).to_string();
        let stack = hard_limits.stack.min(LARGEST_SPECIAL_STACK).as_mib().max(1).to_string();
        let fill = |word: &OsString| match word.to_str() {
            Some(word) => word
                .replace("{memory}", &memory)
                .replace("{heap}", &heap)
                .replace("{stack}", &stack)
                .into(),
            None => word.clone(),
        };
        let program =
            Program { command: program.command.iter().map(fill).collect(), ..program.clone() };
        Self { program, limits, hard_limits }
    }
}
