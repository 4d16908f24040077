//! The limits that a program is judged by, and the hard limits at which it is stopped.

use std::time::Duration;

use crate::model::{Bytes, Limits, Problem, Program};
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
pub const JURY_STACK: Bytes = Bytes::mib(512);

/// The checks of the debug build make each frame larger.
pub fn solution_stack(stated: Limits, is_debug: bool) -> Bytes {
    if is_debug { Bytes(3 * stated.memory.0).min(LARGEST_SPECIAL_STACK) } else { stated.memory }
}

/// A program with its limits filled into its command.
#[derive(Clone)]
pub struct LimitedProgram {
    pub program: Program,
    pub limits: Limits,
    pub hard_limits: HardLimits,
}

impl LimitedProgram {
    pub fn solution(program: &Program, stated: Limits) -> Self {
        let (mut limits, stack) = (stated, solution_stack(stated, program.is_debug));
        // The checks of the debug build must not cost a verdict.
        if program.is_debug {
            limits.time *= 5;
            limits.memory = Bytes(4 * stated.memory.0 + Bytes::mib(256).0);
        }
        // Nobody is shown the time of a forked run.
        let cpu = limits.time.mul_f64(if program.forking.is_some() { 1.0 } else { OVERRUN });
        let memory = Bytes(limits.memory.0 + (limits.memory.0 / 2).min(LARGEST_MEMORY_OVERRUN.0));
        let (idle, output) = (cpu + IDLE_GRACE, limits.output);
        Self::new(program, limits, HardLimits { cpu, idle, memory, stack, output })
    }

    /// For a checker, interactor, validator or generator.
    pub fn jury(program: &Program, problem: &Problem) -> Self {
        let stated = problem.limits;
        let cpu = problem.options.jury_time.max(5 * stated.time);
        let memory = stated.memory.max(Bytes::mib(2048));
        let output = stated.output.max(Bytes::mib(256));
        let idle = stated.time.clamp(Duration::from_secs(2), Duration::from_secs(10));
        let (idle, stack) = (idle.mul_f64(OVERRUN), JURY_STACK);
        let limits = Limits { time: cpu, memory, output };
        Self::new(program, limits, HardLimits { cpu, idle, memory, stack, output })
    }

    fn new(program: &Program, limits: Limits, hard_limits: HardLimits) -> Self {
        let memory = limits.memory.as_mib();
        let heap = memory.saturating_sub(RUNTIME_MEMORY.as_mib()).max(16);
        let stack = hard_limits.stack.min(LARGEST_SPECIAL_STACK).as_mib().max(1);
        let placeholders = [
            ("{memory}", memory.max(8).to_string()),
            ("{heap}", heap.to_string()),
            ("{heap_bytes}", format!("{:#x}", Bytes::mib(heap).0)),
            ("{stack}", stack.to_string()),
        ];
        let filled = |text: &str| {
            placeholders.iter().fold(text.to_owned(), |text, (name, size)| text.replace(name, size))
        };
        let mut program = program.clone();
        for word in &mut program.command {
            if let Some(text) = word.to_str() {
                *word = filled(text).into();
            }
        }
        for (_, value) in &mut program.environment {
            *value = filled(value);
        }
        Self { program, limits, hard_limits }
    }
}
