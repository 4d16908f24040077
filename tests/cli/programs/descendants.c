// Uses time or memory somewhere other than in its main thread, as its input says.

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void work(void) {
    while (clock() < CLOCKS_PER_SEC / 10) {}
}

// Slowly, and then it waits, so that only being watched can stop it.
static void *grow(void *unused) {
    for (int i = 0; i < 200; i++) {
        char *volatile block = malloc(1 << 20);
        memset(block, 1, 1 << 20);
        usleep(2000);
    }
    pause();
    return unused;
}

// Returns when the job has ended, without collecting its process.
static void elsewhere(int generations, int grows) {
    int ends[2];
    if (pipe(ends)) abort();
    if (!fork()) {
        if (generations == 2 && fork()) _exit(0);
        if (grows) grow(NULL);
        work();
        _exit(0);
    }
    close(ends[1]);
    if (read(ends[0], ends, 1)) abort();
    close(ends[0]);
}

int main(void) {
    char act[20];
    if (scanf("%19s", act) != 1) abort();
    if (!strcmp(act, "thread")) {
        pthread_t thread;
        pthread_create(&thread, NULL, grow, NULL);
        pthread_exit(NULL);
    }
    if (!strcmp(act, "grandchild")) elsewhere(2, 1);
    if (!strcmp(act, "ignored")) signal(SIGCHLD, SIG_IGN);
    if (!strcmp(act, "unwaited")) sigaction(SIGCHLD, &(struct sigaction){.sa_flags = SA_NOCLDWAIT}, NULL);
    for (int i = 0; i < 30; i++) elsewhere(strcmp(act, "orphaned") ? 1 : 2, 0);
    puts("ok");
}
