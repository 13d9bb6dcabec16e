/* Fails each allocation, thread start and vendor call of the conformance cases in turn.
 *
 *   sweep [--thorough] [--traced] [--patience SECONDS] [--cases PATTERN] [--points PATTERN] DEVICE
 *
 * Each case first runs with no failure, which lists its points: the distinct call stacks from a
 * public function or a library thread down to such a call. Repetitions are not swept, but for the
 * second within one public call. Each point is then failed in two ways, each in a fresh process, in
 * the simplest case that meets it; with --thorough, at every line of every case that does.
 *
 * The public call must return the right status, name the cause and write no output, unless
 * excuses.c says why not. It is then made again. The case must pass, and leave no thread, no
 * descriptor, and no block or native object that the product has lost track of. */
#include "tests/faults/cases.h"
#include "tests/faults/judge.h"
#include "tests/faults/product.h"
#include "tests/faults/run.h"

#include <err.h>
#include <execinfo.h>
#include <fnmatch.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Runs mostly sleep. */
#define RUNS_AT_ONCE 4
/* Whether a run meets a point can depend on timing. */
#define TRIES 4

/* A point as one case met it. */
typedef struct sighting {
    point place;
    size_t case_index;
    size_t cost; /* not by the clock, so that each sweep picks much the same cases */
} sighting;

/* One way of failing a point. */
typedef struct errand {
    const sighting *sightings; /* the simplest case first */
    size_t sighting_count;
    failure_way way;
    bool met, reported;
} errand;

typedef struct slot {
    pid_t process;
    plan wanted;
    errand *doing;
    report *outcome; /* shared with the process */
} slot;

static plan settings = {.patience_s = 60};
static const char *case_pattern = "*", *point_pattern;
static slot slots[RUNS_AT_ONCE];
static sighting *sightings;
static size_t sighting_count, failures;
static const char *symbols[MAX_SYMBOLS];

static void *resized(void *items, size_t count, size_t bytes) {
    items = reallocarray(items, count + 1, bytes);
    if (!items)
        err(EXIT_FAILURE, "reallocarray");
    return items;
}

static void note_points(const slot *ended) {
    const report *outcome = ended->outcome;
    if (outcome->point_count == MAX_POINTS)
        errx(EXIT_FAILURE, "a case has more than %d points", MAX_POINTS);
    size_t index = ended->wanted.case_index;
    size_t cost = outcome->point_count + (swept_case_at(index)->slow ? MAX_POINTS : 0);
    sightings = resized(sightings, sighting_count + outcome->point_count, sizeof *sightings);
    for (size_t i = 0; i < outcome->point_count; i++)
        sightings[sighting_count++] = (sighting){outcome->points[i], index, cost};
    memcpy(symbols, outcome->symbols, sizeof symbols);
}

/* Returns its slot, which is free again; NULL if none was running. */
static slot *finish_run(void) {
    int status;
    pid_t process = wait(&status);
    if (process < 0)
        return NULL;
    slot *ended = slots;
    while (ended->process != process)
        ended++;
    ended->process = 0;
    bool passed = judge(&ended->wanted, ended->outcome, status);
    failures += !passed;
    if (ended->doing) {
        ended->doing->met = ended->outcome->blow_count || !passed;
        ended->doing->reported = ended->outcome->blows[0].reported;
    } else if (passed && ended->outcome->result.outcome == CONFORMANCE_PASSED) {
        note_points(ended);
    }
    return ended;
}

static void finish_runs(void) {
    while (finish_run())
        continue;
}

static void start_run(size_t case_index, errand *doing) {
    slot *free_slot = slots;
    while (free_slot < slots + RUNS_AT_ONCE && free_slot->process)
        free_slot++;
    if (free_slot == slots + RUNS_AT_ONCE)
        free_slot = finish_run();
    *free_slot = (slot){0, settings, doing, free_slot->outcome};
    free_slot->wanted.case_index = case_index;
    free_slot->wanted.target = doing ? &doing->sightings->place : NULL;
    free_slot->wanted.way = doing ? doing->way : ONCE;
    memset(free_slot->outcome, 0, offsetof(report, points));
    fflush(stdout);
    free_slot->process = fork();
    if (free_slot->process < 0)
        err(EXIT_FAILURE, "fork");
    if (free_slot->process == 0) {
        run_plan(&free_slot->wanted, free_slot->outcome);
        exit(EXIT_SUCCESS);
    }
}

static int by_key_and_cost(const void *first, const void *second) {
    const sighting *a = first, *b = second;
    if (a->place.key != b->place.key)
        return a->place.key < b->place.key ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    return (a->case_index > b->case_index) - (a->case_index < b->case_index);
}

/* Two for each point. */
static size_t list_errands(errand *errands) {
    size_t count = 0;
    qsort(sightings, sighting_count, sizeof *sightings, by_key_and_cost);
    for (size_t first = 0, end = 0; first < sighting_count; first = end) {
        const point *place = &sightings[first].place;
        while (end < sighting_count && sightings[end].place.key == place->key)
            end++;
        if (point_pattern && fnmatch(point_pattern, describe_point(place), FNM_EXTMATCH) != 0)
            continue;
        errands[count++] = (errand){&sightings[first], end - first, ONCE};
        errands[count++] = (errand){&sightings[first], end - first,
                                    place->kind >= VENDOR_CALL ? NO_MEMORY : FOR_A_WHILE};
    }
    return count;
}

static void print_kinds(const errand *errands, size_t count) {
    static const char *const kinds[] = {"allocations", "other resources", "thread starts",
                                        "vendor calls", "event queries"};
    printf("%-16s %7s %7s %9s %9s %14s\n", settings.device, "points", "runs", "reported",
           "absorbed", "not met again");
    for (point_kind kind = 0; kind < POINT_KINDS; kind++) {
        size_t all = 0, met = 0, reported = 0;
        for (const errand *each = errands; each < errands + count; each++) {
            bool counts = each->sightings->place.kind == kind;
            all += counts;
            met += counts && each->met;
            reported += counts && each->reported;
        }
        printf("%-16s %7zu %7zu %9zu %9zu %14zu\n", kinds[kind], all / 2, met, reported,
               met - reported, all - met);
    }
}

static void print_unfailed_symbols(const errand *errands, size_t count) {
    for (const char **name = symbols; *name; name++) {
        bool failed = false;
        for (const errand *each = errands; each < errands + count; each++)
            failed |= each->met && each->sightings->place.callee == *name;
        if (!failed)
            printf("never failed: %s\n", *name);
    }
}

static void read_arguments(int argc, char **argv) {
    static const struct option options[] = {
        {"thorough", no_argument, NULL, 't'},       {"traced", no_argument, NULL, 'r'},
        {"patience", required_argument, NULL, 's'}, {"cases", required_argument, NULL, 'c'},
        {"points", required_argument, NULL, 'p'},   {0}};
    int option;
    while ((option = getopt_long(argc, argv, "", options, NULL)) != -1 && option != '?') {
        settings.thorough |= option == 't';
        settings.traced |= option == 'r';
        if (option == 's')
            settings.patience_s = (unsigned)strtoul(optarg, NULL, 10);
        case_pattern = option == 'c' ? optarg : case_pattern;
        point_pattern = option == 'p' ? optarg : point_pattern;
    }
    if (option == '?' || optind != argc - 1)
        errx(2, "usage: sweep [--thorough] [--traced] [--patience SECONDS] [--cases PATTERN] "
                "[--points PATTERN] DEVICE");
    settings.device = argv[optind];
}

int main(int argc, char **argv) {
    read_arguments(argc, argv);
    product_load();
    backtrace(&(void *){0}, 1); /* loads the unwinder */
    for (slot *each = slots; each < slots + RUNS_AT_ONCE; each++) {
        each->outcome =
            mmap(NULL, sizeof(report), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (each->outcome == MAP_FAILED)
            err(EXIT_FAILURE, "mmap");
    }

    for (size_t i = 0; swept_case_at(i); i++)
        if (fnmatch(case_pattern, swept_case_at(i)->name, FNM_EXTMATCH) == 0)
            start_run(i, NULL);
    finish_runs();

    errand *errands = resized(NULL, 2 * sighting_count, sizeof *errands);
    size_t count = list_errands(errands);
    for (size_t try = 0; try < TRIES; try++) {
        for (errand *each = errands; each < errands + count; each++)
            if (!each->met)
                start_run(each->sightings[try % each->sighting_count].case_index, each);
        finish_runs();
    }

    print_kinds(errands, count);
    if (!point_pattern)
        print_unfailed_symbols(errands, count);
    printf("%zu runs failed\n", failures);
    free(errands);
    return failures || !count ? EXIT_FAILURE : EXIT_SUCCESS;
}
