"""What a check says when its time runs out, and under limits of the machine."""
import unittest

from program import PROGRAM, ProgramTest

LABELS = 'static char t[5000][8]; static const char * labels[5001]; for (int i = 0; i < 5000; i++) { sprintf(t[i], "a%d", i); labels[i] = t[i]; }'
SUM = 'char names[64][8]; int64_t s = 0; for (int i = 0; i < 64; i++) { sprintf(names[i], "p%d", i); s += sp_range(names[i], 1, 1000); }'


class Limits(ProgramTest):
    def test_many_parameters_end_in_a_verdict(self):
        self.check(self.harness(SUM + "return multiply(s, s);"), "--timeout=1", "--certificate=c.smt2", verdict="unknown")
        (finding,) = self.check(self.harness(SUM + "return multiply(s, s + (s % 2 == 0));"), "--timeout=1", verdict="failed")["findings"]
        self.assertEqual(sum(finding["witness"].values()) % 2, 0)

    def test_each_label_that_the_time_left_out_is_undecided(self):
        name = self.harness(LABELS + 'int arch = sp_choice("arch", labels); usleep(10000); return multiply(arch + 1, arch + 1);', "#include <unistd.h>")
        for words in [[], ["--reuse"]]:
            verdicts = [a["verdict"] for a in self.check(name, "--timeout=1", *words, verdict="unknown")["architectures"]]
            self.assertEqual((len(verdicts), set(verdicts) - {"proved"}), (5000, {"unknown"}))

    def test_the_audit_stops_at_the_deadline(self):
        name = self.harness('int64_t n = sp_range("n", 1, 99); if (!sp_is_proving()) sleep(10); return multiply(n, n);', "#include <unistd.h>")
        self.assertEqual(self.check(name, "--timeout=1", verdict="proved")["stats"]["audited"], 0)

    def test_a_trace_names_the_limit_that_stops_it(self):
        name = self.harness("return multiply(1, 1);")
        self.check(name, verdict="proved")
        run = self.execute("sh", "-c", 'ulimit -v 16000000; exec "$@"', "sh", PROGRAM, "check", name)
        self.assertEqual((run.status, "ulimit -v" in run.errors), (2, True), run.errors)

    def test_the_cache_may_have_a_percent_sign(self):
        self.write("own.c", "#include <shapeproof_rules.h>\nbool sp_project_rules(const struct sp_check * c, const struct sp_tensor * t) { return true; }")
        for words in [[self.harness("return multiply(1, 1);"), "--capture=graphs.json", "--audit=0"], ["graphs.json"]]:
            self.succeed(PROGRAM, "check", "--rules=own.c", *words, SHAPEPROOF_CACHE=str(self.folder / "100%d"))


unittest.main()
