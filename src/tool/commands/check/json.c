/* A check's findings as one JSON document, with a line for each camera. */
#include "text/json_writer.h"
#include "tool/commands/check/check.h"

static void write_mismatches(json_writer *json, const char *key, const mismatch_list *list,
                             const check_report *report, size_t camera)
{
    const selection *chosen = report->chosen;
    fcull_view view, deciding;
    selection_view(chosen, camera, &view);
    json_begin_list(json, key);
    for (size_t i = 0; i < list->kept; i++) {
        const fcull_verdict *verdict = &list->worst[i].verdict;
        const fcull_sighting sighting = selection_sighting(
            chosen, camera, report->options->sightings, list->worst[i].object, *verdict);
        const bool has_plane = verdict->margin < HUGE_VAL;
        char name[PLANE_NAME_SIZE];
        fcull_judge_view(chosen->scene, list->worst[i].object, &view, &deciding);
        json_begin_object(json, NULL);
        json_write_text(json, "id", fcull_object_id(chosen->scene, list->worst[i].object));
        json_write_string(json, "decided_by", decider_key(verdict->reason, &sighting));
        json_write_string(json, "plane",
                          has_plane ? plane_name(&deciding.frustum, verdict->plane, name) : NULL);
        json_write_number(json, verdict->visible ? "depth" : "margin", verdict->margin);
        write_sighting(json, chosen->scene, &sighting);
        json_end_object(json);
    }
    json_end_list(json);
}

static void write_assets(json_writer *json, const asset_list *list, const fcull_scene *scene)
{
    json_begin_list(json, "assets");
    for (size_t i = 0; i < list->kept; i++) {
        json_begin_object(json, NULL);
        json_write_text(json, "asset", fcull_object_asset(scene, list->worst[i].first_object));
        json_write_count(json, "count", list->worst[i].count);
        json_write_number(json, "weight", list->worst[i].weight);
        json_end_object(json);
    }
    json_end_list(json);
}

static void write_counts(json_writer *json, const mistake_counts *counts)
{
    json_begin_object(json, "counts");
    json_write_count(json, "dropped", counts->dropped);
    json_write_count(json, "known", counts->known);
    json_write_count(json, "no_longer_dropped", counts->no_longer_dropped);
    json_write_count(json, "forgiven", counts->forgiven);
    json_write_count(json, "beside_corner", counts->beside_corner);
    json_write_count(json, "extra", counts->extra);
    json_end_object(json);
}

static void write_camera(json_writer *json, const check_report *report, size_t camera)
{
    const camera_findings *found = &report->cameras[camera];
    json_break_line(json);
    json_begin_object(json, NULL);
    json_write_text(json, "camera", selection_name(report->chosen, camera));
    json_write_flag(json, "passed", !findings_disagree(found) && !findings_over_budget(found));
    json_write_count(json, "visible", found->visible);
    json_write_number(json, "weight", found->weight);
    if (report->options->against) {
        write_counts(json, &found->counts);
        write_mismatches(json, "dropped", &found->dropped, report, camera);
        write_mismatches(json, "extra", &found->extra, report, camera);
    }
    if (check_has_budget(report->options)) {
        json_write_flag(json, "over_budget", findings_over_budget(found));
        write_assets(json, &found->assets, report->chosen->scene);
    }
    json_end_object(json);
}

static void write_summary(json_writer *json, const char *key, const cause_tally *tally,
                          hint_list hints)
{
    json_begin_object(json, key);
    json_begin_object(json, "causes");
    for (cause which = 0; which < CAUSE_COUNT; which++) {
        if (tally->of_cause[which])
            json_write_count(json, cause_key(which), tally->of_cause[which]);
    }
    json_end_object(json);
    json_begin_list(json, "suggests");
    for (size_t i = 0; i < hints.count; i++)
        json_write_string(json, NULL, hints.texts[i]);
    json_end_list(json);
    json_end_object(json);
}

void check_write_json(FILE *out, const check_report *report)
{
    json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_write_flag(&json, "passed", !report->failed_cameras);
    json_write_count(&json, "cameras", report->chosen->count);
    json_write_count(&json, "failed_cameras", report->failed_cameras);
    if (report->chosen->count) {
        json_write_text(&json, "fullest_camera", selection_name(report->chosen, report->fullest));
        json_write_text(&json, "heaviest_camera", selection_name(report->chosen, report->heaviest));
    }
    if (report->options->against) {
        write_counts(&json, &report->counts);
        write_summary(&json, "dropped", &report->drops, hints_for_drops(&report->drops));
        write_summary(&json, "extra", &report->extras, hints_for_extras(&report->extras));
    }
    json_begin_list(&json, "results");
    for (size_t i = 0; i < report->chosen->count && !ferror(out); i++)
        write_camera(&json, report, i);
    json_break_line(&json);
    json_end_list(&json);
    json_end_document(&json);
}
