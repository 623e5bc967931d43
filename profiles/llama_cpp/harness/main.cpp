// Loads a model with no weights, creates a context, and then takes it through one stage of its life.
#include "../../shared/arguments.h"
#include "../../shared/ask.h"
#include "device.h"
#include "stages.h"

int main(int argc, char ** argv) {
    keep_arguments(argc, argv);
    if (!argument_after("--question").empty()) {
        open_device(true);
        return run_server("");
    }
    const std::string stage = choose_label("stage", {"create", "decode", "encode", "shift", "reuse", "batch", "serve"});
    open_device(choose_flag("fused"));
    if (run_server) {
        return run_server(stage);
    }
    if (stage == "serve") {
        sp_bad_input("the stage 'serve' needs a command line: give one with --args");
    }
    return run_stage(stage, load_model(nullptr), {});
}
