"""What `shapeproof repro` writes, compiled and run."""
import json
import unittest

from program import NOTATION, ROOT, START, ProgramTest

# The little of ggml's test-backend-ops that a case uses. docs/reports.md says how a case is run in the real one.
BACKEND_OPS = """#include <ggml-alloc.h>
#include <ggml-cpu.h>
#include <string>
static void init_tensor_uniform(ggml_tensor * t) { ggml_backend_tensor_memset(t, 0, 0, ggml_nbytes(t)); }
struct test_case {
    virtual std::string vars() = 0;
    virtual ggml_tensor * build_graph(ggml_context * ctx) = 0;
    virtual void initialize_tensors(ggml_context * ctx) = 0;
};
#include "%s"
int main() {
    test_%s test;
    ggml_context * ctx = ggml_init({1 << 20, nullptr, true});
    ggml_cgraph * graph = ggml_new_graph(ctx);
    ggml_build_forward_expand(graph, test.build_graph(ctx));
    ggml_backend_t backend = ggml_backend_cpu_init();
    ggml_backend_alloc_ctx_tensors(ctx, backend);
    test.initialize_tensors(ctx);
    return ggml_backend_graph_compute(backend, graph);
}
"""
CONFIRMED = "shapeproof has checked that it breaks the same rule"


class Repro(ProgramTest):
    def reproduce(self, *words):
        run = self.shapeproof("repro", "--output=out", *words)
        self.assertEqual(run.status, 0, run.errors)
        (folder,) = (self.folder / "out").iterdir()
        return folder, (folder / "report.md").read_text()

    def run_program(self, folder):
        return self.execute(self.build(folder / "repro.c", "-Wall", "-Werror", "-lggml"))

    def of_node(self, expression):
        return self.harness(f"{START} ggml_build_forward_expand(graph, {expression});", NOTATION)

    def test_a_call_that_aborts_does_so_on_plain_ggml(self):
        folder, report = self.reproduce(str(ROOT / "testdata/mean_pooling.c"), "--set", "n_seq_max=5")
        run = self.run_program(folder)
        self.assertEqual((run.status, "GGML_ASSERT(ggml_can_mul_mat(a, b))" in run.errors), (-6, True))
        for expected in [CONFIRMED, "| f32 | 515, 5, 1, 1 | 4, 2060, 10300, 10300 |", "mean_pooling.c --set n_seq_max=5\n"]:
            self.assertIn(expected, report)
        self.assertFalse((folder / "backend-ops.cpp").exists())

    def test_a_view_past_its_parent_is_shown_from_a_saved_report(self):
        self.write("saved.json", json.dumps(self.check(str(ROOT / "testdata/view_overrun.c"))))
        folder, report = self.reproduce("saved.json", "--finding=view-bounds")
        run = self.run_program(folder)
        self.assertEqual((run.status, "and its parent has" in run.errors, CONFIRMED in report), (1, True, True))
        self.assertIn("give a number up to 1", self.shapeproof("repro", "saved.json", "--finding=2").errors)
        self.write(folder / "repro.c", "edited")
        self.assertIn("is there already", self.shapeproof("repro", "saved.json", "--output=out").errors)

    def test_a_kernel_that_aborts_does_so_in_the_program_and_in_the_backend_case(self):
        folder, report = self.reproduce(self.of_node("ggml_rms_norm(ctx, ggml_transpose(ctx, F32(8, 4)), 1e-6f)"))
        self.assertIn(CONFIRMED, report)
        self.write("ops.cpp", BACKEND_OPS % (folder / "backend-ops.cpp", "shapeproof_" + folder.name[-8:]))
        for run in [self.run_program(folder), self.execute(self.build("ops.cpp"))]:
            self.assertEqual((run.status, "GGML_ASSERT(src0->nb[0] == sizeof(float))" in run.errors), (-6, True), run.errors)

    def test_a_cuda_finding_asks_for_a_gpu(self):
        folder, report = self.reproduce(str(ROOT / "testdata/grid_limit.c"), "--backend=cuda")
        self.assertIn(CONFIRMED, report)
        self.assertIn("no GPU backend", self.run_program(folder).errors)

    def test_a_fault_outside_ggml_gets_a_report_that_says_so(self):
        folder, report = self.reproduce(self.harness('if (sp_range("n", 1, 9) == 3) { fputs("``` <b>\\n", stderr); abort(); } return multiply(1, 1);'))
        self.assertEqual([path.name for path in folder.iterdir()], ["report.md"])
        for expected in ["no program on plain ggml", "n == 3", "````text\n", r"\`\`\` \<b\>"]:
            self.assertIn(expected, report)

    def test_text_never_becomes_code(self):
        saved = self.check(self.of_node(r'ggml_mul_mat(ctx, ggml_set_name(F32(8), "\"); exit(7); ??/\n\\"), F32(9))'))
        self.write("saved.json", json.dumps(saved))
        self.assertEqual(self.run_program(self.reproduce("saved.json")[0]).status, -6)
        saved["findings"][0]["scene"]["call"] = "ggml_cont(ctx, exit(7))"
        self.write("saved.json", json.dumps(saved))
        self.assertIn("no program", self.shapeproof("repro", "saved.json").output)


unittest.main()
