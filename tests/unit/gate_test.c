/* The gate's statistics, on made-up samples and at the default allowance of 15%. */
#include "support/testing.h"

#include <math.h>

#include "tool/commands/bench/gate.h"

enum { SCALAR, TREE, TRIALS = 200 };

typedef struct {
    bench_result results[2];
    bench_run run;
} made_up_run;

static made_up_run then, now;
static random_source dice = {1};

typedef struct {
    double slowdown;       /* of the tree's cull, as a factor */
    double noise;          /* the deviation of a sample's logarithm */
    size_t scalar_samples; /* in a round; the tree gets 100 */
    double machine;        /* multiplies every time */
} recipe;

static const recipe USUAL = {.slowdown = 1, .noise = 0.03, .scalar_samples = 3, .machine = 1};

static void add_samples(samples *taken, size_t count, double time, double noise)
{
    for (size_t i = 0; i < count; i++)
        taken->values[taken->count++] = time * exp(random_vector(&dice, noise).v[0]);
}

static void start(made_up_run *made)
{
    made->results[SCALAR] = (bench_result){.name = REFERENCE};
    made->results[TREE] =
        (bench_result){.name = "bvh", .nodes_visited = 100, .objects_tested = 1000};
    made->run = (bench_run){.results = made->results, .count = 2};
}

static void add_round(made_up_run *made, recipe how)
{
    add_samples(&made->results[SCALAR].cull, how.scalar_samples, 5e6 * how.machine, how.noise);
    add_samples(&made->results[TREE].cull, 100, 1e4 * how.machine * how.slowdown, how.noise);
    add_samples(&made->results[TREE].build, 100, 3e7 * how.machine, how.noise);
    made->run.rounds++;
}

static gate_outcome judge(bool other_machine)
{
    return gate_judge(&(gate){.baseline = &then.run,
                              .current = &now.run,
                              .allowed = 0.15,
                              .other_machine = other_machine});
}

/* Makes a baseline, and measures as `bench` does: until the gate decides or the rounds run out. */
static gate_outcome run_gate(recipe before, recipe after, bool other_machine)
{
    start(&then);
    add_round(&then, before);
    start(&now);
    do
        add_round(&now, after);
    while (judge(other_machine) == GATE_UNDECIDED && now.run.rounds < MAX_ROUNDS);
    return judge(other_machine);
}

static void count_outcomes(recipe before, recipe after, size_t counts[3])
{
    counts[GATE_PASSED] = counts[GATE_UNDECIDED] = counts[GATE_FAILED] = 0;
    for (size_t trial = 0; trial < TRIALS; trial++)
        counts[run_gate(before, after, false)]++;
}

static void no_change_passes_even_if_the_whole_machine_is_slower(void **state)
{
    (void)state;
    recipe after = USUAL;
    after.machine = 3;
    size_t counts[3];
    count_outcomes(USUAL, after, counts);
    assert_int_equal(counts[GATE_FAILED], 0);
    assert_in_range(counts[GATE_PASSED], TRIALS * 98 / 100, TRIALS);
}

static void thirty_percent_fails_though_scalar_has_three_samples(void **state)
{
    (void)state;
    recipe after = USUAL;
    after.slowdown = 1.3;
    size_t counts[3];
    count_outcomes(USUAL, after, counts);
    assert_int_equal(counts[GATE_PASSED], 0);
    assert_in_range(counts[GATE_FAILED], TRIALS * 95 / 100, TRIALS);
}

static void heavy_noise_does_not_let_a_slowdown_pass(void **state)
{
    (void)state;
    const recipe before = {.slowdown = 1, .noise = 0.2, .scalar_samples = 20, .machine = 1};
    recipe after = before;
    after.slowdown = 1.3;
    size_t counts[3];
    count_outcomes(before, after, counts);
    assert_in_range(counts[GATE_PASSED], 0, TRIALS / 100);
    assert_in_range(counts[GATE_UNDECIDED], TRIALS / 10, TRIALS);
}

static void a_change_at_the_limit_stays_undecided(void **state)
{
    (void)state;
    const recipe exact = {.slowdown = 1, .scalar_samples = 3, .machine = 1};
    recipe after = exact;
    after.slowdown = 1.15;
    assert_int_equal(run_gate(exact, after, false), GATE_UNDECIDED);
    after.slowdown = 1.10;
    assert_int_equal(run_gate(exact, after, false), GATE_PASSED);
    after.slowdown = 1.20;
    assert_int_equal(run_gate(exact, after, false), GATE_FAILED);
    assert_int_equal(now.run.rounds, ROUNDS_TO_FAIL);
}

static void one_slow_round_is_outvoted(void **state)
{
    (void)state;
    recipe disturbed = USUAL;
    disturbed.slowdown = 1.5;
    start(&then);
    add_round(&then, USUAL);
    start(&now);
    add_round(&now, disturbed);
    do {
        assert_int_equal(judge(false), GATE_UNDECIDED);
        add_round(&now, USUAL);
    } while (judge(false) != GATE_PASSED && now.run.rounds < MAX_ROUNDS);
    assert_int_equal(judge(false), GATE_PASSED);
}

static void another_machine_has_a_wider_allowance(void **state)
{
    (void)state;
    recipe after = USUAL;
    after.slowdown = 1.9;
    assert_int_equal(run_gate(USUAL, after, true), GATE_PASSED);
    after.slowdown = 2.8;
    assert_int_equal(run_gate(USUAL, after, true), GATE_FAILED);
}

static void a_count_fails_at_once_on_any_machine(void **state)
{
    (void)state;
    assert_int_equal(run_gate(USUAL, USUAL, true), GATE_PASSED);
    assert_int_equal(now.run.rounds, 1);
    now.results[TREE].objects_tested = 1149;
    assert_int_equal(judge(true), GATE_PASSED);
    now.results[TREE].objects_tested = 1151;
    assert_int_equal(judge(true), GATE_FAILED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_change_passes_even_if_the_whole_machine_is_slower),
        cmocka_unit_test(thirty_percent_fails_though_scalar_has_three_samples),
        cmocka_unit_test(heavy_noise_does_not_let_a_slowdown_pass),
        cmocka_unit_test(a_change_at_the_limit_stays_undecided),
        cmocka_unit_test(one_slow_round_is_outvoted),
        cmocka_unit_test(another_machine_has_a_wider_allowance),
        cmocka_unit_test(a_count_fails_at_once_on_any_machine),
    };
    return RUN_TESTS(tests);
}
