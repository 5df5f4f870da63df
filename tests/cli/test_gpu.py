"""The gpu strategy, on whatever device is best, and --format indirect."""
import concurrent.futures
import json
import os
import struct
import unittest

from harness import BUILD, GPU_ENVIRONMENT, HAS_VULKAN, ROOT, SANITIZED, SLAB, ProgramTest, ball

# The layer prints its findings to standard output, and changes no exit status.
VALIDATION = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
              "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"}
# It also leaks, so LeakSanitizer checks the program without it.
VALIDATED = GPU_ENVIRONMENT if SANITIZED else GPU_ENVIRONMENT | VALIDATION
ROOM = ROOT / "scenes/room.json"
GPU = ("--strategy", "gpu")
NO_HOST_MEMORY, NO_DEVICE_MEMORY, DEVICE_LOST = -1, -2, -4


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


class IndirectFormat(ProgramTest):
    def indirect(self, objects, *arguments, cameras=(SLAB,)):
        scene = self.put("s.json", {"cameras": cameras, "objects": objects})
        return self.run_fcull("cull", scene, "--format", "indirect", *arguments).stdout

    def test_the_bytes(self):
        objects = [ball("a", 9, asset="rock"), ball("b", 9, asset="unseen"), ball("c", 0, asset="tree"),
                   ball("d", 1, asset="rock"), ball("e", 2, asset="tree"), ball("f", 3)]
        cameras = [SLAB, {"name": "nothing", "planes": [[1, 0, 0, -99]]}, SLAB | {"name": "again"}]
        seen = words(3, 4) + words(0, 1, 0, 0, 0, 0, 2, 0, 0, 1, 0, 1, 0, 0, 3) + words(0, 2, 3) + words(3, 2, 4, 5)
        for strategy in ("scalar", "simd", "bvh"):
            self.assertEqual(self.indirect(objects, "--strategy", strategy, cameras=cameras), seen + words(0, 0) + seen)
        self.assertEqual(self.indirect(objects, "--invert"), words(2, 2, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 1))
        self.assertEqual(self.indirect(objects, "--shard", "3/3", cameras=cameras), seen)

    def test_without_assets_an_id_is_one(self):
        self.assertEqual(self.indirect([ball("a", 9), ball("b", 0)]), words(1, 1, 0, 1, 0, 0, 0, 1, 1))
        self.assertEqual(self.indirect([ball("a", 0), ball("a", 0)]), words(1, 2, 0, 2, 0, 0, 0, 0, 0, 1))
        self.assertEqual(self.indirect([]), words(0, 0))

    def test_it_cannot_list_assets(self):
        self.assert_refused(["cull", ROOM, "--format", "indirect", "--assets"], "--assets")


class OnlyWhenNamed(ProgramTest):
    def test_no_default_uses_it(self):
        self.assertNotIn("gpu", self.fcull("verify", ROOM) + self.fcull("bench", ROOM, "--time", 0.001))
        self.assert_refused(["plot", ROOM, "--tree", "gpu"], "bvh")

    def test_a_device_needs_the_strategy(self):
        for command in ("cull", "verify", "bench"):
            self.assert_refused([command, ROOM, "--device", 0], "--device needs --strategy gpu")

    @unittest.skipIf(HAS_VULKAN, "built with Vulkan")
    def test_a_build_without_vulkan_says_what_to_install(self):
        for command in ("cull", "verify", "bench"):
            self.assert_refused([command, ROOM, *GPU], "libvulkan-dev", "glslang-tools")


@unittest.skipUnless(HAS_VULKAN, "built without Vulkan")
class OnTheDevice(ProgramTest):
    def run_fcull(self, *arguments, **options):
        done = super().run_fcull(*arguments, **{"env": VALIDATED, **options})
        self.assertNotIn(b"Validation", done.stdout + done.stderr)
        return done

    def test_the_culler_on_hard_scenes_and_threads(self):
        self.run_fcull(program=BUILD / "tests/gpu/culler_test")

    def test_drawing(self):
        self.run_fcull(program=BUILD / "tests/gpu/draw_test")

    @unittest.skipIf(SANITIZED, "the validation layer is off")
    def test_validation_would_notice_a_missing_barrier(self):
        done = super().run_fcull("cull", ROOM, *GPU, program=BUILD / "tests/fcull-faulty", status=None,
                                 env=VALIDATED | {"FCULL_VULKAN_FAULT": "vkCmdPipelineBarrier 0"})
        self.assertIn(b"SYNC-HAZARD", done.stdout, "is the validation layer installed? Run: make deps")

    def test_cull_gives_the_same_bytes_on_threads(self):
        self.fcull("gen", "planet", "--shape", "ranged", "--objects", 3000, "--cameras", 400, "-o", "s.fcs")
        for arguments in (["--format", "indirect"], ["--format", "ids"]):
            found = self.run_fcull("cull", "s.fcs", *arguments, "--threads", 3, *GPU)
            self.assertEqual(found.stdout, self.run_fcull("cull", "s.fcs", *arguments, "--strategy", "scalar").stdout)

    def test_verify_and_check(self):
        self.assertRegex(self.fcull("verify", ROOM, "--strategy", "gpu,bvh"), r"bvh .* same\ngpu .* same\n")
        self.fcull("cull", ROOM, "-o", "all.tsv")
        self.fcull("check", ROOM, "--against", "all.tsv", *GPU)
        self.fcull("check", ROOM, "--max-visible", 0, *GPU, status=1)

    def test_bench_and_choosing_the_device(self):
        report = json.loads(self.fcull("bench", ROOM, *GPU, "--time", 0.001, "--moving", 50, "--format", "json"))
        self.assertEqual([(r["strategy"], r["verified"]) for r in report["results"]], [("gpu", True)])
        for figure in ("startup_ns", "upload_ns", "device_ns_per_camera", "readback_ns_per_camera"):
            self.assertGreater(report["gpu"][figure], 0)
        self.assertIsNone(report["gpu"]["cameras_to_beat_bvh"])
        self.assertRegex(self.fcull("bench", ROOM, *GPU, "--time", 0.001, "--device", "LLVMpipe"),
                         r"(?s)The gpu is llvmpipe.*, a software device.*start-up.*upload.*read-back.*never repaid")
        self.assertIn(report["gpu"]["device"].encode(), self.run_fcull("cull", ROOM, *GPU).stderr)
        self.assertIn(b"culling on ", self.run_fcull("cull", ROOM, *GPU, "--device", 0).stderr)
        for absent in ("15", "voodoo", ""):
            self.assert_refused(["cull", ROOM, *GPU, "--device", absent], "no Vulkan device matches", "llvmpipe")

    def test_no_loader_and_no_driver(self):
        self.put("libvulkan.so.1", "not a library")
        broken = os.environ | {"LD_LIBRARY_PATH": str(self.folder)}
        self.assert_refused(["cull", ROOM, *GPU], "cannot load Vulkan", "libvulkan1", env=broken)
        self.assertEqual(self.fcull("cull", ROOM, env=broken), self.fcull("cull", ROOM))
        self.assert_refused(["cull", ROOM, *GPU], "no Vulkan device",
                            env=GPU_ENVIRONMENT | {"VK_DRIVER_FILES": "none.json", "VK_ICD_FILENAMES": "none.json"})

    def with_faults(self, faults):
        """The message for each fault, or None if the run was whole. Validation would report a leaked object."""
        def attempt(fault):
            done = self.run_fcull("cull", ROOM, *GPU, "-o", fault, program=BUILD / "tests/fcull-faulty", status=None,
                                  env=VALIDATED | {"FCULL_VULKAN_FAULT": fault})
            self.assertEqual(done.returncode, 0 if (self.folder / fault).exists() else 2, (fault, done.stderr))
            return done.stderr.decode() if done.returncode else None

        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(attempt, faults))

    def test_limits(self):
        size, bindings = self.with_faults(["range 1000", "bindings 4"])
        self.assertRegex(size, "scene is too large for .* limit is 1000")
        self.assertRegex(bindings, "allows a shader 4 storage buffers")

    def test_a_lost_device(self):
        *messages, past_the_last = self.with_faults(f"vkQueueSubmit {DEVICE_LOST} {n}" for n in range(1, 11))
        self.assertIsNone(past_the_last)
        messages = [message for message in messages if message] + self.with_faults([f"vkWaitForFences {DEVICE_LOST}"])
        self.assertGreaterEqual(len(messages), 8)
        for message in messages:
            self.assertIn("the device was lost", message)

    def test_too_little_memory(self):
        *messages, past_the_last = self.with_faults(f"vkAllocateMemory {NO_DEVICE_MEMORY} {n}" for n in range(1, 19))
        self.assertIsNone(past_the_last)
        for message in messages:
            self.assertIn("out of memory on the device", message)
        calls = """CreateInstance EnumeratePhysicalDevices CreateDevice CreateDescriptorSetLayout CreatePipelineLayout
            CreateShaderModule CreateComputePipelines CreateBuffer BindBufferMemory MapMemory CreateDescriptorPool
            AllocateDescriptorSets CreateCommandPool AllocateCommandBuffers CreateFence CreateQueryPool
            ResetCommandPool BeginCommandBuffer EndCommandBuffer ResetFences GetQueryPoolResults"""
        for message in self.with_faults(f"vk{call} {NO_HOST_MEMORY}" for call in calls.split()):
            self.assertIn("out of memory on the host", message)
