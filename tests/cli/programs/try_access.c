// Tries what its input says, as `ACT PLACE`, and prints whether it could.

#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static char act[20], place[4000];

static int is(const char *name) {
    return !strcmp(act, name);
}

static int attempt(void) {
    struct sockaddr_in port = {AF_INET, htons(atoi(place)), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un path = {AF_UNIX};
    memcpy(path.sun_path, place, sizeof path.sun_path - 1);
    int pair[2];
    if (is("tcp")) return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&port, sizeof port);
    if (is("udp")) return sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&port, sizeof port);
    if (is("unix")) return connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&path, sizeof path);
    if (is("pair")) {
        if (socketpair(AF_UNIX, SOCK_DGRAM, 0, pair)) return -1;
        return sendto(pair[0], "x", 1, 0, (void *)&path, sizeof path);
    }
    if (is("share")) return shmctl(shmget(IPC_PRIVATE, 1, 0600), IPC_RMID, NULL);
    if (is("read")) return open(place, O_RDONLY);
    if (is("write")) return open(place, O_WRONLY | O_CREAT, 0600);
    if (is("empty")) return open(place, O_RDONLY | O_TRUNC);
    if (is("chmod")) return chmod(place, 0700);
    if (is("touch")) return utimensat(AT_FDCWD, place, NULL, 0);
    if (is("link")) return link(place, "link");
    if (is("remove")) return unlink(place);
    if (is("getenv")) return getenv(place) ? 0 : -1;
    if (is("parent")) {
        sprintf(place, "/proc/%d/environ", getppid());
        return open(place, O_RDONLY);
    }
    abort();
}

int main(void) {
    if (scanf("%19s %3999[^\n]", act, place) != 2) abort();
    puts(attempt() < 0 ? "stopped" : "could");
}
