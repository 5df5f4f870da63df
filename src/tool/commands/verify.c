#include "cull/isa.h"
#include "tool/analysis/comparison.h"
#include "tool/cli/job.h"
#include "tool/cli/terminal.h"

typedef struct {
    fcull_index *built[STRATEGY_COUNT];
    contender contenders[STRATEGY_COUNT * ISA_COUNT + 1];
    size_t count;
} lineup;

static bool line_up(const invocation *call, const scene_job *job, lineup *all)
{
    const strategy *strategies[STRATEGY_COUNT];
    const size_t count = job_strategies(call, job, strategies);
    const char *isa = option_text(call, &OPTION_ISA);
    all->contenders[all->count++].index =
        (fcull_index){.objects = &job->scene->objects, .strategy = &SCALAR_STRATEGY};
    for (size_t s = 0; s < count; s++) {
        const fcull_index_options options = {strategies[s]->name, isa, 0, job->threads};
        const fcull_index *index = all->built[s] =
            fcull_index_build(job->scene, &options, call->error);
        if (!index)
            return false;
        for (size_t i = 0; strategies[s]->build && i < ISA_COUNT; i++) {
            if (isa ? &ISAS[i] == index->isa : isa_is_usable(&ISAS[i])) {
                all->contenders[all->count].index = *index;
                all->contenders[all->count++].index.isa = &ISAS[i];
            }
        }
    }
    return count && (all->count > 1 || fail(call->error, "scalar is the reference; name another "
                                                         "strategy to compare with it"));
}

static outcome verify(invocation *call, scene_job *job, void *settings)
{
    (void)settings;
    lineup all = {0};
    FILE *out = line_up(call, job, &all) ? call_output(call) : NULL;
    const verify_options options = {out, job->threads, progress_line("verifying", NULL)};
    const bool ok =
        out && verify_contenders(&job->cameras, all.contenders, all.count, &options, call->error) &&
        verify_print(out, &job->cameras, all.contenders, all.count, colours_for(out), call->error);
    bool agree = true;
    for (size_t i = 0; i < all.count; i++)
        agree &= contender_agrees(&all.contenders[i]);
    for (size_t s = 0; s < STRATEGY_COUNT; s++)
        fcull_index_free(all.built[s]);
    return !ok ? TROUBLE : agree ? SUCCESS : DIFFERENCE;
}

static outcome run(invocation *call)
{
    return with_scene(call, NEED_CAMERAS | NEED_OBJECTS, verify, NULL);
}

const command VERIFY_COMMAND = {
    .name = "verify",
    .operands = "SCENE...",
    .summary = "prove that every strategy matches the scalar reference",
    .description =
        "Runs every strategy on every instruction set that this CPU has, and compares\n"
        "each set with the scalar reference, member by member. If any differs, it prints\n"
        "CAMERA, STRATEGY/ISA, missing or extra, and ID for each, and exits with 1.\n",
    .examples = "  fcull verify scenes/room.json\n"
                "  fcull verify scenes/room.json --strategy simd,bvh --isa portable\n",
    .options = (const option_spec *const[]){&OPTION_STRATEGIES, &OPTION_ISA, CAMERA_OPTIONS,
                                            SCENE_OPTIONS, OUTPUT_OPTIONS, NULL},
    .run = run,
};
