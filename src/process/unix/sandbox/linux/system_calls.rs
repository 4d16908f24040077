//! The seccomp filter: the system calls that would reach past Landlock.

use std::io;

use libc::{c_long, sock_filter};

/// They fail with "Operation not permitted".
const REFUSED: &[c_long] = &[
    // The network, and local servers behind Unix sockets.
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_bind,
    // It makes other calls where a filter cannot see them.
    libc::SYS_io_uring_setup,
    // The kernel's store of credentials.
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    // Landlock does not cover a file's permissions, owner, times and attributes.
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // Memory and queues that other processes share, and that outlive the run.
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
];

/// Older forms of the same calls.
#[cfg(target_arch = "x86_64")]
const REFUSED_HERE: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(target_arch = "aarch64")]
const REFUSED_HERE: &[c_long] = &[];

const FCHMODAT2: c_long = 452;
/// Later calls, some of which change files, fail as they would on Linux 6.12. So do those of the
/// x32 interface, whose numbers are higher still.
const LAST_KNOWN: u32 = 462;

/// `TIOCSTI` and `TIOCLINUX` type into the user's terminal. `FS_IOC_SETFLAGS` and
/// `FS_IOC_FSSETXATTR` change a file that is open only for reading.
const REFUSED_IOCTLS: [u32; 4] = [0x5412, 0x541C, 0x4008_6602, 0x401C_5820];

/// `AUDIT_ARCH_X86_64` or `AUDIT_ARCH_AARCH64`. Under any other, the numbers mean other calls.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xC000_003E } else { 0xC000_00B7 };

/// Offsets in `seccomp_data`. Both architectures are little-endian, so the last is a low half.
const NUMBER: u32 = 0;
const CALLERS_ARCHITECTURE: u32 = 4;
const SECOND_ARGUMENT: u32 = 24;

pub fn check() -> Result<(), String> {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the call only reads the number that it is pointed to.
    match unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &action) } {
        0 => Ok(()),
        _ => Err("it needs seccomp, which this kernel lacks or a container blocks".into()),
    }
}

pub struct Filter(Vec<sock_filter>);

impl Filter {
    pub fn new() -> Self {
        let allow = return_action(libc::SECCOMP_RET_ALLOW);
        let [refuse, unknown] = [libc::EPERM, libc::ENOSYS]
            .map(|error| return_action(libc::SECCOMP_RET_ERRNO | error as u32));
        let mut code =
            vec![load(CALLERS_ARCHITECTURE), jump(libc::BPF_JEQ, ARCHITECTURE, 1, 0), unknown];
        code.extend([load(NUMBER), jump(libc::BPF_JGT, LAST_KNOWN, 0, 1), unknown]);
        for &call in REFUSED.iter().chain(REFUSED_HERE) {
            code.extend(when(call as u32, &[refuse]));
        }

        let mut ioctl = vec![load(SECOND_ARGUMENT)];
        ioctl.extend(REFUSED_IOCTLS.iter().flat_map(|&request| when(request, &[refuse])));
        ioctl.push(allow);
        code.extend(when(libc::SYS_ioctl as u32, &ioctl));

        // Runtimes talk to their children through a pair of sockets. One for datagrams could also
        // send to any address.
        let type_mask = instruction(libc::BPF_ALU | libc::BPF_AND | libc::BPF_K, 0xF);
        let mut pair = vec![load(SECOND_ARGUMENT), type_mask];
        pair.extend(when(libc::SOCK_STREAM as u32, &[allow]));
        pair.extend(when(libc::SOCK_SEQPACKET as u32, &[allow]));
        pair.push(refuse);
        code.extend(when(libc::SYS_socketpair as u32, &pair));
        code.push(allow);
        Self(code)
    }

    /// Restricts the calling process, permanently. Landlock has already set `no_new_privs`.
    pub fn enforce(&self) -> io::Result<()> {
        let program =
            libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_ptr().cast_mut() };
        // Some kernels would otherwise switch off speculative stores, which changes a solution's time.
        let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: the kernel only reads `program` and the instructions that it points to.
        match unsafe {
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
        } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

/// Runs `body` if the value that was loaded last is `value`.
fn when(value: u32, body: &[sock_filter]) -> Vec<sock_filter> {
    [&[jump(libc::BPF_JEQ, value, 0, body.len() as u8)], body].concat()
}

fn load(offset: u32) -> sock_filter {
    instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)
}

fn return_action(action: u32) -> sock_filter {
    instruction(libc::BPF_RET | libc::BPF_K, action)
}

/// Skips one number of instructions if the comparison holds, and another if not.
fn jump(comparison: u32, value: u32, if_true: u8, if_false: u8) -> sock_filter {
    let plain = instruction(libc::BPF_JMP | comparison | libc::BPF_K, value);
    sock_filter { jt: if_true, jf: if_false, ..plain }
}

fn instruction(code: u32, value: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k: value }
}
