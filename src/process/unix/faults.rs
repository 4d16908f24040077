//! The signals that end a program, as faults.

use crate::model::Fault;

pub fn fault_of(signal: i32) -> Fault {
    match signal {
        libc::SIGSEGV => Fault::InvalidAccess,
        libc::SIGBUS => Fault::BusError,
        libc::SIGFPE => Fault::Arithmetic,
        libc::SIGILL => Fault::IllegalInstruction,
        libc::SIGTRAP => Fault::Trap,
        libc::SIGABRT => Fault::Abort,
        libc::SIGKILL => Fault::Killed,
        libc::SIGTERM => Fault::Terminated,
        libc::SIGPIPE => Fault::BrokenPipe,
        libc::SIGXFSZ => Fault::FileTooLarge,
        _ => Fault::Other(signal),
    }
}

/// The name of its signal, and what that usually means for a contestant.
pub fn describe_fault(fault: Fault) -> String {
    match fault {
        Fault::InvalidAccess | Fault::StackOverflow => "SIGSEGV (invalid memory access)".into(),
        Fault::BusError => "SIGBUS (invalid memory access)".into(),
        Fault::Arithmetic => "SIGFPE (division by zero, or its overflow)".into(),
        Fault::IllegalInstruction => {
            "SIGILL (illegal instruction, such as a missing return)".into()
        }
        Fault::Trap => "SIGTRAP".into(),
        Fault::Abort => "SIGABRT (aborted)".into(),
        Fault::Killed => "SIGKILL".into(),
        Fault::Terminated => "SIGTERM".into(),
        Fault::BrokenPipe => "SIGPIPE (wrote to a closed pipe)".into(),
        Fault::FileTooLarge => "SIGXFSZ (wrote too large a file)".into(),
        Fault::Other(signal) => format!("signal {signal}"),
    }
}
