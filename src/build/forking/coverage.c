// The hooks that an instrumented program calls. They write to a file that the harness reads after
// the run, however that has ended. `process/coverage_log.rs` has the same layout.
//
// The clock and the sources of randomness are replaced too, so that only the input matters.

#define _GNU_SOURCE
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_SITES = 1 << 15, MOST_CASES = 64, SLOTS = 1 << 18, LARGEST_IMAGE = 1 << 28 };

struct site {
    // The address of the call, from the start of the program's image.
    uint32_t id;
    uint32_t is_comparison;
    union {
        uint64_t hits;
        int64_t closest;
    };
    int64_t constant;
};

// Sites are in the order of their first hits. The first ones take what is not recorded.
struct log {
    uint64_t length;
    struct site sites[MOST_CASES + MOST_SITES];
};

extern const char __executable_start[];
static struct log unread, *shared, *current = &unread;
// Where each site is in the log, or 0. Only the copy that makes a run writes here.
static uint16_t slots[SLOTS];
static uint64_t steps;

void __judge_map_coverage(int file) {
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) _exit(1);
}

void __judge_start_coverage(void) {
    current = shared;
}

// After a tail call the caller may be in a library, whose address can change.
static inline uint32_t id_of(const char *caller) {
    uintptr_t offset = caller - __executable_start;
    return offset < LARGEST_IMAGE ? offset : 0;
}

#define CALLER id_of(__builtin_return_address(0))
#define RARE __attribute__((noinline, cold))
// A call takes at least four bytes.
#define SLOT(id) slots[(id) / 4 % SLOTS]

// Gives the first of `count` new sites.
static struct site *add_sites(uint32_t id, uint64_t count) {
    if (current == &unread || current->length + count > MOST_SITES) return unread.sites;
    uint64_t first = __atomic_fetch_add(&current->length, count, __ATOMIC_RELAXED);
    if (first + count > MOST_SITES) return unread.sites;
    SLOT(id) = MOST_CASES + first;
    return &current->sites[MOST_CASES + first];
}

RARE static void add_edge(uint32_t id) {
    *add_sites(id, 1) = (struct site){.id = id, .hits = 1};
}

RARE static void add_comparison(uint32_t id, int64_t constant, int64_t other) {
    *add_sites(id, 1) = (struct site){id, 1, {.closest = other}, constant};
}

void __sanitizer_cov_trace_pc(void) {
    uint32_t id = CALLER, slot = SLOT(id);
    steps++;
    if (slot) current->sites[slot].hits++;
    else add_edge(id);
}

static inline uint64_t distance(int64_t a, int64_t b) {
    return a > b ? (uint64_t)a - b : (uint64_t)b - a;
}

static inline void approach(struct site *site, int64_t other) {
    int is_closer = distance(site->constant, other) < distance(site->constant, site->closest);
    // Two calls can share a slot, and an edge must keep its hits.
    if (__builtin_expect(is_closer, 0) && site->is_comparison) site->closest = other;
}

#define COMPARISON_HOOKS(bytes, type)                                        \
    void __sanitizer_cov_trace_cmp##bytes(type a, type b) {}                 \
    void __sanitizer_cov_trace_const_cmp##bytes(type constant, type other) { \
        uint32_t id = CALLER, slot = SLOT(id);                               \
        if (slot) approach(&current->sites[slot], other);                    \
        else add_comparison(id, constant, other);                            \
    }

COMPARISON_HOOKS(1, int8_t)
COMPARISON_HOOKS(2, int16_t)
COMPARISON_HOOKS(4, int32_t)
COMPARISON_HOOKS(8, int64_t)
void __sanitizer_cov_trace_cmpf(float a, float b) {}
void __sanitizer_cov_trace_cmpd(double a, double b) {}

// `cases` holds their number, their width in bits, and then their values.
void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *cases) {
    uint32_t id = CALLER, slot = SLOT(id);
    uint64_t count = cases[0] < MOST_CASES ? cases[0] : MOST_CASES;
    uint64_t unused_bits = (64 - cases[1]) % 64;
    int64_t other = (int64_t)(value << unused_bits) >> unused_bits;
    if (slot) {
        for (uint64_t index = 0; index < count && slot + index < MOST_CASES + MOST_SITES; index++) {
            approach(&current->sites[slot + index], other);
        }
    } else if (count) {
        struct site *sites = add_sites(id, count);
        for (uint64_t index = 0; index < count; index++) {
            int64_t constant = (int64_t)(cases[2 + index] << unused_bits) >> unused_bits;
            sites[index] = (struct site){id, 1, {.closest = other}, constant};
        }
    }
}

// This clock is faster than the real one, so that a loop which runs until shortly before the time
// limit still ends in time, although the hooks slow it down.
static uint64_t nanoseconds(void) {
    static uint64_t calls;
    return 20 * steps + 1000 * ++calls;
}

enum { BILLION = 1000000000, FIRST_SECOND = 1700000000, PROCESS_CLOCK = 2, THREAD_CLOCK = 3 };

// The rest is weak, because a program may have a variable with such a name.
#define REPLACEMENT __attribute__((weak))

// `time` is a `timespec` here, and a `timeval` below.
REPLACEMENT int clock_gettime(int clock, long time[2]) {
    uint64_t now = nanoseconds();
    time[0] = now / BILLION + (clock == PROCESS_CLOCK || clock == THREAD_CLOCK ? 0 : FIRST_SECOND);
    time[1] = now % BILLION;
    return 0;
}

REPLACEMENT int gettimeofday(long time[2], void *zone) {
    uint64_t now = nanoseconds();
    if (time) time[0] = FIRST_SECOND + now / BILLION, time[1] = now % BILLION / 1000;
    return 0;
}

REPLACEMENT long time(long *copy) {
    long now = FIRST_SECOND + nanoseconds() / BILLION;
    if (copy) *copy = now;
    return now;
}

REPLACEMENT long clock(void) { return nanoseconds() / 1000; }

static uint32_t next_random(void) {
    static uint64_t state;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 32;
}

REPLACEMENT ssize_t getrandom(void *buffer, size_t length, unsigned flags) {
    for (size_t index = 0; index < length; index++) ((char *)buffer)[index] = next_random() >> 24;
    return length;
}

REPLACEMENT int getentropy(void *buffer, size_t length) { return getrandom(buffer, length, 0) < 0; }

// The linker sends the calls of libstdc++'s `random_device` here.
uint32_t __wrap__ZNSt13random_device9_M_getvalEv(void *device) { return next_random(); }
