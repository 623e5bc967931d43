"""Faults that a program's own handlers, a lucky heap or a full table could hide."""
import unittest

from program import NOTATION, PROGRAM, START, ProgramTest

N = 'int64_t n = sp_range("n", 1, 512);'
HEADERS = "#include <setjmp.h>\n#include <signal.h>\n#include <string.h>\n#include <sys/mman.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"


class Faults(ProgramTest):
    def findings(self, body, before="", *words, name="h.c"):
        report = self.check(self.harness(body, HEADERS + before, name), *words, verdict="failed")
        self.assertEqual(report["undecided"], [])
        return [(f["rule"], f["condition"]) for f in report["findings"]]

    def reason(self, body, before="", *words):
        return self.check(self.harness(body, HEADERS + before), *words, verdict="unknown")["undecided"][0]["reason"]


class Handlers(Faults):
    def test_no_way_out_of_a_handler_hides_an_abort(self):
        for way in ["exit(0)", "_exit(1)", "quick_exit(0)", "longjmp(back, 1)", "return"]:
            for install in ["ggml_set_abort_callback((void (*)(const char *)) leave)", "signal(SIGABRT, leave)", "sigaction(SIGABRT, &(struct sigaction){.sa_handler = leave}, NULL)"]:
                with self.subTest(way=way, install=install):
                    found = self.findings(f"{install}; if (setjmp(back)) return 1; {N} return multiply(n, n + (n > 100));", f"static jmp_buf back; static void leave(int) {{ {way}; }}")
                    self.assertEqual(found, [("mul-mat-inner", "n >= 101")])

    def test_traps_and_uncaught_exceptions(self):
        leave = "static void leave(int) { _exit(1); }"
        self.assertEqual(self.findings(f"signal(SIGFPE, leave); {N} return multiply(1 + 9 / (n - 7) * 0, 1);", leave), [("division", "n == 7")])
        self.assertEqual(self.findings(f"signal(SIGSEGV, leave); {N} if (n == 9) *(volatile int *) 8 = 1; return multiply(n, n);", leave), [("crash", "n == 9")])
        body = f"std::set_terminate([] {{ exit(1); }}); {N} if (n > 500) throw 1; return multiply(n, n);"
        self.assertEqual(self.findings(body, "#include <exception>", name="h.cpp"), [("abort", "n >= 501")])

    def test_a_fault_that_a_handler_mends_is_none(self):
        before = "static char * page; static void mend(int) { mprotect(page, 4096, PROT_WRITE); }"
        self.check(self.harness(f"page = mmap(0, 4096, 0, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); signal(SIGSEGV, mend); *page = 1; {N} return multiply(n, n);", HEADERS + before), verdict="proved")

    def test_a_handler_may_leave_its_points_undecided(self):
        body = f"ggml_set_abort_callback(sp_undecided); {N} return multiply(n, n + (n > 100));"
        self.assertIn("ggml_can_mul_mat", self.reason(body))

    def test_a_hang_is_no_refusal(self):
        body = f"signal(SIGALRM, leave); {N} while (n == 5) {{}} return multiply(n, n);"
        self.reason(body, "static void leave(int) { _exit(1); }", "--timeout=1")

    def test_an_abort_in_a_forked_process_is_no_refusal(self):
        body = "int64_t n = sp_range(\"n\", 1, 4); int status; if (!fork()) _exit(multiply(n, n + (n == 3))); wait(&status); return status ? 1 : multiply(1, 1);"
        self.assertIn("forked", self.reason(body, "", "--audit=0"))

    def test_run_reports_an_assertion_ahead_of_the_callback(self):
        program = self.build(self.harness("ggml_set_abort_callback(leave); return multiply(1, 2);", "static void leave(const char *) { exit(0); }"))
        run = self.execute(PROGRAM, "run", program)
        self.assertEqual((run.status, "broken rule [mul-mat-inner]" in run.errors), (1, True), run.errors)


class Allocations(Faults):
    def test_each_access_must_fit_at_every_point(self):
        allocations = ["malloc(4 * n)", "calloc(n, 4)", "realloc(malloc(4096), 4 * n)", "aligned_alloc(4, 4 * n)", "(int *) new char[4 * n]"]
        accesses = ["p[99] = 1", "volatile int x = p[99]", "memset(p, 0, 400)", "char to[400]; memcpy(to, p, 400)", 'snprintf((char *) p, 400, "%399d", 1)']
        for allocation, access in zip(allocations, accesses):
            with self.subTest(allocation=allocation, access=access):
                body = f'int64_t n = 513 - sp_range("n", 1, 512); int * p = (int *) {allocation}; {access}; return multiply(n, n);'
                self.assertEqual(self.findings(body, "", "--audit=0", name="h.cpp"), [("crash", "n >= 414")])

    def test_accesses_inside_split_nothing(self):
        body = f"{N} int * p = malloc(4 * n + 8); p[0] = p[2] = 1; p = realloc(p, 8 * n + 8); int64_t k = p[2]; free(p); return multiply(k, 1);"
        self.assertEqual(self.check(self.harness(body), verdict="proved")["stats"]["regions"], 1)

    def test_a_size_with_no_formula(self):
        body = 'int64_t n = sp_range("n", 1, 9); char * p = malloc(__builtin_exp(4.6 - __builtin_log(n))); p[11] = 1; return multiply(n, n);'
        self.assertEqual(self.findings(body, "", "--audit=0"), [("crash", "n >= 9")])

    def test_a_buffer_that_ggml_fills(self):
        body = """int64_t n = sp_range("n", 1, 9); struct ggml_context * ctx = ggml_init((struct ggml_init_params){1 << 20, malloc((9 - n) << 20), true});
            ggml_build_forward_expand(ggml_new_graph(ctx), ggml_new_tensor_1d(ctx, GGML_TYPE_F32, 1));"""
        self.assertNotEqual(self.check(self.harness(body), "--audit=0")["verdict"], "proved")

    def test_a_wild_write_does_not_land_in_the_tracer(self):
        for place in ["malloc(1 << 20)", "table"]:
            with self.subTest(place=place):
                body = f'int64_t n = sp_range("n", 0, 1); char * p = {place}; if (n) memset(p, 1, 64 << 20); return multiply(1, 1);'
                self.assertEqual(self.findings(body, "static char table[1 << 20];", "--audit=0"), [("crash", "n != 0")])


class Accepted(Faults):
    VIEW = "// shapeproof: ignore[view-bounds] never read\nstruct ggml_tensor * view = ggml_view_2d(ctx, F16(8, 4), 4, 4, 16, 12);\n"

    def rules(self, result):
        report = self.check(self.harness(f"{START}\n{self.VIEW}ggml_build_forward_expand(graph, {result});", NOTATION))
        return [f["rule"] for f in report["findings"]]

    def test_only_what_a_node_inherits_is_left_out(self):
        self.assertEqual(self.rules("ggml_cont(ctx, ggml_view_2d(ctx, view, 4, 4, 16, 0))"), [])
        self.assertEqual(self.rules("ggml_rms_norm(ctx, view, 1e-5f)"), ["cpu-type"])
        self.assertEqual(self.rules("ggml_view_2d(ctx, view, 4, 4, 64, 0)"), ["view-bounds"])

    def test_past_a_full_table_nothing_passes(self):
        before = NOTATION + f"static struct ggml_cgraph * graph;\nstatic void f0(void) {{\n{self.VIEW}ggml_build_forward_expand(graph, view); }}\n"
        before += "".join(f"static void f{i + 1}(void) {{ f{i}(); f{i}(); }}\n" for i in range(11))
        body = "ctx = ggml_init((struct ggml_init_params){1 << 26, NULL, true}); graph = ggml_new_graph_custom(ctx, 8192, false); f%d();"
        self.check(self.harness(body % 10, before), verdict="passed")
        self.assertIn("1,024 call paths", self.reason(body % 11, before))

    def test_a_product_that_was_changed_after_its_constructor(self):
        body = f"{N} {START} struct ggml_tensor * b = F32(512, 3), * c = ggml_mul_mat(ctx, F32(512, 2), b); c->src[1] = F32(n, 3); ggml_build_forward_expand(graph, c);"
        self.assertEqual(self.findings(body, NOTATION, "--capture=graphs.json"), [("mul-mat-inner", "n != 512")])
        self.assertEqual([f["rule"] for f in self.check("graphs.json", verdict="failed")["findings"]], ["mul-mat-inner"])


unittest.main()
