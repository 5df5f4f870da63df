/* Draws with vkCmdDrawIndexedIndirect, as an engine would, and compares the instances that are
 * drawn with the verdict: first from `--format indirect`, then straight from the shader's buffers.
 */
#include <stdlib.h>

#include "gpu/rig.h"
#include "tool/commands/cull/listing.h"

extern const uint32_t draw_vert[];
extern const size_t draw_vert_size;

enum { OBJECTS = 20000, MESHES = 24, CAMERAS = 5, SKY = 77 };
enum { DRAWN = FCULL_GPU_UNSURE }; /* a binding that a plan leaves unused */

typedef VkDrawIndexedIndirectCommand draw_command;

static fcull_scene *scene;
static uint32_t mesh_of[OBJECTS];
static fcull_gpu_plan *plan;
static rig test;
static gpu_buffer indices;
static VkRenderPass render_pass;
static VkFramebuffer framebuffer;
static VkPipeline pipeline;

#define VK(function)                                                                               \
    ((PFN_##function)test.device->vkGetInstanceProcAddr(test.device->instance, #function))
#define MAKE(function, info, made)                                                                 \
    REQUIRE(VK(function)(test.device->handle, &(info), NULL, &(made)) == VK_SUCCESS)

/* Balls far from the origin, and one that is always visible. Each mesh is an asset. Mesh 1 has only
 * balls that no camera sees. */
static void make_scene(void)
{
    static char names[MESHES][8];
    static const char *assets[OBJECTS];
    static double balls[OBJECTS][4];
    static bool always[OBJECTS] = {[SKY] = true};
    random_source random = {7};
    for (size_t i = 0; i < OBJECTS; i++) {
        const uint32_t mesh = mesh_of[i] =
            (uint32_t)(i < MESHES ? i : random_below(&random, MESHES));
        snprintf(names[mesh], sizeof names[mesh], "m%u", (unsigned)mesh);
        assets[i] = names[mesh];
        memcpy(balls[i], random_vector(&random, 100).v, sizeof(vec3));
        balls[i][0] += mesh == 1 ? 0 : 6.4e6;
        balls[i][3] = 0.5;
    }
    const fcull_object_arrays arrays = {.number_type = FCULL_FLOAT64,
                                        .center = {balls, sizeof *balls},
                                        .radius = {&balls[0][3], sizeof *balls},
                                        .always_visible = {.data = always},
                                        .asset = {.data = assets}};
    scene = fcull_scene_create(NULL, 0, &problem);
    SUCCEEDS(scene && fcull_scene_add(scene, &arrays, OBJECTS, NULL, &problem));
    for (int i = 0; i < CAMERAS; i++) {
        const fcull_lens lens = {
            .fov_y_degrees = 20 + 20 * i, .aspect = 1, .near_distance = 1, .far_distance = 300};
        const fcull_pose pose = {.position = {6.4e6}, .target = {6.4e6 + i - 2, 0, -1}};
        SUCCEEDS(fcull_scene_add_lens_camera(scene, NULL, &lens, &pose, &problem));
    }
}

/* It has no attachments and rasterises nothing; the vertex shader is all that runs. */
static void make_pipeline(void)
{
    const VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .subpassCount = 1,
                                         .pSubpasses = &(VkSubpassDescription){0}};
    MAKE(vkCreateRenderPass, pass, render_pass);
    const VkFramebufferCreateInfo frame = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = render_pass,
                                           .width = 1,
                                           .height = 1,
                                           .layers = 1};
    MAKE(vkCreateFramebuffer, frame, framebuffer);
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = draw_vert_size,
                                           .pCode = draw_vert};
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_VERTEX_BIT,
        .pName = "main"};
    MAKE(vkCreateShaderModule, code, stage.module);
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo points = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
    const VkPipelineRasterizationStateCreateInfo discard = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = VK_TRUE,
        .lineWidth = 1};
    const VkGraphicsPipelineCreateInfo info = {.sType =
                                                   VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                               .stageCount = 1,
                                               .pStages = &stage,
                                               .pVertexInputState = &input,
                                               .pInputAssemblyState = &points,
                                               .pRasterizationState = &discard,
                                               .layout = test.program.layout,
                                               .renderPass = render_pass};
    REQUIRE(VK(vkCreateGraphicsPipelines)(test.device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                          &pipeline) == VK_SUCCESS);
    test.device->vkDestroyShaderModule(test.device->handle, stage.module, NULL);
}

static int set_up(void **state)
{
    (void)state;
    make_scene();
    const fcull_gpu_plan_options options = {
        .draw_of = mesh_of, .draw_count = MESHES, .views = CAMERAS};
    plan = fcull_gpu_plan_create(scene, &options, &problem);
    SUCCEEDS(plan);
    const VkPhysicalDeviceFeatures features = {.multiDrawIndirect = VK_TRUE,
                                               .drawIndirectFirstInstance = VK_TRUE,
                                               .vertexPipelineStoresAndAtomics = VK_TRUE};
    test.device = device_open(NULL, &features, &problem);
    SUCCEEDS(test.device && program_create(test.device, cull_comp, cull_comp_size,
                                           FCULL_GPU_PASS_COUNT, &test.program, &problem));
    fcull_gpu_plan_info info = fcull_gpu_plan_describe(plan);
    info.buffers[DRAWN].size = OBJECTS * sizeof(uint32_t);
    rig_fill(&test, info.buffers);
    SUCCEEDS(
        buffer_create(test.device, MESHES * sizeof(uint32_t), IN_HOST_MEMORY, &indices, &problem));
    for (uint32_t i = 0; i < MESHES; i++)
        ((uint32_t *)indices.mapped)[i] = i;
    make_pipeline();
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    test.device->vkDestroyPipeline(test.device->handle, pipeline, NULL);
    VK(vkDestroyFramebuffer)(test.device->handle, framebuffer, NULL);
    VK(vkDestroyRenderPass)(test.device->handle, render_pass, NULL);
    buffer_destroy(test.device, &indices);
    rig_free(&test);
    fcull_gpu_plan_free(plan);
    fcull_scene_free(scene);
    return 0;
}

static void record_full_barrier(VkCommandBuffer commands)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask =
                                         VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    test.device->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                                          VK_PIPELINE_STAGE_HOST_BIT,
                                      0, 1, &barrier, 0, NULL, 0, NULL);
}

/* Runs some of the commands in FCULL_GPU_DRAWS. Every object that the camera sees must be drawn,
 * with its own mesh alone. Returns how many others were. */
static size_t draw_and_compare(size_t camera, size_t first, uint32_t count)
{
    uint32_t *meshes_of = test.buffers[DRAWN].mapped;
    memset(meshes_of, 0, OBJECTS * sizeof *meshes_of);
    VkCommandBuffer commands = test.stream.commands;
    const VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                         .renderPass = render_pass,
                                         .framebuffer = framebuffer,
                                         .renderArea = {.extent = {1, 1}}};
    SUCCEEDS(stream_begin(&test.stream, &problem));
    record_full_barrier(commands);
    VK(vkCmdBeginRenderPass)(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    test.device->vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    test.device->vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                         test.program.layout, 0, 1, &test.stream.descriptors, 0,
                                         NULL);
    VK(vkCmdBindIndexBuffer)(commands, indices.handle, 0, VK_INDEX_TYPE_UINT32);
    const PFN_vkCmdDrawIndexedIndirect draw = VK(vkCmdDrawIndexedIndirect);
    draw(commands, test.buffers[FCULL_GPU_DRAWS].handle, first * sizeof(draw_command), count,
         sizeof(draw_command));
    VK(vkCmdEndRenderPass)(commands);
    record_full_barrier(commands);
    SUCCEEDS(stream_finish(&test.stream, &problem));

    const fcull_frustum frustum = frustum_of_camera(scene, camera);
    size_t visible = 0, extra = 0;
    for (size_t i = 0; i < OBJECTS; i++) {
        const bool is_seen = sees(scene, &frustum, i);
        if (is_seen || meshes_of[i])
            assert_int_equal(meshes_of[i], 1U << mesh_of[i]);
        visible += is_seen;
        extra += meshes_of[i] && !is_seen;
    }
    assert_in_range(visible, 100, OBJECTS / 2);
    return extra;
}

static void read_words(FILE *file, void *words, size_t count)
{
    assert_int_equal(fread(words, sizeof(uint32_t), count, file), count);
}

static void drawing_from_the_indirect_format(void **state)
{
    (void)state;
    listing_options options = {.format = LISTING_FORMATS};
    while (strcmp(options.format->name, "indirect") != 0)
        options.format++;
    selection cameras;
    FILE *file = tmpfile();
    fcull_culler *gpu =
        fcull_culler_create(NULL, scene, &(fcull_index_options){.strategy = "gpu"}, &problem);
    SUCCEEDS(file && gpu && selection_make(&cameras, scene, NULL, 0, &problem) &&
             listing_write(file, &cameras, gpu, &options, &problem));
    rewind(file);
    for (size_t camera = 0; camera < CAMERAS; camera++) {
        draw_command *draws = test.buffers[FCULL_GPU_DRAWS].mapped;
        uint32_t counts[2], assets[MESHES];
        read_words(file, counts, 2);
        REQUIRE(counts[0] < MESHES && counts[1] <= OBJECTS);
        read_words(file, draws, counts[0] * sizeof *draws / sizeof(uint32_t));
        read_words(file, assets, counts[0]);
        read_words(file, test.buffers[FCULL_GPU_INSTANCES].mapped, counts[1]);
        for (size_t i = 0; i < counts[0]; i++) {
            draws[i].indexCount = 1;
            draws[i].firstIndex = assets[i];
        }
        assert_int_equal(draw_and_compare(camera, 0, counts[0]), 0);
    }
    assert_int_equal(fgetc(file), EOF);
    fclose(file);
    selection_free(&cameras);
    fcull_culler_free(gpu);
}

static void drawing_from_the_shaders_buffers(void **state)
{
    (void)state;
    const size_t view_size = fcull_gpu_plan_describe(plan).view_size;
    draw_command *draws = test.buffers[FCULL_GPU_DRAWS].mapped;
    for (uint32_t i = 0; i < CAMERAS * MESHES; i++)
        draws[i] = (draw_command){.indexCount = 1, .firstIndex = i % MESHES};
    /* The second frame is smaller, and must not see what the first left behind. */
    for (size_t first = 0; first < CAMERAS; first += 3) {
        for (size_t camera = first; camera < CAMERAS; camera++) {
            const fcull_frustum frustum = frustum_of_camera(scene, camera);
            char *views = test.buffers[FCULL_GPU_VIEWS].mapped;
            fcull_gpu_pack_view(plan, &frustum, views + (camera - first) * view_size);
        }
        fcull_gpu_steps steps;
        fcull_gpu_plan_steps(plan, CAMERAS - first, &steps);
        SUCCEEDS(stream_run(&test.stream, &(gpu_submission){.steps = &steps}, &problem));
        for (size_t camera = first; camera < CAMERAS; camera++)
            assert_in_range(draw_and_compare(camera, (camera - first) * MESHES, MESHES), 0,
                            OBJECTS / 200);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawing_from_the_indirect_format),
        cmocka_unit_test(drawing_from_the_shaders_buffers),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down) != 0;
}
