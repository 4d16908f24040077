//! The exception codes that end a program, as faults.

use windows_sys::Win32::Foundation::{
    STATUS_ACCESS_VIOLATION, STATUS_BREAKPOINT, STATUS_CONTROL_C_EXIT, STATUS_DLL_NOT_FOUND,
    STATUS_ENTRYPOINT_NOT_FOUND, STATUS_FATAL_APP_EXIT, STATUS_HEAP_CORRUPTION,
    STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_INTEGER_OVERFLOW,
    STATUS_PRIVILEGED_INSTRUCTION, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};

use crate::model::{Ending, Fault};

/// An exception of .NET that nothing has caught.
const DOTNET_EXCEPTION: i32 = 0xE043_4352_u32.cast_signed();

/// A crash is only an exit status here: the code of the exception.
pub fn ending_of(status: u32) -> Ending {
    Ending::Crashed(match status.cast_signed() {
        STATUS_ACCESS_VIOLATION => Fault::InvalidAccess,
        STATUS_STACK_OVERFLOW => Fault::StackOverflow,
        STATUS_INTEGER_DIVIDE_BY_ZERO | STATUS_INTEGER_OVERFLOW => Fault::Arithmetic,
        STATUS_ILLEGAL_INSTRUCTION | STATUS_PRIVILEGED_INSTRUCTION => Fault::IllegalInstruction,
        STATUS_BREAKPOINT => Fault::Trap,
        // In spite of its name, the first is how `abort` ends a program.
        STATUS_STACK_BUFFER_OVERRUN | STATUS_FATAL_APP_EXIT | DOTNET_EXCEPTION => Fault::Abort,
        STATUS_CONTROL_C_EXIT => Fault::Terminated,
        // The system's own errors. Other negative numbers are a program's, as in `return -1`.
        code if status >> 16 == 0xC000 => Fault::Other(code),
        code => return Ending::Exited(code),
    })
}

/// The name of its exception, and what that usually means for a contestant.
pub fn describe_fault(fault: Fault) -> String {
    let name = match fault {
        Fault::InvalidAccess | Fault::BusError => "access violation (invalid memory access)",
        Fault::StackOverflow => "stack overflow",
        Fault::Arithmetic => "division by zero, or its overflow",
        Fault::IllegalInstruction => "illegal instruction (such as a missing return)",
        Fault::Trap => "breakpoint",
        Fault::Abort => "aborted",
        Fault::Killed | Fault::Terminated => "interrupted",
        Fault::BrokenPipe => "wrote to a closed pipe",
        Fault::FileTooLarge => "wrote too large a file",
        Fault::Other(STATUS_HEAP_CORRUPTION) => "heap corruption (such as a write past an array)",
        Fault::Other(STATUS_DLL_NOT_FOUND | STATUS_ENTRYPOINT_NOT_FOUND) => {
            "a DLL is missing or has the wrong version (put the compiler's folder first on PATH)"
        }
        Fault::Other(code) => return format!("exception {code:#010X}"),
    };
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_is_told_from_a_status_that_the_program_chose() {
        for (status, name) in [
            (0xC000_0005, "access violation (invalid memory access)"),
            (0xC000_00FD, "stack overflow"),
            (0xC000_0094, "division by zero, or its overflow"),
            (0xC000_0409, "aborted"),
            (0xC000_0017, "exception 0xC0000017"),
        ] {
            let Ending::Crashed(fault) = ending_of(status) else { panic!("{status:#X}") };
            assert_eq!(describe_fault(fault), name);
        }
        for status in [0, 3, 256, -1_i32] {
            assert_eq!(ending_of(status.cast_unsigned()), Ending::Exited(status));
        }
    }
}
