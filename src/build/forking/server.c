// The fork server of a compiled program. It stops the program before its own initialisers, and
// lets a copy go on from there for each run. `process/unix/fork_server.rs` describes the protocol.

#define _GNU_SOURCE
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef __GLIBC__
#error "only glibc gives the program's arguments to a constructor"
#endif

// These are in coverage.c, if that is linked in too.
__attribute__((weak)) void __judge_map_coverage(int file);
__attribute__((weak)) void __judge_start_coverage(void);

struct report {
    int64_t status, cpu_microseconds, peak_kib, has_leftovers;
};

static void send_report(int supervisor, struct report report) {
    if (send(supervisor, &report, sizeof report, MSG_NOSIGNAL) != sizeof report) _exit(1);
}

static struct report wait_for(pid_t child) {
    int status;
    struct rusage usage;
    for (pid_t ended; (ended = wait4(-1, &status, 0, &usage)) != child;) {
        if (ended < 0 && errno != EINTR) _exit(1);
    }
    int64_t seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
    int64_t cpu = seconds * 1000000 + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    return (struct report){status, cpu, usage.ru_maxrss, waitpid(-1, NULL, WNOHANG | __WALL) >= 0};
}

// Every run has as many arguments as the server, so they can be replaced where they are.
static void receive_run(int supervisor, int argc, char **argv) {
    static char words[16 << 10];
    int streams[3];
    _Alignas(struct cmsghdr) char attached[CMSG_SPACE(sizeof streams)];
    struct iovec body = {words, sizeof words};
    struct msghdr message = {.msg_iov = &body, .msg_iovlen = 1};
    message.msg_control = attached;
    message.msg_controllen = sizeof attached;
    if (recvmsg(supervisor, &message, 0) <= 0 || !CMSG_FIRSTHDR(&message)) _exit(1);
    close(supervisor);
    memcpy(streams, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof streams);
    for (int stream = 0; stream < 3; stream++) {
        dup2(streams[stream], stream);
        close(streams[stream]);
    }
    char *word = words;
    for (int index = 0; index < argc; index++) {
        argv[index] = word;
        while (*word++) {}
    }
}

// The priorities that a program may use start at 101.
__attribute__((constructor(100))) static void serve(int argc, char **argv) {
    int supervisor, coverage;
    const char *files = getenv("JUDGE_FORK_SERVER");
    if (!files || sscanf(files, "%d %d", &supervisor, &coverage) != 2) return;
    unsetenv("JUDGE_FORK_SERVER");
    if (__judge_map_coverage) __judge_map_coverage(coverage);
    close(coverage);

    send_report(supervisor, (struct report){0});
    for (pid_t child; (child = fork()) != 0;) {
        if (child < 0) _exit(1);
        send_report(supervisor, wait_for(child));
    }
    receive_run(supervisor, argc, argv);
    if (__judge_start_coverage) __judge_start_coverage();
    errno = 0;
}
