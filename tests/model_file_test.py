"""--model and --args: what is refused before compiling, and the copying of headers, on the toolchain's libllama."""
import json
import unittest

from model import write_model
from program import ROOT, TOOLCHAIN, ProgramTest

HARNESS = ROOT / "profiles/llama_cpp/harness"
COPIER = """#include "attempt.h"
#include "real_model.h"
#include "../../shared/sparse_file.h"
#include <llama.h>
#include <cstdio>
#include <cstdlib>
extern "C" void sp_undecided(const char *) { std::abort(); }
int main(int, char ** argv) {
    const sparse_file copy;
    const std::string problem = attempt([&] { copy_header(argv[1], copy.path()); });
    if (!problem.empty()) return std::puts(problem.c_str()) < 0;
    ggml_backend_load_all();
    llama_model * model = llama_model_load_from_file(copy.path().c_str(), llama_model_default_params());
    std::printf("%d words, %llu weights", llama_vocab_n_tokens(llama_model_get_vocab(model)), (unsigned long long) llama_model_n_params(model));
}
"""


class ModelFile(ProgramTest):
    def test_only_the_headers_are_needed(self):
        self.write("copier.cpp", COPIER)
        copier = self.build("copier.cpp", f"-I{HARNESS}", str(HARNESS / "real_model.cpp"), str(HARNESS / "attempt.cpp"), str(HARNESS / "../../shared/sparse_file.cpp"), "-lllama", "-lggml")
        whole = write_model(self.folder / "m.gguf").read_bytes()
        header_size = whole.index(b"blk.1.ffn_down.weight") + len("blk.1.ffn_down.weight") + 4 + 2 * 8 + 4 + 8
        self.assertEqual(self.execute(TOOLCHAIN / "bin/llama-gguf-split", "--split-max-tensors", "8", "m.gguf", "part").status, 0)
        self.write("cut.gguf", whole[:header_size])
        for name in ["m.gguf", "cut.gguf", "part-00001-of-00003.gguf", "part-00003-of-00003.gguf"]:
            self.assertEqual(self.execute(copier, name).output, "286 words, 319616 weights", name)

        (self.folder / "part-00002-of-00003.gguf").rename(self.folder / "renamed.gguf")
        self.assertIn("cannot read part-00002-of-00003.gguf", self.execute(copier, "part-00001-of-00003.gguf").output)
        self.assertIn("part of a split model", self.execute(copier, "renamed.gguf").output)
        for damaged in [whole[:header_size - 9], whole[:100], whole[:8] + b"\xff" * 8 + whole[16:], whole[:4] + b"\x63" + whole[5:]]:
            self.assertIn("the header of bad.gguf is damaged or cut short", self.execute(copier, self.write("bad.gguf", damaged).name).output)

    def test_mistakes_are_refused_before_anything_is_compiled(self):
        self.write("src/llama-context.cpp", "#error")
        self.write("compile_commands.json", json.dumps([{"directory": str(self.folder), "command": "c++ -c src/llama-context.cpp", "file": "src/llama-context.cpp"}]))
        write_model(self.folder / "m.gguf")
        self.write("pointer.gguf", "version https://git-lfs.github.com/spec/v1\n")
        for cause, *words in [("cannot read the model absent.gguf", "--model", "absent.gguf"), ("a quote is not closed", "--args", "-m 'a b.gguf"),
                              ("is no GGUF file", "--model", "pointer.gguf"), ("decides 'arch'", "--model", "m.gguf", "--arch", "llama"),
                              ("decides 'weights'", "--model", "m.gguf", "--set", "weights=q8_0"), ("lacks tools/server/server.cpp", "--args", "-np 2"),
                              ("--full does not apply", "--args", "-np 2", "--full"), ("--model is for a profile that takes it", self.harness(""), "--model", "m.gguf")]:
            self.assert_error(cause, "-p", ".", *words)
        for cause, entry in [(":3: there is no file", "{file: absent.gguf}"), ("'key'", "{key: {a: 1}}"), ("expected a name, and a value", "{keys: {a: []}}")]:
            self.write(".shapeproof.yaml", f"version: 1\nmodels:\n  - {entry}\n")
            self.assert_error(cause, "-p", ".")


if __name__ == "__main__":
    unittest.main()
