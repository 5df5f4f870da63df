/* The batch runs the reference, and its visit asks every contender about the same view. But a
 * contender on a device is meant for many views at once, and must be tried that way. It then leads:
 * the batch runs it, and the visit asks the reference and the others. */
#include "tool/analysis/comparison.h"

#include "base/memory.h"
#include "base/text.h"
#include "tool/print/sinks.h"

typedef struct {
    fcull_scratch *scratch;
    judge judging;
    contender *totals; /* this worker's share, for each contender */
    fcull_occlusion_scratch *occlusion;
    uint32_t *unhidden; /* room for every object */
} comparer;

typedef struct {
    const comparison_job *job;
    const fcull_culler *reference;
    const fcull_culler *leader; /* the one that the batch runs */
    size_t contender_count;
    comparer *workers;
    unsigned worker_count;
} comparison;

/* One contender's answer for one view. */
typedef struct {
    const comparison_job *job;
    const fcull_batch_result *reference;
    judge *judging;
    contender *checked;
    bool out_of_memory;
} trial;

bool is_reference(const fcull_culler_type *type)
{
    const fcull_culler_type reference = fcull_strategy(0);
    return type->create == reference.create && strcmp(type->name, reference.name) == 0;
}

const char *contender_name(const contender *checked)
{
    return fcull_culler_describe(checked->culler).type.name;
}

const char *contender_isa(const contender *checked)
{
    if (checked->isa)
        return checked->isa;
    const fcull_index *index = fcull_culler_describe(checked->culler).index;
    return index ? fcull_index_describe(index).isa : "none";
}

static void print_objects(const trial *tried, const char *kind, const uint32_t *objects,
                          size_t count)
{
    enum { LONGEST_LINE = 4 * NAME_SIZE };
    const fcull_scene *scene = tried->job->scene;
    const fcull_text camera = selection_name(tried->job->chosen, tried->reference->number);
    fcull_output *output = tried->reference->output;
    for (size_t i = 0; i < count; i++) {
        const fcull_text id = objects[i] < fcull_object_count(scene)
                                  ? fcull_object_id(scene, objects[i])
                                  : text_of("(no such object)");
        char *line = fcull_output_reserve(output, LONGEST_LINE);
        output->at += sprintf(line, "%.*s\t%.200s/%.200s\t%s\t%.*s\n", TEXT_ARGS(camera),
                              contender_name(tried->checked), contender_isa(tried->checked), kind,
                              TEXT_ARGS(id));
    }
}

static void add_totals(contender *checked, const fcull_visible *found)
{
    checked->visible += found->count;
    checked->nodes_visited += found->nodes_visited;
    checked->objects_tested += found->objects_tested;
}

static void take_answer(void *context, size_t view, const fcull_visible *found)
{
    (void)view;
    trial *tried = context;
    const fcull_visible *expected = &tried->reference->visible;
    set_difference *difference = &tried->judging->difference;
    if (!difference_find(difference, expected->objects, expected->count, found->objects,
                         found->count)) {
        tried->out_of_memory = true;
        return;
    }
    add_totals(tried->checked, found);
    tried->checked->extra += difference->extra_count;
    tried->checked->missing += difference->missing_count;
    if (tried->reference->output) {
        print_objects(tried, "extra", difference->extra, difference->extra_count);
        print_objects(tried, "missing", difference->missing, difference->missing_count);
    }
}

static void take_plugin_answer(void *context, size_t view, const fcull_visible *found)
{
    (void)view;
    trial *tried = context;
    const fcull_visible *expected = &tried->reference->visible;
    judgement judged;
    if (!judge_answer(tried->judging, tried->reference->view,
                      (id_list){.ids = expected->objects, .count = expected->count},
                      (id_list){.ids = found->objects, .count = found->count}, &judged)) {
        tried->out_of_memory = true;
        return;
    }
    const bool extra_allowed =
        rules_allow_extra(&tried->job->rules, judged.extra.count, expected->count);
    contender *checked = tried->checked;
    add_totals(checked, found);
    checked->missing += judged.dropped.count;
    checked->beside_corner += judged.beside_corner;
    checked->forgiven += judged.forgiven;
    checked->extra += judged.extra.count;
    if (extra_allowed)
        checked->allowed_extra += judged.extra.count;
    if (tried->reference->output) {
        print_objects(tried, "extra", judged.extra.ids, extra_allowed ? 0 : judged.extra.count);
        print_objects(tried, "missing", judged.dropped.ids, judged.dropped.count);
    }
}

typedef struct {
    const fcull_request *request;
    const comparer *own;
    size_t object_count;
} occlusion_relay;

/* Passes an answer on without its hidden objects. One that cannot be a set of the scene's objects
 * goes on as it is, and is found wrong. */
static void relay_unhidden(void *context, size_t view, const fcull_visible *found)
{
    const occlusion_relay *relay = context;
    bool is_valid = found->count <= relay->object_count;
    for (size_t i = 0; is_valid && i < found->count; i++) {
        relay->own->unhidden[i] = found->objects[i];
        is_valid = found->objects[i] < relay->object_count;
    }
    fcull_visible left = *found;
    if (is_valid) {
        left.objects = relay->own->unhidden;
        left.count = fcull_occlusion_filter(relay->own->occlusion, &relay->request->views[view],
                                            relay->own->unhidden, found->count);
    }
    relay->request->deliver(relay->request->context, view, &left);
}

static bool query(const comparer *own, const fcull_culler *culler, const fcull_request *request,
                  fcull_error *error)
{
    if (!own->occlusion)
        return fcull_culler_query(culler, request, error);
    occlusion_relay relay = {request, own, fcull_object_count(fcull_culler_describe(culler).scene)};
    fcull_request relayed = *request;
    relayed.deliver = relay_unhidden;
    relayed.context = &relay;
    return fcull_culler_query(culler, &relayed, error);
}

static bool try_contender(trial *tried, const comparer *own, fcull_error *error)
{
    fcull_scratch *scratch = own->scratch;
    const contender *checked = tried->checked;
    const fcull_culler_info info = fcull_culler_describe(checked->culler);
    if (is_reference(&info.type)) {
        add_totals(tried->checked, &tried->reference->visible);
        return true;
    }
    const fcull_request request = {.views = tried->reference->view,
                                   .view_count = 1,
                                   .scratch = scratch,
                                   .deliver = fcull_plugin_describe(&info.type) ? take_plugin_answer
                                                                                : take_answer,
                                   .context = tried};
    return fcull_scratch_set_isa(scratch, checked->isa, error) &&
           query(own, checked->culler, &request, error);
}

/* The leader's result for one view. */
typedef struct {
    const comparison *state;
    const fcull_batch_result *result;
} lead;

static bool compare_answers(void *context, const fcull_batch_result *expected, fcull_error *error)
{
    const lead *led = context;
    const comparison *state = led->state;
    fcull_batch_result reference = *led->result;
    reference.visible = expected->visible;
    comparer *own = &state->workers[reference.worker];
    for (size_t i = 0; i < state->contender_count; i++) {
        trial tried = {.job = state->job,
                       .reference = &reference,
                       .judging = &own->judging,
                       .checked = &own->totals[i]};
        if (tried.checked->culler == state->leader)
            take_answer(&tried, 0, &led->result->visible);
        else if (!try_contender(&tried, own, error))
            return fail_within(error, "camera \"%.*s\"",
                               TEXT_BRIEF(selection_name(state->job->chosen, reference.number)));
        if (tried.out_of_memory)
            return fail_memory(error);
    }
    return true;
}

static bool compare_view(void *context, const fcull_batch_result *result, fcull_error *error)
{
    const comparison *state = context;
    lead led = {.state = state, .result = result};
    if (state->leader == state->reference)
        return compare_answers(&led, result, error);
    /* A batch of one view lets the reference use the threads that the leader leaves idle. */
    const fcull_batch one = {.count = 1,
                             .views = result->view,
                             .threads = state->job->threads / state->worker_count,
                             .visit = compare_answers,
                             .context = &led,
                             .occlusion = state->job->occlusion};
    return fcull_batch_run(state->reference, &one, error);
}

static bool make_workers(comparison *state, unsigned count, const contender *contenders,
                         fcull_error *error)
{
    const fcull_scene *scene = state->job->scene;
    state->workers = allocate_zeroed(count, sizeof *state->workers);
    if (!state->workers)
        return fail_memory(error);
    state->worker_count = count;
    for (comparer *own = state->workers; own < state->workers + count; own++) {
        own->scratch = fcull_scratch_create(scene, error);
        own->totals = allocate(state->contender_count, sizeof *own->totals);
        if (!own->scratch || !own->totals ||
            !judge_create(&own->judging, scene, state->job->rules.tolerances))
            return fail_memory(error);
        for (size_t i = 0; i < state->contender_count; i++)
            own->totals[i] = (contender){.culler = contenders[i].culler, .isa = contenders[i].isa};
        if (!state->job->occlusion)
            continue;
        own->occlusion = fcull_occlusion_scratch_create(state->job->occlusion, error);
        own->unhidden = allocate(fcull_object_count(scene), sizeof *own->unhidden);
        if (!own->occlusion || !own->unhidden)
            return fail_memory(error);
    }
    return true;
}

static void collect_totals(const comparison *state, contender *contenders)
{
    for (unsigned w = 0; w < state->worker_count; w++) {
        for (size_t i = 0; i < state->contender_count; i++) {
            const contender *share = &state->workers[w].totals[i];
            contenders[i].visible += share->visible;
            contenders[i].missing += share->missing;
            contenders[i].extra += share->extra;
            contenders[i].beside_corner += share->beside_corner;
            contenders[i].forgiven += share->forgiven;
            contenders[i].allowed_extra += share->allowed_extra;
            contenders[i].nodes_visited += share->nodes_visited;
            contenders[i].objects_tested += share->objects_tested;
        }
    }
}

static void free_workers(comparison *state)
{
    for (unsigned w = 0; w < state->worker_count; w++) {
        fcull_scratch_free(state->workers[w].scratch);
        judge_free(&state->workers[w].judging);
        release(state->workers[w].totals);
        fcull_occlusion_scratch_free(state->workers[w].occlusion);
        release(state->workers[w].unhidden);
    }
    release(state->workers);
}

bool compare_with_reference(const comparison_job *job, contender *contenders, size_t count,
                            fcull_error *error)
{
    const fcull_culler_type type = fcull_strategy(0);
    fcull_culler *reference = fcull_culler_create(&type, job->scene, NULL, error);
    if (!reference)
        return false;
    comparison state = {
        .job = job, .reference = reference, .leader = reference, .contender_count = count};
    for (size_t i = 0; i < count; i++) {
        if (fcull_culler_describe(contenders[i].culler).type.on_device)
            state.leader = contenders[i].culler;
    }
    const fcull_batch batch = {.count = job->chosen->count,
                               .cameras = job->chosen->cameras,
                               .camera_scene = job->chosen->scene,
                               .threads = job->threads,
                               .visit = compare_view,
                               .context = &state,
                               .writer = stream_writer(job->differences),
                               .progress = job->progress,
                               .occlusion = job->occlusion};
    const bool compared =
        make_workers(&state, fcull_batch_workers(state.leader, &batch), contenders, error) &&
        fcull_batch_run(state.leader, &batch, error);
    if (compared)
        collect_totals(&state, contenders);
    free_workers(&state);
    fcull_culler_free(reference);
    return compared;
}
