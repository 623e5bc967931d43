"""SARIF, and the HTML page in a real browser."""
import json
import os
import unittest

import jsonschema
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from program import ENVIRONMENT, LAYERS, ROOT, TOOLS, ProgramTest

HOSTILE = "</script><img src=x onerror=alert(1)>[a](1){0}"
BODY = """int arch = sp_choice("arch", (const char *[]){"good", "bad", "odd", NULL});
    int64_t a = sp_range("a", 1, 100), b = sp_range("b", 1, 40), c = sp_range("c", 1, 1000000);
    if (arch == 2) sp_undecided("%s");
    if (a > 90) return 1;
    /* é */ return multiply(a, arch && c > 1 ? (a + b - 1) / b * b : a);""" % HOSTILE


class Sarif(ProgramTest):
    def log(self, *words):
        log = json.loads(self.shapeproof(*words, "--format=sarif").output)
        if "SARIF_SCHEMA" in os.environ:  # OASIS's file, which is not ours to ship
            with open(os.environ["SARIF_SCHEMA"], encoding="utf-8") as schema:
                jsonschema.validate(log, json.load(schema), format_checker=jsonschema.FormatChecker())
        self.assertEqual(log["version"], "2.1.0")
        return log["runs"][0]

    def test_a_result_has_what_code_scanning_reads(self):
        name = self.harness(BODY, name="src/a b.c")
        run = self.log("check", name)
        finding, undecided = run["results"]
        for result in run["results"]:
            rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
            self.assertEqual(rule["id"], result["ruleId"])
            self.assertTrue(all(rule[key]["text"] for key in ["shortDescription", "fullDescription", "help"]))
        self.assertEqual(finding["locations"][0]["physicalLocation"], {"artifactLocation": {"uri": "src/a%20b.c", "uriBaseId": "%SRCROOT%"},
                                                                       "region": {"startLine": 9, "startColumn": 52, "endLine": 9, "endColumn": 126}})
        steps = [step["location"]["physicalLocation"]["region"] for step in finding["codeFlows"][0]["threadFlows"][0]["locations"]]
        self.assertEqual([(step["startLine"], step["startColumn"]) for step in steps], [(19, 20), (9, 52)])
        self.assertEqual((undecided["level"], r"\[a\](1){{0}}" in undecided["message"]["text"]), ("warning", True))

        self.edit(name, "static int", "\n\nstatic int")
        self.assertEqual(self.log("check", name)["results"][0]["partialFingerprints"], finding["partialFingerprints"])
        self.assertEqual(self.log("check", name, "--write-baseline")["results"], [])

    def test_lint_and_errors_have_logs_too(self):
        self.write("a.c", "#include <ggml.h>\nvoid f(struct ggml_tensor * t) { ggml_view_1d(0, t, 1, t->ne[0]); }")
        self.assertEqual([result["ruleId"] for result in self.log("lint", "a.c")["results"]], ["lint-bytes"])
        run = self.log("check", "absent.c")
        self.assertEqual((run["invocations"][0]["executionSuccessful"], "results" in run), (False, False))


class Page(ProgramTest):
    @classmethod
    def setUpClass(cls):
        options = webdriver.FirefoxOptions()
        options.add_argument("--headless")
        options.binary_location = str(TOOLS / "bin/FirefoxApp/firefox")
        cls.browser = webdriver.Firefox(options, webdriver.FirefoxService(str(TOOLS / "bin/geckodriver"), env={**ENVIRONMENT, "LD_LIBRARY_PATH": str(TOOLS / "lib")}))
        cls.addClassCleanup(cls.browser.quit)

    def show(self, *words):
        self.browser.get(self.write("report.html", self.shapeproof("check", *words, "--format=html").output).as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def type(self, name, value):
        self.browser.execute_script("arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('change'))", self.find(f"article [name={name}]"), value)

    def picture(self):
        """Rows from the bottom, of the statuses that the pixels show."""
        width, data = self.browser.execute_script("const c = arguments[0]; return [c.width, [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]]", self.find("article canvas"))
        cells = [{42: "proved", 217: "failed", 138: "refused"}.get(red) for red in data[::4]]
        return [cells[start:start + width] for start in range(0, len(cells), width)][::-1]

    def test_the_map_shows_the_truth_over_any_two_parameters(self):
        def truth(a, b, c):
            return "refused" if a > 90 else "failed" if c > 1 and a % b else "proved"

        self.show(self.harness(BODY))
        for side, name in [("x", "a"), ("y", "b")]:
            Select(self.find(f"article [name={side}]")).select_by_value(name)
        self.assertEqual(self.picture(), [[truth(a, b, 2) for a in range(1, 101)] for b in range(1, 41)])
        Select(self.find("article [name=x]")).select_by_value("c")
        self.type("x-to", "3")
        self.type("a", "12")
        self.assertEqual(self.picture(), [[truth(12, b, c) for c in range(1, 4)] for b in range(1, 41)])
        webdriver.ActionChains(self.browser).move_to_element(self.browser.execute_script("arguments[0].scrollIntoView(); return arguments[0]", self.find("article canvas"))).perform()
        self.assertRegex(self.find("article output").text, r"^c=2 b=2[01]: failed$")
        self.find("article [name=x-all]").click()
        self.assertIn("Each cell shows one of its points", self.find("article .map").text)

    def test_the_page_has_its_sections_and_text_stays_text(self):
        self.show(self.harness(BODY))
        rows = [row.text.split()[:2] for row in self.browser.find_elements(By.CSS_SELECTOR, "#architectures tr")[1:]]
        self.assertEqual(rows, [["bad", "failed"], ["odd", "unknown"], ["good", "proved"]])
        self.assertRegex(self.find(".neighbourhood").text, r"(?s)ne0 = a\n.*ne0 = round_up\(a, b\).*ggml_mul_mat\(")
        self.find("#coverage summary").click()
        self.browser.implicitly_wait(10)
        self.assertIn("ggml_mul_mat", self.find("#coverage pre .failed").text)
        self.assertIn(HOSTILE, self.find("#notes").text)
        self.assertEqual(self.browser.execute_script("return document.images.length + performance.getEntriesByType('resource').length"), 0)

    def test_the_graph_is_drawn_with_its_finding_marked(self):
        self.write("attention.h", LAYERS[0].replace("heads-%d", HOSTILE))
        self.write("model.c", LAYERS[1].replace("N_HEAD, layer", "N_HEAD + (n_seqs == 7), layer"))
        self.browser.get(self.write("graph.html", self.succeed_with("shapes", "model.c", "--format=html")).as_uri())
        boxes = {box.get_attribute("id"): box for box in self.browser.find_elements(By.CSS_SELECTOR, "#graph .tensor")}
        edges = [(boxes[f"node-{edge.get_attribute('data-from')}"], boxes[f"node-{edge.get_attribute('data-to')}"], edge) for edge in self.browser.find_elements(By.CSS_SELECTOR, "#graph path")]
        self.assertEqual((len(boxes), len(edges)), (9, 8))
        for operand, node, edge in edges:
            self.assertAlmostEqual(edge.rect["y"], operand.rect["y"] + operand.rect["height"], delta=8)
            self.assertAlmostEqual(edge.rect["y"] + edge.rect["height"], node.rect["y"], delta=8)
        self.assertIn("n_seq_max == 7", self.find("#findings").text)
        self.find("#findings a").click()
        (marked,) = self.browser.find_elements(By.CSS_SELECTOR, "#graph .culprit")
        self.assertEqual(marked, self.find("#graph :target"))
        for text in [HOSTILE, "[n_embd_head = 16, n_head, n_tokens]", "attention.h:3", "element-count"]:
            self.assertIn(text, marked.text)
        self.assertEqual(self.browser.execute_script("return document.images.length"), 0)

    def test_errors_and_captures_have_pages_too(self):
        self.show("<b>absent.c")
        self.assertIn("<b>absent.c", self.find("main").text)
        self.show(str(ROOT / "testdata/captures/version_1.json"))
        self.assertRegex(self.find("h1").text, "^captures (proved|failed)$")


unittest.main()
